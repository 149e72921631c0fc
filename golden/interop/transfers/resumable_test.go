//go:build unix

package transfers_test

import (
	"bufio"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/fixtures/downloads"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/download"
)

// fetched counts the bytes of the bodies that a client reads.
type fetched struct{ atomic.Int64 }

func (f *fetched) Write(p []byte) (int, error) {
	f.Add(int64(len(p)))
	return len(p), nil
}

func (f *fetched) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err == nil {
		resp.Body = struct {
			io.Reader
			io.Closer
		}{io.TeeReader(resp.Body, f), resp.Body}
	}
	return resp, err
}

func (f *fetched) options() []runtime.ClientOption {
	return new(repeats).options(runtime.WithHTTPClient(&http.Client{Transport: f}))
}

func TestUnboundNginxFileComesThroughCutsWithNoByteTwice(t *testing.T) {
	o := newObject(t, largeSize)
	url := cutDownloads(t, servers.Nginx(t, "", fmt.Sprintf("location /files/ { alias %s/; }", filepath.Dir(o.path))))
	var count fetched
	client, err := downloads.New(url, append(count.options(), downloads.WithBearer(credential))...)
	must(t, err)
	file, target := client.GetFileResumable("object", nil), filepath.Join(t.TempDir(), "file")
	if _, err := file.SaveTo(t.Context(), target, runtime.WithRetry(runtime.Retry{Budget: 2})); err == nil {
		t.Fatal("the connections were not cut")
	}
	receipt, err := file.SaveTo(t.Context(), target)
	must(t, err)
	if o.wantAt(t, target); count.Load() != o.size || receipt != (download.Receipt{Size: o.size, SHA256: o.digest}) {
		t.Errorf("fetched %d bytes for %+v", count.Load(), receipt)
	}

	_, err = file.SaveTo(t.Context(), target+"2", runtime.Parallel(4))
	must(t, err)
	o.wantAt(t, target+"2")
}

// saveUntilKilled is the process that a test kills. It speaks once it has so many bytes, and
// goes on a little, so that the kill finds it at work but never finished.
func saveUntilKilled(t *testing.T, link string) {
	mark, err := strconv.ParseInt(os.Getenv("TENAZ_TEST_MARK"), 10, 64)
	must(t, err)
	_, err = download.URL(link, new(repeats).options()...).SaveTo(t.Context(), os.Getenv("TENAZ_TEST_PATH"), runtime.WithProgress(func(done, _ int64) {
		if done >= mark {
			fmt.Println("marked")
		}
		if done >= mark+8<<20 {
			time.Sleep(time.Hour)
		}
	}))
	t.Fatal("not killed:", err)
}

func TestPresignedDownloadFromMinIOSurvivesKills(t *testing.T) {
	if link := os.Getenv("TENAZ_TEST_LINK"); link != "" {
		saveUntilKilled(t, link)
	}
	bucket, o := servers.MinIO(t), object{size: largeSize, digest: artifactsserver.Digest(artifactsserver.Synthetic(1, largeSize))}
	sum, _ := hex.DecodeString(o.digest)
	must(t, bucket.Put("film", artifactsserver.Synthetic(1, o.size), o.size, http.Header{"X-Amz-Checksum-Sha256": {base64.StdEncoding.EncodeToString(sum)}}))
	bucket.URL = cutDownloads(t, bucket.URL)
	sign := func() string {
		bucket.Lifetime += time.Hour // so that two links of one second differ
		return bucket.Presign(http.MethodGet, "film", http.Header{"X-Amz-Checksum-Mode": {"ENABLED"}})
	}

	target := filepath.Join(t.TempDir(), "film")
	var stored int64
	for kill := range 5 {
		mark := int64(kill+1) * 30 << 20
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "TENAZ_TEST_LINK="+sign(), "TENAZ_TEST_PATH="+target, fmt.Sprint("TENAZ_TEST_MARK=", mark))
		output, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		lines := bufio.NewReader(output)
		if line, _ := lines.ReadString('\n'); line != "marked\n" {
			rest, _ := io.ReadAll(lines)
			t.Fatalf("%s%s%v", line, rest, cmd.Wait())
		}
		must(t, cmd.Process.Kill())
		_ = cmd.Wait()
		part, err := os.Stat(target + ".tenaz-part")
		must(t, err)
		if stored = part.Size(); stored < mark {
			t.Fatalf("%d bytes are stored of the %d reported", stored, mark)
		}
	}

	var count fetched
	receipt, err := download.URL(sign(), count.options()...).SaveTo(t.Context(), target)
	must(t, err)
	if o.wantAt(t, target); count.Load() != o.size-stored || !receipt.Verified {
		t.Errorf("fetched %d bytes after %d, for %+v", count.Load(), stored, receipt)
	}
}

// No digest is announced, so only the tag keeps the two apart.
func TestObjectReplacedInMinIOIsNeverJoined(t *testing.T) {
	const size = 12 << 20
	bucket := servers.MinIO(t)
	put := func(seed uint64) object {
		must(t, bucket.Put("film", artifactsserver.Synthetic(seed, size), size, nil))
		return object{size: size, digest: artifactsserver.Digest(artifactsserver.Synthetic(seed, size))}
	}
	proxied := bucket
	proxied.URL = servers.Toxiproxy(t, bucket.URL, servers.CutAfter("downstream", 5<<20))
	// The object is replaced between the first response and the second request.
	var requests int
	var current object
	replacing := download.URL(proxied.Presign(http.MethodGet, "film", nil), new(repeats).options(runtime.WithHTTPClient(&http.Client{
		Transport: roundTripFunc(func(req *http.Request) (*http.Response, error) {
			if requests++; requests == 2 {
				current = put(2)
			}
			resp, err := http.DefaultTransport.RoundTrip(req)
			if requests == 2 && err == nil && resp.StatusCode != http.StatusPartialContent {
				t.Errorf("MinIO answered a stale If-Range with %s, so this proves less than it should", resp.Status)
			}
			return resp, err
		}),
	}))...)

	put(1)
	stream, err := replacing.Open(t.Context())
	must(t, err)
	_, err = io.Copy(io.Discard, stream)
	if failure, ok := errors.AsType[*runtime.Error](errors.Join(err, stream.Close())); !ok || failure.Kind != runtime.KindProtocol {
		t.Errorf("the stream ended in %v", err)
	}

	for _, later := range []bool{false, true} {
		put(1)
		requests = 0
		target := filepath.Join(t.TempDir(), "film")
		if later {
			if _, err := replacing.SaveTo(t.Context(), target, runtime.WithRetry(runtime.Retry{Attempts: 1})); err == nil {
				t.Fatal("the connection was not cut")
			}
		}
		_, err = replacing.SaveTo(t.Context(), target)
		must(t, err)
		current.wantAt(t, target)
	}
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
