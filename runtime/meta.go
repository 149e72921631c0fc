package runtime

import (
	"net/http"
)

// Meta is what every result says beside its body.
type Meta struct {
	Status int
	Header http.Header
	// ETag is the tag to give to [IfMatch], or "".
	ETag ETag
	// Key is the idempotency key that was sent, or "".
	Key      string
	Attempts int
	// Replayed says that this is the receipt of an earlier call. It shows the
	// resource as it was then: read it again for its present state.
	Replayed bool
	// NotModified says that the status is 304: what you have is current, and the
	// result has no body. See [IfNoneMatch].
	NotModified bool
}
