package artifacts_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// saveAnd saves "b1", and calls do once so many bytes are stored.
func (r *rig) saveAnd(dir string, stored int64, do func()) error {
	return r.ReadBlobVerified("b1", nil).SaveTo(r.t.Context(), filepath.Join(dir, target), smallBlocks, runtime.WithProgress(func(done, _ int64) {
		if done == stored {
			do()
		}
	}))
}

func TestSaveToPublishesNoFileButTheOneThatItVerified(t *testing.T) {
	for name, spoil := range map[string]func(path string) error{
		"deleted":   os.Remove,
		"truncated": func(path string) error { return os.Truncate(path, 10) },
		"extended":  func(path string) error { return os.Truncate(path, 4*block) },
		"replaced": func(path string) error {
			return errors.Join(os.Remove(path), os.WriteFile(path, content(2, 3*block), 0o600))
		},
		"overwritten": func(path string) error {
			file, err := os.OpenFile(path, os.O_WRONLY, 0)
			if err == nil {
				_, err = file.WriteString("other bytes")
			}
			return errors.Join(err, file.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, server.Config{})
			want := r.blob(1, 3*block)
			for _, stored := range []int64{block, 3 * block} {
				dir := t.TempDir()
				must(t, os.WriteFile(filepath.Join(dir, target), []byte("old"), 0o600))
				wantKind(t, r.saveAnd(dir, stored, func() { must(t, spoil(filepath.Join(dir, partialData))) }), runtime.KindStorage)
				wantFile(t, filepath.Join(dir, target), []byte("old"))
				must(t, r.save(dir))
				wantFile(t, filepath.Join(dir, target), want)
				wantFolder(t, dir, target)
			}
		})
	}
}

func TestSaveToWhoseFilesAreDeletedLeavesTheNextOneAlone(t *testing.T) {
	for _, stored := range []int64{block, 3 * block} {
		r := newRig(t, server.Config{})
		want, dir := r.blob(1, 3*block), t.TempDir()
		begun, firstEnded, second := make(chan struct{}), make(chan struct{}), make(chan error)
		err := r.saveAnd(dir, stored, func() {
			must(t, errors.Join(os.Remove(filepath.Join(dir, partialData)), os.Remove(filepath.Join(dir, partialNote))))
			go func() {
				second <- r.saveAnd(dir, block, func() {
					close(begun)
					<-firstEnded
				})
			}()
			<-begun
		})
		wantFolder(t, dir, partialData, partialNote)
		close(firstEnded)
		wantKind(t, err, runtime.KindStorage)
		must(t, <-second)
		wantFile(t, filepath.Join(dir, target), want)
		wantFolder(t, dir, target)
	}
}

func TestSavesTakeTurnsThoughTheLockIsDeleted(t *testing.T) {
	r := newRig(t, server.Config{})
	want, dir := r.blob(1, 3*block), t.TempDir()
	r.store.Put("other", server.Synthetic(2, 5*block))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	firstEnded, second := make(chan struct{}), make(chan error)
	must(t, r.saveAnd(dir, block, func() {
		must(t, os.Remove(filepath.Join(dir, partialNote)))
		described := make(chan struct{})
		r.fail(describe, after(func() { close(described) }))
		go func() {
			second <- r.ReadBlobVerified("other", nil).SaveTo(ctx, filepath.Join(dir, target), runtime.WithProgress(func(int64, int64) { <-firstEnded }))
		}()
		<-described
	}))
	wantFile(t, filepath.Join(dir, target), want)
	close(firstEnded)
	must(t, <-second)
	wantFile(t, filepath.Join(dir, target), content(2, 5*block))
	wantFolder(t, dir, target)
}

func TestSaveToThatDiedBetweenItsRenamesFetchesNothingAgain(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	dir := r.interrupt()
	must(t, errors.Join(os.Remove(filepath.Join(dir, partialData)), os.WriteFile(filepath.Join(dir, target+".tenaz-done"), want, 0o600)))
	must(t, r.save(dir))
	r.wantRanges()
	wantFile(t, filepath.Join(dir, target), want)
	wantFolder(t, dir, target)
}

func TestCloseReturnsTheStreamsFailure(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 3*block)
	for kind, fault := range map[runtime.Kind]server.Fault{
		runtime.KindIntegrity: server.FlipByte(0), runtime.KindProtocol: server.IgnoreRange, runtime.KindAPI: server.Refuse(http.StatusForbidden),
	} {
		r.fail(read, fault)
		for _, drain := range []func(io.Reader){
			func(stream io.Reader) { _, _ = io.ReadAll(stream) },
			func(stream io.Reader) { _, _ = io.Copy(io.Discard, stream) },
		} {
			stream, err := r.ReadBlobVerified("b1", nil).Open(t.Context(), smallBlocks)
			must(t, err)
			drain(stream)
			var closers sync.WaitGroup
			closers.Go(func() { _ = stream.Close() })
			wantKind(t, stream.Close(), kind)
			closers.Wait()
		}
	}
}

func TestCloseJudgesAStreamThatHadNothingToRead(t *testing.T) {
	r := newRig(t, server.Config{})
	whole := r.blob(1, block)
	closeAfter := func(prefix []byte, opts ...runtime.CallOption) error {
		stream, err := r.ReadBlobVerified("b1", nil).Resume(t.Context(), server.Bytes(prefix), opts...)
		must(t, err)
		return stream.Close()
	}
	must(t, closeAfter(whole))
	must(t, closeAfter(whole[:10]))
	wantKind(t, closeAfter(content(2, block)), runtime.KindIntegrity)
	wantKind(t, closeAfter(content(1, block+1)), runtime.KindIntegrity)
	wantKind(t, closeAfter(nil, runtime.Expect(0, server.Digest(server.Bytes(whole)))), runtime.KindIntegrity)
}
