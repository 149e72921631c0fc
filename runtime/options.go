package runtime

import (
	"log/slog"
	"net/http"
)

// ClientOption configures a client. A later option replaces an earlier one.
type ClientOption interface{ applyToClient(*clientConfig) }

// CallOption configures one call. A later option replaces an earlier one.
type CallOption interface{ applyToCall(*callConfig) }

// Option configures a client, or one call in place of the client's setting.
type Option interface {
	ClientOption
	CallOption
}

type clientConfig struct {
	settings
	http        *http.Client
	abroad      *http.Client // for other origins
	logger      *slog.Logger
	servers     map[string]string     // actual URLs by declared URL
	credentials map[string]credential // by the scheme's name
	variables   map[string]string     // of the servers
	observer    Observer
	journal     Journal
	account     string
}

type callConfig struct {
	settings
	key      givenKey
	once     *string // the call's name, or nil
	ifMatch  *Precondition
	transfer TransferOptions
}

// settings are what a call inherits from its client.
type settings struct {
	retry       Retry
	maxResponse int64
	maxEvent    int64
	userAgent   string
	headers     []extraHeader
}

var defaultSettings = settings{retry: defaultRetry, maxResponse: 256 << 20, maxEvent: 16 << 20, userAgent: defaultUserAgent}

type (
	clientOption func(*clientConfig)
	callOption   func(*callConfig)
	sharedOption func(*settings)
)

func (o clientOption) applyToClient(c *clientConfig) { o(c) }
func (o callOption) applyToCall(c *callConfig)       { o(c) }
func (o sharedOption) applyToClient(c *clientConfig) { o(&c.settings) }
func (o sharedOption) applyToCall(c *callConfig)     { o(&c.settings) }

// WithHTTPClient sends requests with the Transport, Jar, Timeout and
// CheckRedirect of client, which is never changed. Timeout limits each attempt,
// and CheckRedirect can only refuse redirects that would be followed.
func WithHTTPClient(client *http.Client) ClientOption {
	return clientOption(func(c *clientConfig) { c.http = client })
}

// WithOtherOrigins names the client whose Transport and Jar serve any origin but
// that of the operation's server, such as a CDN that a redirect leads to.
//
// The default is the Transport of [WithHTTPClient] if that is a bare
// *http.Transport, and else a standard one: a RoundTripper of the caller's own
// may add a credential to whatever it sends.
func WithOtherOrigins(client *http.Client) ClientOption {
	return clientOption(func(c *clientConfig) { c.abroad = client })
}

// WithLogger names the logger that gets a warning for each repeat. The default
// is [slog.Default]; a logger on [slog.DiscardHandler] silences the client.
func WithLogger(logger *slog.Logger) ClientOption {
	return clientOption(func(c *clientConfig) { c.logger = logger })
}

// WithServer sends the operations of a server that the document declares to
// another base URL. Their credentials go there too.
func WithServer(declared, actual string) ClientOption {
	return clientOption(func(c *clientConfig) { c.servers[withoutFinalSlash(declared)] = actual })
}

// WithRetry sets the fields of retry that are not zero.
func WithRetry(retry Retry) Option {
	return sharedOption(func(s *settings) { s.retry = retry.over(s.retry) })
}

// WithMaxResponseBytes limits a response that is decoded, counted after
// decompression. The default is 256 MiB, zero inherits, and a negative limit is
// none. Streams have no limit.
func WithMaxResponseBytes(limit int64) Option {
	return sharedOption(func(s *settings) {
		if limit != 0 {
			s.maxResponse = limit
		}
	})
}

// WithKey sends a key that the caller made and keeps, and has not sent before.
// It must fit the operation's grammar, as those of the generated NewKey do.
func WithKey(key string) CallOption {
	return callOption(func(c *callConfig) { c.key = givenKey{text: key, set: true} })
}

// ResumeKey is [WithKey] for a key that may have been sent before. No failure
// of the call is then reported as NotSent or Rejected.
func ResumeKey(key string) CallOption {
	return callOption(func(c *callConfig) { c.key = givenKey{text: key, set: true, resumed: true} })
}

// WithProgress has a transfer report how many of its bytes are done. On a plain
// call it follows the stream that the operation returns, or else the file or
// multipart body that it sends; total is -1 where the length is not known.
func WithProgress(report func(done, total int64)) CallOption {
	return callOption(func(c *callConfig) { c.transfer.Progress = report })
}

// Parallel lets up to n ranges or parts of a transfer travel at once. By
// default, and with zero, a download uses one request and an upload four.
func Parallel(n int) CallOption {
	return callOption(func(c *callConfig) { c.transfer.Parallel = n })
}

// BlockSize sets how many bytes one request of a download or a tus upload
// carries. The default, and the most for a download, is 8 MiB. A link that
// breaks before that much has passed needs less.
func BlockSize(bytes int64) CallOption {
	return callOption(func(c *callConfig) { c.transfer.BlockSize = bytes })
}

// Expect gives a verified download the size and SHA-256 of its object, so that the
// server is not asked for them.
func Expect(size int64, sha256 string) CallOption {
	return callOption(func(c *callConfig) { c.transfer.Expect = &Expectation{Size: size, SHA256: sha256} })
}
