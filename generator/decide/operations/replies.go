package operations

import (
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Response is a declared response.
type Response struct {
	*openapi3.Response
	Status   string
	Label    *schemas.Label
	Pointer  string
	Contents []Content
}

func (r Response) IsSuccess() bool { return r.Status[0] == '2' }

func (r Response) IsFailure() bool {
	return r.Status[0] == '4' || r.Status[0] == '5' || r.Status == "default"
}

// Schema returns the schema of its JSON form, or nil.
func (r Response) Schema() *openapi3.SchemaRef {
	if len(r.Contents) == 0 || r.Contents[0].as != descriptor.AsJSON {
		return nil
	}
	return r.Contents[0].Schema
}

// Responses lists the responses of op by status. Exact statuses sort before their range.
func (op *Operation) Responses() (list []Response) {
	declared := op.Spec.Responses.Map()
	named := false
	for _, status := range ordered.Keys(declared) {
		ref := declared[status]
		if ref == nil || ref.Value == nil || status == "" {
			continue
		}
		r := Response{Response: ref.Value, Status: status}
		word := "Response" + status
		switch {
		case len(r.Content) == 0:
		case !named && (r.IsSuccess() || status == "default" && !slices.ContainsFunc(list, Response.IsSuccess)):
			word, named = "Response", true
		case r.IsFailure():
			word = "Error" + strings.TrimPrefix(status, "default")
		}
		r.Label, r.Pointer = Home(ref.Ref, "Response", op.Label.Child(word), jsonptr.Below(op.Pointer, "responses", status))
		r.Contents = Contents(r.Content, r.Pointer)
		list = append(list, r)
	}
	return list
}

// ResultResponses returns the responses that are results and not errors.
func (op *Operation) ResultResponses() (results []Response) {
	all := op.Responses()
	for _, r := range all {
		if r.IsSuccess() {
			results = append(results, r)
		}
	}
	listsSuccess := results != nil
	redirects := slices.ContainsFunc(all, func(r Response) bool { return r.Status[0] == '3' && r.Status != "304" })
	switch last := len(all) - 1; {
	case redirects && op.Method == http.MethodGet && !slices.ContainsFunc(results, func(r Response) bool { return r.Status == "200" || r.Contents != nil }):
		// The answer is wherever the redirect leads.
		stream := Content{MediaType: &openapi3.MediaType{}, Media: "*/*", as: descriptor.AsStream}
		results = append(results, Response{Response: &openapi3.Response{}, Status: "2XX", Contents: []Content{stream}})
	case results != nil:
	case last >= 0 && all[last].Status == "default" && !redirects:
		results = append(results, all[last])
		results[0].Status = "2XX"
	default:
		results = append(results, Response{Response: &openapi3.Response{}, Status: "2XX"})
	}
	for _, r := range all {
		final := r.Status == "300" || r.Status == "304"
		if op.IsWrite() {
			// Only a 303 says that a write was done. Beside a 2xx, the others lead to a login or a new address.
			final = r.Status == "303" || r.Status == "304" || !listsSuccess && r.Status >= "300" && r.Status <= "302"
		}
		// A redirect that carries the API's error body reports that nothing was done.
		refusal := r.Schema() != nil && slices.ContainsFunc(all, func(other Response) bool {
			return other.IsFailure() && sameSchema(r.Schema(), other.Schema())
		})
		if final && !refusal {
			results = append(results, r)
		}
	}
	return results
}

// decideReplies gives the result one field for each different body.
func (d *Decider) decideReplies(op *Operation) {
	var accept []string
	var held []Content                  // what each of op.Results holds
	var expected []*descriptor.Expected // of those that are JSON
	for _, r := range op.ResultResponses() {
		for name := range r.Headers {
			op.ETag = op.ETag || strings.EqualFold(name, "ETag")
		}
		if len(r.Contents) == 0 || op.Method == http.MethodHead || slices.Contains([]string{"204", "205", "304"}, r.Status) {
			op.Replies = append(op.Replies, descriptor.Reply{Status: r.Status})
			continue
		}
		first := r.Contents[0]
		if first.as != descriptor.AsJSON && (first.as != descriptor.AsText || r.Contents[len(r.Contents)-1].as != descriptor.AsText) {
			first.as = descriptor.AsStream
		}
		at := slices.IndexFunc(held, func(c Content) bool {
			return c.as == first.as && (c.as != descriptor.AsJSON || sameSchema(c.Schema, first.Schema))
		})
		if at < 0 {
			at, held = len(held), append(held, first)
			result, body := d.result(op, r, first)
			op.Results, expected = append(op.Results, result), append(expected, body)
		}
		reply := descriptor.Reply{Status: r.Status, Field: op.Results[at].Field, As: first.as, Expect: expected[at]}
		if first.as != descriptor.AsJSON {
			reply.Expect = expectedMedia(r.Contents)
		}
		op.Replies = append(op.Replies, reply)
		for _, c := range r.Contents {
			if r.IsSuccess() && (first.as != descriptor.AsJSON || c.Media == first.Media) {
				accept = ordered.Add(accept, c.concrete())
			}
			if first.as == descriptor.AsJSON && isAnotherBody(c, first) {
				op.Replies = append(op.Replies, descriptor.Reply{Status: r.Status, Media: BaseMedia(c.Media), Field: "BodyRaw", As: descriptor.AsStream})
			} else if first.as == descriptor.AsJSON && c.as == descriptor.AsText && !strings.Contains(c.Media, "*") && d.isText(r, first) {
				expect := &descriptor.Expected{Media: []string{BaseMedia(c.Media)}}
				op.Replies = append(op.Replies, descriptor.Reply{Status: r.Status, Media: BaseMedia(c.Media), Field: reply.Field, As: descriptor.AsText, Expect: expect})
			}
		}
	}
	if slices.ContainsFunc(op.Replies, func(r descriptor.Reply) bool { return r.Field == "BodyRaw" }) {
		doc := "BodyRaw is set in place of Body when the response is not JSON. Close it."
		op.Results = append(op.Results, &contract.Result{Field: "BodyRaw", Type: &contract.Type{Kind: contract.Stream}, Doc: doc})
	}
	op.Accept = d.accept(op, accept)
}

// isText reports whether a JSON body is a string, which text/plain gives without quotes.
func (d *Decider) isText(r Response, c Content) bool {
	f := d.schemas.Resolved(d.schemas.Written(c.Schema, r.Label, c.Pointer))
	return f.Variants == nil && f.Merged.External == nil && f.Merged.Types == schemas.TypeString
}

// isAnotherBody reports whether c is more than the JSON body under another label.
func isAnotherBody(c, jsonForm Content) bool {
	base := BaseMedia(c.Media)
	return (c.as != descriptor.AsJSON || c.isClaims() && !jsonForm.isClaims()) && base != "*/*" && !IsJSONMedia(base) && (base == "text/event-stream" || !sameSchema(c.Schema, jsonForm.Schema))
}

func (d *Decider) result(op *Operation, r Response, c Content) (result *contract.Result, expected *descriptor.Expected) {
	result = &contract.Result{Field: "Body"}
	if len(op.Results) > 0 {
		result.Field += r.Status
		result.Doc = result.Field + " is set when the status is " + r.Status + "."
	}
	switch c.as {
	case descriptor.AsJSON:
		w := d.schemas.Written(c.Schema, r.Label, c.Pointer)
		result.Type, expected = d.models.ValueType(w), d.expectedJSON(w)
		op.Successes = append(op.Successes, w)
	case descriptor.AsText:
		result.Type = &contract.Type{Kind: contract.String}
	default:
		result.Type = &contract.Type{Kind: contract.Stream}
		result.Doc = strings.TrimSpace(result.Doc + " The caller must close it.")
	}
	return result, expected
}

// accept prefers an Accept parameter that admits only one value: that is how
// some APIs choose their version.
func (d *Decider) accept(op *Operation, media []string) string {
	if p := op.ParameterAt(descriptor.Place{In: descriptor.InHeader, Name: "Accept"}); p != nil && len(d.schemas.Merged(p.Written).Enum) == 1 {
		return document.ValueText(d.schemas.Merged(p.Written).Enum[0].JSON)
	}
	return strings.Join(media, ", ")
}

func (op *Operation) ResultAt(pointer string) *contract.Type {
	for _, result := range op.Results {
		if found := result.Type.At(pointer); found != nil {
			return found
		}
	}
	return nil
}

func (op *Operation) DeclaresHeader(name string) bool {
	return slices.ContainsFunc(op.ResultResponses(), func(r Response) bool {
		return slices.ContainsFunc(ordered.Keys(r.Headers), func(declared string) bool { return strings.EqualFold(declared, name) })
	})
}
