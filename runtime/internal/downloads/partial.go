package downloads

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/filelock"
)

// These names and state are a stored format, described in docs/formats.md.
const (
	dataSuffix  = ".tenaz-part"
	stateSuffix = ".tenaz-state"
	doneSuffix  = ".tenaz-done"
	longestName = 255
)

// state says which object the data file is the start of. How much of it is
// there is that file's length: a final digest catches what a crash spoiled, so
// nothing is recorded on the way.
type state struct {
	Version int   `json:"version"`
	Size    int64 `json:"size"` // or -1
	// Version 1 knows an object by its digest.
	SHA256 string `json:"sha256,omitzero"`
	// Version 2 knows it by a strong validator, and by digests of the address that
	// was asked and of the one that answered. Claims are what it announced.
	Validator string `json:"validator,omitzero"`
	Asked     string `json:"asked,omitzero"`
	Answered  string `json:"answered,omitzero"`
	Claims    string `json:"claims,omitzero"`
}

// partial is the pair of files beside a target. The state file is their lock.
// Anyone may delete either, so the data is locked too, and no name is trusted
// to stand for the file that was opened under it.
type partial struct {
	target, dataPath, donePath string

	replaced fs.FileInfo // nil where there is no target yet
	lock     *os.File
	stored   state
	data     *os.File // nil before open
}

func lockPartial(ctx context.Context, target string) (*partial, error) {
	stem := stemOf(target)
	p := &partial{target: target, dataPath: stem + dataSuffix, donePath: stem + doneSuffix}
	info, err := os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", target)
	default:
		p.replaced = info
	}
	if p.lock, err = filelock.Open(ctx, stem+stateSuffix, p.workingMode()); err != nil {
		return nil, err
	}
	// A state that cannot be read names no object, and the download starts over.
	if text, err := io.ReadAll(io.LimitReader(p.lock, 4<<10)); err != nil || codec.Unmarshal(text, &p.stored) != nil {
		p.stored = state{}
	}
	// A call that was killed in the midst of publish has left its data here.
	_ = os.Rename(p.donePath, p.dataPath)
	return p, nil
}

// stemOf returns the target's path, shortened where a suffix would not fit.
func stemOf(target string) string {
	folder, name := filepath.Split(target)
	if len(name)+len(stateSuffix) <= longestName {
		return target
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s%s-%x", folder, strings.ToValidUTF8(name[:200], ""), sum[:16])
}

const ownerAccess fs.FileMode = 0o600

// workingMode opens the partial files to no one who cannot read the target.
func (p *partial) workingMode() fs.FileMode {
	if p.replaced == nil {
		return 0o666
	}
	return p.replaced.Mode().Perm()&0o666 | ownerAccess
}

// mayBePublished reports whether an earlier call for o may have died between
// renaming the data and removing the state.
func (p *partial) mayBePublished(o *object) bool {
	_, err := os.Lstat(p.dataPath)
	return p.stored == o.state && errors.Is(err, fs.ErrNotExist)
}

// open opens the data file, and returns its length.
func (p *partial) open(ctx context.Context) (length int64, err error) {
	if p.data, err = filelock.Open(ctx, p.dataPath, p.workingMode()); err != nil {
		if ctx.Err() != nil {
			return 0, fault.Cancelled(ctx)
		}
		return 0, err
	}
	info, err := p.data.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// startOver empties the data file, and makes it that of o. The data goes first,
// so that no crash leaves one object's bytes under another's state.
func (p *partial) startOver(o *object) error {
	text, err := codec.Marshal(o.state)
	if err != nil {
		return err
	}
	info, err := p.data.Stat()
	if err == nil && info.Size() > 0 {
		err = cmp.Or(p.data.Truncate(0), p.data.Sync())
	}
	if err = cmp.Or(err, p.lock.Truncate(0)); err == nil {
		_, err = p.lock.WriteAt(append(text, '\n'), 0)
	}
	p.stored = o.state
	return err
}

// publish puts the data in the target's place, if it is what was verified.
func (p *partial) publish(ctx context.Context, verified *tally) error {
	if p.replaced != nil {
		// Some file systems have no permissions to set. Until the rename the file
		// stays writable, for the call that goes on if this one is killed.
		_ = p.data.Chmod(p.replaced.Mode().Perm() | ownerAccess)
	}
	synced := make(chan error)
	go func() { synced <- p.data.Sync() }()
	if err := cmp.Or(verified.check(ctx), <-synced); err != nil {
		return err
	}
	if err := p.moveData(); err != nil {
		return err
	}
	if p.replaced != nil && p.replaced.Mode()&ownerAccess != ownerAccess {
		_ = p.data.Chmod(p.replaced.Mode().Perm())
	}
	syncFolderOf(p.target)
	return nil
}

// moveData renames in two steps. A rename takes whichever file has the name at
// that instant, so the first goes to a name under which no file is ever made,
// and there it can be seen which one was taken.
func (p *partial) moveData() error {
	if err := filelock.StillAt(p.data, p.dataPath); err != nil {
		return err
	}
	if err := os.Rename(p.dataPath, p.donePath); err != nil {
		return err
	}
	err := filelock.StillAt(p.data, p.donePath)
	if err == nil {
		err = os.Rename(p.donePath, p.target)
	}
	if err != nil {
		_ = os.Rename(p.donePath, p.dataPath)
	}
	return err
}

// release unlocks the files, and removes them unless there are bytes to resume.
func (p *partial) release() {
	if p.data != nil {
		if info, err := p.data.Stat(); err == nil && info.Size() == 0 {
			filelock.Remove(p.data)
		}
		p.data.Close()
	}
	if _, err := os.Lstat(p.dataPath); errors.Is(err, fs.ErrNotExist) {
		filelock.Remove(p.lock)
	}
	p.lock.Close()
}

// syncFolderOf makes a rename durable where the file system has a way to. The
// target has changed by then, so a failure here is not the download's.
func syncFolderOf(path string) {
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}
