package webhook

import (
	"crypto/hmac"
	"errors"
	"fmt"
	"hash"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/receive"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// tolerance is how far a signed time may lie from now, either way.
const tolerance = 5 * time.Minute

// HMAC describes a vendor's scheme that signs the body under a shared secret.
// Secrets, Header and Form are required.
type HMAC struct {
	// Secrets are all accepted, so that one can take another's place.
	Secrets []string
	// SecretForm is "{hex}" or "{base64}" where the key is the decoded secret. By
	// default it is the secret's text.
	SecretForm string
	// Hash defaults to SHA-256.
	Hash func() hash.Hash

	// Header names the header that has the signature.
	Header string
	// Form is that header's value, with {hex} or {base64} for the signature and
	// perhaps {time}: "sha256={hex}", or "t={time},v1={hex}".
	Form string
	// Separator stands between the items of the header, where it has a time or
	// several signatures. Items that Form does not describe are passed over.
	Separator string
	// Signed is what the sender signs: text with {body}, and perhaps {time} and
	// {id}. The default is "{body}".
	Signed string
	// Unpacked says that the sender signs a body before it gzips it. NewWebhooks then
	// unpacks a request that is not yet verified, up to the size limit, and gives Verify the result.
	Unpacked bool

	// TimeHeader has the time, where Form does not. A time is in Unix seconds or
	// milliseconds, and is refused if it is more than five minutes off.
	TimeHeader string
	// IDHeader or IDPointer, a JSON pointer into the body, has the delivery's id.
	IDHeader, IDPointer string
}

// Format prints the scheme without its secrets, under any verb.
func (h HMAC) Format(state fmt.State, _ rune) {
	_, _ = fmt.Fprintf(state, "webhook.HMAC{%s: %s}", h.Header, h.Form)
}

// LogValue keeps the secrets out of a structured log.
func (h HMAC) LogValue() slog.Value { return slog.StringValue(fmt.Sprint(h)) }

// Check implements [Scheme].
func (h HMAC) Check() error {
	_, err := h.recipe()
	return err
}

// Verify implements [Verifier].
func (h HMAC) Verify(r *http.Request, body []byte) (string, error) {
	recipe, err := h.recipe()
	if err != nil {
		return "", err
	}
	signatures, stamp := recipe.read(r.Header.Values(h.Header))
	if h.TimeHeader != "" {
		stamp = receive.HeaderValue(r.Header, h.TimeHeader)
	}
	id := receive.HeaderValue(r.Header, h.IDHeader)
	if len(signatures) == 0 {
		return "", fmt.Errorf("there is no signature in %s", h.Header)
	}
	if !slices.ContainsFunc(recipe.keys, func(key []byte) bool {
		want := recipe.sum(key, id, stamp, body)
		return slices.ContainsFunc(signatures, func(got []byte) bool { return hmac.Equal(got, want) })
	}) {
		return "", errors.New("the signature fits none of the secrets")
	}
	if slices.Contains(recipe.signed, timeMark) && !isRecent(stamp) {
		return "", errors.New("the signed time is more than five minutes off")
	}
	if id == "" && h.IDPointer != "" {
		id = receive.IDOf(wire.Find(body, h.IDPointer))
	}
	return id, nil
}

func isRecent(stamp string) bool {
	const firstMillisecond = 1e11 // as seconds this is the year 5138, and else 1973
	n, err := strconv.ParseUint(stamp, 10, 63)
	at := time.UnixMilli(int64(n))
	if n < firstMillisecond {
		at = time.Unix(int64(n), 0)
	}
	return err == nil && time.Since(at).Abs() <= tolerance
}

// Sign implements [Scheme]. An id that belongs in the body is the caller's to put there.
func (h HMAC) Sign(id string, at time.Time, body []byte) (http.Header, error) {
	recipe, err := h.recipe()
	if err != nil {
		return nil, err
	}
	stamp, header := strconv.FormatInt(at.Unix(), 10), http.Header{}
	if h.IDHeader != "" && id != "" {
		header.Set(h.IDHeader, id)
	}
	if h.TimeHeader != "" {
		header.Set(h.TimeHeader, stamp)
	}
	signature := encode(recipe.signature.mark, recipe.sum(recipe.keys[0], id, stamp, body))
	header.Set(h.Header, strings.NewReplacer(timeMark, stamp, recipe.signature.mark, signature).Replace(h.Form))
	return header, nil
}
