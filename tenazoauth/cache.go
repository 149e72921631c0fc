package tenazoauth

import (
	"context"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"github.com/tenaz-go/tenaz/runtime"
)

const (
	fetchLimit = time.Minute
	// longestMargin is left of a token's life for the way to the server.
	longestMargin = 10 * time.Second
)

// A cache holds one access token, and fetches the next once for all who need it.
type cache struct {
	fetch func(context.Context) (*oauth2.Token, error)
	// outlivesCallers is set where the answer to a fetch cannot be had again.
	outlivesCallers bool

	mu      sync.Mutex
	token   string
	renewAt time.Time // zero where the token has no known end
	flight  *flight
}

// A flight is a fetch under way. Its result is set before done is closed.
type flight struct {
	callers int
	cancel  context.CancelFunc
	done    chan struct{}
	token   string
	err     error
}

func (c *cache) get(ctx context.Context) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	token, f := c.tokenOrFlight(ctx)
	if f == nil {
		return token, nil
	}
	select {
	case <-f.done:
		return f.token, f.err
	case <-ctx.Done():
		c.leave(f)
		return "", ctx.Err()
	}
}

func (c *cache) tokenOrFlight(ctx context.Context) (string, *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.token == runtime.StaleCredential(ctx) || !c.renewAt.IsZero() && !time.Now().Before(c.renewAt) {
		c.token = ""
	}
	if c.token != "" {
		return c.token, nil
	}
	if c.flight == nil {
		c.flight = c.start(ctx)
	}
	c.flight.callers++
	return "", c.flight
}

func (c *cache) start(caller context.Context) *flight {
	// Not WithoutCancel: an httptrace of the caller's would take this request for the API's.
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, caller.Value(oauth2.HTTPClient))
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	f := &flight{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer cancel()
		token, err := c.fetch(ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		if f.err = err; err == nil {
			f.token = token.AccessToken
		}
		if c.flight == f {
			if c.flight = nil; err == nil {
				c.keep(token)
			}
		}
		close(f.done)
	}()
	return f
}

func (c *cache) leave(f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.callers--; f.callers == 0 && !c.outlivesCallers && c.flight == f {
		c.flight = nil
		f.cancel()
	}
}

// keep does not go by Token.Valid, to which a token of under ten seconds is born expired.
func (c *cache) keep(token *oauth2.Token) {
	c.token, c.renewAt = token.AccessToken, time.Time{}
	if !token.Expiry.IsZero() {
		margin := min(longestMargin, max(0, time.Until(token.Expiry)/4))
		// The wall clock, since the monotonic one may stand still while a machine sleeps.
		c.renewAt = token.Expiry.Add(-margin).Round(0)
	}
}
