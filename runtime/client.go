package runtime

import (
	"cmp"
	"net/http"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/origins"
	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
)

// Client is what a generated client wraps. It is safe for concurrent use. For
// generated code.
type Client struct {
	clientConfig
	api      *API
	base     *endpoint
	explicit bool                 // the caller gave the base URL
	mapped   map[string]*endpoint // by declared URL
	gate     throttle.Gate
	holds    throttle.Holds // by operation
	reported reportedKeys
}

// NewClient returns a client for api at baseURL. For generated code.
func NewClient(api *API, baseURL string, opts []ClientOption) (*Client, error) {
	c := &Client{api: api, explicit: baseURL != "", clientConfig: clientConfig{
		settings:    defaultSettings,
		servers:     map[string]string{},
		variables:   map[string]string{},
		credentials: map[string]credential{},
	}}
	for _, opt := range opts {
		if opt != nil {
			opt.applyToClient(&c.clientConfig)
		}
	}
	if c.http == nil {
		c.http = sharedHTTPClient()
	}
	if c.abroad == nil {
		c.abroad = &http.Client{Transport: origins.Without(transportOf(c.http), transportOf(sharedHTTPClient())), Jar: c.http.Jar}
	}
	if err := cmp.Or(c.retry.check(), c.checkHeaders(api.Keyed...), c.checkVariables(), c.locateServers(baseURL)); err != nil {
		return nil, err.advise(freely)
	}
	return c, nil
}

// sharedHTTPClient serves every client that was given none, so that making
// many clients does not make many pools.
var sharedHTTPClient = sync.OnceValue(func() *http.Client {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return &http.Client{} // the program has put its own in place
	}
	transport := standard.Clone()
	// The standard two per host make a busy client dial for most requests.
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, 256
	// Without pings, repeats would queue on an HTTP/2 connection that has died.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 30 * time.Second}
	return &http.Client{Transport: transport}
})

func transportOf(client *http.Client) http.RoundTripper {
	if client.Transport != nil {
		return client.Transport
	}
	return http.DefaultTransport
}
