package artifacts_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"

	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

const (
	target      = "model.bin"
	partialData = target + ".tenaz-part"
	partialNote = target + ".tenaz-state"
)

func (r *rig) save(dir string) error {
	return r.ReadBlobVerified("b1", nil).SaveTo(r.t.Context(), filepath.Join(dir, target), smallBlocks)
}

// interrupt leaves two blocks of "b1" in a new folder.
func (r *rig) interrupt() (dir string) {
	r.t.Helper()
	dir = r.t.TempDir()
	r.fail(read, server.Refuse(http.StatusForbidden), 3)
	wantKind(r.t, r.save(dir), runtime.KindAPI)
	wantFolder(r.t, dir, partialData, partialNote)
	r.inject(nil)
	return dir
}

func TestSaveToLeavesOnlyTheTarget(t *testing.T) {
	r := newRig(t, server.Config{})
	for _, size := range []int64{0, 1, 3 * block} {
		for _, name := range []string{target, strings.Repeat("é", 127)} {
			dir, want := t.TempDir(), r.blob(1, size)
			must(t, r.ReadBlobVerified("b1", nil).SaveTo(t.Context(), filepath.Join(dir, name), smallBlocks))
			wantFile(t, filepath.Join(dir, name), want)
			wantFolder(t, dir, name)
		}
	}
}

func TestFailedSaveToLeavesTheOldFile(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 3*block)
	for kind, fault := range map[runtime.Kind]server.Fault{
		runtime.KindIntegrity: server.FlipByte(0), runtime.KindProtocol: server.IgnoreRange, runtime.KindTransport: server.LoseResponse,
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, target), []byte("old"), 0o600))
		r.fail(read, fault)
		wantKind(t, r.save(dir), kind)
		wantFile(t, filepath.Join(dir, target), []byte("old"))
		wantFolder(t, dir, target)
	}
}

func TestSaveToContinuesAPartialFileOfTheSameObject(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 4*block)
	dir := r.interrupt()
	r.fail(describe, server.Refuse(http.StatusUnauthorized), 1)
	wantKind(t, r.save(dir), runtime.KindAPI)
	must(t, r.save(dir))
	r.wantRanges("2000-2999", "3000-3999")
	wantFile(t, filepath.Join(dir, target), want)
	wantFolder(t, dir, target)
}

func TestSaveToStartsOverInTheSameCall(t *testing.T) {
	all := []string{"0-999", "1000-1999", "2000-2999"}
	for name, test := range map[string]struct {
		file    string
		content []byte
		ranges  []string
	}{
		"another object":        {"", nil, all},
		"corrupt data":          {partialData, content(3, 2*block), append([]string{"2000-2999"}, all...)},
		"corrupt and complete":  {partialData, content(3, 3*block), all},
		"more than the object":  {partialData, content(1, 4*block), all},
		"a state cut short":     {partialNote, []byte(`{"version":1,"si`), all},
		"a state of the future": {partialNote, []byte(`{"version":2,"size":3000,"sha256":"` + server.Digest(server.Synthetic(1, 3*block)) + `"}`), all},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, server.Config{})
			want := r.blob(1, 3*block)
			dir := r.interrupt()
			if test.file == "" {
				want = r.blob(2, 3*block)
			} else {
				must(t, os.WriteFile(filepath.Join(dir, test.file), test.content, 0o600))
			}
			must(t, r.save(dir))
			r.wantRanges(test.ranges...)
			wantFile(t, filepath.Join(dir, target), want)
			wantFolder(t, dir, target)
		})
	}
}

func TestPartialDownloadOfVersionOneIsContinued(t *testing.T) {
	r := newRig(t, server.Config{})
	want := []byte("This much was stored by version 1, and this is the rest.")
	r.store.Put("b1", server.Bytes(want))
	// The files of the long name are the same, and too long to be committed.
	for name, stem := range map[string]string{target: target, strings.Repeat("n", 244): strings.Repeat("n", 200) + "-365650c55a8e2fa4f2cfe39cc3ff245a"} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("testdata/partial-v1")))
		for _, file := range []string{partialData, partialNote} {
			must(t, os.Rename(filepath.Join(dir, file), filepath.Join(dir, stem+filepath.Ext(file))))
		}
		r.inject(nil)
		must(t, r.ReadBlobVerified("b1", nil).SaveTo(t.Context(), filepath.Join(dir, name)))
		r.wantRanges("34-55")
		wantFile(t, filepath.Join(dir, name), want)
		wantFolder(t, dir, name)
	}
}

func TestSaveToThatDiedAfterItsRenameFetchesNothingAgain(t *testing.T) {
	r := newRig(t, server.Config{})
	want := r.blob(1, 3*block)
	for _, renamed := range []bool{true, false} {
		dir := r.interrupt()
		must(t, os.Remove(filepath.Join(dir, partialData)))
		found, ranges := want, 0
		if !renamed {
			found, ranges = content(2, 3*block), 3
		}
		must(t, os.WriteFile(filepath.Join(dir, target), found, 0o600))
		must(t, r.save(dir))
		r.wantCount(read, ranges)
		wantFile(t, filepath.Join(dir, target), want)
		wantFolder(t, dir, target)
	}
}

func TestSavesToOnePathDoNotMix(t *testing.T) {
	r := newRig(t, server.Config{})
	dir := t.TempDir()
	whole := map[string]bool{}
	var saving sync.WaitGroup
	for i, id := range []string{"a", "b", "c", "d"} {
		whole[r.store.Put(id, server.Synthetic(uint64(i), 20*block))] = true
		saving.Go(func() {
			if err := r.ReadBlobVerified(id, nil).SaveTo(t.Context(), filepath.Join(dir, target), smallBlocks); err != nil {
				t.Error(err)
			}
		})
	}
	saving.Wait()
	got, err := os.ReadFile(filepath.Join(dir, target))
	if must(t, err); !whole[server.Digest(server.Bytes(got))] {
		t.Error("the file is none of the objects")
	}
	wantFolder(t, dir, target)
}

func TestCancelledSaveToKeepsWhatItReported(t *testing.T) {
	r := newRig(t, server.Config{})
	want, dir := r.blob(1, 5*block), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := r.ReadBlobVerified("b1", nil).SaveTo(ctx, filepath.Join(dir, target), smallBlocks, runtime.WithProgress(func(done, _ int64) {
		if done == 2*block {
			cancel()
		}
	}))
	if wantKind(t, err, runtime.KindTransport); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	wantFile(t, filepath.Join(dir, partialData), want[:2*block])
}

func TestSaveToAPlaceThatCannotHoldAFileSendsNothing(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, block)
	dir := t.TempDir()
	for path, kind := range map[string]runtime.Kind{"": runtime.KindInvalid, dir: runtime.KindStorage, filepath.Join(dir, "no", target): runtime.KindStorage} {
		wantKind(t, r.ReadBlobVerified("b1", nil).SaveTo(t.Context(), path), kind)
	}
	r.wantCount(describe, 0)
	wantFolder(t, dir)
}

func TestReplacedFileKeepsItsPermissions(t *testing.T) {
	if goruntime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	r := newRig(t, server.Config{})
	r.blob(1, 3*block)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, target), nil, 0o500))
	wantMode := func(name string, want os.FileMode) {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v, want mode %v", name, info, err, want)
		}
	}
	r.fail(read, after(func() { wantMode(partialData, 0o600) }))
	must(t, r.save(dir))
	wantMode(target, 0o500)
}
