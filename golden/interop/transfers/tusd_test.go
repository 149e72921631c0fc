package transfers_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tus/tusd/v2/pkg/filestore"
	"github.com/tus/tusd/v2/pkg/handler"
	"github.com/tus/tusd/v2/pkg/memorylocker"
	"golang.org/x/exp/slog"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/fixtures/transfers"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

// tusd serves /files, and keeps each upload in dir under its id.
func tusd(t *testing.T) (url, dir string) { return tusdWithHook(t, nil) }

// tusdWithHook is tusd with a pre-finish hook, which runs once an upload's last byte is stored.
func tusdWithHook(t *testing.T, preFinish func(handler.HookEvent) (handler.HTTPResponse, error)) (url, dir string) {
	dir = t.TempDir()
	store := handler.NewStoreComposer()
	filestore.New(dir).UseIn(store)
	memorylocker.New().UseIn(store)
	routes, err := handler.NewHandler(handler.Config{
		BasePath: "/files/", StoreComposer: store, Logger: slog.New(slog.NewTextHandler(io.Discard, nil)),
		PreFinishResponseCallback: preFinish,
	})
	must(t, err)
	server := httptest.NewServer(http.StripPrefix("/files", routes))
	t.Cleanup(server.Close)
	return server.URL, dir
}

func TestUploadToTusdSurvivesCutConnections(t *testing.T) {
	url, dir := tusd(t)
	var repeated repeats
	client, o := repeated.vault(t, servers.Toxiproxy(t, url, servers.CutAfter("upstream", cutEvery))), newObject(t, largeSize)
	receipt, err := client.CreateFileResumable(nil).SendFile(t.Context(), o.path)
	must(t, err)
	o.wantAt(t, filepath.Join(dir, path.Base(receipt.URL)))
	repeated.wantSome(t)
}

func TestUploadToTusdIsResumedAndAborted(t *testing.T) {
	url, dir := tusd(t)
	o := newObject(t, 20<<20)
	files := new(repeats).vault(t, url).CreateFileResumable(nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := files.SendFile(ctx, o.path, runtime.WithProgress(func(done, _ int64) {
		if done > 0 {
			cancel()
		}
	}))
	id := upload.ID(err)

	_, err = files.Resume(t.Context(), id, artifactsserver.Synthetic(2, o.size))
	if failure, ok := errors.AsType[*runtime.Error](err); !ok || failure.Kind != runtime.KindIntegrity {
		t.Fatalf("resuming with another source: %v", err)
	}
	_, err = files.Resume(t.Context(), id, artifactsserver.Synthetic(1, o.size), runtime.WithProgress(func(done, _ int64) {
		if done == 0 {
			t.Error("the upload started over")
		}
	}))
	must(t, err)
	o.wantAt(t, filepath.Join(dir, path.Base(id)))

	must(t, files.Abort(t.Context(), id))
	if _, err := files.Resume(t.Context(), id, artifactsserver.Synthetic(1, o.size)); !errors.Is(err, upload.ErrExpired) {
		t.Errorf("resuming after Abort: %v", err)
	}
}

// tusRequest is a request of another tus client. The headers are names and values in turn.
func tusRequest(t *testing.T, method, url, body string, headers ...string) http.Header {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Tus-Resumable", "1.0.0")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	must(t, response.Body.Close())
	if response.StatusCode >= 300 {
		t.Fatalf("%s: %s", method, response.Status)
	}
	return response.Header
}

func TestDeferredUploadOfAnotherClientIsFinishedAtTusd(t *testing.T) {
	for _, c := range []struct{ stored, whole string }{{"", "content"}, {"con", "content"}, {"content", "content"}, {"", ""}} {
		t.Run(fmt.Sprint(len(c.stored), " of ", len(c.whole)), func(t *testing.T) {
			var finished atomic.Int32
			url, dir := tusdWithHook(t, func(handler.HookEvent) (handler.HTTPResponse, error) {
				finished.Add(1)
				return handler.HTTPResponse{}, nil
			})
			id := tusRequest(t, http.MethodPost, url+"/files", "", "Upload-Defer-Length", "1").Get("Location")
			tusRequest(t, http.MethodPatch, id, c.stored, "Upload-Offset", "0", "Content-Type", "application/offset+octet-stream")

			source := io.NewSectionReader(strings.NewReader(c.whole), 0, int64(len(c.whole)))
			_, err := new(repeats).vault(t, url).CreateFileResumable(nil).Resume(t.Context(), id, source)
			must(t, err)
			got, err := os.ReadFile(filepath.Join(dir, path.Base(id)))
			must(t, err)
			if string(got) != c.whole || finished.Load() != 1 {
				t.Errorf("tusd holds %q, and finished it %d times", got, finished.Load())
			}
		})
	}
}

func TestUploadFailsWithTusdsPreFinishHook(t *testing.T) {
	url, _ := tusdWithHook(t, func(handler.HookEvent) (handler.HTTPResponse, error) {
		return handler.HTTPResponse{}, errors.New("the scanner is down")
	})
	j, err := journal.Open(filepath.Join(t.TempDir(), "journal"))
	must(t, err)
	client, err := transfers.New(url, new(repeats).options(transfers.WithAPIKey(credential), runtime.WithJournal(j, "studio"))...)
	must(t, err)
	for _, size := range []int64{1000, 0} {
		o, once := newObject(t, size), runtime.Once(fmt.Sprint(size))
		for i, opts := range [][]runtime.CallOption{nil, {once}, {once}} {
			_, err := client.CreateFileResumable(nil).SendFile(t.Context(), o.path, opts...)
			if failure, ok := errors.AsType[*runtime.Error](err); !ok || failure.Outcome != runtime.Unknown {
				t.Errorf("call %d with %d bytes: got %v, want Unknown", i, size, err)
			}
		}
	}
}
