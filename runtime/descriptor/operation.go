// Package descriptor is the plain data that describes an API. The generator writes it
// and the runtime reads it; it has no behaviour, and programs have no need of it.
package descriptor

// API describes a whole client.
type API struct {
	// Servers are the base URLs that the API declares for all operations.
	Servers []Server
	// Keyed lists the operations that take an idempotency key.
	Keyed []*Operation
}

// Server is a declared base URL.
type Server struct {
	URL       string // as declared, with {variables}; may be relative
	Variables []ServerVariable
}

// ServerVariable is a {variable} in a server's URL.
type ServerVariable struct {
	Name    string
	Default string
	Allowed []string // empty allows any value
}

// ReadMethods are the HTTP methods that change nothing.
var ReadMethods = []string{"GET", "HEAD", "OPTIONS", "TRACE", "QUERY"}

// Operation describes one method on one path.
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
// deepObject, cookie, or json for a value sent as JSON text) and then flags. Without a
// style, query and cookie values take form and the rest simple. Form, cookie and
// deepObject explode and the others do not, unless the flag "explode" or "flat"
// says otherwise. "reserved" leaves reserved characters unescaped where that
// cannot change the URL's structure, "segments" leaves the slashes of a path value,
// "required" makes a nil value an error and "secret" makes the value a credential.
// A last flag "const=JSON" gives what is sent for the zero value.
//
// The field Headers of a result struct has the response's headers, tagged likewise.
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

	Retry RetryClass
	// Never is true where the operation is marked so, and not merely without a key.
	Never   bool
	Repeats *Repeats // or nil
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

// RetryClass says when an operation may be sent again.
type RetryClass uint8

// The retry classes.
const (
	RetryNever RetryClass = iota // sent once
	RetryRead                    // repeated only with Retry.Reads
	RetryKeyed                   // repeated under its key
	RetrySafe                    // the server makes a repeat harmless
)

// Repeats is what an x-tenaz-retry says beyond the class.
type Repeats struct {
	// Reads and Refused are as in runtime.Retry.
	Reads, Refused bool
	// Throttled answers count as a 429. Again answers are causes of a repeat, for a
	// request that may repeat, and Final ones never are.
	Throttled, Again, Final []Answer
}

// Place is where a value stands in a request or response.
type Place struct {
	In Location
	// Name is a JSON pointer for InBody, and else a name.
	Name string
}

// Location is a part of a message. The zero value is nowhere.
type Location uint8

// The locations.
const (
	InBody Location = iota + 1
	InHeader
	InQuery
	InPath
	InCookie
)

// Scheme describes how a credential travels.
type Scheme struct {
	Name   string
	At     Place
	Prefix string // such as "Bearer "
}
