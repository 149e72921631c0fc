package entry

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
)

// An entry is stored as a first line of "tenaz-journal VERSION SHA256", where
// the digest covers all that follows, then the entry as one line of JSON, then
// the body of its request or receipt.
const (
	magic   = "tenaz-journal "
	version = 2 // the latest
)

// SealedMagic starts a record that journal.Sealed has encrypted.
const SealedMagic = "tenaz-sealed "

var (
	// ErrDamaged means that a record is not the entry that was stored.
	ErrDamaged = errors.New("the journal's entry is damaged")

	errSealed = errors.New("the journal's entry is sealed, and opens only through journal.Sealed")
	errNewer  = errors.New("the journal's entry was written by a later release of tenaz")
)

// Encode returns the stored form of e.
func (e *Entry) Encode() ([]byte, error) {
	line, err := json.Marshal(e, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	line = append(line, '\n')
	var body []byte
	if slot := e.body(); slot != nil {
		body = *slot
	}
	sum := sha256.New()
	sum.Write(line)
	sum.Write(body)
	data := make([]byte, 0, len(magic)+2*sha256.Size+8+len(line)+len(body))
	data = fmt.Appendf(data, "%s%d %x\n", magic, e.format(), sum.Sum(nil))
	return append(append(data, line...), body...), nil
}

// format returns the earliest version that holds all of e, so that an earlier
// release opens whatever it can act on rightly.
func (e *Entry) format() int {
	upload := cmp.Or(e.Upload, &Upload{})
	lasts := func(s Sender) bool { return !s.Until.IsZero() }
	if slices.ContainsFunc(e.Senders, lasts) || e.Receipt != nil && (e.Receipt.Confirmed || e.Receipt.URL != "") ||
		e.State == Unknown && e.Key == "" && e.Upload == nil || e.Credential != nil || e.Resumed || !e.UnclearAt.IsZero() ||
		upload.Concealed || upload.Spoilt || upload.Completing || len(upload.Receipts) > 0 || upload.Concluding && upload.ID == "" {
		return 2
	}
	return 1
}

// Decode reads the record stored under id. The entry's body shares data.
func Decode(id string, data []byte) (*Entry, error) {
	written, content, err := verified(data, magic, version)
	if err != nil {
		return nil, err
	}
	line, body, _ := bytes.Cut(content, []byte{'\n'})
	e := new(Entry)
	// The JSON error is dropped, as it may quote the entry.
	if json.Unmarshal(line, e) != nil || !e.consistent() || e.format() > written {
		return nil, fmt.Errorf("%w: its fields make no entry", ErrDamaged)
	}
	if ID(string(e.Account), string(e.Name)) != id {
		return nil, fmt.Errorf("%w: it belongs to another name", ErrDamaged)
	}
	if slot := e.body(); slot != nil {
		*slot = body
	}
	return e, nil
}

// verified returns the version and what follows the first line, if that line vouches for it.
func verified(data []byte, magic string, version int) (format int, content []byte, err error) {
	if bytes.HasPrefix(data, []byte(SealedMagic)) {
		return 0, nil, errSealed
	}
	first, content, _ := bytes.Cut(data, []byte{'\n'})
	first, ours := bytes.CutPrefix(first, []byte(magic))
	number, sum, _ := bytes.Cut(first, []byte{' '})
	written, err := strconv.Atoi(string(number))
	switch {
	case !ours || err != nil || written < 1:
		return 0, nil, fmt.Errorf("%w: its first line is cut or changed", ErrDamaged)
	case written > version:
		return 0, nil, fmt.Errorf("%w, in format %d", errNewer, written)
	case string(sum) != fmt.Sprintf("%x", sha256.Sum256(content)):
		return 0, nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return written, content, nil
}

func (e *Entry) body() *[]byte {
	switch {
	case e.Request != nil:
		return &e.Request.Body
	case e.Receipt != nil:
		return &e.Receipt.Body
	}
	return nil
}

func (e *Entry) consistent() bool {
	switch e.State {
	case Unknown:
		return e.Receipt == nil && (e.Upload != nil || e.Request != nil)
	case Applied:
		return e.Request == nil
	case Rejected, NotSent:
		return e.Request == nil && e.Receipt == nil
	}
	return false
}
