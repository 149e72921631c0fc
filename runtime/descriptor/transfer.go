package descriptor

// Request is a further operation that a transfer calls.
type Request struct {
	Operation *Operation
	// Params is a nil pointer to the operation's params struct.
	Params any
	// Shared lists the parameters that take the caller's value for the same place.
	Shared []Place
	// Never is true where the document forbids repeating the operation.
	Never bool
}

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

// Parts is the protocol of numbered parts of one size.
type Parts struct {
	// Size and SHA256 are in the opening request, and may be nowhere.
	Size, SHA256 Slot
	// UploadID and PartSize are in its response.
	UploadID, PartSize Place
	// FixedPartSize is set where the server does not choose the size.
	FixedPartSize int64

	Part     Part
	Status   Status // may have no Operation
	Complete Step
	Abort    Step // may have no Operation
}

// Slot is a place in a request that the upload fills.
type Slot struct {
	At Place
	// Number is true where a body takes the value as a number, not as a string.
	Number bool
}

// Step is a request about an open upload.
type Step struct {
	Request
	UploadID Slot
}

// Part is the step that stores one part.
type Part struct {
	Step
	Index      Slot
	FirstIndex int64
	SHA256     Slot // may be nowhere
}

// Status is the step that tells what the server holds.
type Status struct {
	Step
	PartSize Place // nowhere if the size is fixed
	// Parts is an array, and PartIndex and PartSHA256 are pointers into its
	// items. An empty PartIndex is the item itself; an empty PartSHA256 is none.
	Parts                 Place
	PartIndex, PartSHA256 string
	// The upload is complete if PublishedAt holds the text PublishedAs.
	PublishedAt Place
	PublishedAs string
}
