package probe

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// body is a request body in one of the operation's forms.
type body struct {
	form *contract.Body
	data []byte // JSON where the form has members
}

func hasMembers(form *contract.Body) bool { return form.As < descriptor.AsText }

func takesKey(form *contract.Body) bool { return hasMembers(form) && !form.Keyless }

func hasKeyInBody(op *contract.Operation) bool {
	return op.Key != nil && (op.Key.At.In == descriptor.InBody || op.Key.CopyTo != "")
}

// bodiesOf returns the body of a write, which is nil if it has none, and then others that it should take as well.
func bodiesOf(op *contract.Operation, files [][]byte) (bodies []*body, err error) {
	if len(files) > 2 {
		return nil, fmt.Errorf("%s is given more than two bodies", op.ID)
	}
	for _, file := range files {
		b, err := bodyFrom(op, file)
		if err != nil {
			return nil, err
		}
		bodies = append(bodies, b)
	}
	if bodies == nil {
		bodies = []*body{exampleOf(op)}
	}
	if i := slices.IndexFunc(op.Bodies, takesKey); bodies[0] == nil && !op.BodyRequired && i >= 0 && hasKeyInBody(op) {
		bodies[0] = &body{op.Bodies[i], []byte("{}")} // for the key to stand in
	}
	switch first := bodies[0]; {
	case first == nil && op.BodyRequired:
		return nil, fmt.Errorf("%s needs a body, and the document has no example; give --body %[1]s=FILE", op.ID)
	case first == nil:
		return bodies, nil
	case len(bodies) == 2 && bytes.Equal(first.data, bodies[1].data):
		return nil, fmt.Errorf("the two bodies of %s are the same", op.ID)
	}
	for step := 1; step <= 2+twinRounds; step++ {
		other := bodies[0].varied(step, len(bodies) > 1)
		if other != nil && !slices.ContainsFunc(bodies, func(b *body) bool { return bytes.Equal(b.data, other.data) }) {
			bodies = append(bodies, other)
		}
	}
	return bodies, nil
}

// bodyFrom takes JSON for the first form that has members and can hold the key, and anything else for one that has none.
func bodyFrom(op *contract.Operation, file []byte) (*body, error) {
	value, isJSON := decode(file)
	if i := slices.IndexFunc(op.Bodies, takesKey); i >= 0 && isJSON {
		return bodyWith(op, op.Bodies[i], value), nil
	}
	if i := slices.IndexFunc(op.Bodies, func(form *contract.Body) bool { return !hasMembers(form) }); i >= 0 {
		return &body{op.Bodies[i], file}, nil
	}
	if op.Bodies == nil {
		return nil, fmt.Errorf("%s takes no body", op.ID)
	}
	return nil, fmt.Errorf("the body of %s must be JSON, which is sent as %s", op.ID, op.Bodies[0].Media)
}

func exampleOf(op *contract.Operation) *body {
	for _, form := range op.Bodies {
		value, ok := decode([]byte(form.Example))
		text, isText := value.(string)
		if within, isJSON := decode([]byte(text)); isJSON && hasMembers(form) && form.Type.Plain().Kind != contract.String {
			value = within // many documents quote their JSON
		}
		switch {
		case form.Keyless:
		case ok && hasMembers(form):
			return bodyWith(op, form, value)
		case isText:
			return &body{form, []byte(text)}
		}
	}
	return nil
}

// bodyWith leaves out any key that the value holds, for the runtime to put ours there.
func bodyWith(op *contract.Operation, form *contract.Body, value any) *body {
	if key := op.Key; key != nil {
		if remove(value, key.CopyTo); key.At.In == descriptor.InBody {
			remove(value, key.At.Name)
		}
	}
	return &body{form, encode(value)}
}

func remove(value any, pointer string) {
	if object, ok := value.(map[string]any); ok && pointer != "" {
		if name, rest := jsonptr.Next(pointer); rest == "" {
			delete(object, name)
		} else {
			remove(object[name], rest)
		}
	}
}

// argument returns the body as the field of a params struct.
func (b *body) argument() any {
	switch b.form.As {
	case descriptor.AsText:
		return string(b.data)
	case descriptor.AsStream:
		return runtime.FileOf("", b.data)
	case descriptor.AsMultipart:
		value, _ := decode(b.data)
		return new(withFiles(value, b.form.Type, ""))
	}
	return runtime.RawJSON(b.data)
}

// withFiles makes a file of each string that stands where the type has one.
func withFiles(value any, t *contract.Type, pointer string) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = withFiles(member, t, jsonptr.Below(pointer, name))
		}
		return value
	case []any:
		for i, item := range value {
			value[i] = withFiles(item, t, pointer+"/0")
		}
		return value
	case string:
		if at := t.At(pointer); at != nil && at.Plain().Kind == contract.File {
			return runtime.FileOf("tenaz-probe", []byte(value))
		}
	}
	return runtime.RawJSON(encode(value))
}
