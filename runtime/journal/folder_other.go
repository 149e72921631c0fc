//go:build !unix

package journal

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

func readFile(path string) (data []byte, err error) {
	err = whileShared(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

func rename(from, to string) error {
	return whileShared(func() error { return os.Rename(from, to) })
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

type renames struct{}

// sync makes the new name of a file durable. Windows cannot sync a folder
// that os.Open has opened, but flushing a file flushes its metadata too.
func (renames) sync(file *os.File, _ string) error { return file.Sync() }

func syncFolder(string) error { return nil }

func matchOwner(*os.File, fs.FileInfo, fs.FileInfo) {}
