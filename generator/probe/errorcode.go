package probe

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func codePlaces(op *contract.Operation) []descriptor.Place {
	if op.Errors == nil {
		return nil
	}
	return op.Errors.Codes
}

// errorCode reads the refusals that the other checks have met, and asks for one if there were none.
// Its control is a success, which must not have the same code.
func (e *exam) errorCode() Finding {
	if len(e.answers) == 0 && !e.op.IsWrite() {
		e.ask(request{})
	}
	if !slices.ContainsFunc(e.answers, e.tellsOfCodes) {
		if r, ok := e.badRequest(); ok {
			e.ask(r)
		}
	}
	where := explain.EnvelopePart{Places: codePlaces(e.op)}.Where()
	var coded, doubtful *answer
	for _, a := range e.answers {
		switch {
		case !a.refused():
		case !e.tellsOfCodes(a):
			doubtful = a
		case a.failure.Code == "":
			return fails("a %d has no code in %s", a.status, where)
		case slices.ContainsFunc(e.answers, func(success *answer) bool { return e.hasCode(success, a.failure.Code) }):
			return unclear("a success has the same value in %s as a %d; say where the code stands with x-tenaz-errors", where, a.status)
		default:
			coded = a
		}
	}
	switch {
	case coded != nil:
		return holds("the refusal %s has its code in %s", coded, where)
	case doubtful != nil && e.isUntypedProblem(doubtful):
		return unclear("a %d is a problem with no type, as RFC 9457 allows; give a --body or --value whose refusal has one", doubtful.status)
	case doubtful != nil:
		return unclear("a %d has no code, but may be a gateway's or one that the document does not describe; give a --body or --value that the API itself refuses", doubtful.status)
	}
	if finding, ok := troubled(e.answers...); ok {
		return finding
	}
	return unclear("nothing was refused; give a --body or --value that the server refuses")
}

// tellsOfCodes reports whether an answer is a refusal that has a code, or ought to.
func (e *exam) tellsOfCodes(a *answer) bool {
	if !a.refused() || a.failure.Code != "" {
		return a.refused()
	}
	status, bodies := strconv.Itoa(a.status), e.op.Errors.Bodies
	described := len(bodies) == 0 || slices.ContainsFunc(bodies, func(b contract.ErrorBody) bool {
		return b.Status == status || b.Status == "default" || strings.EqualFold(b.Status, status[:1]+"XX")
	})
	ofGateway := a.status == http.StatusUnauthorized || a.status == http.StatusForbidden || strings.HasPrefix(a.header.Get("Content-Type"), "text/html")
	guessed := slices.ContainsFunc(e.op.Evidence, func(e contract.Evidence) bool { return e.Rule == "shared-envelope" })
	return described && !guessed && !ofGateway && !e.isUntypedProblem(a)
}

// isUntypedProblem reports whether a refusal says no more than its status (RFC 9457, 4.2.1),
// and has no member that could be a code in another place.
func (e *exam) isUntypedProblem(a *answer) bool {
	values := a.receipt()
	for place, value := range values {
		if strings.HasPrefix(place, "/") && !slices.Contains([]string{"/type", "/title", "/status", "/detail", "/instance"}, place) && weigh(e.op, place, value) != stamp {
			return false
		}
	}
	return slices.Contains(codePlaces(e.op), descriptor.Place{In: descriptor.InBody, Name: "/type"}) &&
		(values["/type"] == "about:blank" || values["/type"] == "" && strings.HasPrefix(a.header.Get("Content-Type"), "application/problem+json"))
}

func (e *exam) hasCode(success *answer, code string) bool {
	return success.accepted() && slices.ContainsFunc(codePlaces(e.op), func(at descriptor.Place) bool {
		return at.In == descriptor.InBody && success.receipt()[at.Name] == code || at.In == descriptor.InHeader && success.header.Get(at.Name) == code
	})
}

var (
	uuidValue   = regexp.MustCompile(`^"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"$`)
	numberValue = regexp.MustCompile(`^"?\d+"?$`)
)

// badRequest returns a request that should be refused, and does no harm if it is not. So a write
// keeps its path, and only a POST gets JSON of the wrong kind, which could blank a resource.
func (e *exam) badRequest() (r request, ok bool) {
	switch last := len(e.path) - 1; {
	case e.op.IsWrite():
		b := e.bodies[0]
		r, spoilt := e.write(b)
		if e.op.Method == http.MethodPost && b != nil && b.form.As == descriptor.AsJSON && b.data[0] == '{' && !hasKeyInBody(e.op) {
			r.body = &body{b.form, []byte("[]")}
			return r, spoilt == nil
		}
		r.anonymous = true
		return r, spoilt == nil && len(e.schemes) > 0
	case last >= 0:
		absent := `"tenaz-probe-absent"`
		if given := e.path[last].(runtime.RawJSON); uuidValue.Match(given) {
			absent = `"00000000-0000-4000-8000-000000000000"`
		} else if numberValue.Match(given) {
			absent = "2147483646"
		}
		return request{path: append(slices.Clone(e.path[:last]), runtime.RawJSON(absent)), object: e.op.Resumable != ""}, true
	}
	return request{anonymous: true, object: e.op.Resumable != ""}, len(e.schemes) > 0
}
