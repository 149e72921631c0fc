package artifactsserver

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/rand/v2"
)

// patternLength is prime, so that bytes from a wrong offset differ from the
// right ones for any block size.
const patternLength = 262_147

// Synthetic returns size bytes that depend only on seed and take a quarter of a
// MiB of memory whatever the size.
func Synthetic(seed uint64, size int64) *io.SectionReader {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	repeated := make(pattern, min(size, patternLength))
	_, _ = rand.NewChaCha8(key).Read(repeated) // never fails
	return io.NewSectionReader(repeated, 0, size)
}

// Bytes returns content as the server and uploads take it.
func Bytes(content []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// pattern reads as its bytes repeated without end.
type pattern []byte

func (p pattern) ReadAt(into []byte, offset int64) (int, error) {
	for n := 0; n < len(into); {
		n += copy(into[n:], p[(offset+int64(n))%int64(len(p)):])
	}
	return len(into), nil
}
