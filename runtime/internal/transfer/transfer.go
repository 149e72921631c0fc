// Package transfer has what downloads and uploads share: their further requests, the
// values that they read from an answer, and digests.
package transfer

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// Step returns the step that makes the request with the given values.
func Step(session *send.Session, further descriptor.Request, repeat verdict.Repeat, values ...request.Value) send.Step {
	step := send.Step{Operation: further.Operation, Params: further.Params, Values: session.ValuesFor(further, values...)}
	if !further.Never {
		step.Repeat = repeat
	}
	return step
}

// Errorf returns an error of a transfer that is under way.
func Errorf(kind runtime.Kind, format string, args ...any) *runtime.Error {
	return fault.New(kind, runtime.Unknown, fmt.Errorf(format, args...))
}

// Unusable reports that an answer lacks what the binding says is at a place.
func Unusable(answer *response.Response, at descriptor.Place, what string) *runtime.Error {
	err := Errorf(runtime.KindProtocol, "the response has no %s in its header %s", what, at.Name)
	if at.In == descriptor.InBody {
		err = Errorf(runtime.KindSchema, "the response has no %s at #%s", what, at.Name)
	}
	err.Status, err.Key, err.Attempts = answer.Status, answer.Key, answer.Attempts
	return err
}

// Count reads a whole number of at least least from an answer.
func Count(answer *response.Response, at descriptor.Place, least int64, what string) (int64, error) {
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
func DigestAt(answer *response.Response, at descriptor.Place) (Digest, error) {
	text, _ := answer.Lookup(at)
	if at.In == descriptor.InHeader {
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
func Header(name string) descriptor.Place {
	return descriptor.Place{In: descriptor.InHeader, Name: name}
}
