package transfers_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"testing"

	"github.com/tus/tusd/v2/pkg/filestore"
	"github.com/tus/tusd/v2/pkg/handler"
	"github.com/tus/tusd/v2/pkg/memorylocker"
	"golang.org/x/exp/slog"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

// tusd serves /files, and keeps each upload in dir under its id.
func tusd(t *testing.T) (url, dir string) {
	dir = t.TempDir()
	store := handler.NewStoreComposer()
	filestore.New(dir).UseIn(store)
	memorylocker.New().UseIn(store)
	routes, err := handler.NewHandler(handler.Config{
		BasePath: "/files/", StoreComposer: store, Logger: slog.New(slog.NewTextHandler(io.Discard, nil)),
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
