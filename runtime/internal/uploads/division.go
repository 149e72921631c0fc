package uploads

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

const defaultParallel = 4

// division cuts a source into parts, numbered from 0. An empty one has one part.
type division struct{ size, partSize int64 }

func (d division) count() int64 { return max(d.size-1, 0)/d.partSize + 1 }

func (d division) bounds(n int64) (offset, end int64) {
	offset = n * d.partSize
	return offset, offset + min(d.partSize, d.size-offset)
}

// forEach runs work for 0 to count-1, several at once, until one fails.
func (j *job) forEach(ctx context.Context, count int64, work func(context.Context, int64) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		next    atomic.Int64
		workers sync.WaitGroup
		failed  sync.Once
		first   error
	)
	for range min(count, int64(cmp.Or(j.session.Transfer().Parallel, defaultParallel))) {
		workers.Go(func() {
			for n := next.Add(1) - 1; n < count; n = next.Add(1) - 1 {
				if err := work(ctx, n); err != nil {
					failed.Do(func() { first = err })
					cancel()
					return
				}
			}
		})
	}
	workers.Wait()
	return first
}
