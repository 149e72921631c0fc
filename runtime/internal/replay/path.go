package replay

import (
	"io"
	"os"
	"reflect"
)

// AtPath returns the opener of a file on disk. It is never inlined, so that all
// such openers share their code.
//
//go:noinline
func AtPath(path string) Opener {
	return func() (io.ReadCloser, error) { return os.Open(path) }
}

// IsAtPath reports whether AtPath made open. A field that said so would keep
// programs from comparing the structs that hold a file.
func IsAtPath(open Opener) bool {
	return reflect.ValueOf(open).Pointer() == reflect.ValueOf(AtPath("")).Pointer()
}
