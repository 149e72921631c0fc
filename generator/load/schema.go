package load

import (
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// fillSchema reads the keywords of n into s. The schemas below are only queued.
func (b *schemaBuilder) fillSchema(s *openapi3.Schema, n *tree.Node) {
	switch {
	case n.Is(tree.Map):
	case n.Is(tree.Bool):
		return
	case namesType(n):
		b.wrongType(n, "a schema", "read as its type")
		b.readType(s, n)
		b.completeArray(s, n)
		return
	default:
		b.wrongType(n, "a schema", "read as one that allows any value")
		return
	}
	if inner := wrappedSchema(n); inner != nil {
		b.warn(n, "wrong kind of component", "this holds a schema and is used as one; the schema in it is read")
		s.AllOf = openapi3.SchemaRefs{b.sharedSchema(inner)}
		return
	}

	// Swagger 2.0 writes a parameter's schema among the parameter's own fields.
	inParameter := n.Get("in").Is(tree.String) && n.Get("name").Scalar()
	if !inParameter {
		s.Extensions = b.extensions(n)
	} else if s.Extensions = b.allExtensions(n); n.Get("in").Text != "formData" {
		dropParameterExtensions(s.Extensions)
	}
	if referenceOf(n) != nil {
		s.AllOf = openapi3.SchemaRefs{b.schemaReference(n)}
	}
	for _, keyword := range n.Kids {
		if keyword.Key != "required" || !inParameter {
			b.readKeyword(s, keyword)
		}
	}
	b.readType(s, n.Get("type"))
	b.readProperties(s, n.Get("properties"))
	b.readPatterns(s, n)
	b.readEnum(s, n)
	b.readSamples(s, n)
	if referenceOf(n) != nil && s.Items == nil && s.Properties == nil {
		s.Type = nil // it can only repeat the target's, or contradict it
	}
	b.completeArray(s, n)
}

func dropParameterExtensions(extensions map[string]any) {
	for key := range extensions {
		if isOurs(key) || key == "x-go-name" {
			delete(extensions, key)
		}
	}
}

// wrappedSchema returns the schema inside n, if n is a parameter, response or
// media type that stands where a schema should.
func wrappedSchema(n *tree.Node) *tree.Node {
	inner := n.Get("schema")
	if content := n.Get("content").Members(); inner == nil && len(content) > 0 && strings.Contains(content[0].Key, "/") {
		inner = content[0].Get("schema")
	}
	if !inner.Is(tree.Map) || looksLikeSchema(n) {
		return nil
	}
	return inner
}

func looksLikeSchema(n *tree.Node) bool {
	return slices.ContainsFunc(n.Members(), func(member *tree.Node) bool {
		switch member.Key {
		case "type", "properties", "items", "allOf", "oneOf", "anyOf", "enum", "$ref":
			return true
		}
		return false
	})
}

func (b *schemaBuilder) readKeyword(s *openapi3.Schema, n *tree.Node) {
	switch n.Key {
	case "title":
		s.Title = b.prose(n)
	case "description":
		s.Description = b.prose(n)
	case "format":
		s.Format = b.text(n)
	case "pattern":
		s.Pattern = b.text(n)
	case "contentMediaType":
		s.ContentMediaType = b.text(n)
	case "contentEncoding":
		s.ContentEncoding = b.text(n)
	case "nullable", "x-nullable":
		s.Nullable = b.flag(n) || s.Nullable
	case "readOnly":
		s.ReadOnly = b.flag(n)
	case "writeOnly":
		s.WriteOnly = b.flag(n)
	case "deprecated":
		s.Deprecated = b.flag(n)
	case "uniqueItems":
		s.UniqueItems = b.flag(n)
	case "minimum":
		s.Min = b.number(n)
	case "maximum":
		s.Max = b.number(n)
	case "multipleOf":
		s.MultipleOf = b.number(n)
	case "exclusiveMinimum":
		s.ExclusiveMin = b.exclusiveBound(n)
	case "exclusiveMaximum":
		s.ExclusiveMax = b.exclusiveBound(n)
	case "minLength":
		s.MinLength = b.least(n)
	case "maxLength":
		s.MaxLength = b.count(n)
	case "minItems":
		s.MinItems = b.least(n)
	case "maxItems":
		s.MaxItems = b.count(n)
	case "minProperties":
		s.MinProps = b.least(n)
	case "maxProperties":
		s.MaxProps = b.count(n)
	case "required":
		b.readRequired(s, n)
	case "discriminator":
		s.Discriminator = b.discriminator(n)
		b.includeHeirs(n.Parent)
	default:
		b.readSubschemas(s, n)
	}
}

func (b *schemaBuilder) readSubschemas(s *openapi3.Schema, n *tree.Node) {
	if n.Absent() {
		return
	}
	switch n.Key {
	case "allOf":
		s.AllOf = append(s.AllOf, b.schemaList(n)...)
	case "oneOf":
		s.OneOf = b.schemaList(n)
	case "anyOf":
		s.AnyOf = b.schemaList(n)
	case "not":
		s.Not = b.schema(n)
	case "contentSchema":
		s.ContentSchema = b.schema(n)
	case "items":
		if s.Items = b.freeForm(n); !n.Is(tree.List) {
			s.Items = b.schema(n)
		}
	case "additionalProperties":
		s.AdditionalProperties = b.boolSchema(n)
	case "unevaluatedProperties":
		// One that gives no type would only make a schema differ from the one that it extends.
		if !isBlank(n) || isFalse(n) {
			s.UnevaluatedProperties = b.boolSchema(n)
		}
	case "then":
		s.Then = b.branch(n)
	case "else":
		s.Else = b.branch(n)
	case "dependentSchemas", "dependencies": // the second is of earlier drafts
		for _, member := range n.Members() {
			if member.Is(tree.Map) {
				if s.DependentSchemas == nil {
					s.DependentSchemas = openapi3.Schemas{}
				}
				s.DependentSchemas[member.Key] = b.schema(member)
			}
		}
	}
}

// branch reads then or else, which mean nothing without if.
func (b *schemaBuilder) branch(n *tree.Node) *openapi3.SchemaRef {
	if n.Parent.Get("if") == nil || !n.Is(tree.Map) {
		return nil
	}
	return b.schema(n)
}

func isFalse(n *tree.Node) bool { return n.Is(tree.Bool) && !n.True() }

func (b *schemaBuilder) schemaList(n *tree.Node) openapi3.SchemaRefs {
	var schemas openapi3.SchemaRefs
	for _, item := range b.list(n) {
		switch {
		case item.Is(tree.Null):
			b.wrongType(item, "a schema", "ignored")
		case !isFalse(item):
			schemas = append(schemas, b.schema(item))
		}
	}
	return schemas
}

func (b *schemaBuilder) boolSchema(n *tree.Node) openapi3.BoolSchema {
	if _, ok := parseBool(n.Str()); ok {
		return openapi3.BoolSchema{Has: new(b.flag(n))}
	}
	return openapi3.BoolSchema{Schema: b.schema(n)}
}

func (b *schemaBuilder) exclusiveBound(n *tree.Node) openapi3.ExclusiveBound {
	if n.Is(tree.Bool) {
		return openapi3.ExclusiveBound{Bool: new(n.True())}
	}
	return openapi3.ExclusiveBound{Value: b.number(n)}
}

func (b *schemaBuilder) readRequired(s *openapi3.Schema, n *tree.Node) {
	if _, isFlag := parseBool(n.Str()); isFlag {
		// On a property, readProperties takes it for the enclosing object.
		if above := n.Parent.Parent; above == nil || above.Key != "properties" {
			b.wrongType(n, "a list of property names", "ignored")
		}
		return
	}
	seen := map[string]bool{}
	for _, item := range b.list(n) {
		// YAML reads the name of a property called null as no value.
		if name := item.Text; name != "" && !seen[name] {
			seen[name] = true
			s.Required = append(s.Required, name)
		}
	}
}

func (b *schemaBuilder) readProperties(s *openapi3.Schema, n *tree.Node) {
	read := b.schema
	if referenceOf(n) != nil {
		if _, err := b.chain(n); err != nil {
			b.tolerate(err, "the object is left open to any property")
			return
		}
		n, read = b.inline(n), b.sharedSchema
		if n.Get("type").Is(tree.String) && n.Get("properties").Is(tree.Map) {
			n = n.Get("properties")
		}
	}
	if n = b.object(n); n == nil || b.exhausted {
		return
	}
	s.Properties = make(openapi3.Schemas, len(n.Kids))
	var flagged []string
	for _, property := range n.Kids {
		if isFalse(property) {
			continue
		}
		if !property.Is(tree.Map) && !property.Is(tree.Null) && !property.True() && !namesType(property) {
			b.wrongType(property, "a schema", "ignored")
			continue
		}
		s.Properties[property.Key] = read(property)
		flag := property.Get("required")
		if required, isFlag := parseBool(flag.Str()); isFlag {
			b.warn(flag, "required on a property", "required belongs in a list on the enclosing object; read as if it were there")
			if required {
				flagged = append(flagged, property.Key)
			}
		}
	}
	listed := s.Required
	for _, name := range flagged {
		if !slices.Contains(listed, name) {
			s.Required = append(s.Required, name)
		}
	}
}

// markFiles gives format binary to the members of a multipart body that
// OpenAPI 3.1 describes by contentMediaType alone.
func markFiles(body *openapi3.Schema, seen map[*openapi3.Schema]bool) {
	if seen[body] {
		return
	}
	seen[body] = true
	for _, part := range slices.Concat(body.AllOf, body.OneOf, body.AnyOf) {
		markFiles(part.Value, seen)
	}
	for _, member := range slices.AppendSeq(openapi3.SchemaRefs{body.AdditionalProperties.Schema, body.UnevaluatedProperties.Schema}, maps.Values(body.Properties)) {
		if member == nil {
			continue
		}
		for _, part := range slices.Concat(openapi3.SchemaRefs{member}, member.Value.AllOf, member.Value.OneOf, member.Value.AnyOf) {
			s := part.Value
			if s.Items != nil {
				s = s.Items.Value
			}
			if s.ContentMediaType != "" && (s.ContentEncoding == "" || s.ContentEncoding == "binary") && (s.Type == nil || s.Type.Is(openapi3.TypeString)) {
				s.Type, s.Format = &openapi3.Types{openapi3.TypeString}, "binary"
			}
		}
	}
}
