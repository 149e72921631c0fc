package contract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
)

// errorPart is a string or number in an error body.
type errorPart struct {
	pointer string
	name    string // after squash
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

func (b *builder) partsOfError(n *node) []errorPart {
	parts, known := b.errorParts[n]
	if !known {
		parts = b.walkError(n, errorPart{depth: -1}, errorWalk{map[*node]bool{}, map[nodeAtPointer]bool{}})
		b.errorParts[n] = parts
	}
	return parts
}

// errorWalk holds the schemas that a walk is within, and where it has been:
// many variants may lead to one schema at one place.
type errorWalk struct {
	above map[*node]bool
	seen  map[nodeAtPointer]bool
}

type nodeAtPointer struct {
	node    *node
	pointer string
}

func (b *builder) walkError(n *node, here errorPart, walk errorWalk) (parts []errorPart) {
	if walk.above[n] || walk.seen[nodeAtPointer{n, here.pointer}] {
		return nil
	}
	walk.above[n], walk.seen[nodeAtPointer{n, here.pointer}] = true, true
	defer delete(walk.above, n)
	for _, leaf := range b.leaves(n) {
		s := leaf.shape
		if s.types&(typeString|typeInteger|typeNumber) != 0 && here.name != "" {
			part := here
			part.number, part.values, part.doc = s.types != typeString, b.valuesAt(n, ""), b.shape(n).doc
			parts = append(parts, part)
		}
		if s.types == typeArray && s.items != nil && (here.pointer == "" || containers.MatchString(here.name)) {
			item := errorPart{pointer: here.pointer + "/0", depth: here.depth}
			if here.name == "errorcodes" {
				item.name = "errorcode"
			}
			parts = append(parts, b.walkError(s.items, item, walk)...)
		}
		for _, name := range sortedKeys(s.props) {
			next := errorPart{pointer: below(here.pointer, name), name: squash(name), depth: here.depth + 1}
			// The only member of an error body is its envelope, whatever its name.
			open := next.depth < maxErrorDepth && (containers.MatchString(next.name) || next.depth == 0 && len(s.props) == 1)
			if open || b.form(s.props[name]).shape.types&typeScalar != 0 {
				parts = append(parts, b.walkError(s.props[name], next, walk)...)
			}
		}
	}
	return parts
}

var httpStatusText = regexp.MustCompile(`(?i)\b(http|status) (response |status |return )?(status|code)\b`)

// codeParts picks the codes among the parts of one error body.
func codeParts(parts []errorPart) []errorPart {
	values := map[string][]string{}
	for _, part := range parts {
		values[part.pointer] = append(values[part.pointer], part.values...)
	}
	isEnum := func(p errorPart) bool {
		return !p.number && slices.ContainsFunc(values[p.pointer], func(value string) bool { return !verdict.MatchString(squash(value)) })
	}
	isStatus := func(p errorPart) bool { return p.number && httpStatusText.MatchString(p.doc) }
	has := func(names ...string) bool {
		return slices.ContainsFunc(parts, func(p errorPart) bool { return slices.Contains(names, p.name) })
	}
	tiers := []func(errorPart) bool{
		func(p errorPart) bool {
			return codeName.MatchString(p.name) && !isStatus(p) || isEnum(p) && slices.Contains(kindWords, p.name) ||
				p.name == "errortype" && has("errorcode")
		},
		func(p errorPart) bool {
			// A lone "error" is a message; beside a message it is a code.
			// Likewise "id" names the occurrence, unless a request id does.
			named := slices.Contains(kindWords[:7], p.name) || p.name == "error" && has("errordescription", "description", "message") ||
				p.name == "id" && has(requestIDNames...)
			// Beside a type, and with no other text, "reason" is the message.
			named = named && (p.name != "reason" || !has("type") || has(messageNames...))
			return named && !p.number && values[p.pointer] == nil && (p.depth == 0 || p.name != "name")
		},
		func(p errorPart) bool {
			return codeName.MatchString(p.name) || p.name == "errorid" && p.number ||
				isEnum(p) && !slices.Contains(messageNames, p.name) && p.name != "severity" && p.name != "level"
		},
	}
	for _, tier := range tiers {
		// The source of an error is the part of the request that caused it.
		if codes := slices.DeleteFunc(slices.Clone(parts), func(p errorPart) bool { return !tier(p) || strings.Contains(p.pointer, "/source/") }); len(codes) > 0 {
			return codes
		}
	}
	return nil
}

// codePlaces returns the places of codes, the most specific first.
func codePlaces(codes []errorPart) []runtime.Place {
	// A code in the details is more specific than the one above it. Deeper still
	// are vocabularies for other readers, which only errors.Is needs.
	level := func(p errorPart) int { return []int{1, 0, 2, 3}[p.depth] }
	slices.SortStableFunc(codes, func(x, y errorPart) int {
		return cmp.Or(cmp.Compare(level(x), level(y)), cmp.Compare(slices.Index(kindWords, x.name), slices.Index(kindWords, y.name)))
	})
	return bodyPlaces(codes)
}

// placesNamed returns the places of the texts with one of the names, the best first.
func placesNamed(parts []errorPart, names []string) []runtime.Place {
	named := slices.DeleteFunc(slices.Clone(parts), func(p errorPart) bool { return p.number || !slices.Contains(names, p.name) })
	slices.SortStableFunc(named, func(x, y errorPart) int {
		return cmp.Or(cmp.Compare(slices.Index(names, x.name), slices.Index(names, y.name)), cmp.Compare(strings.Count(x.pointer, "/"), strings.Count(y.pointer, "/")))
	})
	return bodyPlaces(named)
}

func bodyPlaces(parts []errorPart) (places []runtime.Place) {
	for _, part := range parts {
		places = appendNew(places, runtime.Place{In: runtime.InBody, Name: part.pointer})
	}
	return places
}
