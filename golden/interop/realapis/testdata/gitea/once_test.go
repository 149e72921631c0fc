package driver

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"driver/api"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

const (
	workers = 8
	names   = 200
	kills   = 50
	// quiet is far longer than a loaded Gitea takes over an issue. Calls wait it out side by side.
	quiet = 20 * time.Second

	workerRole = "TENAZ_TEST_WORKER"
)

// What a worker tells the test, a byte for each.
const (
	sent  = 's'
	found = 'f'
)

func TestMain(m *testing.M) {
	if os.Getenv(workerRole) != "" {
		work(os.Args[1], os.Args[2], must(strconv.Atoi(os.Args[3])))
		return
	}
	m.Run()
}

// wire gives each request a connection of its own, since Toxiproxy strikes connections.
type wire struct{ busy sync.RWMutex }

var unshared = &http.Transport{DisableKeepAlives: true}

func (w *wire) RoundTrip(r *http.Request) (*http.Response, error) {
	w.busy.RLock()
	defer w.busy.RUnlock()
	return unshared.RoundTrip(r)
}

// drain waits for the requests under way.
func (w *wire) drain() {
	w.busy.Lock()
	defer w.busy.Unlock()
}

func journalled(w *wire, folder string) *api.Client {
	return must(api.New(os.Getenv("GITEA_LOSSY_URL")+"/api/v1", api.WithAuthorizationHeaderToken("token "+token),
		runtime.WithJournal(must(journal.Open(folder)), owner),
		runtime.WithRetry(runtime.Retry{Quiet: quiet, Attempts: 10, Refused: true}),
		runtime.WithHTTPClient(&http.Client{Transport: w}),
		runtime.WithLogger(slog.New(slog.DiscardHandler))))
}

func title(number int) string { return "alert " + strconv.Itoa(number) }

func createIssue(ctx context.Context, c *api.Client, repo, title string, opts ...runtime.CallOption) (*api.IssueCreateIssueResult, error) {
	params := &api.IssueCreateIssueParams{Body: &api.CreateIssueOption{Title: title}}
	return c.IssueCreateIssue(ctx, owner, repo, params, append(opts, runtime.Once(title))...)
}

// listing finds issues in the repository's list, as the search index lags.
// Gitea numbers issues in a row, so those that it has seen need no second look.
type listing struct {
	client *api.Client
	repo   string

	mu     sync.Mutex
	issues map[string]api.Issue
	// newest is the number up to which all issues are known, and began when the last look began.
	newest int64
	began  time.Time
}

func (l *listing) find(ctx context.Context, title string) (*api.IssueCreateIssueResult, error) {
	asked := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, known := l.issues[title]; !known && l.began.Before(asked) {
		if err := l.refresh(ctx); err != nil {
			return nil, err
		}
	}
	issue, known := l.issues[title]
	if !known {
		return nil, nil
	}
	fmt.Printf("%c", found)
	return &api.IssueCreateIssueResult{Body: issue}, nil
}

// refresh reads the list, newest first, until it has every number up to the highest.
func (l *listing) refresh(ctx context.Context) error {
	began, highest, seen := time.Now(), l.newest, map[int64]bool{}
	for issue, err := range l.client.IssueListIssuesAll(ctx, owner, l.repo, &api.IssueListIssuesParams{Limit: new(int64(20))}) {
		if err != nil {
			return err
		}
		l.issues[*issue.Title], highest = issue, max(highest, *issue.Index)
		if *issue.Index > l.newest {
			seen[*issue.Index] = true
		} else if int64(len(seen)) == highest-l.newest {
			break
		}
	}
	if int64(len(seen)) != highest-l.newest {
		return errors.New("the list has a gap")
	}
	l.newest, l.began = highest, began
	return nil
}

// work makes the calls of its share, and races the next worker for that one's.
func work(repo, folder string, worker int) {
	var w wire
	c := journalled(&w, folder)
	list := &listing{client: connect(site), repo: repo, issues: map[string]api.Issue{}}
	var calls sync.WaitGroup
	for i := range 2 * names / workers {
		name := title((worker+i%2)%workers + i/2*workers)
		done := make(chan struct{})
		calls.Go(func() {
			defer close(done)
			ctx := httptrace.WithClientTrace(context.Background(), &httptrace.ClientTrace{
				WroteRequest: func(httptrace.WroteRequestInfo) { fmt.Printf("%c", sent) },
			})
			look := runtime.Confirm(func(context.Context) (*api.IssueCreateIssueResult, error) {
				return list.find(context.Background(), name)
			})
			var err error
			// A busy Gitea may fail a look.
			for range 5 {
				if _, err = createIssue(ctx, c, repo, name, look); err == nil {
					return
				}
			}
			panic(err)
		})
		// A call that waits for Quiet holds up no other. One that waits for Gitea
		// does, or requests could queue there for longer than Quiet.
		select {
		case <-done:
		case <-time.After(300 * time.Millisecond):
			w.drain()
		}
	}
	calls.Wait()
}

// watch counts what a worker tells, and kills it in the midst of a request when a kill is due.
type watch struct {
	*tally
	worker *exec.Cmd
	doomed bool
}

type tally struct{ sent, found, aimed, killed atomic.Int32 }

func (w *watch) Write(events []byte) (int, error) {
	for _, event := range events {
		if event == found {
			w.found.Add(1)
			continue
		}
		if due, aimed := min(kills, w.sent.Add(1)/3), w.aimed.Load(); !w.doomed && aimed < due && w.aimed.CompareAndSwap(aimed, aimed+1) {
			w.doomed = true
			time.Sleep(rand.N(20 * time.Millisecond))
			_ = w.worker.Process.Kill() // If it has just ended, another is killed in its place.
		}
	}
	return len(events), nil
}

func TestNamedIssuesAreMadeOnceThroughLossesAndKills(t *testing.T) {
	c, ctx, folder := connect(site), t.Context(), t.TempDir()
	repo := newRepository(t, c)
	var total tally
	var shifts sync.WaitGroup
	for i := range workers {
		shifts.Go(func() {
			for {
				worker := exec.CommandContext(ctx, os.Args[0], repo, folder, strconv.Itoa(i))
				w := &watch{tally: &total, worker: worker}
				worker.Env, worker.Stdout, worker.Stderr = append(os.Environ(), workerRole+"=1"), w, os.Stderr
				err := worker.Run()
				if err != nil && w.doomed && worker.ProcessState.ExitCode() == -1 {
					total.killed.Add(1)
					continue
				}
				if w.doomed {
					total.aimed.Add(-1)
				}
				if err != nil {
					t.Errorf("worker %d: %v", i, err)
				}
				return
			}
		})
	}
	shifts.Wait()
	t.Logf("%d requests, %d kills, and %d times Confirm found an issue", total.sent.Load(), total.killed.Load(), total.found.Load())
	if total.killed.Load() != kills || total.found.Load() == 0 {
		t.Errorf("want %d kills, and issues that only Confirm found", kills)
	}

	numbers := map[string]int64{}
	count := int(*must(c.RepoGet(ctx, owner, repo, nil)).Body.OpenIssues)
	for issue, err := range c.IssueListIssuesAll(ctx, owner, repo, &api.IssueListIssuesParams{Limit: new(int64(50))}) {
		numbers[*must(issue, err).Title] = *issue.Index
	}
	if count != names || len(numbers) != names {
		t.Errorf("%d issues with %d titles, want %d", count, len(numbers), names)
	}
	later := journalled(new(wire), folder)
	for i := range names {
		if got, err := createIssue(ctx, later, repo, title(i)); err != nil || !got.Replayed || *got.Body.Index != numbers[title(i)] {
			t.Errorf("%s is issue %d, and its name gives %+v, %v", title(i), numbers[title(i)], got, err)
		}
	}
}
