package runtime

import "time"

// This file holds the descriptors that generated code fills in. They are plain
// data, never changed at run time, and programs have no need of them.

// UpgradeTenazRuntimeToFormat1 is named by generated code, so that a runtime
// too old for that code fails to compile with a name that says what to do.
const UpgradeTenazRuntimeToFormat1 = true

// API describes a whole client. For generated code.
type API struct {
	// Servers are the base URLs that the API declares for all operations.
	Servers []Server
	// Keyed lists the operations that take an idempotency key.
	Keyed []*Operation
}

// Server is a declared base URL. For generated code.
type Server struct {
	URL       string // as declared, with {variables}; may be relative
	Variables []ServerVariable
}

// ServerVariable is a {variable} in a server's URL. For generated code.
type ServerVariable struct {
	Name    string
	Default string
	Allowed []string // empty allows any value
}

// Operation describes one method on one path. For generated code.
//
// The query, header and cookie values of an operation are the tagged fields of
// its params struct:
//
//	Limit *int64   `query:"limit"`
//	Tags  []string `query:"tags" style:"pipeDelimited,flat"`
//	Token string   `header:"X-Token" style:",secret"`
//
// A nil pointer, slice or map is left out. The style tag holds a style (form,
// simple, label, matrix, spaceDelimited, pipeDelimited, tabDelimited,
// deepObject, or json for a value sent as JSON text) and then flags. Without a
// style, query and cookie values take form and the rest simple. Form and
// deepObject explode and the others do not, unless the flag "explode" or "flat"
// says otherwise. "reserved" leaves reserved characters unescaped where that
// cannot change the URL's structure, "required" makes a nil value an error and
// "secret" makes the value a credential.
type Operation struct {
	ID     string
	Method string
	// Path is the template, with one {name} for each path value. It may end in
	// a fixed "?query", in which a {name} can stand too.
	Path string
	// PathStyles holds the style tag of each path value, in the order in which
	// Path first names them. It is nil where all are simple.
	PathStyles []string
	// Servers is set where the operation has servers other than the API's.
	Servers []Server

	Retry   RetryClass
	Key     *Key
	IfMatch *Match
	// ETag is true where a response declares an ETag header.
	ETag bool
	// ETagFrom is set where the response gives its tag in another place.
	ETagFrom Place

	// Security lists alternatives; each needs all of its schemes. The first
	// that is not empty and for which the client has every credential is used.
	// If there is none, the request goes with what the client has of the first
	// alternative for which it has anything.
	Security [][]*Scheme

	Bodies []BodyForm
	// BodyRequired is true where one of Bodies must be set.
	BodyRequired bool
	Accept       string
	Replies      []Reply
	Errors       *Envelope
}

// RetryClass says when an operation may be sent again. For generated code.
type RetryClass uint8

// The retry classes.
const (
	RetryNever RetryClass = iota // sent once
	RetryRead                    // repeated only with Retry.Reads
	RetryKeyed                   // repeated under its key
	RetrySafe                    // the server makes a repeat harmless
)

// Place is where a value stands in a request or response. For generated code.
type Place struct {
	In Location
	// Name is a JSON pointer for InBody, and else a name.
	Name string
}

// Location is a part of a message. The zero value is nowhere. For generated code.
type Location uint8

// The locations.
const (
	InBody Location = iota + 1
	InHeader
	InQuery
	InPath
	InCookie
)

// Key describes the idempotency key of an operation. For generated code.
type Key struct {
	// At is a header, a query parameter or a place in the body. The pointer
	// also serves form and multipart bodies, whose fields are the members of
	// the model.
	At Place
	// CopyTo points to a property that the body requires although the key is a
	// header. It gets the same key.
	CopyTo string
	// Min and Max bound the length in characters. A Max of 0 is no bound.
	Min, Max int
	// A key matches every RE2 expression of Must and none of MustNot. They
	// carry their own anchors.
	Must, MustNot []string
	// Format is "", "uuid" or "uuid7". A key must be of that format.
	Format string
	// Shape says how to draw a key: its runs, one after another, always fit the
	// grammar. Where it is empty a UUID fits, of version 7 if Format says so.
	Shape []KeyRun
	// Quoted sends the key as a structured-field string, in double quotes. The
	// grammar applies to what stands between them.
	Quoted bool
	// Lifetime is how long the server remembers a key.
	Lifetime time.Duration
	// AccountScope says that a key outlives a change of credential.
	AccountScope bool
	// InFlight lists the answers that mean the first try is still running.
	InFlight []AnswerPattern
	// Applied lists the answers that mean an earlier try took effect.
	Applied []AnswerPattern
	// Conclusive lists the refusals that are given only after the key was looked
	// up, so that no earlier try took effect.
	Conclusive []AnswerPattern
}

// AnswerPattern describes responses. Each member that is set must match. For
// generated code.
type AnswerPattern struct {
	Status int
	Code   string
	// Header must be present, and hold Value unless that is empty. The case of
	// neither matters.
	Header, Value string
}

// KeyRun is Length draws from the runes of Alphabet, or else from Words. For
// generated code.
type KeyRun struct {
	Alphabet string
	Length   int
	Words    []string
}

// Match describes the If-Match header of an operation. One strong, quoted tag
// always passes; each field admits a further form. For generated code.
type Match struct {
	Required bool
	Weak     bool
	Unquoted bool
	Star     bool
	List     bool
	Pattern  string // RE2, with its own anchors
}

// Scheme describes how a credential travels. For generated code.
type Scheme struct {
	Name   string
	At     Place
	Prefix string // such as "Bearer "
}

// Encoding is how a body is written or read. For generated code.
type Encoding uint8

// The encodings, with the Go values that they take.
const (
	AsJSON      Encoding = iota + 1 // any model
	AsForm                          // a model, map or union
	AsMultipart                     // the same, in which a File may stand
	AsText                          // a string
	AsStream                        // a File in a request, an io.ReadCloser in a result
)

// BodyForm is one form of a request's body. For generated code.
type BodyForm struct {
	// Field names the field of the params struct. A nil pointer, slice or map
	// there is unset, and any other value is set.
	Field string
	// Media is the Content-Type. For AsStream it may be a range such as
	// "image/*", and File.ContentType comes first.
	Media string
	As    Encoding
	// Parts lists the members of a form or multipart body that are not sent in
	// the default way.
	Parts []BodyPart
}

// BodyPart says how one member of a form or multipart body is sent. For
// generated code.
type BodyPart struct {
	Name        string
	ContentType string
	Style       string // as the style tag of a parameter
}

// Reply is one response that counts as a result. For generated code.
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
// server may send in its place. For generated code.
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
// counts. For generated code.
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
// range, and a range over "default". For generated code.
type ErrorBody struct {
	Status string // "409", "4XX" or "default"
	Type   any    // a nil pointer to the model
}
