package codec

import (
	"errors"
	"reflect"
	"strings"
)

// Lacking names the required properties that a model was read without. No such
// name holds a comma, so commas part them.
type Lacking string

// Has reports whether the property of that name was lacking.
func (l Lacking) Has(property string) bool {
	for name := range strings.SplitSeq(string(l), ",") {
		if name == property {
			return l != ""
		}
	}
	return false
}

func (l *layout) lackingOf(model reflect.Value) Lacking {
	if l.lacking < 0 {
		return ""
	}
	return Lacking(model.Field(l.lacking).String())
}

type zeroer interface{ IsZero() bool }

// isSent reports whether a property is written. It is not while it is zero, if it is optional or was lacking.
func (p *property) isSent(field reflect.Value, lacking Lacking) bool {
	switch {
	case p.rank >= 0:
		return lacking == "" || !field.IsZero() || !lacking.Has(p.name)
	case field.IsZero():
		return false
	}
	return !p.zeroer || !field.Interface().(zeroer).IsZero() // as omitzero has it
}

var errNameTwice = errors.New("an entry of Extra has the name of a property")

// Members returns what Encode would write of a model, by name.
func Members(model reflect.Value) (map[string]any, error) {
	l := layoutOf(model.Type())
	model = l.filled(model)
	members := make(map[string]any, len(l.properties))
	for _, p := range l.properties {
		if field := model.Field(p.field); p.isSent(field, l.lackingOf(model)) {
			members[p.name] = field.Interface()
		}
	}
	for name, value := range model.Field(l.extra).Seq2() {
		if _, taken := members[name.String()]; taken {
			return nil, errNameTwice
		}
		members[name.String()] = value.Interface()
	}
	return members, nil
}
