package descriptor

// Encoding is how a body is written or read.
type Encoding uint8

// The encodings, with the Go values that they take.
const (
	AsJSON      Encoding = iota + 1 // any model
	AsForm                          // a model, map or union
	AsMultipart                     // the same, in which a File may stand
	AsText                          // a string
	AsStream                        // a File in a request, an io.ReadCloser in a result
)

// BodyForm is one form of a request's body.
type BodyForm struct {
	// Field names the field of the params struct. A nil pointer, slice or map
	// there is unset, and so is any other zero value if another form is set.
	Field string
	// Media is the Content-Type. For AsStream it may be a range such as
	// "image/*", and File.ContentType comes first.
	Media string
	As    Encoding
	// Parts lists the members of a form or multipart body that are not sent in
	// the default way.
	Parts []BodyPart
	// Remove names the field of the params struct that lists what a merge patch removes.
	Remove string
	// Keyless says that this form has no place for a key that the others hold.
	Keyless bool
}

// BodyPart says how one member of a form or multipart body is sent.
type BodyPart struct {
	Name        string
	ContentType string
	Style       string // as the style tag of a parameter
	// ByType says that Style does not count beside ContentType, as in OpenAPI 3.0.
	ByType bool
	// ByItem says that ContentType is that of each item of an array, as in OpenAPI 3.2.
	ByItem bool
}

// Reply is one response that counts as a result.
//
// An exact status wins over "2XX", and a 2xx that nothing matches is read as
// the first status listed. Where several replies share a status, one whose
// Media matches the response's Content-Type is used, and else the first.
type Reply struct {
	Status string // "200", "303" or "2XX"
	Media  string // may be a range; empty for the first reply of a status
	// Field names the field of the result struct. It is empty where the
	// response has no body.
	Field string
	As    Encoding
	// Expect is nil where any body may be the declared one.
	Expect *Expected
}

// Expected tells the declared body of a reply from what a gateway or a failing
// server may send in its place.
type Expected struct {
	// Kinds holds the first character of each JSON kind that the body can be:
	// { [ " 0 t f n.
	Kinds string
	// Properties are those of the object, or of any variant of it, sorted.
	Properties []string
	// Requires says that the object has at least one of them.
	Requires bool
	// Media lists the types of a text or a stream.
	Media []string
}

// Envelope describes the error responses of an operation. Each list of places
// starts with the most specific, and the first that holds a string or number
// counts.
type Envelope struct {
	// Codes are the places of the code. Every code found in any of them
	// matches with errors.Is, also those in the later items of an array of
	// which the pointer names item 0.
	Codes     []Place
	Message   []Place
	RequestID []Place
	Field     []Place
	// Bodies gives the type of Error.Body for each status.
	Bodies []ErrorBody
}

// ErrorBody is the type of an error response. An exact status wins over a
// range, and a range over "default".
type ErrorBody struct {
	Status string // "409", "4XX" or "default"
	Type   any    // a nil pointer to the model
}
