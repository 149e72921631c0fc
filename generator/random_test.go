package generator_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
)

type object = map[string]any

// drafter draws documents. Its names come in families, such as user_id and
// userId, that want the same Go name.
type drafter struct {
	*rand.Rand
	schemas, paths object
	// enums are the schemas that may be given another value.
	enums []object
	drawn []object
	// failures lists the error statuses that may get a random body.
	failures []string
}

var (
	schemaNames   = []string{"Order", "order", "OrderItem", "OrderStatus", "order_status", "Pet", "Cat", "Client", "Error", "GetPetResult"}
	propertyNames = []string{"id", "ID", "user_id", "userId", "status", "item", "items", "type", "Extra", "@id", "名前"}
	enumValues    = []string{"open", "OPEN", "in-progress", "in_progress", "", "+", "1", "closed"}
	operationIDs  = []string{"", "", "", "getPet", "get_pet", "listOrders", "createOrder", "recover", "update", "update"}
	pathNames     = []string{"/orders", "/orders/{id}", "/Orders", "/pets/{id}", "/pets/{id}/owner"}
)

func newDrafter(seed uint64, failures ...string) *drafter {
	d := &drafter{Rand: rand.New(rand.NewPCG(seed, 6)), schemas: object{}, paths: object{}, failures: failures}
	names := d.some(schemaNames, 7)
	for _, name := range names {
		d.schemas[name] = nil
	}
	for _, name := range names {
		d.schemas[name] = d.component()
	}
	for _, path := range d.some(pathNames, 4) {
		item := object{}
		for _, method := range d.some([]string{"get", "put", "post", "delete"}, 3) {
			item[method] = d.operation(d.one(operationIDs), method)
		}
		d.paths[path] = item
	}
	return d
}

func (d *drafter) document() object {
	return object{"openapi": "3.0.3", "info": object{"title": "Random", "version": "1"}, "paths": d.paths, "components": object{"schemas": d.schemas}}
}

// add makes an addition whose own name clashes with none. Its schemas may be
// twins of those that exist, and its name may sort before or after theirs.
func (d *drafter) add(step int) {
	name := fmt.Sprint(d.one([]string{"Aa", "Mm", "Zz"}), step)
	switch choice := d.IntN(3); {
	case choice == 0 && len(d.enums) > 0:
		enum := d.enums[d.IntN(len(d.enums))]
		enum["enum"] = append([]string{name}, enum["enum"].([]string)...)
	case choice == 1:
		d.schemas[name] = d.component()
	default:
		method := d.one([]string{"get", "post"})
		d.paths["/"+name] = object{method: d.operation(d.one([]string{"", name}), method)}
	}
}

func (d *drafter) one(choices []string) string { return choices[d.IntN(len(choices))] }

func (d *drafter) some(choices []string, most int) []string {
	choices = slices.Clone(choices)
	d.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:1+d.IntN(min(most, len(choices)))]
}

func (d *drafter) reference() object {
	return object{"$ref": "#/components/schemas/" + d.one(slices.Sorted(maps.Keys(d.schemas)))}
}

func (d *drafter) component() object {
	switch d.IntN(5) {
	case 0:
		return d.enum()
	case 1:
		return object{"oneOf": []any{d.record(1), d.record(1), d.enum()}}
	}
	return d.record(2)
}

func (d *drafter) enum() object {
	enum := object{"type": "string", "enum": d.some(enumValues, 5)}
	// An enum of one is a constant, which may give a union's variant its name.
	if len(enum["enum"].([]string)) > 1 {
		d.enums = append(d.enums, enum)
	}
	return enum
}

func (d *drafter) record(depth int) object {
	names, properties := d.some(propertyNames, 5), object{}
	for _, name := range names {
		properties[name] = d.schema(depth - 1)
	}
	record := object{"type": "object", "properties": properties, "required": d.some(names, 3)}
	d.drawn = append(d.drawn, record)
	return record
}

func (d *drafter) schema(depth int) object {
	switch choice := d.IntN(10); {
	case choice == 0:
		return d.enum()
	case choice == 1:
		return d.reference()
	case choice == 2 && len(d.drawn) > 0:
		return d.drawn[d.IntN(len(d.drawn))]
	case depth <= 0 || choice <= 4:
		return object{"type": d.one([]string{"string", "integer", "number", "boolean"}), "nullable": d.IntN(4) == 0}
	case choice == 5:
		return object{"type": "array", "items": d.schema(depth - 1)}
	case choice == 6:
		return object{"type": "object", "additionalProperties": d.schema(depth - 1)}
	case choice == 7:
		return object{d.one([]string{"oneOf", "anyOf", "allOf"}): []any{d.reference(), d.record(depth)}}
	}
	return d.record(depth)
}

func (d *drafter) content(media ...string) object {
	content := object{}
	for _, name := range d.some(media, 3) {
		content[name] = object{"schema": d.schema(2)}
	}
	return content
}

func (d *drafter) operation(id, method string) object {
	var parameters []any
	for _, name := range d.some(propertyNames[:8], 3) {
		for _, in := range d.some([]string{"query", "cookie"}, 2) {
			parameters = append(parameters, object{"name": name, "in": in, "required": d.IntN(3) == 0, "schema": d.schema(0)})
		}
	}
	codes := object{"type": "string", "enum": d.some([]string{"BUSY", "GONE", "LATE"}, 2)}
	d.enums = append(d.enums, codes)
	problem := object{"schema": object{"properties": object{"code": codes}}}
	responses := object{"422": object{"description": "refused", "content": object{"application/json": problem}}}
	for _, status := range d.some(append([]string{"200", "201", "202"}, d.failures...), 4) {
		responses[status] = object{"description": status, "content": d.content("application/json", "application/hal+json")}
	}
	op := object{"responses": responses}
	if id != "" {
		op["operationId"] = id
	}
	if method != "get" {
		op["requestBody"] = object{"content": d.content("application/json", "application/merge-patch+json", "application/x-www-form-urlencoded")}
		for _, name := range d.some([]string{"Idempotency-Key", "X-Idempotency-Key", "If-Match", "X-Trace"}, 3) {
			parameters = append(parameters, object{"name": name, "in": "header", "schema": object{"type": "string"}})
		}
	}
	op["parameters"] = parameters
	return op
}
