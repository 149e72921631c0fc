//go:build unix

package journal

import (
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"weak"
)

// handle reaches the files of the folder that was opened, wherever it is now.
// While it is open, no new folder can get that one's inode and pass for it. The
// garbage collector closes it.
type handle struct {
	root *os.Root

	// One sync of the folder serves every rename that came before it.
	made   atomic.Uint64
	mu     sync.Mutex
	synced uint64
}

// handles has a weak pointer to the handle of each open folder, so that a program
// that opens its journal over and over does not run out of descriptors.
var handles sync.Map

func openHandle(path string) (*handle, fs.FileInfo, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := root.Stat(".")
	if err != nil {
		root.Close()
		return nil, nil, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	folder := [2]any{stat.Dev, stat.Ino}
	if known, ok := handles.Load(folder); ok {
		if h := known.(weak.Pointer[handle]).Value(); h != nil {
			root.Close()
			return h, info, nil
		}
	}
	h := &handle{root: root}
	pointer := weak.Make(h)
	handles.Store(folder, pointer)
	runtime.AddCleanup(h, func(folder [2]any) { handles.CompareAndDelete(folder, pointer) }, folder)
	return h, info, nil
}

func (h *handle) read(name string) ([]byte, error) { return h.root.ReadFile(name) }

func (h *handle) rename(from, to string) error { return h.root.Rename(from, to) }

func (h *handle) find(name string) error {
	_, err := h.root.Lstat(name)
	return err
}

// sync makes the new name of a file durable.
func (h *handle) sync(*os.File) error {
	own := h.made.Add(1)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.synced >= own {
		return nil
	}
	covered := h.made.Load()
	if err := syncOpened(h.root.Open(".")); err != nil {
		return err
	}
	h.synced = covered
	return nil
}

func syncFolder(path string) error { return syncOpened(os.Open(path)) }

func syncOpened(dir *os.File, err error) error {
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
