package driver

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"sync/atomic"
	"testing"

	"driver/api"

	"github.com/tenaz-go/tenaz/runtime"
)

var (
	site  = os.Getenv("GITEA_URL")
	owner = os.Getenv("GITEA_USER")
	token = os.Getenv("GITEA_TOKEN")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(site string) *api.Client {
	return must(api.New(site+"/api/v1", api.WithAuthorizationHeaderToken("token "+token)))
}

// newRepository makes a repository named after the test.
func newRepository(t *testing.T, c *api.Client) string {
	must(c.CreateCurrentUserRepo(t.Context(), &api.CreateCurrentUserRepoParams{Body: &api.CreateRepoOption{Name: t.Name()}}))
	return t.Name()
}

func TestRepositoryIssueAndAttachmentAreReadBack(t *testing.T) {
	c, ctx := connect(site), t.Context()
	repo := newRepository(t, c)
	if got := must(c.RepoGet(ctx, owner, repo, nil)).Body; *got.FullName != owner+"/"+repo {
		t.Errorf("repository %s", *got.FullName)
	}

	const title, text = "Ação & <reação>", "one\n\"two\""
	number := *must(c.IssueCreateIssue(ctx, owner, repo, &api.IssueCreateIssueParams{
		Body: &api.CreateIssueOption{Title: title, Body: new(text)},
	})).Body.Index
	if got := must(c.IssueGetIssue(ctx, owner, repo, number, nil)).Body; *got.Title != title || *got.Body != text {
		t.Errorf("issue %q: %q", *got.Title, *got.Body)
	}

	const name = "relatório final.log"
	content := bytes.Repeat([]byte("\x00\xff\r\n--line\n"), 20_000)
	upload := &api.IssueCreateIssueAttachmentParams{}
	upload.Body.Attachment = runtime.FileOf(name, content)
	id := *must(c.IssueCreateIssueAttachment(ctx, owner, repo, number, upload)).Body.ID
	stored := must(c.IssueGetIssueAttachment(ctx, owner, repo, number, id, nil)).Body
	download := must(http.Get(site + "/attachments/" + *stored.UUID))
	defer download.Body.Close()
	if got := must(io.ReadAll(download.Body)); *stored.Name != name || !bytes.Equal(got, content) {
		t.Errorf("attachment %q of %d bytes, want %q of %d", *stored.Name, len(got), name, len(content))
	}
}

func TestUnkeyedWriteWithALostResponseHappensOnceAndIsUnknown(t *testing.T) {
	var posts atomic.Int32
	gitea := httputil.NewSingleHostReverseProxy(must(url.Parse(site)))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && posts.Add(1) == 1 {
			gitea.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		gitea.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	c, ctx := connect(proxy.URL), t.Context()
	repo := newRepository(t, connect(site))
	must(c.RepoGet(ctx, owner, repo, nil)) // net/http is readiest to resend on a used connection

	_, err := c.IssueCreateIssue(ctx, owner, repo, &api.IssueCreateIssueParams{Body: &api.CreateIssueOption{Title: "once"}})
	if e, ok := errors.AsType[*runtime.Error](err); !ok || e.Kind != runtime.KindTransport || e.Outcome != runtime.Unknown {
		t.Errorf("got %v", err)
	}
	if issues := must(c.IssueListIssues(ctx, owner, repo, nil)).Body; len(issues) != 1 || posts.Load() != 1 {
		t.Errorf("%d issues from %d requests", len(issues), posts.Load())
	}
}
