package artifacts_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

func TestRangesAreSequentialAndAtMostEightMiB(t *testing.T) {
	r := newRig(t, server.Config{})
	digest := r.store.Put("b1", server.Synthetic(1, 17<<20))
	for _, opt := range []runtime.CallOption{nil, runtime.BlockSize(64 << 20)} {
		r.inject(nil)
		stream, err := r.ReadBlobVerified("b1", nil).Open(t.Context(), opt)
		must(t, err)
		_, err = io.Copy(io.Discard, stream)
		must(t, errors.Join(err, stream.Close()))
		r.wantRanges("0-8388607", "8388608-16777215", "16777216-17825791")
		for _, req := range r.seen(read) {
			if req.Header.Get("If-Range") != `"`+digest+`"` || req.Header.Get("Accept-Encoding") != "identity" {
				t.Errorf("headers %v", req.Header)
			}
		}
	}
}

func TestMemoryIsTwoBlocksWhateverTheSize(t *testing.T) {
	r := newRig(t, server.Config{})
	r.store.Put("b1", server.Synthetic(1, 96<<20))
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	stream, err := r.ReadBlobVerified("b1", nil).Open(t.Context())
	must(t, err)
	_, err = io.Copy(io.Discard, stream)
	must(t, errors.Join(err, stream.Close()))
	goruntime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated >= 24<<20 {
		t.Errorf("allocated %d MiB", allocated>>20)
	}
}

// inProcess answers without a socket, which would hold synctest's clock still.
type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}

func TestIdleReaderCausesNoRequestBeyondTheNextAndNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := server.New(server.Config{})
		store.Put("b1", server.Synthetic(1, 10*block))
		var ranges, active atomic.Int32
		counted := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if active.Add(1) > 1 {
				t.Error("two requests at once")
			}
			defer active.Add(-1)
			if r.Header.Get("Range") != "" {
				ranges.Add(1)
			}
			time.Sleep(time.Second)
			store.ServeHTTP(w, r)
		})
		client, err := artifacts.New("http://127.0.0.1", runtime.WithHTTPClient(&http.Client{Transport: inProcess{counted}}))
		must(t, err)
		stream, err := client.ReadBlobVerified("b1", nil).Open(t.Context(), smallBlocks)
		must(t, err)
		defer stream.Close()

		for _, step := range []struct{ read, ranges int32 }{{0, 0}, {1, 2}, {block - 1, 2}, {1, 3}} {
			_, err := io.CopyN(io.Discard, stream, int64(step.read))
			must(t, err)
			time.Sleep(time.Hour)
			if ranges.Load() != step.ranges {
				t.Fatalf("%d ranges after reading %d more bytes, want %d", ranges.Load(), step.read, step.ranges)
			}
		}
		_, err = io.Copy(io.Discard, stream)
		must(t, err)
	})
}

func TestParallelFetchesThatManyRangesAndDeliversThemInOrder(t *testing.T) {
	r := newRig(t, server.Config{})
	want, together := r.blob(1, 20*block+1), gather(3)
	r.fail(read, together.fault)
	got, err := r.download(nil, runtime.Parallel(3))
	must(t, err)
	wantBytes(t, got, want)
	if together.most != 3 {
		t.Errorf("%d ranges at once", together.most)
	}
}

func TestStreamBehavesAsAReader(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 2*block+7)
	stream, err := r.ReadBlobVerified("b1", nil).Open(t.Context(), smallBlocks)
	must(t, err)
	defer stream.Close()
	must(t, iotest.TestReader(stream, want))
}

func TestReplyThatIsNotTheExactRangeIsAProtocolError(t *testing.T) {
	weaken := server.Rewrite(func(w *httptest.ResponseRecorder) { w.Header().Set("ETag", "W/"+w.Header().Get("ETag")) })
	chunked := server.Fault(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		server.SetHeader("Content-Length", "")(w, r, next)
		_ = http.NewResponseController(w).Flush()
	})
	for name, fault := range map[string]server.Fault{
		"the whole object": server.IgnoreRange,
		"200 for 206":      server.Rewrite(func(w *httptest.ResponseRecorder) { w.Code = http.StatusOK }),
		"another range":    server.ShiftRange(1),
		"another total":    server.SetHeader("Content-Range", "bytes 1000-1999/3001"),
		"no total":         server.SetHeader("Content-Range", "bytes 1000-1999/*"),
		"no Content-Range": server.SetHeader("Content-Range", ""),
		"another length":   server.SetHeader("Content-Length", "1001"),
		"no length":        chunked,
		"another ETag":     server.SetHeader("ETag", `"other"`),
		"a weak ETag":      weaken,
		"no ETag":          server.SetHeader("ETag", ""),
		"an encoding":      server.SetHeader("Content-Encoding", "gzip"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, server.Config{})
			want := r.blob(1, 3*block)
			r.fail(read, fault, 2)
			got, err := r.download(nil)
			wantKind(t, err, runtime.KindProtocol)
			wantBytes(t, got, want[:block])
			r.wantCount(read, 2)
		})
	}
}

func TestBodyOfAWrongReplyIsNotRead(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, block)
	r.fail(read, func(w http.ResponseWriter, req *http.Request, _ http.Handler) {
		_ = http.NewResponseController(w).Flush()
		<-req.Context().Done() // a client that reads would stall
	})
	_, err := r.download(nil, runtime.WithRetry(runtime.Retry{Stall: -1}))
	wantKind(t, err, runtime.KindProtocol)
}

func TestObjectThatChangesUnderWayIsAProtocolError(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 3*block)
	r.fail(read, after(func() { r.blob(2, 3*block) }), 1)
	_, err := r.download(nil)
	wantKind(t, err, runtime.KindProtocol)
}

func TestPassingStatusesRepeatARangeAndOthersDecide(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, block)
	for _, kind := range []string{describe, read} {
		for _, status := range []int{429, 500, 502, 503, 504} {
			r.fail(kind, server.Refuse(status), 1)
			_, err := r.download(nil)
			must(t, err)
			r.wantCount(kind, 2)
		}
		for _, status := range []int{401, 403, 404, 408, 416} {
			r.fail(kind, server.Refuse(status))
			if _, err := r.download(nil); wantKind(t, err, runtime.KindAPI).Status != status || !errors.Is(err, artifacts.CodeUnavailable) {
				t.Errorf("status %d gave %v", status, err)
			}
			r.wantCount(kind, 1)
		}
	}
}

// cdn serves data under its own tag, and has every range of r redirected there.
func cdn(t *testing.T, r *rig, data []byte, tag func(nth int) string) (received chan http.Header) {
	received = make(chan http.Header, 100)
	origin := serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		received <- req.Header
		if len(received) == 2 {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("ETag", tag(len(received)))
		http.ServeContent(w, req, "", time.Time{}, server.Bytes(data))
	}))
	r.fail(read, func(w http.ResponseWriter, req *http.Request, _ http.Handler) {
		http.Redirect(w, req, origin+"/object?signature=SIGNED", http.StatusTemporaryRedirect)
	})
	return received
}

func TestRedirectToACDNUsesItsTagAndKeepsSecrets(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	received := cdn(t, r, want, func(int) string { return `"cdn"` })
	got, err := r.download(nil)
	must(t, err)
	wantBytes(t, got, want)
	r.wantRanges("0-999", "1000-1999", "1000-1999", "2000-2999")
	for _, ifRange := range []string{"", `"cdn"`, `"cdn"`, `"cdn"`} {
		if header := <-received; header.Get("If-Range") != ifRange || header.Get("Authorization") != "" {
			t.Errorf("the CDN got %v, want If-Range %s and no credential", header, ifRange)
		}
	}
	if log := r.logged.text.String(); log == "" || strings.Contains(log, "SIGNED") {
		t.Errorf("log: %q", log)
	}
}

func TestCDNWithAnotherTagOrOtherBytesFails(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	for _, tag := range []func(int) string{func(n int) string { return fmt.Sprintf(`"%d"`, n) }, func(int) string { return `W/"cdn"` }} {
		cdn(t, r, want, tag)
		_, err := r.download(nil)
		if wantKind(t, err, runtime.KindProtocol); strings.Contains(err.Error(), "SIGNED") {
			t.Error(err)
		}
	}
	cdn(t, r, content(2, 3*block), func(int) string { return `"cdn"` })
	_, err := r.download(nil)
	wantKind(t, err, runtime.KindIntegrity)
}

func TestBrokenBlockIsFetchedAgainWholeAndAlone(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	r.fail(read, server.CutResponse(block/2), 2, 3)
	got, err := r.download(nil)
	must(t, err)
	wantBytes(t, got, want)
	r.wantRanges("0-999", "1000-1999", "1000-1999", "1000-1999", "2000-2999")
}

func TestNothingOfABlockThatKeepsBreakingIsDelivered(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	r.fail(read, server.CutResponse(block-1), 2, 3, 4, 5)
	got, err := r.download(nil)
	if wantKind(t, err, runtime.KindTransport).Attempts != 4 {
		t.Error(err)
	}
	wantBytes(t, got, want[:block])
}

func TestNoFailureMatchesEOF(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, block)
	for _, fault := range []server.Fault{server.LoseRequest, server.LoseResponse, server.CutResponse(0), server.CutResponse(1)} {
		r.fail(read, fault)
		_, err := r.download(nil)
		if wantKind(t, err, runtime.KindTransport); errors.Is(err, io.EOF) {
			t.Errorf("%v would pass for success", err)
		}
	}
	r.fail(read, server.LoseRequest)
	if _, err := r.ReadBlob(t.Context(), "b1", nil); errors.Is(err, io.EOF) || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the plain operation gave %v", err)
	}
}

func TestStatusThatIsNeitherARangeNorARefusalIsAProtocolError(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, block)
	for _, status := range []int{http.StatusNotModified, http.StatusFound} {
		r.fail(read, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(status) })
		_, err := r.download(nil)
		wantKind(t, err, runtime.KindProtocol)
		r.wantCount(read, 1)
	}
}

func TestSilentRangeIsAStallWhateverItsMediaType(t *testing.T) {
	r := newRig(t, server.Config{})
	digest := r.store.Put("b1", server.Synthetic(1, block))
	r.fail(read, func(w http.ResponseWriter, req *http.Request, _ http.Handler) {
		maps.Copy(w.Header(), http.Header{
			"Content-Type": {"text/event-stream"}, "Content-Range": {"bytes 0-999/1000"}, "Content-Length": {"1000"}, "Etag": {`"` + digest + `"`},
		})
		w.WriteHeader(http.StatusPartialContent)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-req.Context().Done():
		case <-time.After(10 * time.Second):
		}
	})
	_, err := r.download(nil, runtime.Expect(block, digest), runtime.WithRetry(runtime.Retry{Attempts: 1, Stall: 100 * time.Millisecond}))
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v, want a stall", err)
	}
}

func TestSizeMayBeWrittenAsAnyWholeNumber(t *testing.T) {
	r := newRig(t, server.Config{})
	digest := r.store.Put("b1", server.Synthetic(1, block))
	for size, usable := range map[string]bool{"1000.0": true, "1e3": true, "1000.5": false, "1e30": false} {
		r.fail(describe, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			_, _ = io.WriteString(w, `{"length": `+size+`, "digest": "`+digest+`"}`)
		})
		if _, err := r.download(nil); usable {
			must(t, err)
		} else {
			wantKind(t, err, runtime.KindSchema)
		}
	}
}

func TestRangesShareOneBudget(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 5*block)
	r.fail(read, server.LoseResponse, 1, 3, 5)
	got, err := r.download(nil, runtime.WithRetry(runtime.Retry{Budget: 2}))
	wantKind(t, err, runtime.KindTransport)
	wantBytes(t, got, want[:2*block])
	r.wantCount(read, 5)
}

func TestEachHundredMiBEarnsARepeat(t *testing.T) {
	r := newRig(t, server.Config{})
	r.store.Put("b1", server.Synthetic(1, 112<<20))
	r.fail(read, server.LoseRequest, 1, 15, 16)
	stream, err := r.ReadBlobVerified("b1", nil).Open(t.Context(), runtime.WithRetry(runtime.Retry{Budget: 1}))
	must(t, err)
	defer stream.Close()
	_, err = io.Copy(io.Discard, stream)
	wantKind(t, err, runtime.KindTransport)
	r.wantCount(read, 16)
}

func TestLastBlockIsWithheldUnlessTheDigestMatches(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 3*block)
	for nth := 1; nth <= 3; nth++ {
		r.fail(read, server.FlipByte(7), nth)
		got, err := r.download(nil, runtime.WithProgress(func(done, total int64) {
			if done == total {
				t.Error("progress reported the end")
			}
		}))
		if wantKind(t, err, runtime.KindIntegrity); len(got) != 2*block {
			t.Errorf("%d bytes were delivered", len(got))
		}
		r.wantCount(read, 3)
	}
}

func TestResumeYieldsOnlyTheRest(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	var reported []int64
	got, err := r.download(want[:1500], runtime.WithProgress(func(done, _ int64) { reported = append(reported, done) }))
	must(t, err)
	wantBytes(t, got, want[1500:])
	r.wantRanges("1500-2499", "2500-2999")
	if !slices.Equal(reported, []int64{1500, 2500, 3000}) {
		t.Errorf("progress %v", reported)
	}

	r.inject(nil)
	got, err = r.download(want)
	must(t, err)
	wantBytes(t, got, nil)
	r.wantRanges()
}

func TestWrongPrefixEndsInAnIntegrityError(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	for _, prefix := range [][]byte{content(2, 10), content(2, 3*block), append(want, 0)} {
		_, err := r.download(prefix)
		wantKind(t, err, runtime.KindIntegrity)
	}
}

type readerAtFunc func([]byte, int64) (int, error)

func (f readerAtFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

func TestPrefixIsReadInBoundedPieces(t *testing.T) {
	r := newRig(t, server.Config{})
	data, largest := server.Synthetic(1, 12<<20), 0
	r.store.Put("b1", data)
	prefix := io.NewSectionReader(readerAtFunc(func(p []byte, offset int64) (int, error) {
		largest = max(largest, len(p))
		return data.ReadAt(p, offset)
	}), 0, data.Size())
	stream, err := r.ReadBlobVerified("b1", nil).Resume(t.Context(), prefix)
	must(t, err)
	defer stream.Close()
	if _, err := stream.Read(make([]byte, 1)); err != io.EOF || largest > 1<<20 {
		t.Errorf("%v after reads of up to %d bytes", err, largest)
	}

	broken := io.NewSectionReader(readerAtFunc(func([]byte, int64) (int, error) { return 0, errors.New("bad disk") }), 0, 1)
	_, err = r.ReadBlobVerified("b1", nil).Resume(t.Context(), broken)
	wantKind(t, err, runtime.KindStorage)
}

func TestEmptyObjectIsVerifiedWithoutARange(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 0)
	got, err := r.download(nil)
	must(t, err)
	wantBytes(t, got, nil)
	_, err = r.download(nil, runtime.Expect(0, strings.Repeat("0", 64)))
	wantKind(t, err, runtime.KindIntegrity)
	r.wantRanges()
}

func TestExpectStandsInForDescribe(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 2*block)
	digest := server.Digest(server.Bytes(want))
	got, err := r.download(nil, runtime.Expect(2*block, "sha256:"+strings.ToUpper(digest)))
	must(t, err)
	wantBytes(t, got, want)
	r.wantCount(describe, 0)

	r.inject(nil)
	for _, bad := range []runtime.CallOption{runtime.Expect(-1, digest), runtime.Expect(1, digest[1:]), runtime.Parallel(-1), runtime.BlockSize(-1)} {
		_, err := r.download(nil, bad)
		wantKind(t, err, runtime.KindInvalid)
	}
	r.wantRanges()
}

func TestDescriptionWithoutASizeOrDigestIsASchemaError(t *testing.T) {
	r := newRig(t, server.Config{})
	digest := r.store.Put("b1", server.Synthetic(1, 1))
	for _, body := range []string{`<html>`, `{"length": 1}`, `{"length": 1, "digest": "abc"}`, `{"length": -1, "digest": "` + digest + `"}`} {
		r.fail(describe, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = io.WriteString(w, body) })
		_, err := r.download(nil)
		wantKind(t, err, runtime.KindSchema)
		r.wantRanges()
	}
}

func TestCancellingOrClosingEndsAReadThatWaits(t *testing.T) {
	for _, byClosing := range []bool{false, true} {
		r := newRig(t, server.Config{})
		r.blob(1, 3*block)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		stream, err := r.ReadBlobVerified("b1", nil).Open(ctx, smallBlocks)
		must(t, err)
		r.fail(read, func(_ http.ResponseWriter, req *http.Request, _ http.Handler) {
			if byClosing {
				go stream.Close()
			} else {
				cancel()
			}
			<-req.Context().Done()
		}, 2)
		_, err = io.ReadAll(stream)
		if wantKind(t, err, runtime.KindTransport); !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
		if err := stream.Close(); byClosing {
			must(t, err)
		} else {
			wantKind(t, err, runtime.KindTransport)
		}
	}
}

func TestPlainOperationNeitherRecoversNorHashes(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 3*block)
	plain := func(fault server.Fault) ([]byte, error) {
		r.fail(read, fault)
		defer r.wantRanges("")
		result, err := r.ReadBlob(t.Context(), "b1", nil)
		must(t, err)
		defer result.Body.Close()
		return io.ReadAll(result.Body)
	}
	if got, err := plain(server.FlipByte(0)); err != nil || len(got) != 3*block {
		t.Errorf("a flipped byte gave %d bytes and %v", len(got), err)
	}
	_, err := plain(server.CutResponse(block))
	wantKind(t, err, runtime.KindTransport)
}
