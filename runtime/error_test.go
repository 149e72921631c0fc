package runtime_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tenaz-go/tenaz/runtime"
)

func TestBodyOfFindsOnlyAModelOfItsType(t *testing.T) {
	type refusal struct{ Reason string }
	model := &refusal{"sold out"}
	if got, ok := runtime.BodyOf[refusal](fmt.Errorf("ordering: %w", &runtime.Error{Body: model})); !ok || got != model {
		t.Errorf("a wrapped error gave %v, %t", got, ok)
	}
	for i, err := range []error{nil, errors.New("other"), &runtime.Error{}, &runtime.Error{Body: new("text")}} {
		if got, ok := runtime.BodyOf[refusal](err); ok || got != nil {
			t.Errorf("error %d gave %v, %t", i, got, ok)
		}
	}
}
