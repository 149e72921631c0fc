package webhooks

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// The search for constants stops at these, since schemas can refer to each other.
const (
	deepest      = 3
	mostProperty = 400 // below the top level, for each alternative of a body
)

// A constant is a place at which the document lists all of an event's values.
type constant struct {
	descriptor.Mark
	depth         int // 1 for a header, or a member of the body itself
	rule, pointer string
}

func header(name string) descriptor.Place {
	return descriptor.Place{In: descriptor.InHeader, Name: http.CanonicalHeaderKey(name)}
}

func (d *Decider) findConstants(e *event) {
	e.constants = d.inBody(e.body)
	for i, ref := range e.source.Spec.Parameters {
		if p := ref.Value; p.In == "header" {
			label, pointer := operations.Home(ref.Ref, "", &schemas.Label{Word: e.Name}, jsonptr.Below(e.source.Pointer, "parameters", strconv.Itoa(i)))
			w := d.schemas.Written(p.Schema, label, pointer+"/schema")
			if values := d.valuesOf(w); values != nil {
				e.constants[header(p.Name)] = &constant{descriptor.Mark{At: header(p.Name), Values: values, Optional: !p.Required}, 1, "event-constant", w.Pointer}
			}
		}
	}
}

// inBody returns the constants that every alternative of a body has.
func (d *Decider) inBody(body *schemas.Written) map[descriptor.Place]*constant {
	if body == nil {
		return map[descriptor.Place]*constant{}
	}
	resolved := d.schemas.Resolved(body)
	if resolved.Variants == nil {
		return d.inObject(resolved, nil)
	}
	var common map[descriptor.Place]*constant
	for _, variant := range resolved.Variants {
		if variant.Common {
			continue
		}
		own := d.inObject(variant.Resolved, variant.Tags)
		if common == nil {
			common = own
			continue
		}
		for at, c := range common {
			if other := own[at]; other == nil {
				delete(common, at)
			} else {
				c.Values, c.Optional = append(c.Values, other.Values...), c.Optional || other.Optional
			}
		}
	}
	if common == nil {
		return d.inBody(nil)
	}
	for _, c := range common {
		c.Values = sorted(c.Values)
	}
	return common
}

func (d *Decider) inObject(top *schemas.Resolved, tags []contract.Tag) map[descriptor.Place]*constant {
	type object struct {
		*schemas.Merged
		pointer  string
		depth    int
		optional bool
	}
	found, left := map[descriptor.Place]*constant{}, mostProperty
	for queue := []object{{top.Merged, "", 1, false}}; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		if o.depth > 1 {
			if left -= len(o.Props); left < 0 {
				break
			}
		}
		for _, name := range ordered.Keys(o.Props) {
			if o.Conditional[name] || o.Varying[name] {
				continue
			}
			w := o.Props[name]
			at, resolved := descriptor.Place{In: descriptor.InBody, Name: jsonptr.Below(o.pointer, name)}, d.schemas.Resolved(w)
			optional := o.optional || !o.Required[name] || resolved.Nullable
			if values := d.valuesOf(w); values != nil {
				found[at] = &constant{descriptor.Mark{At: at, Values: values, Optional: optional}, o.depth, "event-constant", w.Pointer}
			} else if o.depth < deepest && resolved.IsStruct() {
				queue = append(queue, object{resolved.Merged, at.Name, o.depth + 1, optional})
			}
		}
	}
	for _, tag := range tags {
		at := descriptor.Place{In: descriptor.InBody, Name: jsonptr.Below("", tag.Name)}
		var values []string
		for _, value := range tag.Values {
			values = append(values, document.ValueText(value))
		}
		found[at] = &constant{descriptor.Mark{At: at, Values: sorted(values)}, 1, "event-constant", top.Written.Pointer}
	}
	return found
}

// valuesOf returns the members of an enum of scalars, or nil.
func (d *Decider) valuesOf(w *schemas.Written) (values []string) {
	for _, member := range d.schemas.Resolved(w).Merged.Enum {
		if schemas.TypeOfValue(member.JSON)&schemas.TypeScalar == 0 {
			return nil
		}
		values = append(values, document.ValueText(member.JSON))
	}
	return sorted(values)
}

func sorted(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// has reports whether the document gives an event's deliveries a place, and
// whether it describes them well enough for a no to count.
func (d *Decider) has(e *event, at descriptor.Place) (has, known bool) {
	if at.In == descriptor.InHeader {
		for _, ref := range e.source.Spec.Parameters {
			if p := ref.Value; p.In == "header" && header(p.Name) == at {
				return true, true
			}
		}
		return false, false // documents leave out headers that are sent
	}
	if e.body == nil {
		return false, false
	}
	return d.hasPointer(e.body, at.Name)
}

type placeInSchema struct {
	schema  *schemas.Written
	pointer string
}

func (d *Decider) hasPointer(w *schemas.Written, pointer string) (has, known bool) {
	if pointer == "" {
		return true, true
	}
	// Unions within unions have too many ways to one schema to walk them all.
	if answer, asked := d.places[placeInSchema{w, pointer}]; asked {
		return answer[0], answer[1]
	}
	defer func() { d.places[placeInSchema{w, pointer}] = [2]bool{has, known} }()
	name, rest := jsonptr.Next(pointer)
	known = true
	for _, leaf := range d.schemas.Leaves(w) {
		next := leaf.Merged.Props[name]
		if _, err := strconv.Atoi(name); next == nil && err == nil {
			next = leaf.Merged.Items
		}
		if next == nil {
			known = known && (leaf.IsStruct() && leaf.Merged.Extra == nil || leaf.Merged.Types != 0 && leaf.Merged.Types&schemas.TypeObject == 0)
			continue
		}
		within, certain := d.hasPointer(next, rest)
		if within {
			return true, true
		}
		known = known && certain
	}
	return false, known
}
