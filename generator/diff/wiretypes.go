package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
)

// direction is what programs do with a value. What they send must fit the new
// type, and what the new type admits must fit what they read.
type direction string

const (
	sent direction = "send"
	read direction = "read"
)

type typePair struct {
	was, now contract.Type
	way      direction
}

// shapeOf looks through all that only Go sees, and through null.
func shapeOf(t *contract.Type) *contract.Type {
	if t = t.Plain(); t.IsEnum() {
		return t.Model.Base
	}
	return t
}

func isScalar(t *contract.Type) bool {
	return !slices.Contains([]contract.Kind{contract.Slice, contract.Map, contract.Named, contract.Raw, contract.External}, shapeOf(t).Kind)
}

func isNullable(t *contract.Type) bool {
	return t.Kind == contract.Nullable || t.Kind == contract.Pointer && isNullable(t.Elem)
}

// modelOf returns the model of a type if it is of that kind, or nil.
func modelOf(t *contract.Type, kind contract.ModelKind) *contract.Model {
	if t = t.Plain(); t.Kind == contract.Named && t.Model.Kind == kind {
		return t.Model
	}
	return nil
}

var shapeNames = map[contract.Kind]string{
	contract.Raw: "any JSON", contract.String: "a string", contract.Int: "an integer", contract.Uint: "an unsigned integer",
	contract.Float: "a number", contract.Decimal: "a decimal", contract.Bool: "a boolean", contract.Time: "a time", contract.Date: "a date",
	contract.File: "bytes", contract.Stream: "bytes", contract.Slice: "an array", contract.Map: "a map", contract.Named: "an object",
}

func describeShape(t *contract.Type) string {
	name := shapeNames[shapeOf(t).Kind]
	if modelOf(t, contract.Union) != nil {
		name = "a union"
	} else if modelOf(t, contract.Enum) != nil {
		name += " from a list"
	}
	if isNullable(t) {
		name += " or null"
	}
	return name
}

// wider lists the kinds that hold every value of another.
var wider = map[contract.Kind][]contract.Kind{
	contract.Int: {contract.Float, contract.Decimal}, contract.Uint: {contract.Float, contract.Decimal},
	contract.Float: {contract.Decimal}, contract.Time: {contract.String}, contract.Date: {contract.String},
}

// wireType compares two types by their values. What differs within a model is said of that model, once.
func (c *comparison) wireType(say note, way direction, what string, was, now *contract.Type) {
	if !c.fits(say, way, what, was, now) {
		say(Deployed, "value-retyped", "programs %s %s as %s, which is now %s", way, what, describeShape(was), describeShape(now))
	}
}

func (c *comparison) fits(say note, way direction, what string, was, now *contract.Type) bool {
	from, to := was, now
	if way == read {
		from, to = now, was
	}
	source, target := shapeOf(from), shapeOf(to)
	switch {
	case target.Kind == contract.Raw, source.Kind == contract.External, target.Kind == contract.External:
		return true
	case isNullable(from) && !isNullable(to):
		return false
	case modelOf(to, contract.Union) != nil && modelOf(from, contract.Union) == nil:
		i := slices.IndexFunc(target.Model.Variants, func(v *contract.Variant) bool { return v.Type.Plain().String() == from.Plain().String() })
		if i < 0 {
			return false
		} else if way == read {
			return c.fits(say, way, what, target.Model.Variants[i].Type, now.Plain())
		}
		return c.fits(say, way, what, was.Plain(), target.Model.Variants[i].Type)
	case source.Kind != target.Kind && !slices.Contains(wider[source.Kind], target.Kind):
		return false
	}
	for was.Kind == contract.Pointer || was.Kind == contract.Nullable {
		was = was.Elem
	}
	named := was.Kind == contract.Named
	was, now = was.Plain(), now.Plain()
	before, after := was.Model, now.Model
	switch {
	case before != nil && after != nil:
		if before.Kind == after.Kind && c.firstVisit(way, was, now) {
			c.wireModel(c.about(before.Name), way, before, after)
		}
		return before.Kind == after.Kind
	case source.Elem != nil && (!named || c.firstVisit(way, was, now)):
		const item = "an item of "
		c.wireType(say, way, item+strings.TrimPrefix(what, item), was.Elem, now.Elem)
	}
	// An enum reads any value, so a list matters only where it is new to a sender.
	return way == read || after == nil
}

// firstVisit keeps the walk from going round a type that holds itself.
func (c *comparison) firstVisit(way direction, was, now *contract.Type) bool {
	pair := typePair{*was, *now, way}
	seen := c.walked[pair]
	c.walked[pair] = true
	return !seen
}

func (c *comparison) wireModel(say note, way direction, was, now *contract.Model) {
	c.wireFields(say, way, was.Fields, now.Fields)
	if was.Extra != nil && now.Extra != nil {
		c.wireType(say, way, "a further property", was.Extra, now.Extra)
	}
	before, after := literals(was.Values), literals(now.Values)
	// Readers miss a value only where another has taken its place.
	if lost := missing(before, after); len(lost) > 0 && (way == sent || len(missing(after, before)) > 0) {
		say(Deployed, "value-removed", "programs %s the value %s, which is gone", way, strings.Join(lost, ", "))
	}
	c.wireVariants(say, way, was.Variants, now.Variants)
}

func literals(constants []*contract.Constant) (list []string) {
	for _, constant := range constants {
		list = append(list, constant.Literal)
	}
	return list
}

func (c *comparison) wireFields(say note, way direction, before, after []*contract.Field) {
	moved := map[string]bool{}
	for was, now := range pairs(before, after, func(field *contract.Field) string { return field.Name }) {
		if was != nil && now != nil && was.JSON != now.JSON && (way == read || !was.ReadOnly) {
			moved[was.JSON], moved[now.JSON] = true, true
			say(Deployed, "property-moved", "programs %s the property %q, which is now %q", way, was.JSON, now.JSON)
		}
	}
	for was, now := range pairs(before, after, func(field *contract.Field) string { return field.JSON }) {
		name := cmp.Or(was, now).JSON
		what := fmt.Sprintf("the property %q", name)
		switch {
		case moved[name] && (was == nil || now == nil):
		case way == sent && now != nil && now.Required && (was == nil || !was.Required):
			say(Deployed, "property-required", "programs may leave out %s, which is now required", what)
		case was == nil, way == sent && was.ReadOnly:
		case now == nil:
			say(Deployed, "property-removed", "programs %s %s, which is gone", way, what)
		case way == sent && now.ReadOnly:
			say(Deployed, "property-read-only", "programs send %s, which is now read-only", what)
		case way == read && now.WriteOnly && !was.WriteOnly:
			say(Deployed, "property-write-only", "programs read %s, which is now write-only", what)
		case way == read && was.Required && !now.Required && !now.ReadOnly:
			say(Deployed, "property-optional", "programs count on %s, which may now be absent", what)
		default:
			wireConstant(say, way, what, was.Constant, now.Constant)
			c.wireType(say, way, what, was.Type, now.Type)
			wireLimits(say, way, what, was.Type, was.Limits, now.Limits)
		}
	}
}

// wireConstant compares the only values that a place admits. Where it now admits several, its type says which.
func wireConstant(say note, way direction, what, was, now string) {
	if now != "" && now != was && (was != "" || way == sent) {
		say(Deployed, "constant-changed", "programs %s %s as %s, which is now always %s", way, what, cmp.Or(was, "any value"), now)
	}
}

func (c *comparison) wireVariants(say note, way direction, before, after []*contract.Variant) {
	var gone, added []*contract.Variant
	for was, now := range pairs(before, after, func(v *contract.Variant) string { return v.Accessor }) {
		switch {
		case was == nil:
			added = append(added, now)
		case now == nil:
			gone = append(gone, was)
		default:
			c.wireVariant(say, way, was, now)
		}
	}
	// A variant with a new name is known by what tells it from the others.
	for was, now := range pairs(gone, added, func(v *contract.Variant) string { return fmt.Sprint(v.Kinds, v.Tags, v.Required) }) {
		switch {
		case was == nil:
		case now != nil:
			c.wireVariant(say, way, was, now)
		case way == sent || added != nil:
			say(Deployed, "variant-removed", "programs %s the variant %s, which is gone", way, was.Accessor)
		}
	}
}

func (c *comparison) wireVariant(say note, way direction, before, after *contract.Variant) {
	what := "the variant " + before.Accessor
	c.wireType(say, way, what, before.Type, after.Type)
	for was, now := range pairs(pointers(before.Tags), pointers(after.Tags), func(tag *contract.Tag) string { return tag.Name }) {
		name := cmp.Or(was, now).Name
		old, values := tagValues(before, was, name), tagValues(after, now, name)
		switch {
		case was == nil && old == nil && way == read, now == nil && values == nil && way == sent:
		case old == nil, len(missing(old, values)) > 0:
			say(Deployed, "discriminator-changed", "programs mark %s by the property %q with %s, which is now %s", what, name, listed(old), listed(values))
		case way == sent && was != nil && now != nil && was.Default != "" && was.Default != now.Default:
			say(Deployed, "discriminator-changed", "programs fill in the property %q of %s with %s, which is no longer the default", name, what, was.Default)
		}
	}
	if way == read && before.Fallback != after.Fallback {
		say(Deployed, "discriminator-changed", "programs have the old rule for whether an unmarked value is %s", what)
	}
}

// tagValues returns the values of a property in a variant. A constant is a tag
// only while it tells variants apart, so without one the type is asked.
func tagValues(v *contract.Variant, tag *contract.Tag, name string) []string {
	if tag != nil {
		return tag.Values
	}
	if model := modelOf(v.Type, contract.Struct); model != nil {
		for _, field := range model.Fields {
			if field.JSON == name && field.Constant != "" {
				return []string{field.Constant}
			} else if enum := modelOf(field.Type, contract.Enum); field.JSON == name && enum != nil {
				return literals(enum.Values)
			}
		}
	}
	return nil
}

func listed(values []string) string { return cmp.Or(strings.Join(values, " or "), "no fixed value") }
