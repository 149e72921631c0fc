// Package transfer holds what downloads and uploads have in common.
package transfer

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
)

// Request is a further operation that a transfer calls.
type Request struct {
	Operation *runtime.Operation
	// Params is a nil pointer to the operation's params struct.
	Params any
	// Shared lists the parameters that take the caller's value for the same place.
	Shared []runtime.Place
	// Never is true where the document forbids repeating the operation.
	Never bool
}

// Step returns the step that makes the request with the given values.
func Step(session *runtime.Session, request Request, repeat runtime.Repeat, values ...runtime.Value) runtime.Step {
	step := runtime.Step{Operation: request.Operation, Params: request.Params, Values: values}
	if !request.Never {
		step.Repeat = repeat
	}
	for _, at := range request.Shared {
		if value := session.Argument(at); value != nil {
			step.Values = append(step.Values, runtime.Value{At: at, Value: value})
		}
	}
	return step
}

// Errorf returns an error of a transfer that is under way.
func Errorf(kind runtime.Kind, format string, args ...any) *runtime.Error {
	return runtime.NewError(kind, runtime.Unknown, fmt.Errorf(format, args...))
}

// Invalidf returns the error for an argument that cannot be used.
func Invalidf(format string, args ...any) *runtime.Error {
	return runtime.NewError(runtime.KindInvalid, runtime.NotSent, fmt.Errorf(format, args...))
}

// Unusable reports that an answer lacks what the binding says is at a place.
func Unusable(answer *runtime.Answer, at runtime.Place, what string) *runtime.Error {
	err := Errorf(runtime.KindProtocol, "the response has no %s in its header %s", what, at.Name)
	if at.In == runtime.InBody {
		err = Errorf(runtime.KindSchema, "the response has no %s at #%s", what, at.Name)
	}
	err.Status, err.Key, err.Attempts = answer.Status, answer.Key, answer.Attempts
	return err
}

// Count reads a whole number of at least least from an answer.
func Count(answer *runtime.Answer, at runtime.Place, least int64, what string) (int64, error) {
	text, _ := answer.Lookup(at)
	count, ok := Whole(text)
	if !ok || count < least {
		return 0, Unusable(answer, at, what)
	}
	return count, nil
}

// Whole reads a whole number, also where a server writes it as 5.0 or 1e6.
func Whole(text string) (int64, bool) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole, true
	}
	const largestExact = 1 << 53
	number, err := strconv.ParseFloat(text, 64)
	return int64(number), err == nil && number == math.Trunc(number) && math.Abs(number) < largestExact
}

// DigestAt reads a SHA-256 from an answer.
func DigestAt(answer *runtime.Answer, at runtime.Place) (Digest, error) {
	text, _ := answer.Lookup(at)
	if at.In == runtime.InHeader {
		// Each algorithm may have a line of its own.
		text = strings.Join(answer.Header.Values(at.Name), ",")
	}
	digest, ok := ParseDigest(text)
	if !ok {
		return digest, Unusable(answer, at, "SHA-256")
	}
	return digest, nil
}

// Header names a header as a place.
func Header(name string) runtime.Place { return runtime.Place{In: runtime.InHeader, Name: name} }
