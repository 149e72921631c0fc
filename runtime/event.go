package runtime

// Event is one server-sent event, or one JSON value of a sequence.
type Event[T any] struct {
	ID   string // the last id that the stream has set, or ""
	Name string // "message" unless the server names it
	Data T
}
