package send

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/origins"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/throttle"
)

// Client is what a generated client wraps. It is safe for concurrent use.
type Client struct {
	settings.Client
	API          *descriptor.API
	Bases        *servers.Set
	observer     runtime.Observer                              // or nil
	Journal      runtime.Journal                               // or nil
	sign, verify func(context.Context, *runtime.Message) error // or nil
	// Recaller returns what gives a failure the outcome of a name's entry.
	Recaller func(ctx context.Context, name string) func(*runtime.Error)
	// IsSecret, unless nil, says which answers the journal must not keep.
	IsSecret func(operation, base string, answer response.Response) bool

	gate     throttle.Gate
	patrol   patrol
	holds    throttle.Holds // by operation
	Reported keys.Reported
	stale    sync.Map // by scheme, a func that gives the token that got a 401
	// fixed has the credentials that no func gives, by the Security that operations share.
	// They are behind a func, so that printing a client shows nothing.
	fixed sync.Map
}

// NewClient returns a client for api at baseURL.
func NewClient(api *descriptor.API, baseURL string, opts []runtime.ClientOption) (*Client, error) {
	c := &Client{API: api, Client: settings.NewClient(opts)}
	c.observer, _ = c.Observer.(runtime.Observer)
	c.Journal, _ = c.Client.Journal.(runtime.Journal)
	c.sign, _ = c.Signer.(func(context.Context, *runtime.Message) error)
	c.verify, _ = c.Verifier.(func(context.Context, *runtime.Message) error)
	if c.HTTP == nil {
		c.HTTP = sharedHTTPClient()
	}
	if c.OtherOrigins == nil {
		c.OtherOrigins = &http.Client{Transport: origins.Without(transportOf(c.HTTP), transportOf(sharedHTTPClient())), Jar: c.HTTP.Jar}
	}
	var unusable *runtime.Error
	c.Bases, unusable = servers.New(api.Servers, baseURL, c.Servers, c.Variables)
	if err := cmp.Or(checkRetry(c.Retry), checkHeaders(&c.Shared, api.Keyed...), unusable); err != nil {
		return nil, fault.Advise(err, fault.Freely)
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
