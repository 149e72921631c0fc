package contract

import "slices"

// Sends returns the types of what a request holds.
func (o *Operation) Sends() (types []*Type) {
	for _, p := range slices.Concat(o.PathParams, o.Params) {
		types = append(types, p.Type)
	}
	for _, body := range o.Bodies {
		types = append(types, body.Type)
	}
	return types
}

// Reads returns the types of what a response holds.
func (o *Operation) Reads() (types []*Type) {
	for _, result := range o.Results {
		types = append(types, result.Type)
	}
	for _, header := range o.Headers {
		types = append(types, header.Type)
	}
	if o.Errors != nil {
		for _, body := range o.Errors.Bodies {
			types = append(types, body.Type)
		}
	}
	if o.Events != nil {
		types = append(types, o.Events.Data)
	}
	return types
}

// Reach returns the models that values of the types can hold.
func Reach(types []*Type) map[*Model]bool {
	reached := map[*Model]bool{}
	for pending := slices.Clone(types); len(pending) > 0; pending = pending[1:] {
		switch t := pending[0]; {
		case t == nil:
		case t.Kind != Named:
			pending = append(pending, t.Elem)
		case !reached[t.Model]:
			reached[t.Model] = true
			pending = append(pending, t.Model.Base, t.Model.Extra)
			for _, field := range t.Model.Fields {
				pending = append(pending, field.Type)
			}
			for _, variant := range t.Model.Variants {
				pending = append(pending, variant.Type)
			}
		}
	}
	return reached
}
