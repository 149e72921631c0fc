package driver

import (
	"fmt"
	"testing"

	"driver/api"
)

// Gitea gives at most 50 items a page, whatever limit says.
func TestIteratorReturnsEveryIssueOnce(t *testing.T) {
	const issues = 120
	c, ctx := connect(site), t.Context()
	repo := newRepository(t, c)
	for i := range issues {
		must(c.IssueCreateIssue(ctx, owner, repo, &api.IssueCreateIssueParams{Body: &api.CreateIssueOption{Title: fmt.Sprint("issue ", i)}}))
	}
	for _, limit := range []*int64{nil, new(int64(7)), new(int64(40)), new(int64(100))} {
		seen, count := map[int64]bool{}, 0
		for issue, err := range c.IssueListIssuesAll(ctx, owner, repo, &api.IssueListIssuesParams{Limit: limit}) {
			seen[*must(issue, err).Index] = true
			count++
		}
		if count != issues || len(seen) != issues {
			t.Errorf("%d issues, of which %d differ", count, len(seen))
		}
	}
}
