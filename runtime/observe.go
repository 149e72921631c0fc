package runtime

import (
	"context"
	"net/http"
)

// observer follows the logical calls of a client and their attempts. Each
// method returns the context to go on with, and a func to call at the end.
type observer interface {
	beginCall(ctx context.Context, op *Operation) (context.Context, func(failure *Error))
	// The request has no credentials yet; the observer may add headers to it.
	// The status is 0 where no response came.
	beginAttempt(ctx context.Context, req *request, number int, header http.Header) (context.Context, func(status int, failure *Error))
}
