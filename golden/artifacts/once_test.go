package artifacts_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

var named = runtime.Once("models/1")

// mortal is the journal of a process that can die, and then records nothing.
type mortal struct {
	runtime.Journal
	dead atomic.Bool
}

func (m *mortal) Swap(ctx context.Context, id, version string, data []byte) (string, error) {
	if m.dead.Load() {
		return "", errors.New("the process is dead")
	}
	return m.Journal.Swap(ctx, id, version, data)
}

func newJournaledRig(t *testing.T) (*rig, *mortal) {
	r := newRig(t, server.Config{})
	folder, err := journal.Open(t.TempDir())
	must(t, err)
	j := &mortal{Journal: folder}
	r.Client, err = artifacts.New(r.url, artifacts.WithBearerAuth(token), runtime.WithJournal(j, "lab"),
		runtime.WithRetry(runtime.Retry{Attempts: 1}), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	must(t, err)
	return r, j
}

// crash sends data, and dies once that request has had its effect.
func (r *rig) crash(j *mortal, data []byte, kind string, nth int) {
	r.t.Helper()
	r.fail(kind, func(w http.ResponseWriter, req *http.Request, next http.Handler) {
		j.dead.Store(true)
		server.LoseResponse(w, req, next)
	}, nth)
	_, err := r.send(data, named, oneByOne)
	wantKind(r.t, err, runtime.KindTransport)
	j.dead.Store(false)
	r.inject(nil)
}

func TestNamedUploadGoesOnAfterACrashAtAnyRequest(t *testing.T) {
	data := content(1, 2*block+1)
	for _, c := range []struct {
		kind       string
		nth, opens int
		missing    []string
	}{
		{open, 1, 1, []string{"1", "2", "3"}},
		{put, 1, 0, []string{"2", "3"}},
		{put, 3, 0, nil},
		{seal, 1, 0, nil},
	} {
		r, j := newJournaledRig(t)
		r.crash(j, data, c.kind, c.nth)
		sealed, err := r.send(data, named)
		r.wantPublished(data, sealed, err)
		r.wantCount(open, c.opens)
		r.wantSlices(c.missing...)
	}
}

func TestFinishedNamedUploadGivesItsResultWithoutSending(t *testing.T) {
	r, j := newJournaledRig(t)
	data := content(1, 2*block)
	first, err := r.send(data, named)
	must(t, err)
	r.inject(func(string, int, *http.Request) server.Fault { return server.LoseRequest })
	again, err := r.send(data, named)
	r.wantPublished(data, again, err)
	if !again.Replayed || again.Status != first.Status {
		t.Errorf("first %+v, again %+v", first.Meta, again.Meta)
	}

	_, err = journal.Prune(t.Context(), j, time.Now().Add(time.Hour))
	must(t, err)
	if _, err = r.send(data, named); wantKind(t, err, runtime.KindInvalid).Outcome != runtime.Applied {
		t.Errorf("once pruned: %v", err)
	}
}

func TestNamedUploadIsNotDoneUntilItsCompletionDecodes(t *testing.T) {
	garbage := func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, "<html>OK</html>")
	}
	for _, fault := range []server.Fault{garbage, server.CutResponse(5)} {
		r, j := newJournaledRig(t)
		data := content(1, 2*block)
		r.fail(seal, fault)
		if _, err := r.send(data, named); err == nil {
			t.Fatal("the completion counted")
		}
		_, err := journal.Prune(t.Context(), j, time.Now().Add(time.Hour))
		must(t, err)
		r.inject(nil)
		sealed, err := r.send(data, named)
		r.wantPublished(data, sealed, err)
		r.wantSlices()
	}
}

func TestANameRefusesOtherContent(t *testing.T) {
	r, j := newJournaledRig(t)
	r.crash(j, content(1, 2*block), put, 1)
	for _, outcome := range []runtime.Outcome{runtime.Unknown, runtime.Applied} {
		_, err := r.send(content(2, 2*block), named)
		if wantKind(t, err, runtime.KindInvalid).Outcome != outcome || !errors.Is(err, runtime.ErrNameReused) {
			t.Errorf("got %v, want ErrNameReused with outcome %v", err, outcome)
		}
		_, err = r.send(content(1, 2*block), named)
		must(t, err)
	}
	r.wantCount(open, 0)
}

func TestRecoverReportsAnUploadAndSendsNothing(t *testing.T) {
	r, j := newJournaledRig(t)
	r.crash(j, content(1, block), open, 1)
	var names []string
	for recovered, err := range r.Recover(t.Context()) {
		wantKind(t, err, runtime.KindInvalid)
		names = append(names, recovered.Name)
	}
	if r.wantCount(open, 0); len(names) != 1 {
		t.Errorf("Recover yields %q", names)
	}
}

func TestExpiredNamedUploadStartsAnewUnlessItMayBePublished(t *testing.T) {
	data := content(1, 2*block)
	for kind, outcome := range map[string]runtime.Outcome{put: runtime.Rejected, seal: runtime.Unknown} {
		r, _ := newJournaledRig(t)
		r.fail(kind, server.LoseRequest)
		_, err := r.send(data, named)
		must(t, r.upload().Abort(t.Context(), upload.ID(err)))
		r.inject(nil)

		_, err = r.send(data, named)
		if wantKind(t, err, runtime.KindAPI).Outcome != outcome || !errors.Is(err, upload.ErrExpired) {
			t.Fatalf("got %v, want ErrExpired with outcome %v", err, outcome)
		}
		if sealed, err := r.send(data, named); outcome == runtime.Rejected {
			r.wantPublished(data, sealed, err)
		} else {
			r.wantCount(open, 0)
		}
	}
}

func TestRacersShareOneNamedUpload(t *testing.T) {
	r, _ := newJournaledRig(t)
	data := content(1, 20*block)
	var racers sync.WaitGroup
	for range 6 {
		racers.Go(func() {
			if _, err := r.send(data, named); err != nil {
				t.Error(err)
			}
		})
	}
	racers.Wait()
	sealed, err := r.send(data, named)
	r.wantPublished(data, sealed, err)
}

func TestOnceNamesNoOtherStepOfATransfer(t *testing.T) {
	r, _ := newJournaledRig(t)
	r.blob(1, block)
	_, err := r.download(nil, named)
	wantKind(t, err, runtime.KindInvalid)
	_, err = r.upload().Resume(t.Context(), "d1", server.Bytes(nil), named)
	wantKind(t, err, runtime.KindInvalid)
	wantKind(t, r.upload().Abort(t.Context(), "d1", named), runtime.KindInvalid)
}
