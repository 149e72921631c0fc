package diff

import "github.com/tenaz-go/tenaz/generator/contract"

var modelKinds = map[contract.ModelKind]string{
	contract.Struct: "a struct", contract.Enum: "an enum", contract.Union: "a union", contract.Defined: "a slice or map", contract.Alias: "an alias",
}

// sameType reports whether Go code written for the old type suits the new one.
// The members of a model are compared once, under the model's own name.
func (c *comparison) sameType(was, now *contract.Type) bool {
	switch {
	case was == nil || now == nil:
		return was == now
	case was.Kind == contract.Named:
		heir := c.newModels[was.Model.Name]
		return heir != nil && denoted(heir).Equal(now)
	}
	return was.Kind == now.Kind && was.Import == now.Import && was.Name == now.Name && c.sameType(was.Elem, now.Elem)
}

// denoted returns the type that a model's name stands for.
func denoted(model *contract.Model) *contract.Type {
	if model.Kind == contract.Alias {
		return model.Base
	}
	return &contract.Type{Kind: contract.Named, Model: model}
}

func (c *comparison) models() {
	sent := sentModels(c.before)
	for was, now := range pairs(c.before.Models, c.after.Models, func(model *contract.Model) string { return model.Name }) {
		switch {
		case was == nil:
			c.about(now.Name)(Compatible, "type-added", "new type")
		case now == nil:
			c.about(was.Name)(Callers, "type-removed", "the type is gone; if it was renamed, x-go-name in an overlay keeps the old name")
		default:
			c.model(was, now, sent[was])
		}
	}
}

func (c *comparison) model(was, now *contract.Model, sent bool) {
	say := c.about(was.Name)
	if was.Kind == contract.Alias {
		if !c.sameType(was.Base, denoted(now)) {
			say(Callers, "type-retyped", "the type is no longer another name for %s", was.Base)
		}
		return
	}
	if heir := denoted(now); heir.Kind == contract.Named {
		now = heir.Model
	}
	switch {
	case was.Kind != now.Kind:
		say(Callers, "type-retyped", "the type is now %s, not %s", modelKinds[now.Kind], modelKinds[was.Kind])
		return
	case !c.sameType(was.Base, now.Base):
		say(Callers, "type-retyped", "the underlying type is now %s, not %s", now.Base, was.Base)
	case was.Extra != nil && !c.sameType(was.Extra, now.Extra):
		say(Callers, "field-retyped", "Extra no longer holds values of type %s", was.Extra)
	}
	if was.Of != now.Of {
		say(Callers, "variant-renamed", "%s is now %s", was.Of, now.Of)
	}
	c.fields(say, was.Fields, now.Fields, sent)
	compareConstants(say, was.Values, now.Values)
	c.variants(say, was.Variants, now.Variants)
}

func (c *comparison) fields(say note, before, after []*contract.Field, sent bool) {
	for was, now := range pairs(before, after, func(field *contract.Field) string { return field.Name }) {
		switch {
		case now == nil:
			say(Callers, "field-removed", "field %s (%q) is gone", was.Name, was.JSON)
		case sent && now.Required && (was == nil || !was.Required):
			say(Callers, "field-required", "field %s (%q) is now required; set it, as a %s, in every request", now.Name, now.JSON, now.Type)
		case was == nil:
			say(Compatible, "field-added", "new field %s", now.Name)
		case !c.sameType(was.Type, now.Type):
			say(Callers, "field-retyped", "field %s is now %s, not %s", was.Name, now.Type, was.Type)
		case was.JSON != now.JSON:
			say(Callers, "field-moved", "field %s now holds the property %q, not %q; JSON that you have stored will not fill it", was.Name, now.JSON, was.JSON)
		}
	}
}

func compareConstants(say note, before, after []*contract.Constant) {
	for was, now := range pairs(before, after, func(constant *contract.Constant) string { return constant.Name }) {
		switch {
		case was == nil:
			say(Compatible, "constant-added", "new constant %s", now.Name)
		case now == nil:
			say(Callers, "constant-removed", "constant %s (%s) is gone", was.Name, was.Literal)
		case was.Literal != now.Literal:
			say(Callers, "constant-changed", "constant %s is now %s, not %s; update values that you have stored", was.Name, now.Literal, was.Literal)
		}
	}
}

func (c *comparison) variants(say note, before, after []*contract.Variant) {
	for was, now := range pairs(before, after, func(variant *contract.Variant) string { return variant.Accessor }) {
		switch {
		case was == nil:
			say(Compatible, "variant-added", "new variant %s", now.Accessor)
		case now == nil:
			say(Callers, "variant-removed", "variant %s is gone, and %s with it", was.Accessor, was.Constructor)
		case !c.sameType(was.Type, now.Type):
			say(Callers, "variant-retyped", "variant %s is now %s, not %s", was.Accessor, now.Type, was.Type)
		case was.Constructor != now.Constructor:
			say(Callers, "variant-renamed", "%s is now %s", was.Constructor, now.Constructor)
		}
	}
}

// sentModels returns the models that some request can hold.
func sentModels(api *contract.API) map[*contract.Model]bool {
	var types []*contract.Type
	for _, op := range api.Operations {
		types = append(types, op.Sends()...)
	}
	return contract.Reach(types)
}
