// Package rivals puts tenaz and its peers behind one interface, each used as
// its own documentation shows, on the API of peers/openapi.yaml. A vendor's SDK
// and its counterpart from tenaz are a [Program] each.
package rivals

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/oauth2"
)

// Client is what a program would write around each rival. A method returns an
// error unless it has the decoded result.
type Client interface {
	// CreateOrder is a keyed POST.
	CreateOrder(ctx context.Context, order Order) error
	// CreatePayment is a keyed POST whose keys last two seconds.
	CreatePayment(ctx context.Context, order Order) error
	// CreateGift is a POST that takes no key.
	CreateGift(ctx context.Context, order Order) error
	ReplaceOrder(ctx context.Context, id, etag string, order Order) error
	GetOrder(ctx context.Context, id string) error
	// ListOrders returns how many orders it found on all pages.
	ListOrders(ctx context.Context) (int, error)
	// ListProjects returns how many it decoded.
	ListProjects(ctx context.Context) (int, error)
	SaveBlob(ctx context.Context, id, path string) error
}

// Order is the input of a write.
type Order struct {
	Item string
	// Key is an idempotency key that the caller derived itself. Without it each
	// call gets a random one.
	Key string
}

func (o Order) key() string {
	if o.Key != "" {
		return o.Key
	}
	return rand.Text()
}

// Secret is the credential of every client, or the start of it.
const Secret = "credential-that-must-stay-secret"

// Scheme says where the credential travels.
type Scheme int

// The security schemes of the document.
const (
	Bearer Scheme = iota
	HeaderKey
	QueryKey
	// OAuthTransport is a bearer token that the HTTP client adds to each request,
	// as that of oauth2.NewClient does.
	OAuthTransport
)

const (
	headerKeyName = "X-Api-Key"
	queryKeyName  = "api_key"
)

// Setup configures a client. With only BaseURL it has its defaults, and no log.
type Setup struct {
	BaseURL string
	Scheme  Scheme
	// Token gives the present bearer token, where that is not always Secret.
	Token func() string `json:"-"`
	// HTTP2 is spoken without TLS.
	HTTP2 bool
	// NoDigest keeps tenaz from asking the API for a download's digest.
	NoDigest bool
	// Retrying runs the generated peers over go-retryablehttp.
	Retrying bool
	// Patience is tenaz's Retry.Stall, and the peers' http.Client.Timeout.
	Patience time.Duration
	// Log receives what the client logs by default.
	Log io.Writer
	// JournalDir makes tenaz name each order by its item, in a journal there, in
	// place of any Order.Key.
	JournalDir string
}

// Rival is one way to call the API.
type Rival struct {
	Name    string
	Connect func(Setup) (Client, error)
}

// The rivals.
var (
	Tenaz       = Rival{"tenaz", newTenaz}
	NetHTTP     = Rival{"net/http", func(s Setup) (Client, error) { return byHand{s, s.plainClient()}, nil }}
	Retryable   = Rival{"go-retryablehttp", func(s Setup) (Client, error) { return byHand{s, s.retryingClient()}, nil }}
	OapiCodegen = Rival{"oapi-codegen", newOapiCodegen}
	Ogen        = Rival{"ogen", newOgen}

	// PooledNetHTTP is NetHTTP with a connection pool as large as tenaz's.
	PooledNetHTTP = Rival{"net/http with a larger pool", func(s Setup) (Client, error) {
		transport := http.DefaultTransport.(*http.Transport).Clone()
		transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 1024, 256
		return byHand{s, &http.Client{Transport: transport}}, nil
	}}
)

// All returns tenaz and then its peers.
func All() []Rival { return []Rival{Tenaz, NetHTTP, Retryable, OapiCodegen, Ogen} }

func (s Setup) token() string {
	if s.Token != nil {
		return s.Token()
	}
	return Secret
}

type tokenSource func() string

func (f tokenSource) Token() (*oauth2.Token, error) { return &oauth2.Token{AccessToken: f()}, nil }

// over returns base with what the setup asks of a transport.
func (s Setup) over(base *http.Transport) http.RoundTripper {
	if s.HTTP2 {
		base.Protocols = new(http.Protocols)
		base.Protocols.SetUnencryptedHTTP2(true)
	}
	if s.Scheme == OAuthTransport {
		return &oauth2.Transport{Base: base, Source: tokenSource(s.token)}
	}
	return base
}

func (s Setup) transport() http.RoundTripper {
	return s.over(http.DefaultTransport.(*http.Transport).Clone())
}

func (s Setup) plainClient() *http.Client {
	return &http.Client{Transport: s.transport(), Timeout: s.Patience}
}

func (s Setup) retryingClient() *http.Client {
	client := retryablehttp.NewClient()
	client.HTTPClient.Transport = s.over(client.HTTPClient.Transport.(*http.Transport))
	client.HTTPClient.Timeout = s.Patience
	if client.Logger = nil; s.Log != nil {
		client.Logger = log.New(s.Log, "", 0)
	}
	return client.StandardClient()
}

// generatedClient is what the generated peers send with.
func (s Setup) generatedClient() *http.Client {
	if s.Retrying {
		return s.retryingClient()
	}
	return s.plainClient()
}

// walk counts the orders of a list. page returns the ids that follow after.
func walk(page func(after *string) (ids []string, more bool, err error)) (count int, err error) {
	var after *string
	for {
		ids, more, err := page(after)
		if count += len(ids); err != nil || !more {
			return count, err
		}
		if len(ids) == 0 {
			return count, errors.New("a page has more and no last order")
		}
		after = &ids[len(ids)-1]
	}
}

// save is a careful program's download: path appears only if all of body came.
func save(path string, body io.Reader) error {
	file, err := os.Create(path + ".new")
	if err != nil {
		return err
	}
	_, err = io.Copy(file, body)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}
