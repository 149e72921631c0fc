// Package downloads fetches an object across broken connections, and holds it to
// what is known of it. Package download is its face to users.
//
// A [Verified] download is told the size and digest beforehand, and asks for one
// range after another. A [Resumable] one starts with a plain GET, and learns what
// it can from the response. Either makes an object, whose blocks are hashed and
// handed to a reader or to a partial file in the same way.
package downloads

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

const (
	largestBlock = 8 << 20
	// A response that is followed gives what has arrived, in many small blocks.
	followedBlock, followedBuffers = 256 << 10, 16
)

// object is what one call is to fetch.
type object struct {
	session *send.Session
	size    int64 // or -1
	claims  claims
	state   state // by which a partial file is known to be of it

	// fetch fills block with the bytes at offset. Where it is nil, the object
	// comes from follow, which gives the next bytes and says whether they are the last.
	fetch  func(ctx context.Context, block []byte, offset int64) error
	follow func(ctx context.Context, block []byte) (n int, last bool, err error)
	// lateSHA256 returns a digest that may have come after claims were made, or "". It may be nil.
	lateSHA256 func() string
	// release lets go of a response that is open. It may be nil, and may interrupt the others.
	release func()
}

// errVerified ends the blocks of an object that is whole.
var errVerified = errors.New("the object is whole")

// blocks delivers an object in order, from some offset on. Fetching, hashing
// and the consumer overlap, and hand each other a fixed set of buffers: one for
// each request that may be under way, and one more.
type blocks struct {
	*object
	ctx       context.Context
	cancel    context.CancelFunc
	sums      sums
	done      int64 // bytes that the consumer has
	blockSize int64
	lanes     int // requests at once

	begin   sync.Once
	running sync.WaitGroup
	free    chan *block // nil stands for a buffer that is yet to be made
	ready   chan *block
	held    *block // by the consumer
	ended   bool   // that was the last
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
	b := &blocks{object: o, sums: o.claims.sums(), blockSize: min(cmp.Or(options.BlockSize, largestBlock), largestBlock)}
	if prefix != nil {
		b.done = prefix.Size()
		if err := hashAll(ctx, b.sums, io.NewSectionReader(prefix, 0, cmp.Or(min(b.done, max(o.size, 0)), b.done))); err != nil {
			return nil, err
		}
	}
	b.lanes = int(max(1, min(int64(options.Parallel), (o.size-b.done)/b.blockSize+1)))
	b.ctx, b.cancel = context.WithCancel(ctx)
	if o.release != nil {
		context.AfterFunc(b.ctx, o.release)
	}
	b.advance(0)
	return b, nil
}

func hashAll(ctx context.Context, hash io.Writer, content *io.SectionReader) error {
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
		_, _ = hash.Write(buffer[:n]) // a hash never fails
		left -= int64(n)
	}
	return nil
}

// next returns the following block, which is valid until the next call, or
// errVerified once the whole object is. After using a block, and before
// calling next again, the consumer calls advance.
func (b *blocks) next() ([]byte, error) {
	if b.ended {
		return nil, errVerified
	}
	if b.isWhole() {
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
	if b.ended = b.held.last; b.ended && len(b.held.data) == 0 {
		return nil, errVerified
	}
	return b.held.data, nil
}

// isWhole reports whether nothing is left to fetch. Of a response, only its end shows that.
func (b *blocks) isWhole() bool { return b.ended || b.fetch != nil && b.done >= b.size }

func (b *blocks) advance(n int) {
	b.done += int64(n)
	if report := b.session.Transfer().Progress; report != nil && (b.done <= b.size || b.size < 0) {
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
	buffers, produce := b.lanes+1, b.request
	if b.fetch == nil {
		buffers, produce = followedBuffers, b.read
	}
	b.free, b.ready = make(chan *block, buffers), make(chan *block, buffers)
	for range buffers {
		b.free <- nil
	}
	requested, offset := make(chan *block, buffers), b.done
	b.running.Go(func() { produce(offset, requested) })
	b.running.Go(func() { b.deliver(requested) })
}

// vacant waits for a buffer, and returns a block of that length in it, or nil once
// the blocks are stopped. No block is longer than one before it.
func (b *blocks) vacant(length int64) *block {
	next := &block{fetched: make(chan struct{}), hashed: make(chan struct{})}
	select {
	case used := <-b.free:
		if used == nil {
			next.data = make([]byte, length)
		} else {
			<-used.hashed
			next.data = used.data[:length]
		}
		return next
	case <-b.ctx.Done():
		return nil
	}
}

// request asks for each block as soon as a buffer and a lane are free.
func (b *blocks) request(offset int64, requested chan<- *block) {
	defer close(requested)
	busy := make(chan struct{}, b.lanes)
	for offset < b.size {
		at, length := offset, min(b.blockSize, b.size-offset)
		next := b.vacant(length)
		if next == nil {
			return
		}
		select {
		case busy <- struct{}{}:
		case <-b.ctx.Done():
			return
		}
		offset += length
		next.last = offset == b.size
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

// read takes each block from the object's response as soon as a buffer is free.
func (b *blocks) read(_ int64, requested chan<- *block) {
	defer close(requested)
	for {
		next := b.vacant(followedBlock)
		if next == nil {
			return
		}
		n, last, err := b.follow(b.ctx, next.data)
		next.data, next.last, next.err = next.data[:n], last, err
		close(next.fetched)
		if requested <- next; last || err != nil {
			return
		}
	}
}

// deliver hashes the blocks in order. The consumer reads each meanwhile, but
// for the last, which waits for the verdict.
func (b *blocks) deliver(requested <-chan *block) {
	defer close(b.ready)
	for block := range requested {
		<-block.fetched
		if block.err == nil && block.last {
			b.sums.add(block.data)
			block.err = b.checkClaims()
		}
		b.ready <- block
		if block.err != nil || block.last {
			return
		}
		b.sums.add(block.data)
		close(block.hashed)
	}
}

func (b *blocks) checkClaims() error {
	if b.lateSHA256 != nil {
		b.claims.add("sha256", b.lateSHA256())
	}
	return b.claims.check(b.sums)
}

// verify judges an object of which nothing is left to fetch.
func (b *blocks) verify() error {
	if b.done > b.size {
		return transfer.Errorf(runtime.KindIntegrity, "the prefix is longer than the object's %d bytes", b.size)
	}
	return b.claims.check(b.sums)
}
