// Package explain says what each operation of a contract will do, as data for
// programs and as a table for people.
package explain

import (
	"cmp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Report is what "tenaz explain --json" prints.
type Report struct {
	Profile    *string     `json:"profile"`
	Operations []Operation `json:"operations"`
	Webhooks   *Webhooks   `json:"webhooks,omitzero"`
}

// Operation is the conduct of one method.
type Operation struct {
	ID      string    `json:"id"`
	Go      string    `json:"go"`
	Method  string    `json:"method"`
	Path    string    `json:"path"`
	Retry   string    `json:"retry"`
	Key     *Key      `json:"key"`
	IfMatch string    `json:"if_match"`
	Error   *Envelope `json:"error"`
	Codes   []string  `json:"codes"`

	Repeats      *Repeats       `json:"repeats,omitempty"`
	ExtraMethods []*ExtraMethod `json:"companions,omitempty"`
	WaitOverlay  string         `json:"wait_overlay,omitempty"`
	WaitGoesOn   []string       `json:"wait_goes_on,omitempty"`
	Evidence     []Evidence     `json:"evidence"`
}

// Evidence is a [contract.Evidence].
type Evidence struct {
	Fact string `json:"fact"`
	Rule string `json:"rule"`
	From string `json:"from"`
}

// Key is an idempotency key. What the document leaves open is nil.
type Key struct {
	In       string  `json:"in"`
	Name     string  `json:"name"`
	Required bool    `json:"required"`
	Min      *int    `json:"min"`
	Max      *int    `json:"max"`
	Pattern  *string `json:"pattern"`
	// MorePatterns must hold as well as Pattern.
	MorePatterns []string `json:"more_patterns,omitempty"`
	Format       string   `json:"format,omitempty"`
	Quoted       bool     `json:"quoted,omitempty"`
	Lifetime     string   `json:"lifetime"`
	Scope        string   `json:"scope"`
	// CopyTo points at a property of the body that gets a header's key too.
	CopyTo string `json:"copy_to,omitempty"`
	// Each item of these is a string, which is a code, or an [AnswerObject].
	InFlight   []any `json:"in_flight,omitempty"`
	Applied    []any `json:"applied,omitempty"`
	Conclusive []any `json:"conclusive,omitempty"`
}

// Repeats is what x-tenaz-retry says beyond the class. The lists are as in [Key].
type Repeats struct {
	Reads     bool  `json:"reads"`
	Refused   bool  `json:"refused"`
	Throttled []any `json:"throttled,omitempty"`
	Again     []any `json:"again,omitempty"`
	Final     []any `json:"final,omitempty"`
}

// AnswerObject is an answer that is more than a code, as an extension writes it.
type AnswerObject struct {
	Status  int    `json:"status,omitzero"`
	Code    string `json:"code,omitempty"`
	Header  string `json:"header,omitempty"`
	Without string `json:"without,omitempty"`
	Message string `json:"message,omitempty"`
	Wait    string `json:"wait,omitempty"`
}

// Envelope gives the most specific place of each part of an error response.
type Envelope struct {
	Code      *string `json:"code"`
	Message   *string `json:"message"`
	RequestID *string `json:"request_id"`
	Field     *string `json:"field"`
}

// Of returns the report of a contract, by path and method.
func Of(api *contract.API) Report {
	report := Report{Profile: unlessZero(api.Profile), Operations: []Operation{}, Webhooks: webhooksOf(api.Webhooks)}
	for _, op := range byRoute(api) {
		var evidence []Evidence
		for _, e := range op.Evidence {
			evidence = append(evidence, Evidence(e))
		}
		report.Operations = append(report.Operations, Operation{
			ID: op.ID, Go: op.Name, Method: op.Method, Path: op.Path,
			Retry: Retry(op.Retry), Key: keyOf(op.Key), IfMatch: IfMatch(op.IfMatch), Repeats: repeatsOf(op.Repeats),
			Error: envelopeOf(op.Errors), Codes: append([]string{}, op.Codes...), ExtraMethods: ExtraMethods(op), Evidence: evidence,
			WaitOverlay: op.WaitOverlay, WaitGoesOn: op.WaitGoesOn,
		})
	}
	return report
}

func byRoute(api *contract.API) []*contract.Operation {
	return slices.SortedFunc(slices.Values(api.Operations), func(a, b *contract.Operation) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
}

func keyOf(key *contract.Key) *Key {
	if key == nil {
		return nil
	}
	out := &Key{
		In: locations[key.At.In], Name: key.At.Name, Required: key.Required, Min: unlessZero(key.Min), Max: unlessZero(key.Max),
		Format: key.Format, Quoted: key.Quoted, Lifetime: Duration(key.Lifetime), Scope: Scope(key), CopyTo: key.CopyTo,
		InFlight: answersOf(key.InFlight), Applied: answersOf(key.Applied), Conclusive: answersOf(key.Conclusive),
	}
	if len(key.Patterns) > 0 {
		out.Pattern, out.MorePatterns = &key.Patterns[0], key.Patterns[1:]
	}
	return out
}

func repeatsOf(r *descriptor.Repeats) *Repeats {
	if r == nil {
		return nil
	}
	return &Repeats{r.Reads, r.Refused, answersOf(r.Throttled), answersOf(r.Again), answersOf(r.Final)}
}

func answersOf(answers []descriptor.Answer) (out []any) {
	for _, answer := range answers {
		if answer == (descriptor.Answer{Code: answer.Code}) {
			out = append(out, answer.Code)
			continue
		}
		object := AnswerObject{Status: answer.Status, Code: answer.Code, Header: headerOf(answer), Message: answer.Message}
		if answer.Without {
			object.Header, object.Without = "", object.Header
		}
		if answer.Wait > 0 {
			object.Wait = Duration(answer.Wait)
		}
		out = append(out, object)
	}
	return out
}

func envelopeOf(envelope *contract.Envelope) *Envelope {
	if envelope == nil {
		return nil
	}
	first := func(places []descriptor.Place) *string {
		switch {
		case len(places) == 0:
			return nil
		case places[0].In == descriptor.InHeader:
			return new("$response.header." + places[0].Name)
		}
		return &places[0].Name
	}
	return unlessZero(Envelope{first(envelope.Codes), first(envelope.Message), first(envelope.RequestID), first(envelope.Field)})
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
