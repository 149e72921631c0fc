//go:build unix

package realapis

import (
	"encoding/json"
	"testing"

	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
)

func TestGitHubsExamplePayloadsReachTheirHandlers(t *testing.T) {
	examples := servers.Node(t, "@octokit/webhooks-examples", `process.stdout.write(path.join(pkg, "api.github.com/index.json"))`)
	document := corpusDocument(t, "github")
	// Operations and optimising would only add to the time of compiling.
	flags := []string{"--webhooks"}
	for _, name := range webhookNames(t, document) {
		flags = append(flags, "--include", name)
	}
	generate(t, "githubhooks", document, flags...).run("EXAMPLES="+string(examples), "GOFLAGS='-gcflags=driver/api=-N -l -dwarf=false'")
}

func webhookNames(t *testing.T, document string) (names []string) {
	var report struct {
		Webhooks struct{ Events []struct{ Key string } }
	}
	check(t, json.Unmarshal(tenaz(t, "explain", "--webhooks", "--json", document), &report))
	for _, event := range report.Webhooks.Events {
		names = append(names, event.Key)
	}
	return names
}
