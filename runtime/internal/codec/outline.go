package codec

import "slices"

// tall is the number of levels from which a value gets a place in an outline.
// Lower ones are read again by each union above them, so at most this often.
const tall = 16

// Outline is a JSON value that knows where its deeply nested members lie, so
// that they can be passed over without being read. It never changes.
type Outline struct {
	JSON []byte
	Name string // within the parent, if that is an object
	Tall []*Outline
	at   int // where it starts in the outermost value
}

// OutlineOf reads valid JSON, which the outline goes on to share.
func OutlineOf(data []byte) *Outline {
	type open struct {
		at, height int
		name       []byte
		tall       []*Outline
	}
	stack := make([]open, 1, tall)
	var lastString []byte
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			start := i
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			lastString = data[start : i+1]
		case '{', '[':
			if len(stack) == 1 || data[stack[len(stack)-1].at] == '[' {
				lastString = nil
			}
			stack = append(stack, open{at: i, name: lastString})
		case '}', ']':
			closed, parent := stack[len(stack)-1], &stack[len(stack)-2]
			stack = stack[:len(stack)-1]
			if parent.height = max(parent.height, closed.height+1); closed.height >= tall {
				member := &Outline{JSON: data[closed.at : i+1 : i+1], Tall: closed.tall, at: closed.at}
				if closed.name != nil {
					member.Name = unquote(closed.name)
				}
				parent.tall = append(parent.tall, member)
			}
		}
	}
	if whole := stack[0].tall; whole != nil {
		return whole[0]
	}
	return &Outline{JSON: data}
}

// Append adds the value to out, and has member add each tall member, or
// something in its place.
func (o *Outline) Append(out []byte, member func(out []byte, tall *Outline) []byte) []byte {
	from := 0
	for _, m := range o.Tall {
		out = member(append(out, o.JSON[from:m.at-o.at]...), m)
		from = m.at - o.at + len(m.JSON)
	}
	return append(out, o.JSON[from:]...)
}

// Top returns the value with its tall members emptied.
func (o *Outline) Top() []byte {
	if o.Tall == nil {
		return slices.Clip(o.JSON)
	}
	return o.Append(nil, func(out []byte, m *Outline) []byte { return append(out, m.JSON[0], m.JSON[len(m.JSON)-1]) })
}
