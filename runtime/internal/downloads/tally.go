package downloads

import (
	"context"
	"fmt"
	"hash"
	"io"
	"os"

	"github.com/tenaz-go/tenaz/runtime/internal/filelock"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// tally is a data file that is read and then written from start to end, and a
// sum of all those bytes. The SHA-256 vouches for the bytes, and the sum that
// the file still holds them, at a small part of the cost of a second SHA-256.
type tally struct {
	file *os.File
	sum  hash.Hash32
	size int64
}

func (t *tally) add(data []byte) {
	t.sum.Write(data)
	t.size += int64(len(data))
}

// ReadAt must be asked for each kept byte once, and in order.
func (t *tally) ReadAt(data []byte, offset int64) (int, error) {
	n, err := t.file.ReadAt(data, offset)
	t.add(data[:n])
	return n, err
}

// append fails early where the file is lost, which spares the rest of the download.
func (t *tally) append(data []byte) error {
	if err := filelock.StillAt(t.file, t.file.Name()); err != nil {
		return err
	}
	n, err := t.file.WriteAt(data, t.size)
	t.add(data[:n])
	return err
}

// check reads the file back, and empties it if another program has changed it.
func (t *tally) check(ctx context.Context) error {
	info, err := t.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() == t.size {
		found := transfer.NewCRC32C()
		if err := hashAll(ctx, found, io.NewSectionReader(t.file, 0, t.size)); err != nil || found.Sum32() == t.sum.Sum32() {
			return err
		}
	}
	_ = t.file.Truncate(0)
	return fmt.Errorf("%s was changed while it was in use", t.file.Name())
}
