package transfers_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tenaz-go/tenaz/golden/fixtures/receipts"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

// receiptSink answers each step of an upload, and keeps nothing.
func receiptSink(w http.ResponseWriter, r *http.Request) {
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("ETag", `"0123456789abcdef0123456789abcdef"`)
	fmt.Fprint(w, `{"id": "u1", "address": "a", "href": "/store", "part_size": 8388608, "tag": "0123456789abcdef0123456789abcdef", "name": "film"}`)
}

// The baseline hashes the file and sends it in one PUT. Each upload has parts of 8 MiB.
// That in ranges takes the SHA-1 of each and of the whole, and a CRC-32C. A named one
// takes a SHA-256 too, and syncs the journal after each part.
func BenchmarkUploadWithReceipts(b *testing.B) {
	o, sink := newObject(b, gib), httptest.NewServer(http.HandlerFunc(receiptSink))
	b.Cleanup(sink.Close)
	j, err := journal.Open(b.TempDir())
	must(b, err)
	client, err := receipts.New(sink.URL, runtime.WithJournal(j, "bench"))
	must(b, err)
	named := func() runtime.CallOption { return runtime.Once(rand.Text()) }
	signed, ranges := client.OpenSignedResumable(nil), client.OpenRangesResumable(nil)
	run := func(name string, send func(context.Context) error) {
		b.Run(name, func(b *testing.B) {
			compare(b, gib, hashAndPUT(sink.URL, o), func() error { return send(b.Context()) })
		})
	}
	run("signed", func(ctx context.Context) error { return errorOf(signed.SendFile(ctx, o.path)) })
	run("signed-named", func(ctx context.Context) error { return errorOf(signed.SendFile(ctx, o.path, named())) })
	run("ranges", func(ctx context.Context) error { return errorOf(ranges.SendFile(ctx, o.path)) })
	run("ranges-named", func(ctx context.Context) error { return errorOf(ranges.SendFile(ctx, o.path, named())) })
}

func errorOf[R any](_ R, err error) error { return err }
