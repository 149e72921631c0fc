package replay

import (
	"bufio"
	"context"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"sync"
)

// The sums never leave the process, and guard against accidents only.
var seed = maphash.MakeSeed()

func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a failure that wraps io.EOF must not pass for the end
}

// source is something that can be opened, with what is known of its content.
type source struct {
	open    Opener
	size    int64 // -1 is unknown
	checked bool  // its content is compared from one pass to the next

	// The longest start that a pass has read, and whether that was all.
	seen  int64
	sum   uint64
	whole bool

	mu     sync.Mutex
	unread *opened // open, with nothing delivered yet
	closed bool
}

// opened is an open source. Its buffer is for looking one byte ahead; larger
// reads go past it.
type opened struct {
	*bufio.Reader
	io.Closer
}

func (s *source) reopen() (*opened, error) {
	file, err := s.open()
	if err != nil {
		return nil, err
	}
	if file == nil {
		return nil, errors.New("a File's Open returned no reader")
	}
	return &opened{bufio.NewReaderSize(file, 16), file}, nil
}

func (s *source) measure() (err error) {
	if s.unread, err = s.reopen(); err != nil {
		return err
	}
	if s.size, err = SizeOf(s.unread.Closer); err != nil {
		s.close()
		return err
	}
	if s.size == 0 {
		// Files under /proc claim to be empty and are not.
		if _, err := s.unread.Peek(1); err == nil {
			s.size = -1
		} else if !isEnd(err) {
			s.close()
			return err
		}
	}
	return nil
}

// SizeOf returns how many bytes are left in file, or -1.
func SizeOf(file any) (int64, error) {
	size := int64(-1)
	switch file := file.(type) {
	case interface{ Stat() (fs.FileInfo, error) }:
		info, err := file.Stat()
		if err == nil && info.IsDir() {
			return 0, errors.New("a File is a directory")
		}
		if err != nil || !info.Mode().IsRegular() {
			return -1, nil
		}
		size = info.Size()
	case interface{ Len() int }:
		return int64(file.Len()), nil
	case interface{ Size() int64 }:
		size = file.Size()
	}
	seeker, ok := file.(io.Seeker)
	if !ok {
		return size, nil
	}
	at, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return size, nil
	}
	if size < 0 {
		if size, err = seeker.Seek(0, io.SeekEnd); err != nil {
			return -1, nil
		}
		_, err = seeker.Seek(at, io.SeekStart)
	}
	return max(size-at, -1), err
}

// take removes and returns the reader that is open and unread, if there is one.
func (s *source) take() *opened {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := s.unread
	s.unread = nil
	return file
}

func (s *source) keep(file *opened) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		file.Close()
	} else {
		s.unread = file
	}
}

func (s *source) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed = true; s.unread != nil {
		s.unread.Close()
		s.unread = nil
	}
}

func (s *source) start() (*pass, error) {
	file := s.take()
	if file == nil {
		var err error
		if file, err = s.reopen(); err != nil {
			return nil, err
		}
	}
	p := &pass{source: s, file: file}
	p.hash.SetSeed(seed)
	return p, nil
}

// rewind reads the source to its end and then opens it once more. A reader
// that only goes on where it stopped can pass for the start of uniform content,
// but is empty the time after.
func (s *source) rewind(ctx context.Context) error {
	if !s.checked {
		return nil
	}
	if file := s.take(); file != nil {
		s.keep(file)
		return nil
	}
	check, err := s.start()
	if err != nil {
		return err
	}
	for buffer := make([]byte, 64<<10); err == nil; {
		if err = ctx.Err(); err == nil {
			_, err = check.Read(buffer)
		}
	}
	check.file.Close()
	if !isEnd(err) {
		return err
	}
	file, err := s.reopen()
	if err != nil {
		return err
	}
	if _, err := file.Peek(1); err != nil && s.seen > 0 {
		file.Close()
		return ErrChanged
	}
	s.keep(file)
	return nil
}

// pass is one reading of a source. It holds back the bytes at which it finds
// a difference, so that a server never receives the whole of another body.
type pass struct {
	source *source
	file   *opened
	hash   maphash.Hash
	offset int64
}

func (p *pass) Read(buffer []byte) (int, error) {
	s := p.source
	if known := s.seen - p.offset; known > 0 && known < int64(len(buffer)) {
		buffer = buffer[:known]
	}
	n, err := p.file.Read(buffer)
	p.offset += int64(n)
	if err == nil && p.offset == s.size {
		if _, err = p.file.Peek(1); err == nil {
			return 0, ErrChanged
		}
	}
	ended := isEnd(err)
	if s.size >= 0 && (p.offset > s.size || ended && p.offset < s.size) {
		return 0, ErrChanged
	}
	if s.checked && !p.agrees(buffer[:n], ended) {
		return 0, ErrChanged
	}
	return n, err
}

// agrees compares the pass so far with earlier ones, and records what is new.
func (p *pass) agrees(read []byte, ended bool) bool {
	s := p.source
	p.hash.Write(read)
	switch {
	case p.offset < s.seen:
		return !ended
	case p.offset == s.seen && s.seen > 0 && p.hash.Sum64() != s.sum, p.offset > s.seen && s.whole:
		return false
	}
	s.seen, s.sum, s.whole = p.offset, p.hash.Sum64(), s.whole || ended
	return true
}
