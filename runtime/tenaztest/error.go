package tenaztest

import (
	"net/http"

	"github.com/tenaz-go/tenaz/runtime"
)

// APIError returns the error of a call that the server answered once, with a
// status and a code. It matches that code under errors.Is, as a real one does.
func APIError[Code ~string](status int, code Code) *runtime.Error {
	failure := &runtime.Error{Kind: runtime.KindAPI, Status: status, Code: string(code), Attempts: 1}
	if status/100 == 4 && status != http.StatusRequestTimeout {
		failure.Outcome = runtime.Rejected
	}
	return failure
}
