package artifacts_test

import (
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

func (r *rig) upload() *upload.Upload[artifacts.SealDraftResult] {
	return r.OpenDraftResumable(&artifacts.OpenDraftParams{Body: artifacts.DraftRequest{Name: "model"}})
}

func (r *rig) send(data []byte, opts ...runtime.CallOption) (*artifacts.SealDraftResult, error) {
	return r.upload().Send(r.t.Context(), server.Bytes(data), opts...)
}

// wantPublished fails unless the server holds data as its one blob, and no draft.
func (r *rig) wantPublished(data []byte, sealed *artifacts.SealDraftResult, err error) {
	r.t.Helper()
	must(r.t, err)
	blobs := r.store.Digests()
	if len(blobs) != 1 || blobs[sealed.Body.ID] != server.Digest(server.Bytes(data)) || len(r.store.Drafts()) != 0 {
		r.t.Errorf("result %+v, blobs %v, drafts %v", sealed.Body, blobs, r.store.Drafts())
	}
}

// wantOpen fails unless err names the server's one draft and nothing was completed.
func (r *rig) wantOpen(err error) (id string) {
	r.t.Helper()
	if id = upload.ID(err); !slices.Equal(r.store.Drafts(), []string{id}) {
		r.t.Fatalf("%v names %q, and the drafts are %v", err, id, r.store.Drafts())
	}
	r.wantCount(seal, 0)
	r.wantCount(drop, 0)
	return id
}

func (r *rig) wantSlices(want ...string) {
	r.t.Helper()
	var got []string
	for _, req := range r.seen(put) {
		got = append(got, path.Base(req.URL.Path))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		r.t.Errorf("slices %v, want %v", got, want)
	}
}

// abandon leaves an upload of data open with its first two slices.
func (r *rig) abandon(data []byte) (id string) {
	r.t.Helper()
	r.fail(put, server.Refuse(http.StatusForbidden), 3)
	_, err := r.send(data, oneByOne)
	wantKind(r.t, err, runtime.KindAPI)
	defer r.inject(nil)
	return r.wantOpen(err)
}

func TestSendFilePublishesAnySizeAndLeavesParamsAlone(t *testing.T) {
	for _, size := range []int64{0, 1, block, block + 1, 40 * block} {
		r := newRig(t, server.Config{})
		data, file := content(1, size), filepath.Join(t.TempDir(), target)
		must(t, os.WriteFile(file, data, 0o600))
		params, reached := &artifacts.OpenDraftParams{Body: artifacts.DraftRequest{Name: "model"}}, int64(-1)
		sealed, err := r.OpenDraftResumable(params).SendFile(t.Context(), file, runtime.WithProgress(func(done, total int64) {
			if done < reached || total != size {
				t.Errorf("progress %d of %d after %d", done, total, reached)
			}
			reached = done
		}))
		r.wantPublished(data, sealed, err)
		r.wantCount(put, int(max(1, (size+block-1)/block)))
		r.wantCount(status, 0)
		if params.Body.Length != 0 || params.Body.Digest != "" || reached != size {
			t.Errorf("params %+v, progress %d", params, reached)
		}
	}
}

func TestEveryStepRepeatsAsTheSameRequest(t *testing.T) {
	for _, kind := range []string{open, put, seal} {
		for _, fault := range []server.Fault{server.LoseResponse, server.CutRequest(5), server.CutResponse(5), server.Refuse(503)} {
			r := newRig(t, server.Config{})
			data := content(1, 2*block)
			r.fail(kind, fault, 1)
			sealed, err := r.send(data, oneByOne)
			r.wantPublished(data, sealed, err)
			first, second := r.seen(kind)[0], r.seen(kind)[1]
			same := func(name string) bool { return first.Header.Get(name) == second.Header.Get(name) }
			if first.URL.Path != second.URL.Path || !same("Content-Length") || !same("Idempotency-Key") || !same("Slice-Digest") {
				t.Errorf("%s %v was repeated as %s %v", first.URL, first.Header, second.URL, second.Header)
			}
		}
	}
}

func TestOnlyPartsRepeatAfterA500(t *testing.T) {
	for kind, count := range map[string]int{open: 1, put: 4, seal: 1} {
		r := newRig(t, server.Config{})
		r.fail(kind, server.Refuse(http.StatusInternalServerError))
		_, err := r.send(content(1, 1))
		wantKind(t, err, runtime.KindAPI)
		r.wantCount(kind, count)
	}
}

func TestStepsOfAnUploadShareOneBudget(t *testing.T) {
	r := newRig(t, server.Config{})
	r.inject(func(_ string, nth int, _ *http.Request) server.Fault {
		if nth%2 == 1 {
			return server.LoseResponse
		}
		return nil
	})
	_, err := r.send(content(1, 5*block), oneByOne, runtime.WithRetry(runtime.Retry{Budget: 3}))
	if failure := wantKind(t, err, runtime.KindTransport); failure.Outcome != runtime.Unknown || failure.Key == "" {
		t.Error(err)
	}
	r.wantOpen(err)
	r.wantSlices("1", "1", "2", "2", "3")
}

func TestEmptyPartIsSentAgainOnlyIfStatusLacksIt(t *testing.T) {
	for sends, fault := range map[int]server.Fault{1: server.LoseResponse, 2: server.LoseRequest} {
		r := newRig(t, server.Config{})
		r.fail(put, fault, 1)
		sealed, err := r.send(nil)
		r.wantPublished(nil, sealed, err)
		r.wantCount(put, sends)
		r.wantCount(status, 1)
		r.wantCount(seal, 1)
	}
}

func TestCancellingLeavesTheUploadOpenUntilAbort(t *testing.T) {
	r := newRig(t, server.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r.fail(put, after(cancel), 2)
	_, err := r.upload().Send(ctx, server.Synthetic(1, 20*block))
	if wantKind(t, err, runtime.KindTransport); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	id := r.wantOpen(err)

	r.fail(drop, server.LoseResponse, 1)
	must(t, r.upload().Abort(t.Context(), id))
	if drafts := r.store.Drafts(); len(drafts) != 0 {
		t.Errorf("drafts %v", drafts)
	}
	if err := r.upload().Abort(t.Context(), id); !errors.Is(err, upload.ErrExpired) {
		t.Errorf("a second Abort: %v", err)
	}
}

func TestResumeSendsOnlyMissingParts(t *testing.T) {
	r := newRig(t, server.Config{})
	data := content(1, 4*block+1)
	id := r.abandon(data)
	sealed, err := r.upload().Resume(t.Context(), id, server.Bytes(data))
	r.wantPublished(data, sealed, err)
	r.wantSlices("3", "4", "5")
	r.wantCount(open, 0)

	r.inject(nil)
	sealed, err = r.upload().Resume(t.Context(), id, server.Bytes(data))
	r.wantPublished(data, sealed, err)
	r.wantSlices()
	for _, other := range [][]byte{content(2, 4*block+1), data[:4*block], content(1, 6*block)} {
		_, err = r.upload().Resume(t.Context(), id, server.Bytes(other))
		wantKind(t, err, runtime.KindIntegrity)
	}
}

func TestSendUnderAnEarlierKeyFindsItsUpload(t *testing.T) {
	r := newRig(t, server.Config{})
	data := content(1, 3*block)
	r.fail(put, server.Refuse(http.StatusForbidden), 3)
	_, err := r.send(data, oneByOne)
	r.inject(nil)
	sealed, err := r.send(data, runtime.ResumeKey(wantKind(t, err, runtime.KindAPI).Key))
	r.wantPublished(data, sealed, err)
	r.wantSlices("3")
}

func TestResumeWithAnotherSourceSendsAndCompletesNothing(t *testing.T) {
	r := newRig(t, server.Config{})
	data := content(1, 4*block)
	id := r.abandon(data)
	changed := slices.Clone(data)
	changed[block+1]++
	for _, other := range [][]byte{changed, data[:block], data[:block+1], nil} {
		_, err := r.upload().Resume(t.Context(), id, server.Bytes(other))
		wantKind(t, err, runtime.KindIntegrity)
		r.wantOpen(err)
		r.wantSlices()
	}
}

func TestFileThatChangesUnderWayIsNotCompleted(t *testing.T) {
	const size = 100 * block
	overwrite := func(offset int64) func(*os.File) error {
		return func(f *os.File) error { _, err := f.WriteAt([]byte("changed"), offset); return err }
	}
	for name, change := range map[string]func(*os.File) error{
		"ahead": overwrite(size - 10), "behind": overwrite(0), "grown": overwrite(size),
		"shrunk": func(f *os.File) error { return f.Truncate(size - 1) },
	} {
		for _, age := range []time.Duration{0, time.Hour} {
			t.Run(name, func(t *testing.T) {
				r := newRig(t, server.Config{SliceLength: size / 4})
				file, err := os.Create(filepath.Join(t.TempDir(), target))
				must(t, err)
				defer file.Close()
				_, err = file.Write(content(1, size))
				must(t, errors.Join(err, os.Chtimes(file.Name(), time.Time{}, time.Now().Add(-age))))
				r.fail(put, after(func() {
					if err := change(file); err != nil {
						t.Error(err)
					}
				}), 2)
				_, err = r.upload().SendFile(t.Context(), file.Name(), oneByOne)
				wantKind(t, err, runtime.KindIntegrity)
				r.wantOpen(err)
			})
		}
	}
}

func TestSourceThatChangesOrFailsBeforeARepeatIsNotSent(t *testing.T) {
	for kind, spoil := range map[runtime.Kind]func([]byte) error{
		runtime.KindIntegrity: func(p []byte) error { p[0]++; return nil },
		runtime.KindStorage:   func([]byte) error { return errors.New("bad disk") },
	} {
		r := newRig(t, server.Config{})
		var spoilt atomic.Bool
		source := io.NewSectionReader(readerAtFunc(func(p []byte, offset int64) (int, error) {
			n, err := server.Synthetic(1, block).ReadAt(p, offset)
			if spoilt.Load() && spoil(p) != nil {
				return 0, spoil(p)
			}
			return n, err
		}), 0, block)
		r.fail(put, func(w http.ResponseWriter, req *http.Request, next http.Handler) {
			_, _ = io.Copy(io.Discard, req.Body)
			spoilt.Store(true)
			server.LoseRequest(w, req, next)
		}, 1)
		_, err := r.upload().Send(t.Context(), source)
		wantKind(t, err, kind)
		r.wantOpen(err)
	}
}

func TestExpiredUploadMatchesErrExpired(t *testing.T) {
	var late atomic.Int64
	r := newRig(t, server.Config{DraftLifetime: time.Hour, Now: func() time.Time { return time.Now().Add(time.Duration(late.Load())) }})
	expire := after(func() { late.Add(int64(time.Hour)) })
	data := content(1, 3*block)
	wantExpired := func(status int, err error) {
		t.Helper()
		if wantKind(t, err, runtime.KindAPI).Status != status || !errors.Is(err, upload.ErrExpired) {
			t.Errorf("got %v, want ErrExpired with %d", err, status)
		}
	}
	var err error
	for _, nth := range []int{1, 3} {
		r.fail(put, expire, nth)
		_, err = r.send(data, oneByOne)
		wantExpired(http.StatusGone, err)
	}
	_, err = r.upload().Resume(t.Context(), upload.ID(err), server.Bytes(data))
	wantExpired(http.StatusGone, err)
	_, err = r.upload().Resume(t.Context(), "unknown", server.Bytes(data))
	wantExpired(http.StatusNotFound, err)

	r.fail(open, server.Refuse(http.StatusNotFound))
	_, err = r.send(data)
	if wantKind(t, err, runtime.KindAPI); errors.Is(err, upload.ErrExpired) || upload.ID(err) != "" {
		t.Errorf("an upload that never opened: %v", err)
	}
}

func TestFourPartsTravelAtOnceUnlessParallelSaysOtherwise(t *testing.T) {
	for want, opt := range map[int]runtime.CallOption{4: nil, 1: oneByOne, 7: runtime.Parallel(7)} {
		r := newRig(t, server.Config{})
		data, together := content(1, 30*block), gather(want)
		r.fail(put, together.fault)
		sealed, err := r.send(data, opt)
		r.wantPublished(data, sealed, err)
		if together.most != want {
			t.Errorf("%d parts at once, want %d", together.most, want)
		}
	}
}

func TestPartsAreStreamedFromTheSource(t *testing.T) {
	r := newRig(t, server.Config{SliceLength: 4 << 20})
	data := server.Synthetic(1, 6<<20)
	_, err := r.upload().Send(t.Context(), io.NewSectionReader(readerAtFunc(func(p []byte, offset int64) (int, error) {
		if len(p) > 1<<20 {
			t.Errorf("a read of %d bytes", len(p))
		}
		return data.ReadAt(p, offset)
	}), 0, data.Size()))
	must(t, err)
}

func TestCompletionCountsOnlyIfItsBodyDecodes(t *testing.T) {
	for body, outcome := range map[string]runtime.Outcome{
		`{"length": "long"}`: runtime.Applied,
		"<html>OK</html>":    runtime.Unknown, "": runtime.Unknown, "null": runtime.Unknown, "{}": runtime.Unknown,
	} {
		r := newRig(t, server.Config{})
		r.fail(seal, server.Rewrite(func(w *httptest.ResponseRecorder) {
			w.Body.Reset()
			w.Body.WriteString(body)
		}))
		sealed, err := r.send(content(1, block))
		if wantKind(t, err, runtime.KindSchema).Outcome != outcome || sealed != nil || upload.ID(err) == "" {
			t.Errorf("%q gave %v, %v", body, sealed, err)
		}
		r.wantCount(seal, 1)
	}
}

func TestCompletionWithoutItsDeclaredBodyDoesNotCount(t *testing.T) {
	r := newRig(t, server.Config{})
	r.fail(seal, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusNoContent) })
	_, err := r.send(content(1, block))
	if wantKind(t, err, runtime.KindSchema); upload.ID(err) == "" {
		t.Errorf("%v names no upload", err)
	}
}

func TestPublishedUploadThatListsNoPartsIsComparedAsAWhole(t *testing.T) {
	r := newRig(t, server.Config{})
	data := content(1, 2*block)
	r.fail(seal, server.LoseResponse)
	_, err := r.send(data)
	id := upload.ID(err)
	r.fail(status, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		_, _ = io.WriteString(w, `{"phase": "sealed", "digest": "`+server.Digest(server.Bytes(data))+`"}`)
	})
	_, err = r.upload().Resume(t.Context(), id, server.Synthetic(2, 2*block))
	wantKind(t, err, runtime.KindIntegrity)
	sealed, err := r.upload().Resume(t.Context(), id, server.Bytes(data))
	r.wantPublished(data, sealed, err)
}

func TestSectionOfTheLargestSizeIsAnErrorAndNoCrash(t *testing.T) {
	r := newRig(t, server.Config{})
	_, err := r.upload().Send(t.Context(), io.NewSectionReader(server.Synthetic(1, block), 0, math.MaxInt64))
	wantKind(t, err, runtime.KindIntegrity)
	r.wantCount(open, 0)
}

func TestUnusableDraftIsASchemaError(t *testing.T) {
	r := newRig(t, server.Config{})
	for body, id := range map[string]string{`{"slice_length": 5}`: "", `{"ref": "d", "slice_length": 0}`: "d"} {
		r.fail(open, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = io.WriteString(w, body) })
		_, err := r.send(content(1, block))
		if wantKind(t, err, runtime.KindSchema); upload.ID(err) != id {
			t.Errorf("%s: the id is %q", body, upload.ID(err))
		}
		r.wantSlices()
	}
}

func TestBadArgumentsOfAnUploadSendNothing(t *testing.T) {
	r := newRig(t, server.Config{})
	errorOf := func(_ *artifacts.SealDraftResult, err error) error { return err }
	for err, kind := range map[error]runtime.Kind{
		errorOf(r.upload().Send(t.Context(), nil)):                          runtime.KindInvalid,
		errorOf(r.upload().Resume(t.Context(), "", server.Bytes(nil))):      runtime.KindInvalid,
		errorOf(r.upload().Resume(t.Context(), "..", server.Bytes(nil))):    runtime.KindInvalid,
		errorOf(r.upload().SendFile(t.Context(), t.TempDir())):              runtime.KindStorage,
		errorOf(r.upload().SendFile(t.Context(), t.TempDir()+"/not-there")): runtime.KindStorage,
		r.upload().Abort(t.Context(), ""):                                   runtime.KindInvalid,
	} {
		if wantKind(t, err, kind).Outcome != runtime.NotSent {
			t.Error(err)
		}
	}
	if len(r.requests) != 0 {
		t.Errorf("requests %v", r.requests)
	}
}
