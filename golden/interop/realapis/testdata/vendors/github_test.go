package driver

import (
	"context"
	"fmt"
	"testing"
	"time"

	"driver/github"

	"github.com/tenaz-go/tenaz/runtime"
)

// forbidden is a 403 of a server whose window ends that long after start.
// From https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api.
func forbidden(message string, remaining int, reset time.Duration, retryAfter string) answer {
	a := answer{403, fmt.Sprintf(`{"message":%q,"status":"403"}`, message), map[string]string{
		"x-ratelimit-limit":     "5000",
		"x-ratelimit-remaining": fmt.Sprint(remaining),
		"x-ratelimit-reset":     fmt.Sprint(start.Add(reset).Unix()),
	}}
	if retryAfter != "" {
		a.header["retry-after"] = retryAfter
	}
	return a
}

func TestGitHub(t *testing.T) {
	const (
		primary   = "API rate limit exceeded for user ID 1."
		secondary = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."
	)
	for name, op := range map[string]struct {
		status int
		call   func(context.Context, *github.Client) error
	}{
		"read": {200, func(ctx context.Context, c *github.Client) error {
			_, err := c.IssuesGetLabel(ctx, "owner", "repo", "bug", nil)
			return err
		}},
		"write": {201, func(ctx context.Context, c *github.Client) error {
			_, err := c.IssuesCreateLabel(ctx, "owner", "repo", &github.IssuesCreateLabelParams{Body: github.IssuesCreateLabelBody{Name: "bug"}})
			return err
		}},
	} {
		v := vendor{
			tokenHeader: "Authorization", unauthorized: answer{status: 401},
			made: func(int) answer { return answer{status: op.status, body: `{"id":1,"name":"bug"}`} },
			write: func(s *server, _ int64, _ ...runtime.CallOption) (string, error) {
				// The document has no security scheme.
				return "1", op.call(s.t.Context(), must(github.New(address, s.with(runtime.WithHeader("Authorization", "Bearer old"))...)))
			},
		}

		for limit, c := range map[string]struct {
			refusal answer
			wait    time.Duration
		}{
			"primary":                    {forbidden(primary, 0, 40*time.Second, ""), 40 * time.Second},
			"secondary with retry-after": {forbidden(secondary, 4000, time.Hour, "20"), 20 * time.Second},
			"secondary with none left":   {forbidden(secondary, 0, 30*time.Second, ""), 30 * time.Second},
			"secondary with no hint":     {forbidden(secondary, 4000, time.Hour, ""), time.Minute},
			"secondary late in a window": {forbidden(secondary, 4000, time.Second, ""), time.Minute},
		} {
			scenario(t, name+" "+limit, v, []turn{{refused: c.refusal}}, func(t *testing.T, s *server) {
				s.makes()
				requests := s.saw(1, 403, op.status)
				if waited := requests[1].at.Sub(requests[0].at); waited < c.wait || waited > c.wait*5/4 {
					t.Errorf("waited %v, want %v", waited, c.wait)
				}
			})
		}

		scenario(t, name+" primary for an hour", v, []turn{{refused: forbidden(primary, 0, time.Hour, "")}}, func(t *testing.T, s *server) {
			if wait := s.fails(runtime.Rejected).RetryAfter; wait != time.Hour {
				t.Errorf("RetryAfter is %v", wait)
			}
			s.saw(0, 403)
		})

		plain := forbidden("Resource not accessible by personal access token", 4000, 30*time.Second, "")
		scenario(t, name+" plain 403", v, []turn{{refused: plain}}, func(t *testing.T, s *server) {
			s.fails(runtime.Rejected)
			s.saw(0, 403)
		})

		if name == "write" {
			turns := []turn{{refused: forbidden(primary, 0, time.Second, "")}, lost}
			scenario(t, "write lost after a limit", v, turns, func(t *testing.T, s *server) {
				s.unsettled()
				s.saw(1, 403, 0)
			})
		}
	}
}

// GitHub asks for exponentially growing waits while a secondary limit lasts.
func TestGitHubSecondaryLimitBacksOff(t *testing.T) {
	limited := turn{refused: forbidden("You have exceeded a secondary rate limit.", 4000, time.Hour, "")}
	scenario(t, "twice", vendor{tokenHeader: "Authorization"}, []turn{limited, limited, limited, limited}, func(t *testing.T, s *server) {
		client := must(github.New(address, s.with(runtime.WithHeader("Authorization", "Bearer old"))...))
		_, err := client.IssuesGetLabel(t.Context(), "owner", "repo", "bug", nil, runtime.WithRetry(runtime.Retry{MaxWait: time.Hour}))
		failure(t, err, runtime.Rejected)
		requests := s.saw(0, 403, 403, 403, 403)
		if waited := requests[3].at.Sub(requests[2].at); waited < 2*time.Minute {
			t.Errorf("the third wait is %v", waited)
		}
	})
}
