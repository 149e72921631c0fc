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
	var group sync.WaitGroup
	for _, scenario := range reliability.Scenarios {
		if expected := verdict(scenario.Name); expected != "" && scenario.On&reliability.Shop != 0 {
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
	t.Parallel()
	reported := []string{
		"Response lost after commit, POST with no key",
		"429 with `Retry-After: 2`, POST with no key",
		"429 with `Retry-After: 3600`",
		"503 on a GET",
		"500 before commit",
		"500 after commit, and no key is kept",
		"412 on a PUT",
		"503 after commit, and the key expires during `Retry-After`",
		"The same, with the token added by `oauth2.Transport`",
		"402 stored, and a key that the caller derives",
		"Killed, and run again with a new token, keys kept by credential",
		"Killed, POST with no key",
		"HTTP/2 stream reset after commit, POST with no key",
		"HTML from a proxy, with 200",
		"`{}` from a gateway, with 200",
		"An error envelope, with 200",
		"POST redirected with 301",
		"Every connection lost, key in the query",
		"A list's second page is cut",
		"A list's second page is `{}`, with 200",
		"Download corrupted",
	}
	want(t, rivals.Tenaz, func(scenario string) string {
		switch {
		case slices.Contains(reported, scenario):
			return "error"
		case scenario == "Response lost, and the replay is a 409":
			return "applied"
		}
		return "done"
	})
}

func TestEachKindOfHarmIsSeen(t *testing.T) {
	t.Parallel()
	want(t, rivals.Retryable, func(scenario string) string {
		return map[string]string{
			"Process killed in mid-call and run again":                        "done, **1 duplicate**",
			"Killed, and run again with a new token, keys kept by credential": "done, **1 duplicate**",
			"503 after commit, and the key expires during `Retry-After`":      "done, **1 duplicate**",
			"The same, with the token added by `oauth2.Transport`":            "done, **1 duplicate**",
			"HTTP/2 stream reset after commit, POST with no key":              "done, **1 duplicate**",
			"POST redirected with 301":                                        "done, **1 lost write**",
			"A list's second page is `{}`, with 200":                          "done, **2 lost items**",
			"GET redirected to another host, key in a header":                 "done, **1 leak**",
			"Download corrupted":                                              "done, **1 wrong byte**",
		}[scenario]
	})
	want(t, rivals.NetHTTP, func(scenario string) string {
		return map[string]string{"Every connection lost, key in the query": "error, **1 leak**"}[scenario]
	})
}
