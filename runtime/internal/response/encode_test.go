package response

import (
	"testing"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// The journal takes a status of 0 for a response that never came.
func TestAnEncodedResultHasAStatusOfSuccess(t *testing.T) {
	for declared, want := range map[string]int{"201": 201, "2XX": 200, "default": 200} {
		op := &descriptor.Operation{Replies: []descriptor.Reply{{Status: declared}}}
		if encoded, err := Encode(op, &struct{ runtime.Meta }{}); err != nil || encoded.Status != want {
			t.Errorf("%s gave %d, %v", declared, encoded.Status, err)
		}
	}
}
