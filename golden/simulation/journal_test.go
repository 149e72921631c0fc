package simulation

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
)

const account = "account"

// memoryJournal is the storage that outlives processes.
type memoryJournal struct {
	mu      sync.Mutex
	records []runtime.Record
	writes  int
}

func (j *memoryJournal) Load(_ context.Context, id string) (runtime.Record, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if i := j.find(id); i >= 0 {
		return copyOf(j.records[i]), nil
	}
	return runtime.Record{ID: id}, nil
}

func (j *memoryJournal) Swap(_ context.Context, id, version string, data []byte) (string, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.writes++
	record := copyOf(runtime.Record{ID: id, Version: strconv.Itoa(j.writes), Data: data})
	switch i := j.find(id); {
	case i < 0 && version == "":
		j.records = append(j.records, record)
	case i >= 0 && j.records[i].Version == version:
		j.records[i] = record
	default:
		return "", runtime.ErrStale
	}
	return record.Version, nil
}

func (j *memoryJournal) Scan(_ context.Context, prefix string) iter.Seq2[runtime.Record, error] {
	return func(yield func(runtime.Record, error) bool) {
		j.mu.Lock()
		records := slices.Clone(j.records)
		j.mu.Unlock()
		for _, record := range records {
			if strings.HasPrefix(record.ID, prefix) && !yield(copyOf(record), nil) {
				return
			}
		}
	}
}

func (j *memoryJournal) find(id string) int {
	return slices.IndexFunc(j.records, func(r runtime.Record) bool { return r.ID == id })
}

func copyOf(r runtime.Record) runtime.Record {
	r.Data = slices.Clone(r.Data)
	return r
}

var errDisk = errors.New("the disk failed")

// processJournal is the journal as one process sees it: a write takes time, may
// fail before or after it is stored, and does not happen after a crash.
type processJournal struct{ *process }

func (j processJournal) Load(ctx context.Context, id string) (runtime.Record, error) {
	return j.journal.Load(ctx, id)
}

func (j processJournal) Scan(ctx context.Context, prefix string) iter.Seq2[runtime.Record, error] {
	return j.journal.Scan(ctx, prefix)
}

func (j processJournal) Swap(ctx context.Context, id, version string, data []byte) (string, error) {
	time.Sleep(3 * time.Millisecond)
	if j.step(); j.dead.Load() {
		return "", errDisk
	}
	defer j.step()
	if !j.reaches(&j.written, j.Plan.FailedWrite) {
		return j.journal.Swap(ctx, id, version, data)
	}
	callOf(ctx).hindered.Store(true)
	stored := j.seed%2 == 0
	if stored {
		_, err := j.journal.Swap(ctx, id, version, data)
		stored = err == nil
	}
	j.note("  a write to the journal fails; stored: %v", stored)
	return "", errDisk
}
