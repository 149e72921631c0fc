package transfer_test

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

func FuzzEveryFormOfADigestIsRead(f *testing.F) {
	f.Add("")
	f.Add("sha-256=:")
	f.Fuzz(func(t *testing.T, text string) {
		transfer.ParseDigest(text)

		want := transfer.Digest(sha256.Sum256([]byte(text)))
		encoded := base64.StdEncoding.EncodeToString(want[:])
		for _, form := range []string{
			want.String(), strings.ToUpper(want.String()), "sha256:" + want.String(), `"sha256:` + want.String() + `"`,
			encoded, base64.RawURLEncoding.EncodeToString(want[:]), "sha256-" + encoded, "SHA-256=" + encoded,
			"sha-256=:" + encoded + ":", "sha-512=:AAAA:, sha-256=:" + encoded + ":;note=1",
		} {
			if got, ok := transfer.ParseDigest(form); !ok || got != want {
				t.Errorf("ParseDigest(%q) = %v, %v", form, got, ok)
			}
		}
	})
}

func TestOtherDigestsAreNotTakenForSHA256(t *testing.T) {
	sum := strings.Repeat("ab", sha256.Size)
	for _, text := range []string{"", sum[2:], sum + "ab", sum[:32], "blake3:" + sum, "sha512:" + sum, "sha-256=::"} {
		if got, ok := transfer.ParseDigest(text); ok {
			t.Errorf("ParseDigest(%q) = %v", text, got)
		}
	}
}
