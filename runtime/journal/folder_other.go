//go:build !unix

package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// handle reaches a folder's files by their paths. It keeps nothing open, since
// Windows would then let no one delete the folder.
type handle struct{ path string }

func openHandle(path string) (*handle, fs.FileInfo, error) {
	// os.Stat would look up the folder's identity only when it is compared.
	dir, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer dir.Close()
	info, err := dir.Stat()
	return &handle{path}, info, err
}

func (h *handle) read(name string) (data []byte, err error) {
	err = whileShared(func() error {
		data, err = os.ReadFile(filepath.Join(h.path, name))
		return err
	})
	return data, err
}

func (h *handle) rename(from, to string) error {
	return whileShared(func() error { return os.Rename(filepath.Join(h.path, from), filepath.Join(h.path, to)) })
}

func (h *handle) find(name string) error {
	return whileShared(func() error {
		_, err := os.Lstat(filepath.Join(h.path, name))
		return err
	})
}

// whileShared repeats an operation for a while, because Windows refuses to
// replace a file that is being read and to read one that is being replaced.
func whileShared(operation func() error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		err := operation()
		shared := errors.Is(err, accessDenied) || errors.Is(err, sharingViolation)
		if !shared || time.Since(start) > 5*time.Second {
			return err
		}
	}
}

// sync makes the new name of a file durable. Windows cannot sync a folder
// that os.Open has opened, but flushing a file flushes its metadata too.
func (*handle) sync(file *os.File) error { return file.Sync() }

func syncFolder(string) error { return nil }

func matchOwner(*os.File, fs.FileInfo, fs.FileInfo) {}
