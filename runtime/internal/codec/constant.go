package codec

import "reflect"

// OrConstant returns v, or where that is zero, the constant as a value of its
// type. The constant is JSON, or "" for none.
func OrConstant(v reflect.Value, constant string) reflect.Value {
	if constant == "" || !v.IsValid() || !v.IsZero() {
		return v
	}
	filled := reflect.New(v.Type())
	if Unmarshal([]byte(constant), filled.Interface()) != nil {
		return v // a type from an overlay need not hold it
	}
	return filled.Elem()
}

// constant is the one value that a required property can have.
type constant struct {
	name  string
	field int
	json  string
}

// filled returns the model, or a copy of it that has the constants which it was
// left without. One that a response lacked stays out.
func (l *layout) filled(model reflect.Value) reflect.Value {
	model, copied := l.settled(model), false
	for _, c := range l.constants {
		field := model.Field(c.field)
		if !field.IsZero() || l.lackingOf(model).Has(c.name) {
			continue
		}
		if !copied {
			model, copied = copyOf(model), true
		}
		model.Field(c.field).Set(OrConstant(field, c.json))
	}
	return model
}

// Filled returns a copy of a model that has its constants, and the JSON of more in
// those properties that are zero.
func Filled(model reflect.Value, more map[string]string) reflect.Value {
	l := layoutOf(model.Type())
	model = copyOf(l.filled(model))
	for name, value := range more {
		if p := l.byName[name]; p != nil {
			model.Field(p.field).Set(OrConstant(model.Field(p.field), value))
		}
	}
	return model
}

func copyOf(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type()).Elem()
	clone.Set(v)
	return clone
}
