package wire

import (
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

var errNoMemberPointer = errors.New(`each must be the JSON pointer of a member, such as "/name"`)

// removal holds what goes from an object, by name. A member that goes whole has nil.
type removal map[string]removal

// WithNulls returns a copy of a merge patch with null at each pointer (RFC 7396),
// and with any objects that were missing on the way.
func WithNulls(patch []byte, pointers []string) ([]byte, error) {
	root := removal{}
	for _, pointer := range pointers {
		if pointer == "" || !jsontext.Pointer(pointer).IsValid() {
			return nil, errNoMemberPointer
		}
		root.add(slices.Collect(jsontext.Pointer(pointer).Tokens()))
	}
	return root.appendTo(nil, patch)
}

func (r removal) add(path []string) {
	inner, known := r[path[0]]
	switch {
	case len(path) == 1:
		r[path[0]] = nil
	case !known:
		r[path[0]] = removal{}
		r[path[0]].add(path[1:])
	case inner != nil:
		inner.add(path[1:])
	}
}

func (r removal) appendTo(out, object []byte) (_ []byte, err error) {
	kind := jsontext.Value(object).Kind()
	if r == nil || kind == 'n' { // what is null goes with all that it holds
		return append(out, "null"...), nil
	}
	if len(object) > 0 && kind != '{' {
		return nil, ErrNotObject
	}
	out = append(out, '{')
	touched := map[string][]byte{}
	for name, member := range children(object, false) {
		if _, listed := r[name]; listed {
			touched[name] = member
		} else {
			out = append(appendMember(out, name, member), ',')
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if out, err = r[name].appendTo(appendMember(out, name, nil), touched[name]); err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	return append(out[:len(out)-1], '}'), nil
}
