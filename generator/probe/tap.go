package probe

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
)

const (
	mostBodyBytes = 1 << 20
	// mostObjectBytes is how much of a download is read.
	mostObjectBytes = 64 << 10
)

var errNotAdmitted = errors.New("the plan allows no such request")

// tap stands between the runtime and the network for one request. All that leaves
// passes through it, and it keeps the start of what comes back.
type tap struct {
	next    http.RoundTripper
	admit   func(*http.Request) bool
	request request
	answer  *answer
}

func (t *tap) RoundTrip(out *http.Request) (*http.Response, error) {
	out = out.Clone(t.request.twins.trace(out.Context(), t.answer))
	maps.Copy(out.Header, t.request.header)
	t.answer.status = 0 // that of a redirect
	if !t.admit(out) {
		if out.Body != nil {
			_ = out.Body.Close()
		}
		return nil, errNotAdmitted
	}
	resp, err := t.next.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, limit := io.Reader(resp.Body), int64(mostBodyBytes)
	switch {
	case resp.StatusCode == http.StatusSwitchingProtocols:
		limit = 0
	case t.request.object && resp.StatusCode/100 == 2:
		limit = mostObjectBytes
	case strings.HasSuffix(strings.ToLower(resp.Header.Get("Content-Encoding")), "gzip") && resp.ContentLength != 0:
		if body, err = gzip.NewReader(body); err != nil {
			return nil, err
		}
		resp.Header.Del("Content-Encoding")
	}
	data, err := io.ReadAll(io.LimitReader(body, limit))
	if err != nil {
		return nil, err
	}
	t.answer.status, t.answer.header, t.answer.body = resp.StatusCode, resp.Header, data
	kept := *resp
	kept.Body, kept.ContentLength = io.NopCloser(bytes.NewReader(data)), int64(len(data))
	return &kept, nil
}

// sameOrigin takes a port that is spelt out for another than the default, which errs on the safe side.
func sameOrigin(x, y *url.URL) bool { return x.Scheme == y.Scheme && strings.EqualFold(x.Host, y.Host) }
