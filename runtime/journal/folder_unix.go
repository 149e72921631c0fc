//go:build unix

package journal

import (
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
)

func readFile(path string) ([]byte, error) { return os.ReadFile(path) }

func rename(from, to string) error { return os.Rename(from, to) }

// renames lets one sync of a folder serve every rename that came before it.
type renames struct {
	made   atomic.Uint64
	mu     sync.Mutex
	synced uint64
}

// sync makes the new name of a file in dir durable.
func (r *renames) sync(_ *os.File, dir string) error {
	own := r.made.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.synced >= own {
		return nil
	}
	covered := r.made.Load()
	if err := syncFolder(dir); err != nil {
		return err
	}
	r.synced = covered
	return nil
}

func syncFolder(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// matchOwner gives a file that root made to the folder's owner. Otherwise a
// service could not read an entry that an administrator has settled.
func matchOwner(file *os.File, info, folder fs.FileInfo) {
	made, owner := info.Sys().(*syscall.Stat_t), folder.Sys().(*syscall.Stat_t)
	if made.Uid == 0 && made.Nlink == 1 && owner.Uid != 0 {
		_ = file.Chown(int(owner.Uid), int(owner.Gid))
	}
}
