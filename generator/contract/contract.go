// Package contract describes a client as plain data: each name, type, key
// grammar, precondition, envelope, list and transfer. Package decide makes it
// from a document, the emitters print it, and explain, diff and probe read it.
package contract

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// API is the contract of a whole client. Its lists are sorted by Go name.
type API struct {
	Title      string
	Doc        string
	Profile    string // the name of the one that was applied, or ""
	Servers    []descriptor.Server
	Schemes    []*Scheme
	Operations []*Operation
	Models     []*Model
	Codes      []*Code
	Webhooks   *Webhooks // or nil
}

// Scheme is a way to send a credential.
type Scheme struct {
	descriptor.Scheme
	Option     string // the Go name of its option
	FuncOption string // that of the option that takes a function; empty for a password
	Password   bool   // it takes a user and a password
	Doc        string
}

// Code is an error code that some operation lists.
type Code struct {
	Name  string
	Value string
}

// Operation is one method on one path.
type Operation struct {
	ID         string // the operationId, or Name where that is missing or repeated
	Name       string // of the Go method
	ParamsName string
	ResultName string
	Method     string
	Path       string // as the document writes it
	Template   string // Path without a #fragment or a {?query} template
	Target     string // the JSONPath that selects it in an overlay
	Doc        string
	Deprecated bool
	Tags       []string

	Servers  []descriptor.Server // only where they differ from the API's
	Security [][]*Scheme
	// Scopes has, for each set in Security, the lists of scopes of which a token needs one in full.
	Scopes [][][]string
	// Anonymous says that a request with no credential is one of the alternatives.
	Anonymous bool

	PathParams   []*Param // in the order of the template
	Params       []*Param // query, header and cookie values, sorted by wire name
	Bodies       []*Body
	BodyRequired bool
	BodyMedia    []string // every declared one, of which Bodies has those that are sent by default
	Remove       string   // the field that lists what a merge patch removes, or ""

	Accept  string
	Replies []descriptor.Reply
	Results []*Result
	Headers []*Param // of the results, sorted by wire name

	Retry    descriptor.RetryClass
	Never    bool                // it is marked so, and not merely without a key
	Repeats  *descriptor.Repeats // or nil
	Key      *Key
	IfMatch  *descriptor.Match
	ETag     bool // a response declares an ETag header
	ETagFrom descriptor.Place
	Errors   *Envelope
	Codes    []string // sorted

	// Resumable names the method that downloads the stream of a GET, or is "".
	Resumable string
	Download  *Download // or nil
	Upload    *Upload   // or nil
	Pages     *Pages    // or nil
	Events    *Events   // or nil
	Wait      *Wait     // or nil
	// WaitOverlay is the action that would give a Wait to what looks like a job, or "".
	WaitOverlay string
	// WaitGoesOn lists the states that it leaves out, in which that Wait would not end.
	WaitGoesOn []string

	Evidence []Evidence
}

// Evidence says which rule gave an operation a fact, and from what.
type Evidence struct {
	Fact string
	Rule string // the name of an extension counts as one
	From string // FILE:LINE, with the file relative to the document's folder, or a profile's path
}

// IsWrite reports whether the method may change something.
func (o *Operation) IsWrite() bool { return !slices.Contains(descriptor.ReadMethods, o.Method) }

// ParamAt returns the argument or field for a place, or nil.
func (o *Operation) ParamAt(at descriptor.Place) *Param {
	for _, p := range slices.Concat(o.PathParams, o.Params) {
		if SamePlace(p.At, at) {
			return p
		}
	}
	return nil
}

// Param is an argument or a field of a params struct.
type Param struct {
	Name       string // in Go
	At         descriptor.Place
	Type       *Type
	Required   bool
	Style      string // the style tag that [descriptor.Operation] describes
	Limits     Limits
	Doc        string
	Deprecated bool
}

// IsConstant reports whether the runtime fills the parameter in.
func (p *Param) IsConstant() bool { return strings.Contains(p.Style, "const=") }

// Body is one form of a request body, and its field in the params struct.
type Body struct {
	descriptor.BodyForm
	Type *Type
	Doc  string
	// Example is the document's, as JSON, where examples were asked for and it has one.
	Example string
}

// Result is a field of a result struct.
type Result struct {
	Field string
	Type  *Type
	Doc   string
}

// Key is an idempotency key: what the runtime needs, and the grammar as declared.
type Key struct {
	descriptor.Key
	Required bool
	Patterns []string
}

// Envelope says where an error response holds what. Each list starts with the
// most specific place.
type Envelope struct {
	Codes     []descriptor.Place
	Message   []descriptor.Place
	RequestID []descriptor.Place
	Field     []descriptor.Place
	Bodies    []ErrorBody
}

// ErrorBody is the type of the error responses of a status, a range or "default".
type ErrorBody struct {
	Status string
	Type   *Type
}

// Locations maps the names that OpenAPI has for places outside the body.
var Locations = map[string]descriptor.Location{
	"path": descriptor.InPath, "query": descriptor.InQuery, "header": descriptor.InHeader, "cookie": descriptor.InCookie,
}

// SamePlace reports whether two places are one. The case of a header does not count.
func SamePlace(x, y descriptor.Place) bool {
	return x == y || x.In == descriptor.InHeader && y.In == descriptor.InHeader && strings.EqualFold(x.Name, y.Name)
}

// Grammar returns the grammar as declared.
func (k *Key) Grammar() keygrammar.Spec {
	return keygrammar.Spec{Min: k.Min, Max: k.Max, Patterns: k.Patterns, Format: k.Format}
}
