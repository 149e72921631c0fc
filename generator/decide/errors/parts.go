package errors

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// errorPart is a string or number in an error body.
type errorPart struct {
	pointer string
	name    string // squashed
	depth   int    // how many objects lie above its own
	number  bool
	values  []string
	doc     string
}

const errorWords = `error|errors|erro|erros|errore|errori|errores|erreur|erreurs|err|fehler|fault|faults|ошибка|ошибки`

var (
	errorWord = regexp.MustCompile(`^(` + errorWords + `)$`)
	// containers are the members that hold an error's own details, as against the resource that it concerns.
	containers = regexp.MustCompile(`^(api|inner|validation|field)?(` + errorWords + `|details?|detalhes|issues?|problems?|causes?|violations|invalidparams|` +
		`coding|source|meta|status|result|extensions|\w*messages|errorcodes)$`)
	// verdict is a value that says that or how badly a call failed, and not why.
	verdict  = regexp.MustCompile(`^(` + errorWords + `|fail|failed|failure|fatal|warning|warn|info|ok|success|[1-5]\d\d)$`)
	codeName = regexp.MustCompile(`^((` + errorWords + `|api|app|result|response|reason)?(sub)?(code|codigo|código|codice|код)(de|do)?(` + errorWords + `)?|issue|errno|errornumber)$`)
	// kindWords name a code where they are enums, or where nothing better exists.
	kindWords = []string{"errortype", "errorname", "errorkey", "scimtype", "reason", "type", "name", "error", "tipo", "kind", "errorid", "id", "key", "status", "category"}

	messageNames = []string{
		"message", "errormessage", "mensagem", "mensaje", "messaggio", "meldung", "nachricht", "сообщение", "msg", "errormsg", "errmsg",
		"detail", "errordescription", "description", "descricao", "diagnostics", "title", "error", "err", "text", "errorsummary",
	}
	requestIDNames = []string{"requestid", "debugid", "correlationid", "traceid", "requestuuid", "trackingid"}
	fieldNames     = []string{"field", "fieldname", "fieldpath", "caminho", "campo", "champ", "feld", "поле", "param", "parameter", "pointer", "property", "jsonpath"}

	// problemDetails are the members that RFC 9457 gives every problem, listed or not.
	problemDetails = []errorPart{{pointer: "/type", name: "type"}, {pointer: "/detail", name: "detail"}, {pointer: "/title", name: "title"}}
)

const maxErrorDepth = 3

// errorSource is a schema, if there is one, as the body of an error.
type errorSource struct {
	written *schemas.Written
	problem bool // it is sent as application/problem+json
	success bool // it also describes success, with the errors as a member
}

// errorBody is what an envelope takes from one body. Many operations may share it.
type errorBody struct {
	parts, codes []errorPart
	rules        []string // those that found something
}

func (d *Decider) errorBody(source errorSource) *errorBody {
	body := d.errorParts[source]
	if body != nil {
		return body
	}
	var parts []errorPart
	if source.written != nil {
		parts = d.walkError(source.written, errorPart{depth: -1}, errorWalk{map[*schemas.Written]bool{}, map[schemaAtPointer]bool{}, map[schemaAtDepth]int{}})
	}
	if source.problem {
		parts = append(parts, problemDetails...)
	}
	if source.success {
		parts = slices.DeleteFunc(parts, func(p errorPart) bool {
			first, rest := jsonptr.Next(p.pointer)
			return rest == "" || !errorWord.MatchString(document.Squash(first))
		})
		// The codes of these are picked among all the successes of an operation.
		body = &errorBody{parts: parts}
	} else {
		codes, rule := codeParts(parts)
		body = &errorBody{codes: joinParts(codes), parts: slices.DeleteFunc(joinParts(parts), func(p errorPart) bool {
			return p.values == nil && !slices.Contains(messageNames, p.name) && !slices.Contains(requestIDNames, p.name) && !slices.Contains(fieldNames, p.name)
		})}
		if rule != "" {
			body.rules = append(body.rules, rule)
		}
		if placesNamed(body.parts, slices.Concat(messageNames, requestIDNames, fieldNames)) != nil {
			body.rules = append(body.rules, "usual-names")
		}
	}
	d.errorParts[source] = body
	return body
}

// joinParts makes one of the parts that variants have at one place.
func joinParts(parts []errorPart) (all []errorPart) {
	type place struct {
		pointer, name string
		depth         int
		number        bool
	}
	positions := map[place]int{}
	for _, part := range parts {
		at := place{part.pointer, part.name, part.depth, part.number}
		if i, known := positions[at]; known {
			all[i].values = append(all[i].values, part.values...)
		} else {
			part.values = slices.Clone(part.values)
			positions[at], all = len(all), append(all, part)
		}
	}
	return all
}

type schemaAtDepth struct {
	merged *schemas.Merged
	depth  int
}

// errorWalk holds the schemas that a walk is within, and where it has been:
// many variants may lead to one schema at one place.
type errorWalk struct {
	above  map[*schemas.Written]bool
	seen   map[schemaAtPointer]bool
	visits map[schemaAtDepth]int
}

type schemaAtPointer struct {
	written *schemas.Written
	pointer string
}

func (d *Decider) walkError(w *schemas.Written, here errorPart, walk errorWalk) (parts []errorPart) {
	if walk.above[w] || walk.seen[schemaAtPointer{w, here.pointer}] {
		return nil
	}
	walk.above[w], walk.seen[schemaAtPointer{w, here.pointer}] = true, true
	defer delete(walk.above, w)
	for _, leaf := range d.schemas.Leaves(w) {
		s := leaf.Merged
		if s.Types&(schemas.TypeString|schemas.TypeInteger|schemas.TypeNumber) != 0 && here.name != "" {
			part := here
			part.number, part.values, part.doc = s.Types != schemas.TypeString, d.valuesAt(w, ""), d.schemas.Merged(w).Doc
			parts = append(parts, part)
		}
		if s.Types == schemas.TypeArray && s.Items != nil && (here.pointer == "" || containers.MatchString(here.name)) {
			item := errorPart{pointer: here.pointer + "/0", depth: here.depth}
			if here.name == "errorcodes" {
				item.name = "errorcode"
			}
			parts = append(parts, d.walkError(s.Items, item, walk)...)
		}
		if len(s.Props) == 0 {
			continue
		}
		if walk.visits[schemaAtDepth{s, here.depth}]++; walk.visits[schemaAtDepth{s, here.depth}] > schemas.MostVisits {
			continue
		}
		for _, name := range ordered.Keys(s.Props) {
			next := errorPart{pointer: jsonptr.Below(here.pointer, name), name: document.Squash(name), depth: here.depth + 1}
			// The only member of an error body is its envelope, whatever its name.
			open := next.depth < maxErrorDepth && (containers.MatchString(next.name) || next.depth == 0 && len(s.Props) == 1)
			if open || d.schemas.Resolved(s.Props[name]).Merged.Types&schemas.TypeScalar != 0 {
				parts = append(parts, d.walkError(s.Props[name], next, walk)...)
			}
		}
	}
	return parts
}

var httpStatusText = regexp.MustCompile(`(?i)\b(http|status) (response |status |return )?(status|code)\b`)

// codeParts picks the codes among the parts of one error body, by the first rule that finds any.
func codeParts(parts []errorPart) (codes []errorPart, rule string) {
	values, present := map[string][]string{}, map[string]bool{}
	for _, part := range parts {
		present[part.name] = true
		values[part.pointer] = append(values[part.pointer], part.values...)
	}
	reasons := map[string]bool{}
	for pointer, listed := range values {
		reasons[pointer] = slices.ContainsFunc(listed, func(value string) bool { return !verdict.MatchString(document.Squash(value)) })
	}
	isEnum := func(p errorPart) bool { return !p.number && reasons[p.pointer] }
	isStatus := func(p errorPart) bool { return p.number && httpStatusText.MatchString(p.doc) }
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return present[name] })
	}
	rules := []struct {
		name string
		fits func(errorPart) bool
	}{
		{"code-name", func(p errorPart) bool {
			return codeName.MatchString(p.name) && !isStatus(p) || isEnum(p) && slices.Contains(kindWords, p.name) ||
				p.name == "errortype" && has("errorcode")
		}},
		{"kind-name", func(p errorPart) bool {
			// A lone "error" is a message; beside a message it is a code.
			// Likewise "id" names the occurrence, unless a request id does.
			named := slices.Contains(kindWords[:7], p.name) || p.name == "error" && has("errordescription", "description", "message") ||
				p.name == "id" && has(requestIDNames...)
			// Beside a type, and with no other text, "reason" is the message.
			named = named && (p.name != "reason" || !has("type") || has(messageNames...))
			return named && !p.number && values[p.pointer] == nil && (p.depth == 0 || p.name != "name")
		}},
		{"last-resort-code", func(p errorPart) bool {
			return codeName.MatchString(p.name) || p.name == "errorid" && p.number ||
				isEnum(p) && !slices.Contains(messageNames, p.name) && p.name != "severity" && p.name != "level"
		}},
	}
	for _, r := range rules {
		// The source of an error is the part of the request that caused it.
		if codes := slices.DeleteFunc(slices.Clone(parts), func(p errorPart) bool { return !r.fits(p) || strings.Contains(p.pointer, "/source/") }); len(codes) > 0 {
			return codes, r.name
		}
	}
	return nil, ""
}

// codePlaces returns the places of codes, the most specific first.
func codePlaces(codes []errorPart) []descriptor.Place {
	// A code in the details is more specific than the one above it. Deeper still
	// are vocabularies for other readers, which only errors.Is needs.
	level := func(p errorPart) int { return []int{1, 0, 2, 3}[min(p.depth, maxErrorDepth)] }
	slices.SortStableFunc(codes, func(x, y errorPart) int {
		return cmp.Or(cmp.Compare(level(x), level(y)), cmp.Compare(slices.Index(kindWords, x.name), slices.Index(kindWords, y.name)))
	})
	return bodyPlaces(codes)
}

// placesNamed returns the places of the texts with one of the names, the best first.
func placesNamed(parts []errorPart, names []string) []descriptor.Place {
	named := slices.DeleteFunc(slices.Clone(parts), func(p errorPart) bool { return p.number || !slices.Contains(names, p.name) })
	slices.SortStableFunc(named, func(x, y errorPart) int {
		return cmp.Or(cmp.Compare(slices.Index(names, x.name), slices.Index(names, y.name)), cmp.Compare(strings.Count(x.pointer, "/"), strings.Count(y.pointer, "/")))
	})
	return bodyPlaces(named)
}

func bodyPlaces(parts []errorPart) (places []descriptor.Place) {
	for _, part := range parts {
		places = append(places, descriptor.Place{In: descriptor.InBody, Name: part.pointer})
	}
	return ordered.Add(nil, places...)
}
