package settings

import (
	"net/http"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
)

// Header adds a header.
type Header struct {
	Name  string
	Value func() string // a func shows nothing when a client or an option is printed
}

type extraHeader struct {
	Header
	OfCall bool
}

func (o Header) applyToClient(c *Client) { c.addHeader(extraHeader{o, false}) }

func (o Header) applyToCall(c *Call) { c.addHeader(extraHeader{o, true}) }

func (s *Shared) addHeader(header extraHeader) {
	// A call starts out sharing its client's list.
	s.Headers = slices.DeleteFunc(slices.Clone(s.Headers), func(h extraHeader) bool { return h.Name == header.Name })
	if header.Value() != "" {
		s.Headers = append(s.Headers, header)
	}
}

func (s *Shared) HasCallHeader() bool {
	return slices.ContainsFunc(s.Headers, func(h extraHeader) bool { return h.OfCall })
}

// ForOtherRequests returns s without the call's own headers that are about one message.
func (s Shared) ForOtherRequests() Shared {
	s.Headers = slices.DeleteFunc(slices.Clone(s.Headers), func(h extraHeader) bool {
		return h.OfCall && memo.Matches(descriptor.AboutOneMessage, h.Name)
	})
	return s
}

// NewHeader returns the option for an extra header.
func NewHeader(name, value string) Header {
	return Header{http.CanonicalHeaderKey(name), func() string { return value }}
}
