// Package descriptor is the plain data that describes an API.
package descriptor

import "github.com/tenaz-go/tenaz/runtime"

// The types.
type (
	API            = runtime.API
	Server         = runtime.Server
	ServerVariable = runtime.ServerVariable
	Operation      = runtime.Operation
	RetryClass     = runtime.RetryClass
	Place          = runtime.Place
	Location       = runtime.Location
	Key            = runtime.Key
	KeyRun         = runtime.KeyRun
	Match          = runtime.Match
	Scheme         = runtime.Scheme
	Encoding       = runtime.Encoding
	BodyForm       = runtime.BodyForm
	BodyPart       = runtime.BodyPart
	Reply          = runtime.Reply
	Expected       = runtime.Expected
	Envelope       = runtime.Envelope
	ErrorBody      = runtime.ErrorBody
	Pages          = runtime.Pages
	Paging         = runtime.Paging
	Stream         = runtime.Stream
	Variant        = runtime.Variant
	Tag            = runtime.Tag
	Answer         = runtime.AnswerPattern
)

// The constants.
const (
	RetryNever  = runtime.RetryNever
	RetryRead   = runtime.RetryRead
	RetryKeyed  = runtime.RetryKeyed
	RetrySafe   = runtime.RetrySafe
	InBody      = runtime.InBody
	InHeader    = runtime.InHeader
	InQuery     = runtime.InQuery
	InPath      = runtime.InPath
	InCookie    = runtime.InCookie
	AsJSON      = runtime.AsJSON
	AsForm      = runtime.AsForm
	AsMultipart = runtime.AsMultipart
	AsText      = runtime.AsText
	AsStream    = runtime.AsStream
	ByLink      = runtime.ByLink
	ByCursor    = runtime.ByCursor
	ByPage      = runtime.ByPage
	ByOffset    = runtime.ByOffset
)
