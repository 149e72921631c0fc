package paging_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

func TestANextValueIsFoundWhereverItStands(t *testing.T) {
	const list, text, link = "birds: {type: array, items: {type: string}}", "{type: string}", "{type: string, format: uri}"
	object := decidetest.Object
	token := func(in, more string) string { return "{name: token, in: " + in + ", schema: " + text + more + "}" }
	for _, row := range []struct{ parameter, headers, properties, next, into string }{
		{"", "", list + ", next: " + link, "$response.body#/next", ""},
		{"", "Next: {schema: " + link + "}", list, "$response.header.Next", ""},
		{"", "", "found: " + object(list) + ", onward: " + object("next: "+link), "$response.body#/onward/next", ""},
		{token("query", ""), "", list + ", nextToken: " + text, "$response.body#/nextToken", "$request.query.token"},
		{token("header", ""), "next-token: {schema: " + text + "}", list, "$response.header.next-token", "$request.header.token"},
		{token("query", ""), "", "found: " + object(list) + ", onward: " + object("nextToken: "+text), "$response.body#/onward/nextToken", "$request.query.token"},
		// A credential is no cursor, and a thing with an id is no page.
		{token("query", ", required: true"), "", list + ", nextToken: " + text, "", ""},
		{token("query", ", description: Authentication token."), "", list + ", nextToken: " + text, "", ""},
		{"", "", "id: " + text + ", found: " + object(list) + ", next: " + link, "", ""},
		{"", "", list + ", episode: " + object("id: "+text+", next: "+link), "", ""},
	} {
		op, _ := decidetest.BuildOne(t, "get", "parameters: ["+row.parameter+"], responses: {'200': {description: d, headers: {"+row.headers+
			"}, content: {application/json: {schema: "+object(row.properties)+"}}}}")
		if got := op.Pages.Binding(); got["next"] != row.next || got["into"] != row.into {
			t.Errorf("%+v: got %v", row, got)
		}
	}
}
