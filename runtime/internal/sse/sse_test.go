package sse_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tenaz-go/tenaz/runtime/internal/sse"
)

// read returns each event as id|name|data, and the error that ended the stream.
func read(source io.Reader, limit int64) (events []string, err error) {
	reader := sse.NewReader(source, limit)
	for {
		event, err := reader.Next()
		if err != nil {
			return events, err
		}
		events = append(events, fmt.Sprintf("%s|%s|%s", event.ID, event.Name, event.Data))
	}
}

var streams = []struct {
	name, text string
	want       []string
	end        error
}{
	{"lines join", "data: a\ndata:b\ndata:  c\n\n", []string{"|message|a\nb\n c"}, io.EOF},
	{"every line ending", "data: a\r\rdata: b\r\n\r\ndata: c\n\r", []string{"|message|a", "|message|b", "|message|c"}, io.EOF},
	{"one byte order mark", "\uFEFFdata: a\n\n\uFEFFdata: b\n\n", []string{"|message|a"}, io.EOF},
	{"an id stays and a name does not", "id: 1\nevent: x\ndata: a\n\ndata: b\n\nid\ndata: c\n\n", []string{"1|x|a", "1|message|b", "|message|c"}, io.EOF},
	{"an id with NUL is ignored", "id: 1\n\nid: 2\x00\ndata: a\n\n", []string{"1|message|a"}, io.EOF},
	{"no data is no event", "event: x\n\n: hello\nretry: 5\nData: a\n\ndata\n\n", []string{"|message|"}, io.EOF},
	{"bad UTF-8 is replaced", "data: a\xffb\n\n", []string{"|message|a\uFFFDb"}, io.EOF},
	{"a comment may come last", "data: a\n\n: bye\n", []string{"|message|a"}, io.EOF},
	{"cut within a line", "data: a\n\nda", []string{"|message|a"}, io.ErrUnexpectedEOF},
	{"cut before the blank line", "data: a\r\n", nil, io.ErrUnexpectedEOF},
	{"cut after a name", "event: x\n", nil, io.ErrUnexpectedEOF},
	{"data at the limit", "data: 12345678\ndata: 1234567\n\n", []string{"|message|12345678\n1234567"}, io.EOF},
	{"data over the limit", "data: 12345678\ndata: 12345678\n\n", nil, sse.ErrTooLong},
	{"a comment over the limit", ":" + strings.Repeat("x", 40), nil, sse.ErrTooLong},
}

func TestStreamsAreReadAsTheStandardSays(t *testing.T) {
	for _, stream := range streams {
		if got, err := read(strings.NewReader(stream.text), 16); !slices.Equal(got, stream.want) || !errors.Is(err, stream.end) {
			t.Errorf("%s: got %q, %v, want %q, %v", stream.name, got, err, stream.want, stream.end)
		}
	}
}

func TestEventArrivesWithoutTheByteAfterIt(t *testing.T) {
	source := io.MultiReader(strings.NewReader("data: a\r\r"), iotest.ErrReader(errors.New("read too far")))
	if event, err := sse.NewReader(source, -1).Next(); err != nil || string(event.Data) != "a" {
		t.Errorf("got %q, %v", event.Data, err)
	}
}

var lineEnding = regexp.MustCompile("\r\n|\r|\n")

// readWhole is a second parser, which has the whole stream before it.
func readWhole(text string) (events []string) {
	lines := lineEnding.Split(strings.TrimPrefix(strings.ToValidUTF8(text, "\uFFFD"), "\uFEFF"), -1)
	var id, name string
	var data []string
	for _, line := range lines[:max(len(lines)-1, 0)] {
		field, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case line == "":
			if data != nil {
				events = append(events, id+"|"+cmp.Or(name, "message")+"|"+strings.Join(data, "\n"))
			}
			name, data = "", nil
		case field == "data":
			data = append(data, value)
		case field == "event":
			name = value
		case field == "id" && !strings.Contains(value, "\x00"):
			id = value
		}
	}
	return events
}

func FuzzReader(f *testing.F) {
	for _, stream := range streams {
		f.Add(stream.text, uint8(16))
	}
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		want := readWhole(text)
		got, end := read(strings.NewReader(text), -1)
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if got, err := read(iotest.OneByteReader(strings.NewReader(text)), -1); !slices.Equal(got, want) || !errors.Is(err, end) {
			t.Fatalf("byte by byte: got %q, %v, want %q, %v", got, err, want, end)
		}
		got, err := read(strings.NewReader(text), int64(limit))
		if !slices.Equal(got, want[:len(got)]) || len(got) < len(want) && !errors.Is(err, sse.ErrTooLong) {
			t.Fatalf("under a limit: got %q, %v, want %q", got, err, want)
		}
	})
}
