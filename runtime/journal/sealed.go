package journal

import (
	"bytes"
	"context"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"iter"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// A sealed record is this line, a nonce and the ciphertext.
const sealedLine = entry.SealedMagic + "1\n"

var errUnsealable = errors.New("the journal's entry is damaged, or was not sealed with this key")

type sealed struct {
	inner runtime.Journal
	aead  cipher.AEAD
}

// Sealed returns a journal that keeps its entries in j, encrypted with aead
// under random nonces. Each is bound to its account and name, so that it cannot
// stand in for another. An entry that does not open, be it damaged, in the clear
// or under another key, is an error and never counts as absent.
func Sealed(j runtime.Journal, aead cipher.AEAD) runtime.Journal {
	return sealed{j, aead}
}

func (s sealed) Load(ctx context.Context, id string) (runtime.Record, error) {
	record, err := s.inner.Load(ctx, id)
	record.ID = id
	return s.open(record, err)
}

func (s sealed) Swap(ctx context.Context, id, version string, data []byte) (string, error) {
	nonce := make([]byte, s.aead.NonceSize())
	rand.Read(nonce)
	box := s.aead.Seal(append([]byte(sealedLine), nonce...), nonce, data, []byte(sealedLine+id))
	return s.inner.Swap(ctx, id, version, box)
}

func (s sealed) Remove(ctx context.Context, id, version string) error {
	return remove(ctx, s.inner, id, version)
}

func (s sealed) Scan(ctx context.Context, prefix string) iter.Seq2[runtime.Record, error] {
	return func(yield func(runtime.Record, error) bool) {
		for record, err := range s.inner.Scan(ctx, prefix) {
			if !yield(s.open(record, err)) {
				return
			}
		}
	}
}

// open keeps the version of a record that does not open, so that Settle can
// replace it.
func (s sealed) open(record runtime.Record, err error) (runtime.Record, error) {
	if err != nil || record.Version == "" {
		return record, err
	}
	box, ok := bytes.CutPrefix(record.Data, []byte(sealedLine))
	record.Data = nil
	size := s.aead.NonceSize()
	if !ok || len(box) < size {
		return record, errUnsealable
	}
	if record.Data, err = s.aead.Open(nil, box[:size], box[size:], []byte(sealedLine+record.ID)); err != nil {
		return record, errUnsealable
	}
	return record, nil
}
