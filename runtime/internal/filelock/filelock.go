// Package filelock gives one holder at a time an open file, among processes and
// within one. The system drops the lock when the file is closed or its process
// dies, so a killed holder blocks no one.
package filelock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

const (
	firstPause = time.Millisecond
	lastPause  = 50 * time.Millisecond
)

// Open opens the file at path for reading and writing, creating it with perm if
// it is absent, and waits until it holds the lock or ctx ends. Closing the file
// releases the lock. The holder may remove or rename the file: those who wait
// then go on to whatever has the name next.
func Open(ctx context.Context, path string, perm fs.FileMode) (*os.File, error) {
	// A blocking lock could not be cancelled, so this polls.
	for pause := firstPause; ; pause = min(2*pause, lastPause) {
		file, err := tryOpen(path, perm)
		if !errors.Is(err, errHeld) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

var errHeld = errors.New("the file is locked")

func tryOpen(path string, perm fs.FileMode) (*os.File, error) {
	file, err := openLocked(path, perm)
	if err != nil {
		return nil, err
	}
	// The last holder may have moved it between our opening and our locking it.
	if err = StillAt(file, path); err == nil {
		return file, nil
	}
	file.Close()
	if errors.Is(err, ErrDisplaced) {
		return nil, errHeld
	}
	return nil, err
}

// ErrDisplaced matches the error for a file that has lost its name. A lock keeps
// no one from deleting the file, and another may then be made in its place.
var ErrDisplaced = errors.New("the file was removed or replaced while it was in use")

// StillAt returns nil only if path names file.
func StillAt(file *os.File, path string) error {
	held, err := file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, named) {
		return fmt.Errorf("%s: %w", path, ErrDisplaced)
	}
	return err
}

// Remove deletes a file that is held, but never one that has taken its place.
func Remove(file *os.File) {
	if StillAt(file, file.Name()) == nil {
		_ = os.Remove(file.Name())
	}
}
