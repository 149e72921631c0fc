package secrets

import "net/url"

// OfSignedURL returns what no error may show of a signed URL. They have no place,
// so no request is given them.
func OfSignedURL(link *url.URL) []Secret {
	// Shorter values are dates, numbers and the names of algorithms.
	const shortestSignature = 16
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
