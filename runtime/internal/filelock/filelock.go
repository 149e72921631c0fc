// Package filelock gives one holder at a time an open file, among processes and
// within one. The system drops the lock when the file is closed or its process
// dies, so a killed holder blocks no one.
package filelock

import (
	"context"
	"errors"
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
	if err := stillNamed(file, path); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// stillNamed guards against a holder who moved the file away between our
// opening it and our locking it.
func stillNamed(file *os.File, path string) error {
	held, err := file.Stat()
	if err != nil {
		return err
	}
	named, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, named) {
		return errHeld
	}
	return err
}
