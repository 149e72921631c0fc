// Package origins chooses the transport for origins that must get no credential.
package origins

import "net/http"

// Choice gives the transport that serves other origins in place of own.
type Choice func(own http.RoundTripper) http.RoundTripper

// Wrapper is a transport that adds no credential, and sends through another.
type Wrapper interface {
	// ForOtherOrigins returns the same wrapper over the choice for what it wraps.
	ForOtherOrigins(Choice) http.RoundTripper
}

// Without returns own less any layer that might add a credential. standard
// stands in for a transport that cannot be seen into.
func Without(own, standard http.RoundTripper) http.RoundTripper {
	switch own := own.(type) {
	case *http.Transport:
		return own
	case Wrapper:
		return own.ForOtherOrigins(func(inner http.RoundTripper) http.RoundTripper { return Without(inner, standard) })
	}
	return standard
}
