package diff_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/diff"
)

var seeds = flag.Uint64("seeds", 10, "how many random documents to change")

// A draft is a random document in which each choice has a name. The choice that
// changed names gets another option, and all others stay as the seed has them.
type draft struct {
	random  *rand.Rand
	changed string
	// harms and harmless name the choices that were made, by whether another option changes the wire.
	harms, harmless []string
	schemas         obj
}

type obj = map[string]any

// wire picks one of several options that differ on the wire, whichever is taken for the old one.
func wire[T any](d *draft, name string, options ...T) T {
	d.harms = append(d.harms, name)
	i := d.random.IntN(len(options))
	if step := 1 + d.random.IntN(len(options)-1); d.changed == name {
		i = (i + step) % len(options)
	}
	return options[i]
}

// breaks gives was, unless it is the change, which breaks programs.
func breaks[T any](d *draft, name string, was, now T) T {
	d.harms = append(d.harms, name)
	if d.changed == name {
		return now
	}
	return was
}

// spares gives was, unless it is the change, which breaks nothing.
func spares[T any](d *draft, name string, was, now T) T {
	d.harmless = append(d.harmless, name)
	if d.changed == name {
		return now
	}
	return was
}

func (d *draft) scalar(name string) obj {
	return obj{"type": wire(d, name+" type", "string", "integer", "boolean"), "description": spares(d, name+" description", "one", "two")}
}

// schema draws the schema of a value that is sent, or else read.
func (d *draft) schema(name string, sent bool, depth int) obj {
	switch kind := d.random.IntN(7); {
	case kind == 0:
		value := wire(d, name+" enum value", "in_use", "in-use")
		return obj{"type": "string", "enum": spares(d, name+" new enum value", []string{value, "idle"}, []string{"idle", "new", value})}
	case kind == 1 && depth > 0:
		return obj{"type": "array", "items": d.schema(name+" items", sent, depth-1)}
	case kind == 2 && depth > 0:
		return obj{"type": "object", "additionalProperties": d.schema(name+" values", sent, depth-1)}
	case kind == 3 && depth > 0:
		return d.object(name, sent, depth-1)
	case kind == 4 && depth > 0:
		return d.union(name, sent)
	}
	return d.scalar(name)
}

func (d *draft) component(schema obj) obj {
	name := fmt.Sprint("Model", len(d.schemas))
	d.schemas[name] = schema
	return obj{"$ref": "#/components/schemas/" + name}
}

func (d *draft) object(name string, sent bool, depth int) obj {
	properties, required := obj{}, []string{"sort"}
	properties["sort"] = obj{"type": "string", "const": wire(d, name+" constant", "a_b", "a-b")}
	for i := range 1 + d.random.IntN(3) {
		at := fmt.Sprint(name, " ", i)
		property := fmt.Sprint(wire(d, at+" property name", "the_value", "theValue", "the-value"), i)
		properties[property] = d.schema(at, sent, depth)
		if sent && breaks(d, at+" newly required", false, true) || !sent && breaks(d, at+" newly optional", true, false) {
			required = append(required, property)
		}
	}
	if spares(d, name+" new property", false, true) {
		properties["another"] = obj{"type": "string"}
	}
	if sent && breaks(d, name+" new required property", false, true) {
		properties["needed"], required = obj{"type": "string"}, append(required, "needed")
	}
	if spares(d, name+" order of required", false, true) {
		slices.Reverse(required)
	}
	return d.component(obj{"type": "object", "properties": properties, "required": required})
}

func (d *draft) union(name string, sent bool) obj {
	var variants []obj
	mapping := obj{}
	for i := range 2 {
		at := fmt.Sprint(name, " variant ", i)
		variant := d.component(obj{"properties": obj{fmt.Sprint("own", i): d.schema(at, sent, 0), "kind": obj{"type": "string"}, "type": obj{"type": "string"}}})
		variants, mapping[fmt.Sprint(wire(d, at+" discriminator value", "cat", "Cat", "feline"), i)] = append(variants, variant), variant["$ref"]
	}
	if spares(d, name+" order of variants", false, true) {
		slices.Reverse(variants)
	}
	return d.component(obj{"oneOf": variants, "discriminator": obj{"propertyName": wire(d, name+" discriminator", "kind", "type"), "mapping": mapping}})
}

var words = obj{"type": "array", "items": obj{"type": "string"}}

func (d *draft) parameters(name, variable string) []obj {
	list := []obj{{"name": variable, "in": "path", "required": true, "schema": d.scalar(name + " path"), "style": wire(d, name+" path style", "simple", "label", "matrix")}}
	for i := range d.random.IntN(4) {
		at := fmt.Sprint(name, " parameter ", i)
		p := obj{"name": fmt.Sprint(wire(d, at+" name", "sort_by", "sortBy"), i), "in": "query", "required": breaks(d, at+" newly required", false, true)}
		switch d.random.IntN(4) {
		case 0:
			p["schema"], p["explode"], p["style"] = words, false, wire(d, at+" style", "form", "pipeDelimited", "spaceDelimited")
		case 1:
			p["schema"], p["explode"] = words, wire(d, at+" explode", true, false)
		case 2:
			p["schema"], p["explode"] = d.scalar(at), spares(d, at+" explode of a scalar", true, false)
		default:
			p["schema"], p["in"] = d.scalar(at), wire(d, at+" place", "query", "header", "cookie")
		}
		list = append(list, p)
	}
	list = append(list, obj{"name": spares(d, name+" case of a header", "X-Trace", "X-TRACE"), "x-go-name": "Trace", "in": "header", "schema": obj{"type": "string"}})
	if spares(d, name+" new parameter", false, true) {
		list = append(list, obj{"name": "verbose", "in": "query", "schema": obj{"type": "boolean"}})
	}
	if breaks(d, name+" new required parameter", false, true) {
		list = append(list, obj{"name": "version", "in": "query", "required": true, "schema": obj{"const": "1"}})
	}
	if spares(d, name+" order of parameters", false, true) {
		slices.Reverse(list)
	}
	return list
}

func (d *draft) body(name string) obj {
	form := obj{"type": "object", "properties": obj{"tags": words, "file": obj{"type": "string", "format": "binary"}}}
	var content obj
	switch d.random.IntN(5) {
	case 0:
		content = obj{"application/x-www-form-urlencoded": obj{"schema": obj{"properties": obj{"tags": words}},
			"encoding": obj{"tags": wire(d, name+" form encoding", obj{}, obj{"explode": false}, obj{"style": "pipeDelimited", "explode": false})}}}
	case 1:
		content = obj{"multipart/form-data": obj{"schema": form, "encoding": obj{"file": wire(d, name+" part type", obj{}, obj{"contentType": "image/png"}, obj{"contentType": "image/gif"})}}}
	case 2:
		content = obj{"image/gif": obj{}, wire(d, name+" second media type", "image/png", "image/webp"): obj{}, spares(d, name+" new media type", "image/gif", "image/avif"): obj{}}
	default:
		content = obj{wire(d, name+" media type", "application/json", "application/vnd.v2+json", "application/x-www-form-urlencoded"): obj{"schema": d.object(name+" body", true, 2)}}
	}
	return obj{"content": content, "required": breaks(d, name+" body required", false, true)}
}

func jsonOf(schema obj) obj { return obj{"application/json": obj{"schema": schema}} }

func (d *draft) responses(name string) obj {
	text := obj{"type": "string"}
	success := obj{"headers": obj{wire(d, name+" response header", "Rate-Left", "Rate_Left"): obj{"schema": d.scalar(name + " response header")}}}
	if d.random.IntN(4) == 0 {
		success["content"] = obj{wire(d, name+" response media type", "application/pdf", "application/zip", "text/csv"): obj{}}
	} else {
		success["content"] = obj{wire(d, name+" response media type", "application/json", "application/hal+json"): obj{"schema": d.object(name+" result", false, 2)}}
	}
	problem := obj{"properties": obj{wire(d, name+" place of the code", "error_code", "errorCode"): text, "message": text}}
	return obj{wire(d, name+" status", "200", "201", "202"): success, wire(d, name+" error status", "400", "409"): obj{"content": jsonOf(problem)}}
}

func (d *draft) operation(name string) (path string, item obj) {
	variable := spares(d, name+" path variable", "id", "thing")
	parameters := d.parameters(name, variable)
	op := obj{"operationId": name, "summary": spares(d, name+" summary", "one", "two"), "responses": d.responses(name)}
	alternatives := []obj{{"token": []string{}}, {"key": []string{}}}
	op["security"] = wire(d, name+" security", alternatives[:1], alternatives[1:], []obj{{"token": []string{}, "key": []string{}}}, []obj{})
	if d.random.IntN(3) == 0 {
		op["servers"] = []obj{{"url": wire(d, name+" own server", "https://a.example", "https://b.example")}}
	}
	method := wire(d, name+" method", "post", "patch")
	op["requestBody"] = d.body(name)
	if d.random.IntN(2) == 0 {
		op["x-tenaz-key"] = obj{"header": wire(d, name+" key name", "Idempotency-Key", "Request-Key"),
			"maxLength": breaks(d, name+" key tightened", 64, 40) + spares(d, name+" key loosened", 0, 9), "quoted": wire(d, name+" key quoted", true, false)}
	}
	if d.random.IntN(2) == 0 {
		parameters = append(parameters, obj{"name": "If-Match", "in": "header", "required": breaks(d, name+" precondition", false, true), "schema": obj{"type": "string"}})
	}
	op["parameters"] = parameters
	return fmt.Sprintf("/%s/%s/{%s}", wire(d, name+" path", "v1", "v2"), name, variable), obj{method: op}
}

// bound adds a list, a stream and a download.
func (d *draft) bound(paths obj) {
	text := obj{"type": "string"}
	get := func(id string, content obj, extension string, binding obj, parameters ...obj) obj {
		return obj{"get": obj{"operationId": id, extension: binding, "parameters": parameters, "responses": obj{"200": obj{"content": content}},
			"security": spares(d, id+" more credentials", []obj{{"token": []string{}}, {"key": []string{}}}, []obj{{"key": []string{}}, {}, {"token": []string{}}})}}
	}
	paths["/list"] = get("list", jsonOf(obj{"properties": obj{"a": words, "b": words, "c": text, "d": text}}), "x-tenaz-pages", obj{
		"items": "$response.body#/" + wire(d, "items of a page", "a", "b"), "next": "$response.body#/" + wire(d, "next page", "c", "d"), "into": "$request.query." + wire(d, "cursor", "e", "f"),
	}, obj{"name": "e", "in": "query", "schema": text}, obj{"name": "f", "in": "query", "schema": text})
	paths["/watch"] = get("watch", obj{"text/event-stream": obj{"schema": text}}, "x-tenaz-events", obj{
		"end": wire(d, "end of a stream", "[DONE]", "bye"), "error-events": spares(d, "order of events", []string{"lost", "late"}, []string{"late", "lost"}),
	})
	paths["/file"] = get("file", obj{"application/zip": obj{}}, "x-tenaz-download", obj{"etag": wire(d, "tag of a download", `"{sha256}"`, `"sha256:{sha256}"`)})
}

func (d *draft) document() obj {
	paths := obj{}
	for i := range 1 + d.random.IntN(3) {
		path, item := d.operation(fmt.Sprint("op", i))
		paths[path] = item
	}
	d.bound(paths)
	if spares(d, "new operation", false, true) {
		paths["/ping"] = obj{"get": obj{"responses": obj{"204": obj{}}}}
	}
	region := spares(d, "server variable", "region", "zone")
	server := obj{
		"url":       wire(d, "server", "https://{"+region+"}.example", "http://{"+region+"}.example") + wire(d, "base path", "", "/api") + spares(d, "slash", "", "/"),
		"variables": obj{region: obj{"default": wire(d, "default of a server", "eu", "us"), "enum": []string{"eu", "us", wire(d, "region", "ap", "af")}}},
	}
	return obj{"openapi": "3.1.0", "servers": []obj{server}, "paths": paths, "components": obj{"schemas": d.schemas, "securitySchemes": obj{
		"token": obj{"type": "http", "scheme": wire(d, "kind of scheme", "bearer", "basic", "token")},
		"key":   obj{"type": "apiKey", "name": wire(d, "name of a credential", "Api-Key", "Secret"), "in": wire(d, "place of a credential", "header", "query", "cookie")},
	}}}
}

func drafted(t *testing.T, seed uint64, changed string) (*draft, *contract.API) {
	t.Helper()
	d := &draft{random: rand.New(rand.NewPCG(seed, 0)), changed: changed, schemas: obj{}}
	content, err := json.Marshal(d.document())
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "api.json")
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	api, _, err := generator.Contract(generator.Source{Document: path})
	if err != nil {
		t.Fatalf("seed %d, %q: %v", seed, changed, err)
	}
	return d, api
}

// oneOfEachKind picks among the choices whose names end alike.
func oneOfEachKind(d *draft, names []string) []string {
	picked := map[string]string{}
	for _, i := range d.random.Perm(len(names)) {
		picked[names[i][strings.LastIndexAny(names[i], "0123456789")+1:]] = names[i]
	}
	return slices.Sorted(maps.Values(picked))
}

func TestOneChangeInARandomDocument(t *testing.T) {
	for seed := range *seeds {
		d, before := drafted(t, seed, "")
		for _, name := range oneOfEachKind(d, d.harms) {
			_, after := drafted(t, seed, name)
			if report := diff.Compare(before, after); !report.Breaking || summary(report, diff.Deployed) == "" {
				t.Errorf("seed %d: a change of %q breaks no deployed program:\n%s", seed, name, report)
			}
		}
		for _, name := range oneOfEachKind(d, d.harmless) {
			_, after := drafted(t, seed, name)
			if report := diff.Compare(before, after); report.Breaking {
				t.Errorf("seed %d: a change of %q is harmless, yet:\n%s", seed, name, report)
			}
		}
		for i, model := range before.Models {
			model.Name = fmt.Sprint("Renamed", i)
		}
		_, after := drafted(t, seed, "")
		if got := summary(diff.Compare(before, after), diff.Deployed); got != "" {
			t.Errorf("seed %d: only Go names changed, yet: %s", seed, got)
		}
	}
}
