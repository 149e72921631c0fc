package secrets

import (
	"net/url"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/memo"
)

// Shorter values are dates, numbers and the names of algorithms.
const shortestSignature = 16

// IsSigned reports whether a URL may be a credential. Another origin gets none
// from the client, so there any long value in the query counts.
func IsSigned(link *url.URL, foreign bool) bool {
	// Not by url.Query, which drops the pairs that it cannot parse.
	for pair := range strings.FieldsFuncSeq(link.RawQuery+"&"+link.Fragment, func(r rune) bool { return r == '&' || r == ';' }) {
		name, value, named := strings.Cut(pair, "=")
		if !named {
			value = name
		}
		if memo.Matches(`(?i)(^(sig|code|key|auth)|signature|hmac|token|jwt|secret|password|credential|(api|access|subscription).?key)$`, name) ||
			foreign && len(value) >= shortestSignature {
			return true
		}
	}
	return link.User != nil
}

// OfSignedURL returns what no error may show of a signed URL. They have no place,
// so no request is given them.
func OfSignedURL(link *url.URL) []Secret {
	signed := []Secret{{Sent: link.RequestURI(), Token: link.RequestURI()}}
	for _, values := range link.Query() {
		for _, value := range values {
			if len(value) >= shortestSignature {
				signed = append(signed, Secret{Sent: url.QueryEscape(value), Token: value})
			}
		}
	}
	return signed
}
