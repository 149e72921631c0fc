package downloads

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/memo"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// claims are what the whole object is said to hash to, in hex, by algorithm.
type claims map[string]string

// announced returns the digests of the whole that a response has (D9). Two that
// contradict each other are a claim that no bytes can meet.
func announced(resp *send.Unread, bound string) claims {
	found, header := claims{}, resp.Header
	whole := resp.StatusCode != http.StatusPartialContent
	// Google gives the digests of what it stores, also where it sends that decompressed.
	if stored := header.Get("X-Goog-Stored-Content-Encoding"); stored != "" && !strings.EqualFold(stored, cmp.Or(header.Get("Content-Encoding"), "identity")) {
		return found
	}
	for _, name := range []string{"Repr-Digest", "Digest", "X-Goog-Hash"} {
		found.addList(header.Values(name))
	}
	found.add("md5", header.Get("X-Ms-Blob-Content-Md5"))
	if whole {
		found.addList(header.Values("Content-Digest"))
		found.add("md5", header.Get("Content-Md5"))
		found.add("md5", header.Get("Opc-Content-Md5"))
	}
	// A checksum of checksums ends in the number of parts, and so does not decode; but some stores drop that.
	if whole && !strings.EqualFold(header.Get("X-Amz-Checksum-Type"), "COMPOSITE") {
		ofParts := header.Get("X-Amz-Checksum-Type") == "" && memo.Matches(`^"[0-9a-f]{32}-\d+"$`, header.Get("Etag"))
		for algorithm := range transfer.Hashes {
			if !ofParts || algorithm == "crc64nvme" {
				found.add(algorithm, header.Get("X-Amz-Checksum-"+algorithm))
			}
		}
	}
	// The API knows the object, and a CDN may not.
	for _, from := range append(slices.Clone(resp.Redirects), header) {
		if algorithm, value, ok := strings.Cut(from.Get("Docker-Content-Digest"), ":"); ok {
			found.add(algorithm, value)
			break
		}
	}
	if bound != "" && (whole || bound != "Content-Digest") {
		answer := response.Response{Meta: runtime.Meta{Header: header.Clone()}, Redirects: resp.Redirects}
		keepFromRedirects(&answer, transfer.Header(bound))
		if digest, err := transfer.DigestAt(&answer, transfer.Header(bound)); err == nil {
			found.add("sha256", digest.String())
		}
	}
	return found
}

// addList reads the members of RFC 9530's and RFC 3230's fields, such as sha-256=:BASE64:.
func (c claims) addList(lines []string) {
	for member := range strings.SplitSeq(strings.Join(lines, ","), ",") {
		member, _, _ = strings.Cut(member, ";")
		name, value, _ := strings.Cut(strings.TrimSpace(member), "=")
		if name = strings.ReplaceAll(strings.ToLower(name), "-", ""); name == "sha" {
			name = "sha1"
		}
		c.add(name, strings.Trim(value, `:"`))
	}
}

// add takes a digest in hex or base64, and passes over what is neither.
func (c claims) add(algorithm, text string) {
	newHash := transfer.Hashes[algorithm]
	if text = strings.TrimSpace(text); newHash == nil || text == "" {
		return
	}
	if sum := transfer.DecodeSum(text, newHash().Size()); sum != nil {
		c.merge(claims{algorithm: hex.EncodeToString(sum)})
	}
}

// merge adds other, and reports whether the two agree.
func (c claims) merge(other claims) (agree bool) {
	agree = true
	for algorithm, sum := range other {
		if earlier := c[algorithm]; earlier != "" && earlier != sum {
			agree, sum = false, earlier+" and "+sum
		}
		c[algorithm] = sum
	}
	return agree
}

// String is the stored form, which parseClaims reads.
func (c claims) String() string {
	var members []string
	for _, algorithm := range slices.Sorted(maps.Keys(c)) {
		members = append(members, algorithm+"="+c[algorithm])
	}
	return strings.Join(members, ",")
}

func parseClaims(stored string) claims {
	c := claims{}
	for member := range strings.SplitSeq(stored, ",") {
		if algorithm, sum, _ := strings.Cut(member, "="); transfer.Hashes[algorithm] != nil {
			c[algorithm] = sum
		}
	}
	return c
}

// sums are running hashes, by algorithm.
type sums map[string]hash.Hash

// sums returns those that the claims need, and a SHA-256.
func (c claims) sums() sums {
	s := sums{"sha256": sha256.New()}
	for algorithm := range c {
		s[algorithm] = transfer.Hashes[algorithm]()
	}
	return s
}

func (s sums) add(data []byte) {
	for _, sum := range s {
		sum.Write(data)
	}
}

func (s sums) Write(data []byte) (int, error) {
	s.add(data)
	return len(data), nil
}

func (s sums) hex(algorithm string) string { return hex.EncodeToString(s[algorithm].Sum(nil)) }

func (c claims) check(s sums) error {
	for _, algorithm := range slices.Sorted(maps.Keys(c)) {
		if got := s.hex(algorithm); got != c[algorithm] {
			return transfer.Errorf(runtime.KindIntegrity, "the %s is %s, not %s", algorithm, got, c[algorithm])
		}
	}
	return nil
}
