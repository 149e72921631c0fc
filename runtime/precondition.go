package runtime

import (
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// ETag is an entity tag exactly as the server gave it, quotes included. It is
// opaque: take it from a result's Meta, and never build one.
type ETag string

// Precondition makes a call conditional. It is an argument of operations that
// require If-Match, and a [CallOption] of those that allow it.
type Precondition struct{ condition }

type condition = settings.IfMatch

// IfMatch applies a call only if the resource still has the tag. Otherwise the
// server answers 412, which is never repeated: read again, and decide.
func IfMatch(tag ETag) Precondition { return Precondition{settings.NewIfMatch(string(tag))} }

// IfNoneMatch asks a read for its body only if the resource no longer has the
// tag, which may be weak. Otherwise the result has [Meta.NotModified] and no body.
func IfNoneMatch(tag ETag) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.IfNoneMatch = new(string(tag)) })
}
