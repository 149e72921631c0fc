package driver

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"driver/api"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/download"
)

// cutSite leads to Gitea, and closes each connection after 1 MiB.
var cutSite = os.Getenv("GITEA_CUT_URL")

// meter counts the responses and their bytes, for one request at a time.
type meter struct{ responses, bytes int }

func (m *meter) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err == nil {
		m.responses++
		resp.Body = meteredBody{resp.Body, m}
	}
	return resp, err
}

type meteredBody struct {
	io.ReadCloser
	meter *meter
}

func (b meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.meter.bytes += n
	return n, err
}

func TestReleaseAttachmentComesThroughCutsWithNoByteTwice(t *testing.T) {
	c, ctx := connect(site), t.Context()
	repo := "attachments"
	must(c.CreateCurrentUserRepo(ctx, &api.CreateCurrentUserRepoParams{Body: &api.CreateRepoOption{Name: repo, AutoInit: new(true), Private: new(true)}}))
	release := must(c.RepoCreateRelease(ctx, owner, repo, &api.RepoCreateReleaseParams{Body: &api.CreateReleaseOption{TagName: "v1", Target: new("main")}})).Body
	content := make([]byte, 6<<20)
	must(rand.NewChaCha8([32]byte{}).Read(content))
	upload := &api.RepoCreateReleaseAttachmentParams{Body: &api.RepoCreateReleaseAttachmentBody{Attachment: new(runtime.FileOf("model.bin", content))}}
	attachment := must(c.RepoCreateReleaseAttachment(ctx, owner, repo, *release.ID, upload)).Body

	var seen meter
	link := download.URL(strings.Replace(*attachment.DownloadURL, site, cutSite, 1),
		runtime.WithHeader("Authorization", "token "+token), runtime.WithHTTPClient(&http.Client{Transport: &seen}))
	path := filepath.Join(t.TempDir(), "model.bin")
	if _, err := link.SaveTo(ctx, path, runtime.WithRetry(runtime.Retry{Budget: 2})); err == nil {
		t.Fatal("the connections were not cut")
	}
	receipt := must(link.SaveTo(ctx, path))
	want := fmt.Sprintf("%x", sha256.Sum256(content))
	if got := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(path)))); got != want || receipt.SHA256 != want {
		t.Errorf("the file has the digest %s, and the receipt is %+v", got, receipt)
	}
	if t.Logf("%d responses", seen.responses); seen.bytes != len(content) {
		t.Errorf("fetched %d bytes for %d", seen.bytes, len(content))
	}
}
