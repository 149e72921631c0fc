// Package entry is what a journal remembers about one named call: its states,
// the moves between them and the stored format, which docs/formats.md describes.
package entry

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"

	"github.com/tenaz-go/tenaz/runtime/internal/fingerprint"
)

// State is how a call ended, as far as anyone has recorded.
type State string

// The states. Only an Unknown entry holds its request.
const (
	Unknown  State = "unknown"
	NotSent  State = "not-sent"
	Rejected State = "rejected"
	Applied  State = "applied"
)

// Entry is one named call.
type Entry struct {
	Account   Text  `json:"account"`
	Name      Text  `json:"name"`
	Operation Text  `json:"operation,omitzero"`
	Server    Text  `json:"server,omitzero"`
	Key       Text  `json:"key,omitzero"`
	State     State `json:"state"`
	// Digest identifies the request. It is empty only where a person settled a
	// damaged entry.
	Digest string `json:"digest,omitzero"`

	FirstSent time.Time `json:"first_sent,omitzero"`
	// Expires is when the server may have forgotten Key.
	Expires time.Time `json:"expires,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`

	// Senders are those that began and have recorded no end: they are at work,
	// or were killed.
	Senders []Sender `json:"senders,omitempty"`
	// Unclear is true once a send has ended without a clear answer. Only a
	// conclusive refusal can close the entry after that.
	Unclear bool `json:"unclear,omitzero"`
	// UnclearAt is when the last such send ended.
	UnclearAt time.Time `json:"unclear_at,omitzero"`
	// Credential is that of the sends that may have had an effect. It is nil where
	// keys outlive credentials, and in an entry that began in format 1.
	Credential *fingerprint.Print `json:"credential,omitzero"`
	// Resumed is true where the key may have been sent before FirstSent.
	Resumed bool `json:"resumed,omitzero"`
	// Refused is true once a sender has had a refusal.
	Refused bool `json:"refused,omitzero"`
	// Closed is true for an entry that was pruned or settled. Its key is never
	// sent again.
	Closed bool `json:"closed,omitzero"`

	Upload  *Upload  `json:"upload,omitzero"`
	Request *Request `json:"request,omitzero"`
	Receipt *Receipt `json:"receipt,omitzero"`
}

// Sender is one run of the call, with all its attempts.
type Sender struct {
	ID    string    `json:"id"`
	Since time.Time `json:"since"`
	// Until is when it may be taken for ended, unless it has put that off.
	Until time.Time `json:"until,omitzero"`
}

// Request is the exact request, less its credentials.
type Request struct {
	Method  string `json:"method"`
	Path    Text   `json:"path"`
	Query   Text   `json:"query,omitzero"`
	Header  Header `json:"header,omitempty"`
	IfMatch Text   `json:"if_match,omitzero"`
	// Withheld is true where secret parameters were left out, so that only the
	// caller can send the request again.
	Withheld bool   `json:"withheld,omitzero"`
	Body     []byte `json:"-"`
}

// Receipt is the response that ended the call.
type Receipt struct {
	Status int    `json:"status"`
	Header Header `json:"header,omitempty"`
	// URL is where a redirect led the request, without its query. It is the base of relative links.
	URL Text `json:"url,omitzero"`
	// Confirmed is true where it was made from the result that Confirm found.
	Confirmed bool   `json:"confirmed,omitzero"`
	Body      []byte `json:"-"`
}

// Upload marks an entry that names an upload.
type Upload struct {
	// ID is empty until the server has opened the upload.
	ID Text `json:"id,omitzero"`
	// PartSize is kept where the server tells it only as it opens the upload.
	PartSize int64 `json:"part_size,omitzero"`
	// Concluding is true from before the request that would publish the upload.
	Concluding bool `json:"concluding,omitzero"`
	// Concealed is true where ID has placeholders for credentials.
	Concealed bool `json:"concealed,omitzero"`
	// Spoilt is true where the server answered the last bytes with an error, so
	// that its having all of them proves no success.
	Spoilt bool `json:"spoilt,omitzero"`
	// Completing is true while a completion that may go only once is under way, and
	// for good unless it is shown to have had no effect.
	Completing bool `json:"completing,omitzero"`
	// Receipts has the JSON that the server gave for each stored part, by its number
	// from 0. A clone shares it, so it is replaced and never changed.
	Receipts map[int64]Text `json:"receipts,omitempty"`
}

// ID is where a journal keeps the entry of that account and name. Being a
// digest, it suits any file system or database, whatever the name.
func ID(account, name string) string {
	owner := sha256.Sum256([]byte(account))
	call := sha256.Sum256(append(owner[:], name...))
	return Prefix(account) + hex.EncodeToString(call[:20])
}

// Prefix starts the id of every entry of an account.
func Prefix(account string) string {
	owner := sha256.Sum256([]byte(account))
	return hex.EncodeToString(owner[:6]) + "-"
}

// Outcome returns the entry's state as users are told it.
func (e *Entry) Outcome() runtime.Outcome {
	switch e.State {
	case NotSent:
		return runtime.NotSent
	case Rejected:
		return runtime.Rejected
	case Applied:
		return runtime.Applied
	}
	return runtime.Unknown
}

// Clone returns a copy that can be moved to another state, or nil for nil.
func (e *Entry) Clone() *Entry {
	if e == nil {
		return nil
	}
	clone := *e
	clone.Senders = slices.Clone(e.Senders)
	if e.Upload != nil {
		clone.Upload = new(*e.Upload)
	}
	return &clone
}

// maxSenders keeps the entry of a program that crashes in a loop from growing.
const maxSenders = 128

// Begin records that a sender is about to send. Like End, it may be applied
// twice, for a journal can store a change and still report a failure.
func (e *Entry) Begin(sender Sender) {
	e.State, e.Ended = Unknown, time.Time{}
	if e.Extend(sender.ID, sender.Until) {
		return
	}
	e.Senders = append(e.Senders, sender)
	if len(e.Senders) > maxSenders {
		e.Senders, e.Unclear, e.UnclearAt = e.Senders[1:], true, sender.Since
	}
}

// Extend puts off the end of a sender, and reports whether there is one of that id.
func (e *Entry) Extend(id string, until time.Time) bool {
	i := slices.IndexFunc(e.Senders, func(s Sender) bool { return s.ID == id })
	if i >= 0 {
		e.Senders[i].Until = until
	}
	return i >= 0
}

// HasSender reports whether that sender has begun and not ended.
func (e *Entry) HasSender(id string) bool {
	return slices.ContainsFunc(e.Senders, func(s Sender) bool { return s.ID == id })
}

// IsOnlySender reports whether no send but that sender's own can have had an effect.
func (e *Entry) IsOnlySender(id string) bool {
	return e.State == Unknown && !e.Unclear && len(e.Senders) == 1 && e.Senders[0].ID == id
}

// End records that a sender ended without success. The entry stays Unknown
// until every sender has ended and none of them in doubt.
func (e *Entry) End(senderID string, state State, now time.Time) {
	e.Senders = slices.DeleteFunc(e.Senders, func(s Sender) bool { return s.ID == senderID })
	if state == Unknown {
		e.Unclear, e.UnclearAt = true, now
	}
	e.Refused = e.Refused || state == Rejected
	switch {
	case e.Unclear || len(e.Senders) > 0:
	case e.Refused:
		e.Finish(Rejected, now)
	default:
		e.Finish(NotSent, now)
	}
}

// Finish gives the entry its end, and drops all of the request but its digest.
func (e *Entry) Finish(state State, now time.Time) {
	e.State, e.Ended = state, now
	e.Senders, e.Unclear, e.Refused, e.Request = nil, false, false, nil
	e.UnclearAt, e.Credential, e.Resumed = time.Time{}, nil, false
	if e.Upload != nil {
		e.Upload.Completing, e.Upload.Receipts = false, nil
	}
}
