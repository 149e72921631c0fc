package transfers_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/fixtures/registry"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime"
)

const (
	largeSize = 200 << 20
	cutEvery  = 27 << 20
)

func cutDownloads(t *testing.T, url string) string {
	return servers.Toxiproxy(t, url, servers.CutAfter("downstream", cutEvery))
}

// push stores the object in a registry's repository "team/models".
func push(t *testing.T, url string, o object) {
	opened, err := http.Post(url+"/v2/team/models/blobs/uploads/", "", nil)
	must(t, err)
	opened.Body.Close()
	put, err := http.NewRequest(http.MethodPut, opened.Header.Get("Location")+"&digest=sha256:"+o.digest, artifactsserver.Synthetic(1, o.size))
	must(t, err)
	put.ContentLength = o.size
	stored, err := http.DefaultClient.Do(put)
	must(t, err)
	if stored.Body.Close(); stored.StatusCode != http.StatusCreated {
		t.Fatal(stored.Status)
	}
}

func TestRegistryBlobSurvivesCutConnections(t *testing.T) {
	url, o := servers.Registry(t), newObject(t, largeSize)
	push(t, url, o)
	var repeated repeats
	client, err := registry.New(cutDownloads(t, url), repeated.options()...)
	must(t, err)
	target := filepath.Join(t.TempDir(), "blob")
	must(t, client.GetBlobVerified("team/models", "sha256:"+o.digest, nil).SaveTo(t.Context(), target))
	o.wantAt(t, target)
	repeated.wantSome(t)

	absent := strings.Repeat("0", 64)
	err = client.GetBlobVerified("team/models", "sha256:"+absent, nil).SaveTo(t.Context(), target, runtime.Expect(1, absent))
	if !errors.Is(err, registry.CodeBlobUnknown) {
		t.Errorf("an absent blob: %v", err)
	}
}

func TestNginxFileSurvivesCutConnections(t *testing.T) {
	o := newObject(t, largeSize)
	url := cutDownloads(t, o.inNginx(t, ""))
	for _, lanes := range []int{1, 4} {
		var repeated repeats
		target := filepath.Join(t.TempDir(), "file")
		must(t, reel(repeated.vault(t, url)).SaveTo(t.Context(), target, runtime.Parallel(lanes)))
		o.wantAt(t, target)
		repeated.wantSome(t)
	}
}

func TestRedirectedDownloadShowsNginxNoCredential(t *testing.T) {
	o, log := newObject(t, largeSize), filepath.Join(t.TempDir(), "access.log")
	cdn := servers.Nginx(t, `log_format seen "$status [$http_authorization]";`,
		fmt.Sprintf("access_log %s seen; root %s;", log, filepath.Dir(o.path)))
	api := servers.Nginx(t, "", fmt.Sprintf(`if ($http_authorization != "Bearer %s") { return 401; } return 307 %s/object?signature=1;`,
		credential, cutDownloads(t, cdn)))
	var repeated repeats
	client, err := registry.New(api, repeated.options(registry.WithBearerAuth(credential))...)
	must(t, err)
	target := filepath.Join(t.TempDir(), "blob")
	must(t, client.GetBlobVerified("team/models", "sha256:"+o.digest, nil).SaveTo(t.Context(), target, runtime.Expect(o.size, o.digest)))
	o.wantAt(t, target)
	repeated.wantSome(t)

	seen, err := os.ReadFile(log)
	if must(t, err); len(seen) == 0 || strings.ReplaceAll(string(seen), "206 [-]\n", "") != "" {
		t.Errorf("nginx saw:\n%s", seen)
	}
}

func TestNginxWithoutRangesIsAProtocolError(t *testing.T) {
	url, dir := newObject(t, 20<<20).inNginx(t, "max_ranges 0;"), t.TempDir()
	err := reel(new(repeats).vault(t, url)).SaveTo(t.Context(), filepath.Join(dir, "file"))
	if failure, ok := errors.AsType[*runtime.Error](err); !ok || failure.Kind != runtime.KindProtocol {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
