//go:build unix

package realapis

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
)

// All the tests of testdata/gitea share one server and one client, which are
// slow to start and to compile. Each makes a repository of its own.
func TestGiteaClient(t *testing.T) {
	site, token := servers.Gitea(t)
	resp, err := http.Get(site + "/swagger.v1.json")
	check(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	check(t, err)
	document := filepath.Join(t.TempDir(), "swagger.json")
	check(t, os.WriteFile(document, text, 0o600))

	generate(t, "gitea", document).run("GITEA_URL="+site, "GITEA_USER="+servers.GiteaUser, "GITEA_TOKEN="+token)
}
