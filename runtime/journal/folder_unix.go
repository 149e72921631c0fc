//go:build unix

package journal

import (
	"io/fs"
	"os"
	"syscall"
)

func readFile(path string) ([]byte, error) { return os.ReadFile(path) }

func rename(from, to string) error { return os.Rename(from, to) }

// syncRename makes the new name of a file in dir durable.
func syncRename(_ *os.File, dir string) error { return syncFolder(dir) }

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
