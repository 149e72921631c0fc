package transfer

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
)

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
		for _, decode := range digestDecoders {
			if sum, err := decode(strings.TrimSuffix(member, "=")); err == nil && len(sum) == sha256.Size {
				return Digest(sum), true
			}
		}
	}
	return Digest{}, false
}
