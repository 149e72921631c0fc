package descriptor

// Request is a further operation that a transfer, or the wait for a job, calls.
type Request struct {
	Operation *Operation
	// Params is a nil pointer to the operation's params struct.
	Params any
	// Shared lists the parameters that take the caller's value for the same place.
	Shared []Place
	// Fixed lists what the body requires and can have only one value of.
	Fixed []Fixed
	// Never is true where the document forbids repeating the operation.
	Never bool
}

// Fixed is the JSON that a request's body always has at a pointer.
type Fixed struct{ Pointer, JSON string }

// Download is an operation's x-tenaz-download.
type Download struct {
	// Describe gives the object's Size and SHA256. Without an Operation in it,
	// the caller must.
	Describe     Request
	Size, SHA256 Place
	// ETag is the object's tag, in which {sha256} stands for the digest in hex
	// and {value} for what Describe gives at ETagValue. Where Describe is not
	// asked for that value, the first strong tag seen is the object's.
	ETag      string
	ETagValue Place
	// Never is true where the document forbids repeating the operation.
	Never bool
}
