package uploads

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// ownAlgorithm is the one by which a journal, or tus, knows a source again.
const ownAlgorithm = "sha256"

// identity returns the SHA-256 of the source in hex.
func (s *source) identity() string { return hex.EncodeToString(s.digests[ownAlgorithm]) }

// digestOf returns the digest of the bytes from offset to end, or nil for no algorithm.
func (s *source) digestOf(ctx context.Context, algorithm string, offset, end int64) ([]byte, error) {
	if whole := s.digests[algorithm]; algorithm == "" || whole != nil && end-offset == s.size {
		return whole, nil
	}
	return s.sum(ctx, transfer.Hashes[algorithm](), offset, end)
}

// fillDigest returns the value for the digest's place, unless that is nowhere.
func fillDigest(d descriptor.Digest, sum []byte) []request.Value {
	text := strings.Replace(d.Form, "{hex}", hex.EncodeToString(sum), 1)
	return fill(descriptor.Slot{At: d.At}, strings.Replace(text, "{base64}", base64.StdEncoding.EncodeToString(sum), 1))
}

// parseDigest reads a digest in its form or bare, or returns nil. A server need
// not answer in the encoding that it takes.
func parseDigest(d descriptor.Digest, text string) []byte {
	if digest, ok := transfer.ParseDigest(text); ok && d.Algorithm == "sha256" {
		return digest[:]
	}
	before, after, _ := strings.Cut(strings.Replace(d.Form, "{base64}", "{hex}", 1), "{hex}")
	for _, bare := range []string{strings.TrimSuffix(strings.TrimPrefix(text, before), after), text} {
		if sum := transfer.DecodeSum(strings.Trim(bare, `"`), transfer.Hashes[d.Algorithm]().Size()); sum != nil {
			return sum
		}
	}
	return nil
}

// differs reports whether text is there, and is not that digest.
func differs(d descriptor.Digest, text string, sum []byte) bool {
	return text != "" && !bytes.Equal(parseDigest(d, text), sum)
}
