package transfers_test

import (
	"errors"
	"io"
	"path/filepath"
	"testing"

	"github.com/tenaz-go/tenaz/golden/fixtures/transfers"
)

// The baseline is the verified download of the same object, whose SHA-256 nginx announces to both.
func BenchmarkResumableDownload(b *testing.B) {
	client := new(repeats).vault(b, newObject(b, gib).inNginx(b, ""))
	resumable := client.PlayReelResumable("studio", 1, &transfers.PlayReelParams{Cut: "final"})
	b.Run("Open", func(b *testing.B) {
		compare(b, gib, drain(b, reel(client)), func() error {
			stream, err := resumable.Open(b.Context())
			if err != nil {
				return err
			}
			_, err = io.Copy(io.Discard, stream)
			return errors.Join(err, stream.Close())
		})
	})
	b.Run("SaveTo", func(b *testing.B) {
		path := filepath.Join(b.TempDir(), "file")
		must(b, reel(client).SaveTo(b.Context(), path)) // so that both pay for replacing a file
		compare(b, gib, func() error { return reel(client).SaveTo(b.Context(), path) }, func() error {
			receipt, err := resumable.SaveTo(b.Context(), path)
			if err == nil && !receipt.Verified {
				return errors.New("no digest was checked")
			}
			return err
		})
	})
}
