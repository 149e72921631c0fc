package decide_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide"
	"github.com/tenaz-go/tenaz/generator/decide/internal/decidetest"
	"github.com/tenaz-go/tenaz/generator/load"
)

// A few reads take a paging parameter and return no list, such as a commit with its files.
func TestCorpusListsHaveIterators(t *testing.T) {
	corpus := os.Getenv("TENAZ_CORPUS")
	if corpus == "" {
		t.Skip("TENAZ_CORPUS is not set")
	}
	for document, parameters := range map[string][]string{
		"github/api.github.com.json": {"page", "per_page"},
		"stripe/spec3.yaml":          {"starting_after", "page"},
		"asana/asana_oas.yaml":       {"offset"},
		"oxide/oxide.json":           {"page_token"},
	} {
		api, _, err := decide.Build(decidetest.Must(load.File(filepath.Join(corpus, "specs", document), load.Options{})), decide.Options{})
		if err != nil {
			t.Fatal(err)
		}
		paged, found := 0, 0
		for _, op := range api.Operations {
			if op.Method == http.MethodGet && slices.ContainsFunc(op.Params, func(p *contract.Param) bool { return slices.Contains(parameters, p.At.Name) }) {
				if paged++; op.Pages != nil {
					found++
				}
			}
		}
		if t.Logf("%s: %d of %d", document, found, paged); found == 0 || found < paged*9/10 {
			t.Errorf("%s has too few iterators", document)
		}
	}
}
