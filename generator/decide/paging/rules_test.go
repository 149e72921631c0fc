package paging_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestRules(t *testing.T) {
	const data = "data: " + someItems
	decidetest.Rules(t, []string{"pages"}, [][3]string{
		{"get", listing("\n"+textCursor, data+", next_cursor: {type: string}"), "pages cursor 4"},
		{"get", "\n" + listing("", data+", next_url: {type: string}"), "pages next-url 4"},
		{"get", "responses: {\n'200': {headers: {Link: {}}, content: {application/json: {schema: " + someItems + "}}}}", "pages link-header 4"},
		{"get", listing("\n{name: starting_after, in: query}", data+", has_more: {type: boolean}"), "pages last-item 4"},
		{"get", listing("\n{name: page, in: query, schema: {type: integer, default: 1}}", data), "pages number 4"},
		{"get", "description: See `next_page`., " + listing("\n{name: offset, in: query, description: A token returned before.}", data), "pages unlisted-cursor 4"},
		{"get", plainList + ",\nx-tenaz-pages: {next: '$response.body#/rest', into: $request.query.cursor}", "pages x-tenaz-pages 4"},
		{"get", listing(numericLimit, data), ""},
	})
}
