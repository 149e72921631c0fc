package contract

import (
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// response is a declared response.
type response struct {
	*openapi3.Response
	status   string
	label    *label
	pointer  string
	contents []content
}

func (r response) isSuccess() bool { return r.status[0] == '2' }

func (r response) isFailure() bool {
	return r.status[0] == '4' || r.status[0] == '5' || r.status == "default"
}

// schema returns the schema of its JSON form, or nil.
func (r response) schema() *openapi3.SchemaRef {
	if len(r.contents) == 0 || r.contents[0].as != descriptor.AsJSON {
		return nil
	}
	return r.contents[0].Schema
}

// responses lists the responses of op by status. Exact statuses sort before their range.
func (op *operation) responses() (list []response) {
	declared := op.spec.Responses.Map()
	named := false
	for _, status := range sortedKeys(declared) {
		ref := declared[status]
		if ref == nil || ref.Value == nil || status == "" {
			continue
		}
		r := response{Response: ref.Value, status: status}
		word := "Response" + status
		switch {
		case len(r.Content) == 0:
		case !named && (r.isSuccess() || status == "default" && !slices.ContainsFunc(list, response.isSuccess)):
			word, named = "Response", true
		case r.isFailure():
			word = "Error" + strings.TrimPrefix(status, "default")
		}
		r.label, r.pointer = home(ref.Ref, "Response", op.label.child(word), below(op.pointer, "responses", status))
		r.contents = contents(r.Content, r.pointer)
		list = append(list, r)
	}
	return list
}

// results returns the responses that are results and not errors.
func (op *operation) results() (results []response) {
	all := op.responses()
	for _, r := range all {
		if r.isSuccess() {
			results = append(results, r)
		}
	}
	listsSuccess := results != nil
	redirects := slices.ContainsFunc(all, func(r response) bool { return r.status[0] == '3' && r.status != "304" })
	switch last := len(all) - 1; {
	case redirects && op.Method == http.MethodGet && !slices.ContainsFunc(results, func(r response) bool { return r.status == "200" || r.contents != nil }):
		// The answer is wherever the redirect leads.
		stream := content{MediaType: &openapi3.MediaType{}, media: "*/*", as: descriptor.AsStream}
		results = append(results, response{Response: &openapi3.Response{}, status: "2XX", contents: []content{stream}})
	case results != nil:
	case last >= 0 && all[last].status == "default" && !redirects:
		results = append(results, all[last])
		results[0].status = "2XX"
	default:
		results = append(results, response{Response: &openapi3.Response{}, status: "2XX"})
	}
	for _, r := range all {
		final := r.status == "300" || r.status == "304"
		if op.IsWrite() {
			// Only a 303 says that a write was done. Beside a 2xx, the others lead to a login or a new address.
			final = r.status == "303" || r.status == "304" || !listsSuccess && r.status >= "300" && r.status <= "302"
		}
		// A redirect that carries the API's error body reports that nothing was done.
		refusal := r.schema() != nil && slices.ContainsFunc(all, func(other response) bool {
			return other.isFailure() && sameSchema(r.schema(), other.schema())
		})
		if final && !refusal {
			results = append(results, r)
		}
	}
	return results
}

// decideReplies gives the result one field for each different body.
func (b *builder) decideReplies(op *operation) {
	var accept []string
	var held []content                  // what each of op.Results holds
	var expected []*descriptor.Expected // of those that are JSON
	for _, r := range op.results() {
		for name := range r.Headers {
			op.ETag = op.ETag || strings.EqualFold(name, "ETag")
		}
		if len(r.contents) == 0 || op.Method == http.MethodHead || slices.Contains([]string{"204", "205", "304"}, r.status) {
			op.Replies = append(op.Replies, descriptor.Reply{Status: r.status})
			continue
		}
		first := r.contents[0]
		if first.as != descriptor.AsJSON && (first.as != descriptor.AsText || r.contents[len(r.contents)-1].as != descriptor.AsText) {
			first.as = descriptor.AsStream
		}
		at := slices.IndexFunc(held, func(c content) bool {
			return c.as == first.as && (c.as != descriptor.AsJSON || sameSchema(c.Schema, first.Schema))
		})
		if at < 0 {
			at, held = len(held), append(held, first)
			result, body := b.result(op, r, first)
			op.Results, expected = append(op.Results, result), append(expected, body)
		}
		reply := descriptor.Reply{Status: r.status, Field: op.Results[at].Field, As: first.as, Expect: expected[at]}
		if first.as != descriptor.AsJSON {
			reply.Expect = expectedMedia(r.contents)
		}
		op.Replies = append(op.Replies, reply)
		for _, c := range r.contents {
			if r.isSuccess() && (first.as != descriptor.AsJSON || c.media == first.media) {
				accept = appendNew(accept, c.concrete())
			}
			if first.as == descriptor.AsJSON && isAnotherBody(c, first) {
				op.Replies = append(op.Replies, descriptor.Reply{Status: r.status, Media: baseMedia(c.media), Field: "BodyRaw", As: descriptor.AsStream})
			}
		}
	}
	if slices.ContainsFunc(op.Replies, func(r descriptor.Reply) bool { return r.Field == "BodyRaw" }) {
		doc := "BodyRaw is set in place of Body when the response is not JSON. Close it."
		op.Results = append(op.Results, &Result{Field: "BodyRaw", Type: &Type{Kind: Stream}, Doc: doc})
	}
	op.Accept = b.accept(op, accept)
}

// isAnotherBody reports whether c is more than the JSON body under another label.
func isAnotherBody(c, jsonForm content) bool {
	base := baseMedia(c.media)
	return c.as != descriptor.AsJSON && base != "*/*" && !isJSON(base) && (base == "text/event-stream" || !sameSchema(c.Schema, jsonForm.Schema))
}

func (b *builder) result(op *operation, r response, c content) (result *Result, expected *descriptor.Expected) {
	result = &Result{Field: "Body"}
	if len(op.Results) > 0 {
		result.Field += r.status
		result.Doc = result.Field + " is set when the status is " + r.status + "."
	}
	switch c.as {
	case descriptor.AsJSON:
		n := b.node(c.Schema, r.label, c.pointer)
		result.Type, expected = b.valueType(n), b.expectedJSON(n)
		op.successes = append(op.successes, n)
	case descriptor.AsText:
		result.Type = &Type{Kind: String}
	default:
		result.Type = &Type{Kind: Stream}
		result.Doc = strings.TrimSpace(result.Doc + " The caller must close it.")
	}
	return result, expected
}

// accept prefers an Accept parameter that admits only one value: that is how
// some APIs choose their version.
func (b *builder) accept(op *operation, media []string) string {
	if p := op.parameter(descriptor.Place{In: descriptor.InHeader, Name: "Accept"}); p != nil && len(b.shape(p.node).enum) == 1 {
		return valueText(b.shape(p.node).enum[0].json)
	}
	return strings.Join(media, ", ")
}
