package descriptor

// Stream describes the events of an operation.
type Stream struct {
	// Media is the type of a sequence of JSON values, or "" for server-sent events.
	Media string
	// End is the data of the event that the stream must end with, or "".
	End string
	// Switch is where a request asks for a stream, and On the JSON that does so.
	Switch Place
	On     string
	// Framed says that the type may stand for a whole event, with the members
	// event and data, and not for its data alone.
	Framed bool
	// Failures says that the type has no room for an error, so an event that
	// reports one fails the call.
	Failures bool
	// EndEvents are the names or types of the events that end the stream well.
	// If there are any, a stream that closes without one was cut.
	EndEvents []string
	// ReadOn says that an ending event may not be the last, so the stream is read
	// until it closes.
	ReadOn bool
	// ErrorEvents are those that end it badly. So does "error", unless PlainError is set.
	ErrorEvents []string
	PlainError  bool
}

// SequenceMedia are the media types that have one JSON value on each line, or
// after each record separator. So has any type that ends in "+json-seq".
var SequenceMedia = []string{
	"application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonl",
	"application/jsonlines", "application/x-jsonlines", "application/json-lines", "application/json-seq",
}
