package transfers_test

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/fixtures/transfers"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/download"
)

const credential = "credential-that-must-stay-secret"

// object is a file of synthetic bytes.
type object struct {
	path, digest string
	size         int64
}

func newObject(t testing.TB, size int64) object {
	t.Helper()
	o := object{path: filepath.Join(t.TempDir(), "object"), size: size, digest: artifactsserver.Digest(artifactsserver.Synthetic(1, size))}
	file, err := os.Create(o.path)
	must(t, err)
	_, err = io.Copy(file, artifactsserver.Synthetic(1, size))
	must(t, errors.Join(err, file.Sync(), file.Close()))
	return o
}

func (o object) wantAt(t *testing.T, path string) {
	t.Helper()
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	if got := artifactsserver.Digest(io.NewSectionReader(file, 0, o.size+1)); got != o.digest {
		t.Errorf("%s has the digest %s, want %s", path, got, o.digest)
	}
}

// inNginx serves the object at every path, under nginx's own ETag.
func (o object) inNginx(t testing.TB, directives string) string {
	sum, _ := hex.DecodeString(o.digest)
	return servers.Nginx(t, "", fmt.Sprintf(`%s root %s; location / { try_files /object =404; add_header Repr-Digest "sha-256=:%s:"; }`,
		directives, filepath.Dir(o.path), base64.StdEncoding.EncodeToString(sum)))
}

// repeats counts the repeats that a client logs, one on each line.
type repeats struct{ atomic.Int32 }

func (r *repeats) Write(line []byte) (int, error) {
	r.Add(1)
	return len(line), nil
}

// options keep the default limits, and shorten only the waits.
func (r *repeats) options(more ...runtime.ClientOption) []runtime.ClientOption {
	return append(more, runtime.WithLogger(slog.New(slog.NewTextHandler(r, nil))), runtime.WithRetry(runtime.Retry{BaseDelay: 10 * time.Millisecond}))
}

func (r *repeats) wantSome(t *testing.T) {
	t.Helper()
	if t.Logf("%d repeats", r.Load()); r.Load() < 3 {
		t.Error("the connections were hardly cut")
	}
}

func (r *repeats) vault(t testing.TB, url string) *transfers.Client {
	client, err := transfers.New(url, r.options(transfers.WithAPIKey(credential))...)
	must(t, err)
	return client
}

// reel is a download that a HEAD describes.
func reel(client *transfers.Client) *download.Download {
	return client.PlayReelVerified("studio", 1, &transfers.PlayReelParams{Cut: "final"})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
