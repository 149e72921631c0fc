package runtime

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"mime"
	"path/filepath"
	"reflect"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/replay"
)

// File is a binary body, or a file in a multipart body.
type File struct {
	Name        string
	ContentType string
	// Open is called for each attempt and must give the same bytes each time.
	// The client closes what it returns. Where it fails the second time or gives
	// other bytes, the request is not repeated.
	Open func() (io.ReadCloser, error)

	opened *atomic.Bool // set where the content can be read only once
}

// FileAt returns the file at path, which is streamed when the request is sent. Its
// ContentType is a guess from the extension, and yields to the declared type of a part.
func FileAt(path string) File {
	return File{
		Name:        filepath.Base(path),
		ContentType: mime.TypeByExtension(filepath.Ext(path)),
		Open:        replay.AtPath(path),
	}
}

// FileOf returns a file that holds content.
func FileOf(name string, content []byte) File {
	return File{Name: name, Open: func() (io.ReadCloser, error) {
		return memoryFile{bytes.NewReader(content)}, nil
	}}
}

// FileFrom returns a file that can be read only once, so a request that has
// begun to send it is not repeated. The caller closes reader.
func FileFrom(name string, reader io.Reader) File {
	opened := new(atomic.Bool)
	return File{Name: name, opened: opened, Open: func() (io.ReadCloser, error) {
		if value := reflect.ValueOf(reader); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
			return nil, errNilReader
		}
		if opened.Swap(true) {
			return nil, errReadOnce
		}
		size, err := replay.SizeOf(reader)
		return sizedReader{io.NopCloser(reader), size}, err
	}}
}

var (
	errReadOnce  = errors.New("a file from FileFrom cannot be read twice")
	errNilReader = errors.New("the reader given to FileFrom is nil")
)

type sizedReader struct {
	io.ReadCloser
	size int64
}

func (r sizedReader) Size() int64 { return r.size }

// memoryFile keeps the reader's Size and Seek, which io.NopCloser would hide.
type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// Equal reports whether two files have the same name, type and content, which it
// reads. A file from [FileFrom] is left unread, and equals only its own copies.
func (f File) Equal(other File) bool {
	if f.Name != other.Name || f.ContentType != other.ContentType || f.opened != other.opened {
		return false
	}
	if f.Open == nil || other.Open == nil || f.opened != nil {
		return (f.Open == nil) == (other.Open == nil)
	}
	sum := f.digest()
	return sum != nil && bytes.Equal(sum, other.digest())
}

// digest returns nil for a file that cannot be read.
func (f File) digest() []byte {
	reader, err := f.Open()
	if err != nil || reader == nil {
		return nil
	}
	defer reader.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, reader); err != nil {
		return nil
	}
	return sum.Sum(nil)
}

// MarshalJSON writes the content as a string, for a File that stands in a JSON body.
func (f File) MarshalJSON() ([]byte, error) {
	if f.Open == nil {
		return nil, errNoOpen
	}
	reader, err := f.Open()
	if err != nil || reader == nil {
		return nil, cmp.Or(err, errNoOpen)
	}
	defer reader.Close()
	content, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	return codec.Marshal(string(content))
}

// UnmarshalJSON takes a string as the content.
func (f *File) UnmarshalJSON(data []byte) error {
	var content string
	if err := codec.Unmarshal(data, &content); err != nil {
		return err
	}
	*f = FileOf("", []byte(content))
	return nil
}

var errNoOpen = errors.New("a File has no Open")
