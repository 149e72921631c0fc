package downloads

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// This file says when two responses are of one version of one object (D8).

// ValidatorOf returns the strong validator of a response, or "". A date is one
// only where there is no tag, and the object could not change again within its
// second (RFC 9110, 8.8.2.2 and 13.1.5).
func ValidatorOf(header http.Header) string {
	if tags := header.Values("Etag"); len(tags) > 0 {
		if len(tags) == 1 && isStrong(tags[0]) {
			return tags[0]
		}
		return ""
	}
	modified, err := http.ParseTime(header.Get("Last-Modified"))
	if now, undated := http.ParseTime(header.Get("Date")); err != nil || undated != nil || now.Sub(modified) < time.Second {
		return ""
	}
	return header.Get("Last-Modified")
}

// shows reports whether a response has a validator.
func shows(header http.Header, validator string) bool {
	if isStrong(validator) {
		return slices.Equal(header.Values("Etag"), []string{validator})
	}
	return header.Get("Last-Modified") == validator
}

const (
	// A signature is known by one of these parameters.
	signatureNames = `(?i)^(sig|hmac|(x-[a-z]+-|q-)?signature)$`
	// Beside one, these say who signed and until when, and not what is fetched.
	signingNames = `(?i)^(x-(amz|goog|oss|cos|obs)-(algorithm|credential|date|expires|signedheaders|security-token|signature-version|content-sha256)|` +
		`(aws|oss)?accesskeyid|googleaccessid|security-token|key-pair-id|keyname|policy|expires?|exp|expiry|jwt|nonce|timestamp|ts|` +
		`s[eitpv]|sip|spr|sk[eostv]|skoid|sktid|q-(sign-algorithm|ak|sign-time|key-time))$`
)

// addressDigest stands for a URL less its signature, and for whatever else
// chooses the object. Any parameter that is not known to be part of a signature
// counts, a bare token too: it may be all that names the object.
func addressDigest(address *url.URL, choices ...string) string {
	query := address.RawQuery
	if slices.ContainsFunc(slices.Collect(maps.Keys(address.Query())), func(name string) bool { return memo.Matches(signatureNames, name) }) {
		query = wire.WithoutPairs(query, func(name, _ string) bool {
			return memo.Matches(signatureNames, name) || memo.Matches(signingNames, name)
		})
	}
	parts := append([]string{address.Scheme, strings.ToLower(address.Host), address.EscapedPath(), query}, choices...)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// parseContentRange reads "bytes FIRST-LAST/SIZE".
func parseContentRange(header http.Header) (first, last, size int64, ok bool) {
	text := strings.ToLower(strings.Join(header.Values("Content-Range"), ","))
	_, _ = fmt.Sscanf(text, "bytes %d-%d/%d", &first, &last, &size)
	return first, last, size, text == fmt.Sprintf("bytes %d-%d/%d", first, last, size) && first >= 0 && first <= last && last < size
}
