package uploads

import (
	"context"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

const (
	smallestGrain = 16 << 10
	mostGrains    = 1 << 20
	batchSize     = 256 << 10
)

// source is content as it was when first read. It keeps a checksum for each
// grain of it, so that any range can be read again and proved the same before
// a byte of it is sent, at a small part of the cost of a SHA-256.
type source struct {
	content *io.SectionReader
	size    int64
	digests map[string][]byte // of the whole, by algorithm
	grain   int64
	sums    []uint32
	batches sync.Pool // of *[]byte, each a whole number of grains

	file      *os.File // under content, or nil
	wholeFile bool
	settled   fs.FileInfo // of file, if any change to it would show there
}

func readSource(ctx context.Context, content *io.SectionReader, wholeFile bool, algorithms []string) (*source, *runtime.Error) {
	s := &source{content: content, size: content.Size(), wholeFile: wholeFile, digests: map[string][]byte{}}
	s.grain = max(smallestGrain, s.size/mostGrains)
	if s.grain > batchSize {
		// Sections are often made with the largest size, and buffers must not grow to match.
		if err := s.load(new(make([]byte, 1)), s.size-1, s.size); err != nil {
			return nil, err
		}
	}
	s.batches.New = func() any { return new(make([]byte, min(s.size, max(1, batchSize/s.grain)*s.grain))) }
	under, _, _ := content.Outer()
	s.file, _ = under.(*os.File)

	// Hashing takes longest, so each batch passes through a goroutine for each algorithm.
	running, batches := map[string]hash.Hash{}, make(chan *[]byte, 4)
	var hashing sync.WaitGroup
	last := batches
	for _, algorithm := range algorithms {
		if algorithm == "" || running[algorithm] != nil {
			continue
		}
		hash, in, out := transfer.Hashes[algorithm](), last, make(chan *[]byte, 4)
		running[algorithm], last = hash, out
		hashing.Go(func() {
			defer close(out)
			for batch := range in {
				hash.Write(*batch)
				out <- batch
			}
		})
	}
	hashing.Go(func() {
		for batch := range last {
			s.batches.Put(batch)
		}
	})
	err := s.survey(ctx, batches)
	close(batches)
	hashing.Wait()
	for algorithm, hash := range running {
		s.digests[algorithm] = hash.Sum(nil)
	}
	// A change up to here shows when its bytes are read again to be sent.
	if info, err := s.file.Stat(); err == nil && isSettled(info) {
		s.settled = info
	}
	return s, err
}

// isSettled reports whether the next change to a file will give it another time.
// File times move in ticks, which on some file systems are as long as 2 s.
func isSettled(info fs.FileInfo) bool {
	tick := 50 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return info.Mode().IsRegular() && time.Since(info.ModTime()) > tick
}

// survey notes the checksums, and passes the same bytes on.
func (s *source) survey(ctx context.Context, batches chan<- *[]byte) *runtime.Error {
	for offset := int64(0); offset < s.size; {
		if ctx.Err() != nil {
			return fault.Cancelled(ctx)
		}
		batch := s.batches.Get().(*[]byte)
		if err := s.load(batch, offset, s.size); err != nil {
			return err
		}
		for grain := range slices.Chunk(*batch, int(s.grain)) {
			s.sums = append(s.sums, crc32.ChecksumIEEE(grain))
		}
		offset += int64(len(*batch))
		batches <- batch
	}
	return nil
}

// load fills batch from offset on, with as much as fits before end.
func (s *source) load(batch *[]byte, offset, end int64) *runtime.Error {
	*batch = (*batch)[:min(int64(cap(*batch)), end-offset)]
	switch n, err := s.content.ReadAt(*batch, offset); {
	case n == len(*batch):
		return nil
	case err == nil, err == io.EOF:
		return transfer.Errorf(runtime.KindIntegrity, "the source ends before its %d bytes", s.size)
	default:
		return transfer.Errorf(runtime.KindStorage, "reading the source: %w", err)
	}
}

// reload fills batch with whole grains around offset, and returns those of its
// bytes that lie between offset and end if they are as they were.
func (s *source) reload(batch *[]byte, offset, end int64) ([]byte, error) {
	index := offset / s.grain
	start := index * s.grain
	if err := s.load(batch, start, min(s.size, (end+s.grain-1)/s.grain*s.grain)); err != nil {
		return nil, err
	}
	for grain := range slices.Chunk(*batch, int(s.grain)) {
		if crc32.ChecksumIEEE(grain) != s.sums[index] {
			return nil, errChanged
		}
		index++
	}
	return (*batch)[offset-start : min(int64(len(*batch)), end-start)], nil
}

var errChanged = transfer.Errorf(runtime.KindIntegrity, "the source changed during the upload")

// copyTo writes the bytes from offset to end into a hash.
func (s *source) copyTo(ctx context.Context, hash io.Writer, offset, end int64) error {
	batch := s.batches.Get().(*[]byte)
	defer s.batches.Put(batch)
	for offset < end {
		if ctx.Err() != nil {
			return fault.Cancelled(ctx)
		}
		bytes, err := s.reload(batch, offset, end)
		if err != nil {
			return err
		}
		_, _ = hash.Write(bytes) // a hash never fails
		offset += int64(len(bytes))
	}
	return nil
}

// sum returns the hash of the bytes from offset to end.
func (s *source) sum(ctx context.Context, hash hash.Hash, offset, end int64) ([]byte, error) {
	err := s.copyTo(ctx, hash, offset, end)
	return hash.Sum(nil), err
}

// checkUnchanged looks for changes to what has been sent already. It reads the
// source again unless that is a file whose time vouches for it.
func (s *source) checkUnchanged(ctx context.Context) error {
	if info, err := s.file.Stat(); err == nil {
		if s.wholeFile && info.Size() != s.size {
			return errChanged
		}
		if s.settled != nil && info.Size() == s.settled.Size() && info.ModTime().Equal(s.settled.ModTime()) {
			return nil
		}
	}
	return s.copyTo(ctx, io.Discard, 0, s.size)
}

// body returns the bytes from offset to end as the body of a request.
func (s *source) body(offset, end int64, contentType string) *request.Body {
	return &request.Body{
		Open:        func() (io.ReadCloser, error) { return io.NopCloser(&span{source: s, offset: offset, end: end}), nil },
		Length:      end - offset,
		ContentType: contentType,
	}
}

// span reads a range of a source.
type span struct {
	source      *source
	offset, end int64
	batch       *[]byte
	unread      []byte
}

func (r *span) Read(p []byte) (n int, err error) {
	if r.offset == r.end {
		return 0, io.EOF
	}
	if r.batch == nil {
		r.batch = r.source.batches.Get().(*[]byte)
	}
	if len(r.unread) == 0 {
		if r.unread, err = r.source.reload(r.batch, r.offset, r.end); err != nil {
			return 0, err
		}
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	// Close may come during Read, so only the last Read can give the batch back.
	if r.offset += int64(n); r.offset == r.end {
		r.source.batches.Put(r.batch)
	}
	return n, nil
}
