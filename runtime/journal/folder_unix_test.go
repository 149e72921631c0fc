//go:build unix

package journal_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/runtime/journal"
)

func TestOpenRefusesAFolderThatIsMeantToBeShared(t *testing.T) {
	const shared = fs.ModeSticky | 0o777
	dir := t.TempDir()
	must(0, os.Chmod(dir, shared))
	if _, err := journal.Open(dir); err == nil || must(os.Stat(dir)).Mode() != fs.ModeDir|shared {
		t.Errorf("got %v, and the mode %v", err, must(os.Stat(dir)).Mode())
	}
}

func TestOpenMakesAnExistingFolderPrivate(t *testing.T) {
	for _, other := range []string{"a.entry", "notes.txt"} {
		dir := t.TempDir()
		if err := errors.Join(os.Chmod(dir, 0o755), os.WriteFile(filepath.Join(dir, other), nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		must(must(journal.Open(dir)).Swap(t.Context(), "b", "", []byte("private")))
		if got := must(os.Stat(dir)).Mode().Perm(); got != 0o700 {
			t.Errorf("the folder that holds %s has mode %o", other, got)
		}
		if got := must(os.Stat(filepath.Join(dir, "b.entry"))).Mode().Perm(); got != 0o600 {
			t.Errorf("the entry has mode %o", got)
		}
	}
}

func TestOpeningAFolderOverAndOverHoldsOneDescriptor(t *testing.T) {
	if _, err := os.ReadDir("/dev/fd"); err != nil {
		t.Skip(err)
	}
	dir := t.TempDir()
	before := len(must(os.ReadDir("/dev/fd")))
	var open []any
	for range 200 {
		open = append(open, must(journal.Open(dir)))
	}
	if more := len(must(os.ReadDir("/dev/fd"))) - before; more > 20 {
		t.Errorf("%d journals hold %d descriptors", len(open), more)
	}
	runtime.KeepAlive(open)
}

func TestDraftsOfKilledWritersAreDropped(t *testing.T) {
	dir := t.TempDir()
	j := must(journal.Open(dir))
	for name, age := range map[string]time.Duration{"a.draft": 0, "b.draft": 2 * time.Hour, "c.draft": 0} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, []byte("half a request"), 0o600), os.Chtimes(path, time.Time{}, time.Now().Add(-age))); err != nil {
			t.Fatal(err)
		}
	}
	must(j.Swap(t.Context(), "a", "", []byte("new")))
	for record, err := range j.Scan(t.Context(), "") {
		if err != nil || string(record.Data) != "new" {
			t.Errorf("Scan gives %q, %v", record.Data, err)
		}
	}
	if left := must(fs.Glob(os.DirFS(dir), "*.draft")); len(left) != 1 || left[0] != "c.draft" {
		t.Errorf("drafts left: %q, want only the recent c.draft", left)
	}
}

func TestWhatRootWritesBelongsToTheFoldersOwner(t *testing.T) {
	const service = 65534
	dir := t.TempDir()
	if err := os.Chown(dir, service, service); err != nil {
		t.Skip(err)
	}
	must(must(journal.OpenExisting(dir)).Swap(t.Context(), "a", "", []byte("settled")))
	if uid := must(os.Stat(filepath.Join(dir, "a.entry"))).Sys().(*syscall.Stat_t).Uid; uid != service {
		t.Errorf("the entry belongs to %d", uid)
	}
}
