package transfer

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"strings"
	"sync"
)

// Hashes are the algorithms that a transfer can compute, by name.
var Hashes = map[string]func() hash.Hash{
	"sha256": sha256.New, "sha512": sha512.New, "sha1": sha1.New, "md5": md5.New,
	"crc32":     func() hash.Hash { return crc32.NewIEEE() },
	"crc32c":    func() hash.Hash { return NewCRC32C() },
	"crc64nvme": func() hash.Hash { return crc64.New(nvme()) },
}

// Amazon's CRC-64/NVME, reversed as package crc64 takes it.
var nvme = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(0x9a6c9329ac4bc9b5) })

// NewCRC32C returns the cheapest of the Hashes.
func NewCRC32C() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

// Digest is a SHA-256.
type Digest [sha256.Size]byte

// String returns the digest in lower-case hex.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }

var (
	digestLabels = []string{"sha256:", "sha256=", "sha256-", "sha-256:", "sha-256="}

	digestDecoders = []func(string) ([]byte, error){
		hex.DecodeString, base64.RawStdEncoding.DecodeString, base64.RawURLEncoding.DecodeString,
	}
)

// ParseDigest reads a SHA-256 as hex or base64, bare, after a label such as
// "sha256:", or as a member of an RFC 9530 or RFC 3230 list.
func ParseDigest(text string) (Digest, bool) {
	for member := range strings.SplitSeq(text, ",") {
		member, _, _ = strings.Cut(member, ";")
		member = strings.Trim(member, " \t\"")
		for _, label := range digestLabels {
			if len(member) > len(label) && strings.EqualFold(member[:len(label)], label) {
				member = strings.Trim(member[len(label):], ":")
				break
			}
		}
		if sum := DecodeSum(member, sha256.Size); sum != nil {
			return Digest(sum), true
		}
	}
	return Digest{}, false
}

// DecodeSum reads so many bytes from hex or base64, or returns nil.
func DecodeSum(text string, size int) []byte {
	for _, decode := range digestDecoders {
		if sum, err := decode(strings.TrimRight(text, "=")); err == nil && len(sum) == size {
			return sum
		}
	}
	return nil
}
