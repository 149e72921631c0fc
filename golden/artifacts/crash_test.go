//go:build unix

package artifacts_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

const saverVariable = "TENAZ_TEST_SAVER"

// TestMain makes the test binary a program that saves "b1", for other tests to
// kill or to starve of disk space.
func TestMain(m *testing.M) {
	if os.Getenv(saverVariable) == "" {
		os.Exit(m.Run())
	}
	if err := runSaver(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func runSaver(url, path, space string) error {
	if limit, _ := strconv.ParseUint(space, 10, 64); limit > 0 {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			return err
		}
	}
	client, err := artifacts.New(url, artifacts.WithBearerAuth(token))
	if err != nil {
		return err
	}
	return client.ReadBlobVerified("b1", nil).SaveTo(context.Background(), path, smallBlocks)
}

func saver(t *testing.T, url, dir string, space int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], url, filepath.Join(dir, target), strconv.Itoa(space))
	cmd.Env = append(os.Environ(), saverVariable+"=1")
	return cmd
}

func TestFullDiskIsAStorageErrorThatCanBeResumed(t *testing.T) {
	r := newRig(t, server.Config{})
	want, dir := r.blob(1, 4*block), t.TempDir()
	if output, err := saver(t, r.url, dir, 2500).Output(); err == nil || !strings.Contains(string(output), "storage error") {
		t.Fatalf("%v: %s", err, output)
	}
	wantFolder(t, dir, partialData, partialNote)
	r.inject(nil)
	must(t, r.save(dir))
	wantFile(t, filepath.Join(dir, target), want)
	for _, req := range r.seen(read) {
		if rangeStart(req) < 2500 {
			t.Errorf("%s was fetched again", req.Header.Get("Range"))
		}
	}
}

func rangeStart(r *http.Request) (start int64) {
	_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &start)
	return start
}

func TestKilledSaveToFinishesLaterWithoutFetchingStoredBlocksAgain(t *testing.T) {
	random, kills := rand.New(rand.NewPCG(1, 2)), 0
	for round := uint64(0); kills < 60; round++ {
		store, dir := server.New(server.Config{}), t.TempDir()
		want := content(round, 30*block+random.Int64N(block))
		store.Put("b1", server.Bytes(want))
		for finished := false; !finished && !t.Failed(); kills++ {
			finished = saveUntilKilled(t, store, dir, want, 1+random.IntN(12), time.Duration(random.IntN(1000))*time.Microsecond)
		}
		wantFile(t, filepath.Join(dir, target), want)
		wantFolder(t, dir, target)
	}
}

// saveUntilKilled kills a saver some time after its nth request, and reports
// whether SaveTo had finished by then.
func saveUntilKilled(t *testing.T, store http.Handler, dir string, want []byte, nth int, delay time.Duration) bool {
	stored, _ := os.ReadFile(filepath.Join(dir, partialData))
	if published, err := os.ReadFile(filepath.Join(dir, target)); err == nil {
		stored = published
	}
	wantBytes(t, stored, want[:len(stored)])

	// Each saver has its own port, so a request of a dead one is not taken for the next one's.
	requests := make(chan struct{}, 100)
	cmd := saver(t, serve(t, server.Faulty(store, func(r *http.Request) server.Fault {
		if r.Header.Get("Range") != "" && rangeStart(r) < int64(len(stored)) {
			t.Errorf("%s was requested with %d bytes stored", r.Header.Get("Range"), len(stored))
		}
		requests <- struct{}{}
		return nil
	})), dir, 0)
	must(t, cmd.Start())
	exited := make(chan struct{})
	defer close(exited)
	go func() {
		for range nth {
			select {
			case <-requests:
			case <-exited:
				return
			}
		}
		time.Sleep(delay)
		_ = cmd.Process.Kill()
	}()
	if err := cmd.Wait(); cmd.ProcessState.Exited() {
		must(t, err)
	}
	_, noTarget := os.Stat(filepath.Join(dir, target))
	_, noState := os.Stat(filepath.Join(dir, partialNote))
	return noTarget == nil && errors.Is(noState, os.ErrNotExist)
}

func TestSaveToWhoseFilesAreDeletedLeavesAnotherProcessAlone(t *testing.T) {
	r := newRig(t, server.Config{})
	want, dir := r.blob(1, 3*block), t.TempDir()
	other, begun, firstEnded := saver(t, r.url, dir, 0), make(chan struct{}), make(chan struct{})
	err := r.saveAnd(dir, 3*block, func() {
		must(t, os.Remove(filepath.Join(dir, partialData)))
		must(t, os.Remove(filepath.Join(dir, partialNote)))
		r.fail(read, after(func() {
			close(begun)
			<-firstEnded
		}), 3)
		must(t, other.Start())
		<-begun
	})
	wantFolder(t, dir, partialData, partialNote)
	close(firstEnded)
	must(t, other.Wait())
	wantKind(t, err, runtime.KindStorage)
	wantFile(t, filepath.Join(dir, target), want)
	wantFolder(t, dir, target)
}
