package reliability_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/tenaz-go/tenaz/golden/interop/compare/reliability"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

func TestMain(m *testing.M) {
	reliability.ActAsChild()
	m.Run()
}

// want runs the scenarios at once, since they mostly wait. Those for which
// verdict gives "" are left out.
func want(t *testing.T, rival rivals.Rival, verdict func(scenario string) string) {
	t.Parallel()
	var group sync.WaitGroup
	for _, scenario := range reliability.Scenarios {
		if expected := verdict(scenario.Name); expected != "" {
			group.Go(func() {
				if got, err := scenario.Run(t.Context(), rival); err != nil || got.String() != expected {
					t.Errorf("%s: got %q (%v), want %q", scenario.Name, got, err, expected)
				}
			})
		}
	}
	group.Wait()
}

func TestNoFaultHarmsTenaz(t *testing.T) {
	reported := []string{
		"Response lost after commit, POST with no key", "429 with `Retry-After: 3600`", "500 before commit", "503 on a GET",
		"412 on a PUT", "POST redirected with 301", "Every connection lost, key in the query", "HTML from a proxy, with 200",
		"Download corrupted",
	}
	want(t, rivals.Tenaz, func(scenario string) string {
		if slices.Contains(reported, scenario) {
			return "error"
		}
		return "done"
	})
}

func TestEachKindOfHarmIsSeen(t *testing.T) {
	want(t, rivals.NetHTTP, func(scenario string) string {
		return map[string]string{
			"POST redirected with 301":                        "done, **1 lost write**",
			"GET redirected to another host, key in a header": "done, **1 leak**",
			"Every connection lost, key in the query":         "error, **1 leak**",
			"Process killed in mid-call and run again":        "done, **1 duplicate**",
			"Download corrupted":                              "done, **1 wrong byte**",
		}[scenario]
	})
}
