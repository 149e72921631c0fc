package keys

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// For returns a fresh key for an operation, or "" where the operation is
// unknown or takes none.
func For(a *descriptor.API, operationID string) string {
	for _, op := range a.Keyed {
		if op.ID == operationID {
			return draw(op.Key)
		}
	}
	return ""
}

func draw(k *descriptor.Key) string {
	if len(k.Shape) == 0 {
		return newUUID(k.Format == "uuid7")
	}
	var key strings.Builder
	for _, run := range k.Shape {
		choices := run.Words
		if choices == nil {
			choices = strings.Split(run.Alphabet, "")
		}
		size := big.NewInt(int64(len(choices)))
		for range run.Length {
			index, _ := rand.Int(rand.Reader, size) // rand.Reader does not fail
			key.WriteString(choices[index.Int64()])
		}
	}
	return key.String()
}

// newUUID returns a UUID of version 4 or 7 (RFC 9562).
func newUUID(timeOrdered bool) string {
	var id [16]byte
	rand.Read(id[:])
	version := byte(4)
	if timeOrdered {
		version = 7
		binary.BigEndian.PutUint64(id[:], uint64(time.Now().UnixMilli())<<16|uint64(binary.BigEndian.Uint16(id[6:])))
	}
	id[6], id[8] = id[6]&0x0f|version<<4, id[8]&0x3f|0x80
	text := hex.AppendEncode(make([]byte, 0, 36), id[:4])
	for _, group := range [...][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		text = hex.AppendEncode(append(text, '-'), group)
	}
	return string(text)
}

var keyFormats = map[string]string{
	"uuid":  `^(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`,
	"uuid7": `^(?i:[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12})$`,
}

// check holds a caller's key to the grammar.
func check(k *descriptor.Key, key string) *runtime.Error {
	switch length := utf8.RuneCountInString(key); {
	case key == "":
		return fault.Invalid("the idempotency key is empty")
	case length < k.Min:
		return fault.Invalid("the idempotency key has %d characters and needs at least %d", length, k.Min)
	case k.Max > 0 && length > k.Max:
		return fault.Invalid("the idempotency key has %d characters and may have at most %d", length, k.Max)
	case !travelsWhole(k, key):
		return fault.Invalid("the idempotency key holds a character that cannot be sent")
	case k.Format != "" && !memo.Matches(keyFormats[k.Format], key):
		return fault.Invalid("the idempotency key is not a %s", k.Format)
	}
	for _, pattern := range k.Must {
		if !memo.Matches(pattern, key) {
			return fault.Invalid("the idempotency key does not match %s", pattern)
		}
	}
	for _, pattern := range k.MustNot {
		if memo.Matches(pattern, key) {
			return fault.Invalid("the idempotency key must not match %s", pattern)
		}
	}
	return nil
}

// travelsWhole reports whether the server will see the key as it is.
func travelsWhole(k *descriptor.Key, key string) bool {
	if k.Quoted {
		return !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
	}
	return utf8.ValidString(key) && wire.ValidHeaderValue(key) && (k.At.In != descriptor.InHeader || strings.Trim(key, " \t") == key)
}

var structuredStringEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// AsSent returns the key as it travels.
func AsSent(k *descriptor.Key, key string) string {
	if k.Quoted {
		return `"` + structuredStringEscaper.Replace(key) + `"`
	}
	return key
}

// Choose chooses the key of a request from what the option and the body hold.
func Choose(k *descriptor.Key, given settings.Key, inBody string) (key string, callers bool, err *runtime.Error) {
	switch {
	case given.Set && inBody != "" && inBody != given.Text:
		return "", false, fault.Invalid("the idempotency key in the body differs from the call's")
	case given.Set:
		return given.Text, true, check(k, given.Text)
	case inBody != "":
		return inBody, true, check(k, inBody)
	case given.Kept != "":
		return given.Kept, false, nil
	}
	return draw(k), false, nil
}
