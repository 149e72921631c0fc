// Package journal keeps the idempotency keys of named calls across crashes.
//
// [Open] gives a journal in a folder, for the processes of one machine, and
// [SQL] one in PostgreSQL, for many machines. [Sealed] encrypts either. Hand the
// journal to runtime.WithJournal, and name calls with runtime.Once.
//
// [List], [Settle] and [Prune] are for the people who look after a journal, and
// are safe while clients use it.
package journal

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/filelock"
)

// A record is one file that is only ever replaced whole. Were it appended to, a
// cut could leave an earlier state that looks sound, and with it a second key.
const (
	entrySuffix = ".entry"
	// A draft is the next version of a record, and the lock on that record.
	draftSuffix = ".draft"
)

// abandonedAfter is the age at which a draft counts as left by a killed writer.
const abandonedAfter = time.Hour

type folder struct {
	path    string
	info    fs.FileInfo
	handle  *handle
	witness witness
}

// Open returns the journal in the folder dir, which is created if it is absent.
// Any number of processes on one machine may have it open, any number of times,
// and there is nothing to close. Its files have mode 0600, and dir is made 0700,
// so a folder that must stay open to others, such as /tmp, is refused.
//
// Give an absolute path: a relative one names another, empty journal when the
// program is run from another working folder. If the folder is later moved,
// removed, replaced or emptied, the journal fails and calls no entry absent.
func Open(dir string) (runtime.Journal, error) {
	if err := makeFolder(dir); err != nil {
		return nil, fmt.Errorf("journal: %w", err)
	}
	f, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	if err := f.makePrivate(); err != nil {
		return nil, fmt.Errorf("journal: %s cannot be made private, so name a new folder within it: %w", dir, err)
	}
	return f, nil
}

// OpenExisting is like [Open], but fails where dir is absent and changes
// nothing by itself. It suits tools that look at another program's journal, and
// programs that must not start with an empty one when theirs is missing.
func OpenExisting(dir string) (runtime.Journal, error) {
	f, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func openFolder(dir string) (*folder, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("journal: %w", err)
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("journal: %s is not a folder", dir)
	}
	// A later change of the working folder must not lead to another journal.
	path, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("journal: %w", err)
	}
	f := &folder{path: path}
	if f.handle, f.info, err = openHandle(path); err != nil {
		return nil, fmt.Errorf("journal: %w", err)
	}
	for name, err := range f.names() {
		if err != nil {
			return nil, fmt.Errorf("journal: %w", err)
		}
		if id, ok := strings.CutSuffix(name, entrySuffix); ok && checkID(id) == nil && !entry.IsDelivery(id) {
			f.witness.found(id)
			break
		}
	}
	return f, nil
}

// inPlace fails unless the path still leads to the folder that was opened. To go
// on with a moved folder would split the journal, as later runs open the path.
func (f *folder) inPlace() error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, f.info) {
		return fmt.Errorf("the folder %s has been moved, removed or replaced since it was opened", f.path)
	}
	return err
}

// intact fails unless what the folder lacks can be taken never to have been there.
func (f *folder) intact() error {
	id := f.witness.id()
	if err := f.inPlace(); err != nil || id == "" {
		return err
	}
	err := f.handle.find(id + entrySuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return lost(id)
	}
	return err
}

// makeFolder is os.MkdirAll that also syncs, since an entry is no more durable
// than the folders that lead to it.
func makeFolder(dir string) error {
	if _, err := os.Stat(dir); dir == "" || !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(filepath.Clean(dir))
	if parent != dir {
		if err := makeFolder(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncFolder(parent)
}

// makePrivate keeps others from deleting an entry, and with it a key.
func (f *folder) makePrivate() error {
	switch mode := f.info.Mode(); {
	case mode&0o077 == 0:
		return nil
	case mode&fs.ModeSticky != 0:
		return errors.New("it is meant to be shared")
	default:
		return os.Chmod(f.path, mode&0o700)
	}
}

func (f *folder) Load(ctx context.Context, id string) (runtime.Record, error) {
	record := runtime.Record{ID: id}
	if err := errors.Join(ctx.Err(), checkID(id)); err != nil {
		return record, err
	}
	data, err := f.handle.read(id + entrySuffix)
	if errors.Is(err, fs.ErrNotExist) {
		return record, f.intact()
	}
	if err := cmp.Or(f.inPlace(), err); err != nil {
		return record, err
	}
	f.witness.found(id)
	record.Version, record.Data = versionOf(data), data
	return record, nil
}

func (f *folder) Swap(ctx context.Context, id, version string, data []byte) (string, error) {
	if err := checkID(id); err != nil {
		return "", err
	}
	draft, err := filelock.Open(ctx, filepath.Join(f.path, id+draftSuffix), 0o600)
	if err != nil {
		return "", err
	}
	defer draft.Close()
	if err := f.replace(ctx, draft, id, version, data); err != nil {
		filelock.Remove(draft)
		return "", err
	}
	if err := f.handle.sync(draft); err != nil {
		return "", err
	}
	if version == "" {
		f.witness.made(id)
	}
	return versionOf(data), nil
}

func (f *folder) replace(ctx context.Context, draft *os.File, id, version string, data []byte) error {
	current, err := f.Load(ctx, id)
	if err != nil {
		return err
	}
	if current.Version != version {
		return runtime.ErrStale
	}
	if err := resetDraft(draft, f.info); err != nil {
		return err
	}
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	if err := filelock.StillAt(draft, draft.Name()); err != nil {
		return err
	}
	return f.handle.rename(id+draftSuffix, id+entrySuffix)
}

// Remove does not sync: a record that comes back does no harm.
func (f *folder) Remove(ctx context.Context, id, version string) error {
	if checkID(id) != nil || !entry.IsDelivery(id) {
		return errNoDelivery
	}
	draft, err := filelock.Open(ctx, filepath.Join(f.path, id+draftSuffix), 0o600)
	if err != nil {
		return err
	}
	defer draft.Close()
	defer filelock.Remove(draft)
	current, err := f.Load(ctx, id)
	if err != nil || current.Version != version {
		return cmp.Or(err, runtime.ErrStale)
	}
	return os.Remove(filepath.Join(f.path, id+entrySuffix))
}

// resetDraft drops what a killed writer left in a draft.
func resetDraft(draft *os.File, folder fs.FileInfo) error {
	info, err := draft.Stat()
	if err != nil {
		return err
	}
	matchOwner(draft, info, folder)
	if info.Size() == 0 {
		return nil
	}
	return draft.Truncate(0)
}

func (f *folder) Scan(ctx context.Context, prefix string) iter.Seq2[runtime.Record, error] {
	return func(yield func(runtime.Record, error) bool) {
		ids, err := f.ids(ctx, prefix)
		if err != nil {
			yield(runtime.Record{}, err)
			return
		}
		for _, id := range ids {
			if err := ctx.Err(); err != nil {
				yield(runtime.Record{}, err)
				return
			}
			record, err := f.Load(ctx, id)
			if (err != nil || record.Version != "") && !yield(record, err) {
				return
			}
		}
	}
}

// ids lists the folder twice, because some file systems hide a file from a
// listing during which it is replaced.
func (f *folder) ids(ctx context.Context, prefix string) ([]string, error) {
	var ids []string
	seen := map[string]bool{}
	for range 2 {
		for name, err := range f.names() {
			if err := errors.Join(err, ctx.Err()); err != nil {
				return nil, err
			}
			suffix := filepath.Ext(name)
			id := strings.TrimSuffix(name, suffix)
			switch {
			case seen[id] || !strings.HasPrefix(id, prefix) || checkID(id) != nil:
			case suffix == entrySuffix:
				seen[id] = true
				ids = append(ids, id)
			case suffix == draftSuffix:
				removeAbandoned(ctx, filepath.Join(f.path, name))
			}
		}
	}
	return ids, f.intact()
}

func (f *folder) names() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		dir, err := os.Open(f.path)
		if err != nil {
			yield("", err)
			return
		}
		defer dir.Close()
		for {
			names, err := dir.Readdirnames(1024)
			for _, name := range names {
				if !yield(name, nil) {
					return
				}
			}
			if err != nil {
				if err != io.EOF {
					yield("", err)
				}
				return
			}
		}
	}
}

// removeAbandoned deletes an old draft, which may hold a request's body.
func removeAbandoned(ctx context.Context, path string) {
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) < abandonedAfter {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	if draft, err := filelock.Open(ctx, path, 0o600); err == nil {
		filelock.Remove(draft)
		draft.Close()
	}
}

func versionOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// checkID keeps an id from naming a file outside the folder.
func checkID(id string) error {
	if id == "" || strings.Trim(id, "0123456789abcdef-") != "" {
		return fmt.Errorf("%q is not the id of a journal entry", id)
	}
	return nil
}
