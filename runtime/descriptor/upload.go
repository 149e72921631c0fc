package descriptor

// Parts is the protocol of parts of one size.
type Parts struct {
	// Size, Digest and PartCount are in the opening request, and may be nowhere.
	Size      Slot
	Digest    Digest
	PartCount Slot
	// UploadID and PartSize are in its response.
	UploadID, PartSize Place
	// FixedPartSize is set where the server does not choose the size. It grows for a
	// source that would have more than MaxParts. With neither size there is one part.
	FixedPartSize, MaxParts int64

	Part     Part
	Describe Describe // may have no Operation
	Status   Status   // may have no Operation
	Complete Complete
	Abort    Step // may have no Operation
}

// Slot is a place in a request that an upload, or the wait for a job, fills.
type Slot struct {
	At Place
	// Number is true where a body takes the value as a number, not as a string.
	Number bool
}

// Digest is a place that holds the digest of a source or a part.
type Digest struct {
	At Place
	// Algorithm is one of DigestAlgorithms.
	Algorithm string
	// Form is the text there, in which {hex} or {base64} stands for the digest.
	Form string
}

// DigestAlgorithms are those that an upload can compute.
var DigestAlgorithms = []string{"sha256", "sha512", "sha1", "md5", "crc32c"}

// Step is a request about an open upload.
type Step struct {
	Request
	UploadID Slot // may be nowhere
	Carry    []Carry
}

// Carry takes a value of the opening response to a later request.
type Carry struct {
	From Place
	To   Slot
	// JSON is true where the value goes as it came, and not as its text.
	JSON bool
}

// Part is the step that stores one part. Each of its places may be nowhere.
type Part struct {
	Step
	Index, Offset, Range Slot
	FirstIndex           int64
	Digest               Digest
	// Content is the file in a multipart body. Without it the part is the whole body.
	Content Place
	// Receipt is what the response has for the completion.
	Receipt Place

	// With URLs or URL, a part is a PUT to a signed URL, which takes the headers
	// above and gives the Receipt. URLs is in the opening response: an array, or one
	// URL for the whole source, and URLInItem points into each. URL is in the
	// response of the Operation.
	URLs, URL Place
	URLInItem string
}

// Describe is the step that tells the size of a part again.
type Describe struct {
	Step
	PartSize Place
}

// Status is the step that tells what the server holds.
type Status struct {
	Step
	PartSize Place // may be nowhere
	// Parts is an array. The places below it are within an item, and one of
	// PartIndex and PartOffset is set.
	Parts                              Place
	PartIndex, PartOffset, PartReceipt Place
	PartDigest                         Digest
	// Pages is set where the array comes in pages.
	Pages     *Pages
	Published State
}

// State is a value that marks a complete upload.
type State struct {
	At     Place
	Equals string
}

// Complete is the step that publishes an upload. Each of its places may be nowhere.
type Complete struct {
	Step
	// Parts takes an item for each part, and PartIndex and PartReceipt are within it.
	Parts       Place
	PartIndex   Slot
	PartReceipt Place
	Digest      Digest
	// Pending answers mean that nothing is published yet.
	Pending []Answer
	// Once is true where it may go again only if it is known to have had no effect.
	Once bool

	// These are in its response.
	Published    State
	ResultSize   Place
	ResultDigest Digest
}
