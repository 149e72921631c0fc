// Package fingerprint tells whether a credential is the one that was used
// before, without keeping it.
package fingerprint

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
)

// Print holds a salted digest for each source of credentials. It is never
// changed once made, and a nil Print knows of none.
type Print struct {
	Salt    string            `json:"salt"`
	Digests map[string]string `json:"digests"`
}

// With returns a Print that has credential as that of source.
func (p *Print) With(source, credential string) *Print {
	next := &Print{Salt: rand.Text(), Digests: map[string]string{}}
	if p != nil {
		next.Salt = p.Salt
		maps.Copy(next.Digests, p.Digests)
	}
	next.Digests[source] = next.digest(credential)
	return next
}

// Knows reports whether p has a credential of source.
func (p *Print) Knows(source string) bool { return p != nil && p.Digests[source] != "" }

// Differs reports whether p has another credential of source.
func (p *Print) Differs(source, credential string) bool {
	return p.Knows(source) && p.Digests[source] != p.digest(credential)
}

func (p *Print) digest(credential string) string {
	mac := hmac.New(sha256.New, []byte(p.Salt))
	mac.Write([]byte(credential))
	return hex.EncodeToString(mac.Sum(nil))
}
