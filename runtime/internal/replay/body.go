// Package replay streams a request body as often as it is needed, and refuses
// to when the bytes would not be the same.
package replay

import (
	"context"
	"errors"
	"io"
	"sync"
)

// ErrChanged says that a source did not give the bytes that it gave before, or
// not as many as it announced.
var ErrChanged = errors.New("the body's source changed or cannot be read twice")

// Opener opens a source at its start.
type Opener func() (io.ReadCloser, error)

// Body is a sequence of fixed bytes and streamed sources. It has one reader at
// a time, and Rewind must succeed between one and the next.
type Body struct {
	segments []segment
	reading  sync.Mutex // held while a source is being read
}

type segment struct {
	fixed  []byte
	source *source
}

// AddBytes appends fixed bytes.
func (b *Body) AddBytes(fixed []byte) { b.segments = append(b.segments, segment{fixed: fixed}) }

// AddFile appends a source, and opens it to learn its size.
func (b *Body) AddFile(open Opener) error {
	file := &source{open: open, checked: true}
	if err := file.measure(); err != nil {
		return err
	}
	b.segments = append(b.segments, segment{source: file})
	return nil
}

// AddTrusted appends a source of known size whose owner checks its content.
func (b *Body) AddTrusted(open Opener, size int64) {
	b.segments = append(b.segments, segment{source: &source{open: open, size: size}})
}

// Len returns the number of bytes, or -1 where a source does not tell.
func (b *Body) Len() int64 {
	var total int64
	for _, s := range b.segments {
		total += int64(len(s.fixed))
		if s.source != nil {
			if s.source.size < 0 {
				return -1
			}
			total += s.source.size
		}
	}
	return total
}

// Rewind makes sure that the next reader gives what the earlier ones gave. It
// reads through each source that has been read from.
func (b *Body) Rewind(ctx context.Context) error {
	// A source may block in Read for good, and ctx must still end the wait.
	done := make(chan error, 1)
	go func() {
		b.reading.Lock()
		defer b.reading.Unlock()
		var err error
		for _, s := range b.segments {
			if s.source != nil && err == nil {
				err = s.source.rewind(ctx)
			}
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close closes the sources that were opened and never read.
func (b *Body) Close() {
	for _, s := range b.segments {
		if s.source != nil {
			s.source.close()
		}
	}
}

// Reader is one pass over a Body. Close may be called during Read.
type Reader struct {
	body *Body
	rest []segment
	used int // of rest[0].fixed

	mu      sync.Mutex
	current *pass
	closed  bool
	failure error
}

// NewReader starts a pass.
func (b *Body) NewReader() *Reader { return &Reader{body: b, rest: b.segments} }

func (r *Reader) Read(p []byte) (int, error) {
	r.body.reading.Lock()
	defer r.body.reading.Unlock()
	for len(r.rest) > 0 {
		n, err := r.readSegment(p)
		if isEnd(err) {
			r.rest, r.used, err = r.rest[1:], 0, nil
			r.closeCurrent()
		}
		if err != nil {
			r.fail(err)
			return 0, err
		}
		if n > 0 || len(p) == 0 {
			return n, nil
		}
	}
	return 0, io.EOF
}

func (r *Reader) readSegment(p []byte) (int, error) {
	s := r.rest[0]
	current, err := r.passOver(s.source)
	if err != nil {
		return 0, err
	}
	if s.source != nil {
		return current.Read(p)
	}
	n := copy(p, s.fixed[r.used:])
	if r.used += n; r.used == len(s.fixed) {
		return n, io.EOF
	}
	return n, nil
}

func (r *Reader) passOver(source *source) (*pass, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, io.ErrClosedPipe
	}
	var err error
	if source != nil && r.current == nil {
		r.current, err = source.start()
	}
	return r.current, err
}

func (r *Reader) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && r.failure == nil {
		r.failure = err
	}
}

// Err returns the failure of a source, if there was one before Close.
func (r *Reader) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failure
}

// Close ends the pass.
func (r *Reader) Close() error {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.closeCurrent()
	return nil
}

func (r *Reader) closeCurrent() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.current != nil {
		r.current.file.Close()
		r.current = nil
	}
}
