package webhooks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// write saves a document, given from its third line on, and files beside it by name and text.
func write(t *testing.T, text string, files ...string) generator.Source {
	dir := t.TempDir()
	files = append(files, "api.yaml", "openapi: 3.1.0\ninfo: {title: T, version: '1'}\n"+text)
	for i := 0; i < len(files); i += 2 {
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return generator.Source{Document: filepath.Join(dir, "api.yaml"), Webhooks: true}
}

func decided(t *testing.T, source generator.Source) *contract.API {
	t.Helper()
	api, _, err := generator.Contract(source)
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func post(schema string, members ...string) string {
	return "{post: {requestBody: " + decidetest.JSONBody(schema) + ", " + strings.Join(members, ", ") + "}}"
}

func object(properties string) string { return decidetest.Object(properties) }

func hooks(a, b string) string { return "webhooks:\n  a: " + a + "\n  b: " + b + "\n" }

func marks(api *contract.API) string {
	var all []string
	for _, e := range api.Webhooks.Included() {
		text := e.Name + ": " + explain.Marks(e)
		if e.Evidence != nil {
			text += " by " + e.Evidence[0].Rule + " " + filepath.Base(e.Evidence[0].From)
		}
		all = append(all, strings.ReplaceAll(text, "api.yaml:", ""))
	}
	return strings.Join(all, "; ")
}

func TestRules(t *testing.T) {
	typed := func(value string) string { return post(object("type: {const: " + value + "}")) }
	const byType, byHeader = "x-tenaz-webhooks: {event: $request.body#/type}", "x-tenaz-webhooks: {event: $request.header.x-event"
	free, all := post(object("type: {type: string}")), post(object("type: {enum: [a, b, c]}"))
	for _, c := range [][2]string{
		{hooks(typed("x"), typed("y")), "A: /type = x by event-constant 4; B: /type = y by event-constant 5"},
		{hooks(typed("x"), "{}"), "A: /type = x by event-constant 4"},
		{hooks(post(object("v: {const: 1}")), "{}"), "A: -"},
		{hooks(post(object("v: {const: 1}, ok: {const: true}")), post(object("v: {const: 1}, ok: {const: false}"))), "A: /ok = true by event-constant 4; B: /ok = false by event-constant 5"},
		{hooks(post(object("m: "+object("e: {const: x}"))), post(object("m: "+object("e: {const: y}")))), "A: /m/e = x by event-constant 4; B: /m/e = y by event-constant 5"},
		{hooks(post("{oneOf: ["+object("type: {const: x}")+", "+object("type: {const: z}, n: {}")+"]}"), typed("y")), "A: /type = x|z by event-constant 4; B: /type = y by event-constant 5"},
		{hooks(all, all), "A: /type = a by event-key 4; B: /type = b by event-key 5"},
		{hooks(all, "{}"), "A: /type = a|b|c by event-constant 4"},
		{hooks(typed("x"), typed("x")), "A: /type = x, unclear by event-constant 4; B: /type = x, unclear by event-constant 5"},
		{hooks(typed("x"), free), "A: /type = x, unclear by event-constant 4; B: unclear"},
		{hooks(typed("x"), "{post: {}}"), "A: /type = x by event-constant 4; B: unclear"},
		{hooks(free, free) + byType, "A: /type = a by x-tenaz-webhooks 6; B: /type = b by x-tenaz-webhooks 6"},
		{hooks(all, typed("y")) + byType, "A: /type = a by x-tenaz-webhooks 6; B: /type = y by x-tenaz-webhooks 6"},
		{
			hooks(post("{}", "operationId: pull-request/opened"), post("{}", "x-tenaz-webhooks: {name: [p, q]}")) + byHeader + ", names: {from: operationId, before: /, hyphen: _}}",
			"B: X-Event = p|q by x-tenaz-webhooks 5; PullRequestOpened: X-Event = pull_request by x-tenaz-webhooks 6",
		},
		{"webhooks: {other: {post: {}, put: {}}}\nx-webhooks: {other: {post: {}}, x-note: hi}", "OtherEvent: -; OtherPut: PUT"},
		{
			"webhooks: {a: {post: {requestBody: {content: {application/json: {schema: " + object("n: {}") + "},\n application/x-www-form-urlencoded: {schema: " + object("data: {type: string}") + "}}}}}}",
			"A: - by form-payload 4",
		},
	} {
		if got := marks(decided(t, write(t, c[0]))); got != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestBadExtensionsAreRefusedAtTheirLine(t *testing.T) {
	sound := hooks(post(object("type: {type: string}")), "{}")
	for _, c := range [][2]string{
		{sound + "x-tenaz-webhooks:\n  event: type", "api.yaml:7:.*no place in a request"},
		{sound + "x-tenaz-webhooks:\n  event: $request.body#/tpye", "api.yaml:7:.*no webhook's body has"},
		{sound + "x-tenaz-webhooks:\n  id: $request.query.id", "api.yaml:7:.*must be a header"},
		{sound + "x-tenaz-webhooks:\n  events: a", "api.yaml:7:.*unknown field"},
		{sound + "x-tenaz-webhooks:\n  names: {}", "api.yaml:7:.*names needs event"},
		{sound + "x-tenaz-webhooks:\n  event: $request.header.A\n  names: {from: id}", "api.yaml:8:.*key or operationId"},
		{hooks("{}", post("{}", "x-tenaz-webhooks: {name: b}")), "api.yaml:5:.*name needs"},
		{hooks("{}", post("{}", "x-tenaz-key: false")), "api.yaml:5:.*can stand here"},
		{"paths: {/a: {get: {x-tenaz-webhooks: {name: a}}}}", "api.yaml:3:.*can stand here"},
	} {
		_, _, err := generator.Contract(write(t, c[0]))
		if place, message, _ := strings.Cut(c[1], ".*"); !strings.Contains(fmt.Sprint(err), place) || !strings.Contains(fmt.Sprint(err), message) {
			t.Errorf("%s\ngot %v", c[0], err)
		}
	}
}

func TestCallbacksAndInclude(t *testing.T) {
	callback := func(value string) string {
		return "{'{$request.body#/url}': " + post(object("type: {const: "+value+"}")) + "}"
	}
	source := write(t, "paths:\n"+
		"  /a: {post: {operationId: a, callbacks: {done: {$ref: '#/components/callbacks/Done'}, tick: "+callback("tick")+"}}}\n"+
		"  /b: {post: {operationId: b, callbacks: {done: {$ref: '#/components/callbacks/Done'}, tick: "+callback("tick")+"}}}\n"+
		"  /c: {post: {operationId: c, callbacks: {done: "+callback("over")+"}}}\n"+
		"webhooks: {news: "+post(object("type: {const: news}"), "tags: [press]")+"}\n"+
		"components: {callbacks: {Done: "+callback("done")+"}}")
	for include, want := range map[string]string{"": "CDone Done News Tick", "b": "Done Tick", "press": "News", "c Tick": "CDone Tick"} {
		source.Include = strings.Fields(include)
		api := decided(t, source)
		var got []string
		for _, e := range api.Webhooks.Included() {
			if got = append(got, e.Name); e.Shared {
				t.Errorf("%s is unclear", e.Name)
			}
		}
		if strings.Join(got, " ") != want || len(api.Webhooks.Events) != 4 || len(api.Models) != 2*len(got) {
			t.Errorf("with %q: %v of %d, with %d models", include, got, len(api.Webhooks.Events), len(api.Models))
		}
	}
}

// The webhooks want every name that the client has, and refer into it.
func TestWebhooksRenameNothing(t *testing.T) {
	const inline = "#/paths/~1a/post/requestBody/content/application~1json/schema"
	source := write(t, "paths: {/a: {post: {operationId: act, requestBody: "+
		decidetest.JSONBody(object("state: {enum: [on]}, item: {$ref: 'one.yaml#/Item'}, pet: {$ref: '#/components/schemas/NewWebhooks'}"))+"}}}\n"+
		"webhooks:\n  act: "+post(object("state: {enum: [off]}, item: {$ref: 'two.yaml#/Item'}, cat: {$ref: 'two.yaml#/ActBodyStateOn'}"))+
		"\n  echo: {post: {requestBody: {$ref: '#/paths/~1a/post/requestBody'}}}\n  same: "+post("{$ref: '"+inline+"'}")+"\n"+
		"components: {schemas: {WebhookHandlers: "+object("a: {}")+", NewWebhooks: {discriminator: {propertyName: k}, properties: {k: {type: string}}}}}",
		"one.yaml", "Item: "+object("a: {}"),
		"two.yaml", "Item: "+object("b: {}")+"\nActBodyStateOn: {allOf: [{$ref: 'api.yaml#/components/schemas/NewWebhooks'}, "+object("c: {}")+"]}")
	describe := func(api *contract.API) map[string]bool {
		all := map[string]bool{api.Operations[0].Bodies[0].Type.String(): true}
		for _, m := range api.Models {
			text := fmt.Sprint(m.Name, m.Kind, len(m.Variants))
			for _, field := range m.Fields {
				text += " " + field.Name + " " + field.Type.String()
			}
			for _, value := range m.Values {
				text += " " + value.Name + value.Literal
			}
			all[text] = true
		}
		return all
	}
	with := decided(t, source)
	source.Webhooks = false
	after := describe(with)
	for text := range describe(decided(t, source)) {
		if !after[text] {
			t.Errorf("%s is gone from %v", text, after)
		}
	}
	if w := with.Webhooks; w.Constructor != "NewWebhooks2" || w.Handlers != "WebhookHandlers2" {
		t.Errorf("the receiver is %s and %s", w.Constructor, w.Handlers)
	}
}

func TestProfiles(t *testing.T) {
	action := func(id, value string) string { return post(object("action: {const: "+value+"}"), "operationId: "+id) }
	for profile, c := range map[string][3]string{
		"github": {action("check-run/created", "created"), action("label/created", "created"), "X-Github-Event = check_run, /action = created"},
		"openai": {post(object("type: {const: x}, object: {const: event}")), post(object("type: {type: string}")), "/type = x"},
	} {
		source := write(t, hooks(c[0], c[1]))
		source.Profile, source.Strict = profile, true
		if got := explain.Marks(decided(t, source).Webhooks.Events[0]); got != c[2] {
			t.Errorf("%s: %s", profile, got)
		}
	}
}
