package charset_test

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/tenaz-go/tenaz/runtime/internal/charset"
)

func FuzzAStreamInUTF16ReadsAsTheWholeDoes(f *testing.F) {
	for _, seed := range []string{"", "\x00a", "\x00", "\xd8\x3d\xde\x00", "\xd8\x3d", "\xde\x00\x00a", "\xff\xfd", "\xfe\xff\xff\xfe"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		want, misfit := charset.Decode("utf-16be", data)
		stream, _ := charset.Stream("utf-16", bytes.NewReader(slices.Concat([]byte("\xfe\xff"), data)))
		got, err := io.ReadAll(iotest.OneByteReader(stream))
		if (err == nil) != (misfit == nil) || err == nil && !bytes.Equal(got, want) {
			t.Errorf("got %q, %v; want %q, %v", got, err, want, misfit)
		}
	})
}
