package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// downloadModel saves a blob over a slow link that keeps breaking. The blob is
// the same in every run, so a run goes on where the last one stopped.
func downloadModel(ctx context.Context, out io.Writer, path string, size int64) error {
	store := artifactsserver.New(artifactsserver.Config{})
	store.Put("model", artifactsserver.Synthetic(1, size))
	var requests, cuts atomic.Int32
	server := httptest.NewServer(artifactsserver.Faulty(store, func(*http.Request) artifactsserver.Fault {
		time.Sleep(150 * time.Millisecond)
		if requests.Add(1)%8 != 0 {
			return nil
		}
		cuts.Add(1)
		return artifactsserver.CutResponse(1 << 20)
	}))
	defer server.Close()

	// Warnings about repeats would break up the bar.
	client, err := artifacts.New(server.URL, runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		return err
	}
	var bar *progressbar.ProgressBar
	err = client.ReadBlobVerified("model", nil).SaveTo(ctx, path, runtime.WithProgress(func(done, total int64) {
		if bar == nil {
			fmt.Fprintf(out, "%d of %d MiB are there already; Ctrl-C interrupts\n", done>>20, total>>20)
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionShowBytes(true))
		}
		_ = bar.Set64(done) // a bar that cannot be drawn is no reason to stop
	}))
	fmt.Fprintln(out)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; run the same command to go on")
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s is verified; connections cut on the way: %d\n", path, cuts.Load())
	return nil
}
