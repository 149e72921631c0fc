package runtime

import (
	"bytes"
	"io"
	"mime"
	"os"
	"path/filepath"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
)

// File is a binary body, or a file in a multipart body.
type File struct {
	Name        string
	ContentType string
	// Open is called for each attempt and must give the same bytes each time.
	// The client closes what it returns.
	Open func() (io.ReadCloser, error)
}

// FileAt returns the file at path, which is streamed when the request is sent.
func FileAt(path string) File {
	return File{
		Name:        filepath.Base(path),
		ContentType: mime.TypeByExtension(filepath.Ext(path)),
		Open:        func() (io.ReadCloser, error) { return os.Open(path) },
	}
}

// FileOf returns a file that holds content.
func FileOf(name string, content []byte) File {
	return File{Name: name, Open: func() (io.ReadCloser, error) {
		return memoryFile{bytes.NewReader(content)}, nil
	}}
}

// memoryFile keeps the reader's Size and Seek, which io.NopCloser would hide.
type memoryFile struct{ *bytes.Reader }

func (memoryFile) Close() error { return nil }

// MarshalJSON writes the content as a string, for a File that stands in a JSON body.
func (f File) MarshalJSON() ([]byte, error) {
	if f.Open == nil {
		return []byte(`""`), nil
	}
	reader, err := f.Open()
	if err != nil {
		return nil, err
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
