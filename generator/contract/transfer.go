package contract

import (
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Download is an operation's x-tenaz-download. The fields from Size on are
// those of [descriptor.Download].
type Download struct {
	Method   string // of the client
	Describe *Step  // or nil

	Size, SHA256 descriptor.Place
	ETag         string
	ETagValue    descriptor.Place
	Never        bool
}

// Step is a further operation that a transfer calls.
type Step struct {
	Operation *Operation
	// Shared lists the parameters that take the caller's value for the same place.
	Shared []descriptor.Place
	Fixed  []descriptor.Fixed // the constants that its body requires
	Never  bool               // it is marked as never to be repeated
}

// Binding returns the download's settings, or nil for no download.
func (d *Download) Binding() Binding {
	if d == nil {
		return nil
	}
	b := Binding{"etag": strings.Replace(d.ETag, "{value}", "{"+Expression("response", d.ETagValue)+"}", 1)}
	if d.ETag == "{value}" {
		b.place("etag", "response", d.ETagValue)
	}
	b.step("describe", d.Describe)
	b.place("describe.size", "response", d.Size)
	b.place("describe.sha256", "response", d.SHA256)
	return b
}
