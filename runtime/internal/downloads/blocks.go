package downloads

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

const largestBlock = 8 << 20

// errVerified ends the blocks of an object that is whole.
var errVerified = errors.New("the object is whole")

// blocks delivers an object in order, from some offset on. Fetching, hashing
// and the consumer overlap, and hand each other a fixed set of buffers: one for
// each request that may be under way, and one more.
type blocks struct {
	*object
	ctx       context.Context
	cancel    context.CancelFunc
	hash      hash.Hash
	done      int64 // bytes that the consumer has
	blockSize int64
	lanes     int // requests at once

	begin   sync.Once
	running sync.WaitGroup
	free    chan *block // nil stands for a buffer that is yet to be made
	ready   chan *block
	held    *block // by the consumer
}

type block struct {
	data    []byte
	last    bool
	err     error
	fetched chan struct{}
	hashed  chan struct{}
}

// blocksAfter hashes prefix, which may be nil, and prepares to fetch the rest.
// Nothing is requested before the first call of next. The caller calls stop.
func (o *object) blocksAfter(ctx context.Context, prefix *io.SectionReader) (*blocks, error) {
	options := o.session.Transfer()
	b := &blocks{object: o, hash: sha256.New(), blockSize: min(cmp.Or(options.BlockSize, largestBlock), largestBlock)}
	if prefix != nil {
		b.done = prefix.Size()
		if err := hashAll(ctx, b.hash, io.NewSectionReader(prefix, 0, min(b.done, o.size))); err != nil {
			return nil, err
		}
	}
	b.lanes = int(max(1, min(int64(options.Parallel), (o.size-b.done)/b.blockSize+1)))
	b.ctx, b.cancel = context.WithCancel(ctx)
	b.advance(0)
	return b, nil
}

func hashAll(ctx context.Context, hash hash.Hash, content *io.SectionReader) error {
	buffer := make([]byte, min(content.Size(), 256<<10))
	for left := content.Size(); left > 0; {
		if ctx.Err() != nil {
			return fault.Cancelled(ctx)
		}
		n, err := io.ReadFull(content, buffer[:min(left, int64(len(buffer)))])
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			return transfer.Errorf(runtime.KindIntegrity, "the stored bytes end before their stated size")
		}
		if err != nil {
			return transfer.Errorf(runtime.KindStorage, "reading the stored bytes: %w", err)
		}
		hash.Write(buffer[:n])
		left -= int64(n)
	}
	return nil
}

// next returns the following block, which is valid until the next call, or
// errVerified once the whole object is. After using a block, and before
// calling next again, the consumer calls advance.
func (b *blocks) next() ([]byte, error) {
	if b.done >= b.size {
		return nil, cmp.Or(b.verify(), errVerified)
	}
	b.begin.Do(b.start)
	if b.ctx.Err() != nil {
		return nil, fault.Cancelled(b.ctx)
	}
	if b.held != nil {
		b.free <- b.held
	}
	if b.held = <-b.ready; b.held == nil {
		return nil, fault.Cancelled(b.ctx)
	}
	if b.held.err != nil {
		return nil, b.held.err
	}
	return b.held.data, nil
}

func (b *blocks) advance(n int) {
	b.done += int64(n)
	if report := b.session.Transfer().Progress; report != nil && b.done <= b.size {
		report(b.done, b.size)
	}
}

// stop ends the requests under way and waits for them. It may interrupt next.
func (b *blocks) stop() {
	b.cancel()
	b.begin.Do(func() {})
	b.running.Wait()
}

func (b *blocks) start() {
	buffers := b.lanes + 1
	b.free, b.ready = make(chan *block, buffers), make(chan *block, buffers)
	for range buffers {
		b.free <- nil
	}
	requested, offset := make(chan *block, buffers), b.done
	b.running.Go(func() { b.request(offset, requested) })
	b.running.Go(func() { b.deliver(requested) })
}

// request asks for each block as soon as a buffer and a lane are free.
func (b *blocks) request(offset int64, requested chan<- *block) {
	defer close(requested)
	busy := make(chan struct{}, b.lanes)
	for offset < b.size {
		var used *block
		select {
		case used = <-b.free:
		case <-b.ctx.Done():
			return
		}
		select {
		case busy <- struct{}{}:
		case <-b.ctx.Done():
			return
		}
		at, length := offset, min(b.blockSize, b.size-offset)
		offset += length
		next := &block{last: offset == b.size, fetched: make(chan struct{}), hashed: make(chan struct{})}
		if used == nil {
			next.data = make([]byte, length)
		} else {
			<-used.hashed
			next.data = used.data[:length]
		}
		requested <- next
		b.running.Go(func() {
			defer close(next.fetched)
			// A lane that failed stays busy, so that nothing follows in it.
			if next.err = b.fetch(b.ctx, next.data, at); next.err == nil {
				<-busy
			}
		})
	}
}

// deliver hashes the blocks in order. The consumer reads each meanwhile, but
// for the last, which waits for the verdict.
func (b *blocks) deliver(requested <-chan *block) {
	defer close(b.ready)
	for block := range requested {
		<-block.fetched
		if block.err == nil && block.last {
			b.hash.Write(block.data)
			block.err = b.compare()
		}
		b.ready <- block
		if block.err != nil || block.last {
			return
		}
		b.hash.Write(block.data)
		close(block.hashed)
	}
}

// verify judges an object of which nothing is left to fetch.
func (b *blocks) verify() error {
	if b.done > b.size {
		return transfer.Errorf(runtime.KindIntegrity, "the prefix is longer than the object's %d bytes", b.size)
	}
	return b.compare()
}

func (b *blocks) compare() error {
	if got := transfer.Digest(b.hash.Sum(nil)); got != b.digest {
		return transfer.Errorf(runtime.KindIntegrity, "the SHA-256 is %s, not %s", got, b.digest)
	}
	return nil
}
