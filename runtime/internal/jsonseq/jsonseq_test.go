package jsonseq

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzValuesComeBackWhole(f *testing.F) {
	f.Add([]byte(`{"a":["]\\","\"{",{}]}`))
	f.Add([]byte("12"))
	f.Add([]byte("\x1e{\n\x1e\"\r"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for reader := NewReader(bytes.NewReader(data), "application/json-seq", 8); ; {
			value, err := reader.Next()
			if err != nil {
				break
			}
			if len(value) == 0 || len(value) > 10 {
				t.Fatalf("read %q", value)
			}
		}
		compact, spread := jsontext.Value(data).Clone(), jsontext.Value(data).Clone()
		if compact.Compact() != nil || spread.Indent() != nil {
			return
		}
		for media, record := range map[string][]byte{"application/jsonl": compact, "application/json-seq": append([]byte{recordSeparator}, spread...)} {
			reader := NewReader(bytes.NewReader(bytes.Repeat(append(record, '\n'), 2)), media, -1)
			for range 2 {
				if value, err := reader.Next(); err != nil || !bytes.Equal(value, bytes.TrimPrefix(record, []byte{recordSeparator})) {
					t.Fatalf("%q gave %q and %v", record, value, err)
				}
			}
			if _, err := reader.Next(); !errors.Is(err, io.EOF) {
				t.Fatalf("the end is %v", err)
			}
		}
	})
}
