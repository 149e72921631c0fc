package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// A schemaBuilder builds each schema once. It hands out an empty value at
// first and fills it in later, so that schemas can refer to each other.
type schemaBuilder struct {
	*reader
	registry registry[openapi3.Schema]
	unfilled []*tree.Node // schemas that are referred to and not yet read
}

// declareSchemas reads the entry file's named schemas.
func (b *schemaBuilder) declareSchemas(components *tree.Node) openapi3.Schemas {
	var declared []*tree.Node
	for _, section := range []*tree.Node{components.Get("schemas"), b.root.Get("definitions")} {
		if section = b.object(b.inline(section)); section == nil {
			continue
		}
		section = section.Copy()
		section.Remove(func(n *tree.Node) bool { return isExtension(n.Key) && !n.Is(tree.Map) })
		b.registry.declare(section)
		declared = append(declared, section.Kids...)
	}
	slices.SortStableFunc(declared, byKey)

	// A component that only points to a schema with no name takes it as its own.
	adopted := map[*tree.Node]bool{}
	for _, n := range declared {
		if !isAlias(n) {
			continue
		}
		if hops, err := b.chain(n); err == nil {
			if target := b.firstNamed(hops[1:]); b.registry.names[target] == "" {
				b.registry.names[target], adopted[n] = b.registry.names[n], true
			}
		}
	}
	schemas := make(openapi3.Schemas, len(declared))
	for _, n := range declared {
		var ref *openapi3.SchemaRef
		switch {
		case adopted[n]:
			hops, _ := b.chain(n)
			ref = &openapi3.SchemaRef{Value: b.schemaValue(firstConcrete(hops))}
		case isAlias(n):
			ref = b.schema(n)
		default:
			ref = &openapi3.SchemaRef{Value: b.schemaValue(n)}
		}
		schemas[b.registry.names[n]] = ref
	}
	return schemas
}

// finishSchemas reads the schemas that are still waiting, and adds those that
// became components.
func (b *schemaBuilder) finishSchemas(schemas openapi3.Schemas) {
	// A queue, since recursion would go as deep as the longest path of references.
	for i := 0; i < len(b.unfilled); i++ {
		b.fillSchema(b.registry.values[b.unfilled[i]], b.unfilled[i])
	}
	b.unfilled = nil
	b.registry.settle(b.root.File)
	for n, name := range b.registry.names {
		if schemas[name] == nil {
			schemas[name] = &openapi3.SchemaRef{Value: b.registry.values[n]}
		}
	}
}

// isAlias reports whether n is a reference with nothing beside it that would
// change the schema's type or its documentation.
func isAlias(n *tree.Node) bool {
	return referenceOf(n) != nil && !slices.ContainsFunc(n.Kids, func(sibling *tree.Node) bool {
		switch sibling.Key {
		case "type":
			return sibling.Is(tree.List)
		case "nullable", "x-nullable", "readOnly", "writeOnly", "deprecated":
			set, _ := parseBool(sibling.Str())
			return set
		case "required":
			return sibling.Is(tree.List)
		case "description", "format", "enum", "const", "pattern", "minLength", "maxLength", "minimum", "maximum",
			"properties", "additionalProperties", "items", "allOf", "oneOf", "anyOf", "discriminator", "x-go-name":
			return true
		case "unevaluatedProperties", "then", "else", "dependentSchemas":
			return !isBlank(sibling)
		case "x-go-type":
			return sibling.File.Overlay
		}
		return isOurs(sibling.Key)
	})
}

// firstConcrete returns the first hop that is more than a reference, or the last.
func firstConcrete(hops []*tree.Node) *tree.Node {
	for _, hop := range hops {
		if !isAlias(hop) {
			return hop
		}
	}
	return hops[len(hops)-1]
}

// firstNamed returns the hop that a reference to the first should name.
func (b *schemaBuilder) firstNamed(hops []*tree.Node) *tree.Node {
	for _, hop := range hops {
		if b.registry.names[hop] != "" || !isAlias(hop) {
			return hop
		}
	}
	return hops[len(hops)-1]
}

// schema returns the schema at n. Its Value is filled in by finishSchemas.
func (b *schemaBuilder) schema(n *tree.Node) *openapi3.SchemaRef {
	if isAlias(n) {
		return b.schemaReference(n)
	}
	return b.useSchema(n, n)
}

func (b *schemaBuilder) useSchema(named, concrete *tree.Node) *openapi3.SchemaRef {
	ref := &openapi3.SchemaRef{Value: b.schemaValue(concrete)}
	b.registry.uses = append(b.registry.uses, use{&ref.Ref, named})
	return ref
}

func (b *schemaBuilder) schemaValue(n *tree.Node) *openapi3.Schema {
	value := b.registry.values[n]
	if value == nil {
		value = located(b.reader, &openapi3.Schema{}, n)
		b.registry.values[n] = value
		b.unfilled = append(b.unfilled, n)
	}
	return value
}

// schemaReference returns what the $ref of n points to, whatever stands beside it.
func (b *schemaBuilder) schemaReference(n *tree.Node) *openapi3.SchemaRef {
	hops, err := b.chain(n)
	if err != nil && (len(hops) == 1 || err.Kind != dangling) {
		b.tolerate(err, "read as a schema that allows any value")
		return b.freeForm(n)
	}
	if ref := referenceOf(n); ref.Key == "$dynamicRef" && b.isOverridden(hops[1]) {
		b.warn(ref, "dynamic reference", "several schemas have this $dynamicAnchor; the type is always that of %s", hops[1].Place())
	}
	named, concrete := b.firstNamed(hops[1:]), firstConcrete(hops[1:])
	// A plain string or number inside another schema needs no name, and giving
	// it one would change the type of the field that it was written for.
	if parent := named.Parent; parent == nil || parent.Key != "properties" || !isPlain(named) {
		b.registry.share(named)
	}
	return located(b.reader, b.useSchema(named, concrete), n)
}

// sharedSchema is schema for a node that is used in several places without a
// reference of its own. It becomes a component if it would declare a type.
func (b *schemaBuilder) sharedSchema(n *tree.Node) *openapi3.SchemaRef {
	if !isAlias(n) && declaresType(n) {
		b.registry.share(n)
	}
	return b.schema(n)
}

// declaresType reports whether a schema, or what it holds, needs a Go type of
// its own.
func declaresType(n *tree.Node) bool {
	return slices.ContainsFunc(n.Members(), func(member *tree.Node) bool {
		switch member.Key {
		case "properties", "enum", "allOf", "oneOf", "anyOf", "patternProperties", "not", "contentSchema", "schema", "content", "unevaluatedProperties",
			"then", "else", "dependentSchemas":
			return true
		case "items", "additionalProperties":
			return declaresType(member)
		}
		return false
	})
}

// isPlain reports whether a schema holds no other, and declares no type.
func isPlain(n *tree.Node) bool {
	return !declaresType(n) && referenceOf(n) == nil && n.Get("items") == nil && n.Get("additionalProperties") == nil
}

func (b *schemaBuilder) freeForm(at *tree.Node) *openapi3.SchemaRef {
	return &openapi3.SchemaRef{Value: located(b.reader, &openapi3.Schema{}, at)}
}

func (b *schemaBuilder) typed(at *tree.Node, name, format string) *openapi3.SchemaRef {
	return &openapi3.SchemaRef{Value: located(b.reader, &openapi3.Schema{Type: &openapi3.Types{name}, Format: format}, at)}
}

// includeHeirs makes components of the schemas that extend parent in its own
// file. A discriminator selects them by name, so nothing need refer to them.
func (b *schemaBuilder) includeHeirs(parent *tree.Node) {
	section := schemasOf(parent.File.Root)
	if parent.File == b.root.File || section == nil || parent.Parent != section || !b.afford(parent, len(section.Kids)/16) {
		return
	}
	for _, heir := range section.Members() {
		if bases := heir.Get("allOf"); bases.Is(tree.List) && slices.ContainsFunc(bases.Kids, func(base *tree.Node) bool {
			return strings.HasSuffix(referenceOf(base).Str(), "/"+parent.Key)
		}) {
			b.registry.share(heir)
			b.schemaValue(heir)
		}
	}
}

func (b *schemaBuilder) discriminator(n *tree.Node) *openapi3.Discriminator {
	if n.Scalar() { // Swagger 2.0 gives only the name
		return &openapi3.Discriminator{PropertyName: n.Text}
	}
	if n = b.object(n); n == nil {
		return nil
	}
	d := &openapi3.Discriminator{PropertyName: b.text(n.Get("propertyName")), Extensions: b.extensions(n)}
	if d.PropertyName == "" {
		b.warn(n, "missing field", "the discriminator has no propertyName; ignored")
		return nil
	}
	for _, entry := range b.object(n.Get("mapping")).Members() {
		named, concrete := b.mappingTarget(entry)
		if named == nil {
			continue
		}
		if d.Mapping == nil {
			d.Mapping = map[string]openapi3.MappingRef{}
		}
		b.registry.share(named)
		value := b.schemaValue(concrete)
		b.finishers = append(b.finishers, func() {
			d.Mapping[entry.Key] = openapi3.MappingRef{Ref: b.registry.refTo(named), Value: value}
		})
	}
	if fallback := n.Get(defaultMapping); !fallback.Absent() {
		if named, concrete := b.mappingTarget(fallback); named != nil {
			b.registry.share(named)
			b.schemaValue(concrete)
			b.finishers = append(b.finishers, func() { d.Extensions = map[string]any{defaultMapping: b.registry.refTo(named)} })
		}
	}
	return d
}

// defaultMapping is of OpenAPI 3.2, and kin-openapi has no field for it.
const defaultMapping = "defaultMapping"

// DefaultMapping returns the reference to the schema of the values that a
// discriminator does not map, or "". The discriminator may be nil.
func DefaultMapping(d *openapi3.Discriminator) string {
	if d == nil {
		return ""
	}
	ref, _ := d.Extensions[defaultMapping].(string)
	return ref
}

func (b *schemaBuilder) mappingTarget(entry *tree.Node) (named, concrete *tree.Node) {
	const outcome = "left out of the mapping"
	text := cmp.Or(referenceOf(entry), entry)
	if !text.Scalar() {
		b.wrongType(entry, "a schema's name or reference", outcome)
		return nil, nil
	}
	target := cmp.Or(schemasOf(entry.File.Root).Get(text.Text), schemasOf(b.root).Get(text.Text))
	if target == nil {
		found, err := b.target(text)
		if err != nil {
			b.tolerate(err, outcome)
			return nil, nil
		}
		target = found
	}
	hops, err := b.chain(target)
	if err != nil {
		b.tolerate(err, outcome)
		return nil, nil
	}
	return b.firstNamed(hops), firstConcrete(hops)
}
