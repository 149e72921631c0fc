package paging_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
)

const (
	someItems    = "{type: array, items: {type: object, properties: {id: {type: string}}}}"
	textCursor   = "{name: cursor, in: query, schema: {type: string}}"
	numericLimit = "{name: limit, in: query, schema: {type: integer}}"
)

// listing returns the members of an operation whose response is an object.
func listing(parameters, properties string) string {
	return "parameters: [" + parameters + "], responses: {'200': {description: d, content: {application/json: {schema: {type: object, properties: {" + properties + "}}}}}}"
}

func TestPagingIsFoundOnlyWhereItIsPlain(t *testing.T) {
	const data = "data: " + someItems
	page := func(schema string) string { return "{name: page, in: query, schema: " + schema + "}" }
	for name, test := range map[string]struct{ parameters, properties, want string }{
		"a cursor by another name":  {"{name: pageToken, in: query, schema: {type: string}}", data + ", next_page: {type: string}", "cursor /next_page pageToken 0"},
		"a nested cursor":           {textCursor, data + ", errors: " + someItems + ", meta: {properties: {next_cursor: {type: string}}}", "cursor /meta/next_cursor cursor 0"},
		"the next before its echo":  {textCursor, data + ", cursor: {type: string}, next: {type: string}", "cursor /next cursor 0"},
		"a link in the body":        {"", data + ", links: {properties: {next: {type: string}}}", "link /links/next  0"},
		"pages from zero":           {page("{type: integer, default: 0}"), data, "page  page 0"},
		"pages from one":            {page("{type: integer, minimum: 1}"), data, "page  page 1"},
		"pages from an unknown":     {page("{type: integer}"), data, ""},
		"an echo of the cursor":     {textCursor, data + ", cursor: {type: string, description: The cursor that was used.}", ""},
		"a cursor with no taker":    {"", data + ", has_more: {type: boolean}, next: {type: string}", ""},
		"a limit alone":             {numericLimit, data, ""},
		"an offset with no size":    {"{name: offset, in: query, schema: {type: integer}}", data, ""},
		"after as a filter":         {"{name: after, in: query, description: An ID., schema: {type: string}}", data, ""},
		"two lists":                 {textCursor, "added: " + someItems + ", removed: " + someItems + ", next_cursor: {type: string}", ""},
		"a property of a resource":  {page("{type: integer, default: 1}"), "id: {type: string}, parents: " + someItems, ""},
		"a cursor that is left off": {"{name: cursor, in: query, description: This requires `flag` to be set., schema: {type: string}}, {name: flag, in: query, schema: {type: boolean}}", data + ", next_cursor: {type: string}", ""},
	} {
		op, _ := decidetest.BuildOne(t, "get", listing(test.parameters, test.properties))
		got := ""
		if p := op.Pages; p != nil {
			got = fmt.Sprint(p.Binding()["by"], " ", strings.TrimPrefix(p.Binding()["next"], "$response.body#"), " ", p.Into.Name, " ", p.First)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

var plainList = listing(textCursor+", "+numericLimit, "data: "+someItems+", next_cursor: {type: string}, rest: {type: string}")

func TestFaultInAnIteratorsExtensionIsReportedAtItsPlace(t *testing.T) {
	for extension, want := range map[string]string{
		"x-tenaz-pages: {item: x}":                                                   "x-tenaz-pages/item)",
		"x-tenaz-pages: {items: '$response.body#/rest'}":                             "x-tenaz-pages/items)",
		"x-tenaz-pages: {next: '$response.body#/nxet', into: $request.query.cursor}": "x-tenaz-pages/next)",
		"x-tenaz-pages: {next: '$response.body#/rest', into: $request.query.curser}": "x-tenaz-pages/into)",
		"x-tenaz-pages: {last: /name, into: $request.query.cursor}":                  "x-tenaz-pages/last)",
		"x-tenaz-pages: {more: '$response.body#/rest'}":                              "x-tenaz-pages/more)",
		"x-tenaz-pages: {next: '$response.body#/data'}":                              "x-tenaz-pages/next)",
		"x-tenaz-pages: {page: limit}":                                               "x-tenaz-pages/page)",
		"x-tenaz-pages: {into: $request.query.cursor}":                               "into needs next or last",
		"x-tenaz-events: {end: bye}":                                                 "no text/event-stream response",
	} {
		_, _, err := decidetest.Build(t, "paths: {/things: {get: {"+extension+", "+plainList+"}}}")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "api.yaml:3:") {
			t.Errorf("%s: got %v, want %s", extension, err, want)
		}
	}
}

func TestDocumentsPagingAppliesWhereItFitsAndFalseSwitchesOff(t *testing.T) {
	paths := "\npaths: {/a: {get: {" + plainList + "}}, /b: {get: {x-tenaz-pages: false, " + plainList + "}}, /c: {get: {" + listing("", "data: "+someItems) + "}}}"
	for extension, want := range map[string]string{
		"{next: '$response.body#/rest', into: $request.query.cursor}": "$response.body#/rest,,,",
		"false": ",,,",
	} {
		api, _, err := decidetest.Build(t, "x-tenaz-pages: "+extension+paths)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, op := range api.Operations {
			got += op.Pages.Binding()["next"] + ","
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", extension, got, want)
		}
	}
}

func TestIteratorYieldsItsNameToAnOperation(t *testing.T) {
	api, _, err := decidetest.Build(t, "paths: {/a: {get: {operationId: list, "+plainList+"}}, /b: {get: {operationId: listAll}}}")
	if err != nil || api.Operations[0].Pages.Method != "ListAllPages" || api.Operations[1].Name != "ListAll" {
		t.Errorf("got %+v, %v", api, err)
	}
}
