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

	// Of the connections through it, some lose their response and some their request.
	lostResponse, lostRequest := servers.CutAfter("downstream", 5), servers.CutAfter("upstream", 100)
	lostResponse.Toxicity, lostRequest.Toxicity = 0.25, 0.03
	lossy := servers.Toxiproxy(t, site, lostResponse, lostRequest)

	generate(t, "gitea", document).run("GITEA_URL="+site, "GITEA_CUT_URL="+servers.Toxiproxy(t, site, servers.CutAfter("downstream", 1<<20)),
		"GITEA_LOSSY_URL="+lossy, "GITEA_USER="+servers.GiteaUser, "GITEA_TOKEN="+token)
}
