package impl

import (
	"net/http"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/downloads"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// This file lets tenaz probe read a response just as a client would.

// Fits reports whether the response behind a failure is one of the answers.
func Fits(failure *runtime.Error, answers []descriptor.Answer) bool {
	return verdict.FitsAny(failure, answers)
}

// Validator returns what a download would send in If-Range, or "".
func Validator(header http.Header) string { return downloads.ValidatorOf(header) }
