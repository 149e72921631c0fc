package runtime

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// ClientOption configures a client. A later option replaces an earlier one.
type ClientOption interface{ settings.ClientOption }

// CallOption configures one call. A later option replaces an earlier one.
type CallOption interface{ settings.CallOption }

// Option configures a client, or one call in place of the client's setting.
type Option interface {
	ClientOption
	CallOption
}

// WithHTTPClient sends requests with the Transport, Jar, Timeout and
// CheckRedirect of client, which is never changed. Timeout limits each attempt,
// and CheckRedirect can only refuse redirects that would be followed.
func WithHTTPClient(client *http.Client) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.HTTP = client })
}

// WithOtherOrigins names the client whose Transport and Jar serve any origin but
// that of the operation's server, such as a CDN that a redirect leads to.
//
// The default is the Transport of [WithHTTPClient] if that is a bare
// *http.Transport, and else a standard one: a RoundTripper of the caller's own
// may add a credential to whatever it sends.
func WithOtherOrigins(client *http.Client) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.OtherOrigins = client })
}

// WithLogger names the logger that gets a warning for each repeat. The default
// is [slog.Default]; a logger on [slog.DiscardHandler] silences the client.
func WithLogger(logger *slog.Logger) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Logger = logger })
}

// WithServer sends the operations of a server that the document declares to
// another base URL. Their credentials go there too.
func WithServer(declared, actual string) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Servers[strings.TrimRight(declared, "/")] = actual })
}

// WithMaxResponseBytes limits a response that is decoded, counted after
// decompression. The default is 256 MiB, zero inherits, and a negative limit is
// none. Streams have no limit.
func WithMaxResponseBytes(limit int64) Option {
	return settings.ForBoth(func(s *settings.Shared) {
		if limit != 0 {
			s.MaxResponse = limit
		}
	})
}

// WithKey sends a key that the caller made and keeps, and has not sent before.
// It must fit the operation's grammar, as those of the generated NewKey do.
func WithKey(key string) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Key = settings.Key{Text: key, Set: true} })
}

// ResumeKey is [WithKey] for a key that may have been sent before. No failure
// of the call is then reported as NotSent or Rejected.
func ResumeKey(key string) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Key = settings.Key{Text: key, Set: true, Resumed: true} })
}

// WithProgress has a transfer report how many of its bytes are done. On a plain
// call it follows the stream that the operation returns, or else the file or
// multipart body that it sends; total is -1 where the length is not known.
func WithProgress(report func(done, total int64)) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Transfer.Progress = report })
}

// Parallel lets up to n ranges or parts of a transfer travel at once. By
// default, and with zero, a download uses one request and an upload four.
func Parallel(n int) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Transfer.Parallel = n })
}

// BlockSize sets how many bytes one request of a download or a tus upload
// carries. The default, and the most for a download, is 8 MiB. A link that
// breaks before that much has passed needs less.
func BlockSize(bytes int64) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Transfer.BlockSize = bytes })
}

// Expect gives a download the size and SHA-256 of its object, which it
// must then have. A verified download does not ask the server for them.
func Expect(size int64, sha256 string) CallOption {
	return settings.ForCall(func(c *settings.Call) { c.Transfer.Expect = &settings.Expectation{Size: size, SHA256: sha256} })
}

// WithMaxEventBytes limits the data of one event or JSON value of a stream.
// The default is 16 MiB, zero inherits, and a negative limit is none.
func WithMaxEventBytes(limit int64) Option {
	return settings.ForBoth(func(s *settings.Shared) {
		if limit != 0 {
			s.MaxEvent = limit
		}
	})
}

// WithoutReadOnly leaves the properties that the document marks readOnly out of
// requests, at any depth, for a server that refuses them. The caller's values
// keep them. By default those that are set are sent, since a version among them
// may guard against a lost update.
func WithoutReadOnly() Option {
	return settings.ForBoth(func(s *settings.Shared) { s.WithoutReadOnly = true })
}

// WithUserAgent sets the User-Agent header. The default is "tenaz", and an
// empty one inherits.
func WithUserAgent(userAgent string) Option {
	return settings.ForBoth(func(s *settings.Shared) { s.UserAgent = cmp.Or(userAgent, s.UserAgent) })
}

// WithHeader adds a header that the document does not list. A client's header
// yields to an operation's parameter or credential of that name; a call's
// replaces them. An empty value takes back an earlier WithHeader.
//
// The value is treated as a credential: it goes only to the operation's own
// origin, and into no error, log or journal. The idempotency key, If-Match and
// the headers that frame the body cannot be set this way.
func WithHeader(name, value string) Option {
	return settings.NewHeader(name, value)
}

// WithServerVariable fills a {variable} of the document's servers in place of
// its default. It counts where the base URL is empty or is a declared server's
// URL, braces included, and for the servers that operations have of their own.
func WithServerVariable(name, value string) ClientOption {
	return settings.ForClient(func(c *settings.Client) { c.Variables[name] = value })
}
