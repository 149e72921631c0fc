package tenaztest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tenaz-go/tenaz/runtime"
)

// TestJournal checks that an implementation of [runtime.Journal] does what
// runtime.Once relies on, short of surviving a loss of power.
//
// Each subtest calls store for new, empty storage. The function that store
// returns opens that same storage at each call, as another process would.
func TestJournal(t *testing.T, store func(t *testing.T) (open func() runtime.Journal)) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, func() runtime.Journal)
	}{
		{"KeepsAnyBytes", journalKeepsAnyBytes},
		{"RefusesAStaleVersion", journalRefusesAStaleVersion},
		{"OneRacerCreates", journalLetsOneRacerCreate},
		{"LosesNoUpdate", journalLosesNoUpdate},
		{"ScansByPrefix", journalScansByPrefix},
		{"CanBeChangedDuringAScan", journalCanBeChangedDuringAScan},
		{"NeverAnswersAbsentForAnEndedContext", journalHeedsItsContext},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, store(t)) })
	}
}

func journalKeepsAnyBytes(t *testing.T, open func() runtime.Journal) {
	writer, reader := open(), open()
	large := bytes.Repeat([]byte("\x00\xff\r\n'\\%"), 300_000)
	for i, data := range [][]byte{nil, []byte("a"), large} {
		id := fmt.Sprintf("%079d-", i)
		wantRecord(t, reader, id, "", nil)
		version := mustSwap(t, writer, id, "", data)
		wantRecord(t, reader, id, version, data)
		for record, err := range reader.Scan(t.Context(), id) {
			if err != nil || record.Version != version || !bytes.Equal(record.Data, data) {
				t.Errorf("Scan gives %d bytes and error %v for %d bytes stored", len(record.Data), err, len(data))
			}
		}
		wantRecord(t, reader, id, mustSwap(t, reader, id, version, []byte("b")), []byte("b"))
	}
}

func journalRefusesAStaleVersion(t *testing.T, open func() runtime.Journal) {
	j := open()
	first := mustSwap(t, j, "a", "", []byte("first"))
	second := mustSwap(t, j, "a", first, []byte("second"))
	for _, swap := range []struct{ id, version string }{{"a", ""}, {"a", first}, {"b", second}} {
		if _, err := open().Swap(t.Context(), swap.id, swap.version, []byte("late")); !errors.Is(err, runtime.ErrStale) {
			t.Errorf("Swap(%q, %q) = %v, want ErrStale", swap.id, swap.version, err)
		}
	}
	wantRecord(t, j, "a", second, []byte("second"))
	wantRecord(t, j, "b", "", nil)
}

const journalRacers = 8

func raceJournals(open func() runtime.Journal, run func(racer int, j runtime.Journal)) {
	var group sync.WaitGroup
	start := make(chan struct{})
	for racer := range journalRacers {
		j := open()
		group.Go(func() {
			<-start
			run(racer, j)
		})
	}
	close(start)
	group.Wait()
}

func journalLetsOneRacerCreate(t *testing.T, open func() runtime.Journal) {
	var winners [10]atomic.Int32
	raceJournals(open, func(racer int, j runtime.Journal) {
		for i := range winners {
			_, err := j.Swap(t.Context(), strconv.Itoa(i), "", []byte{byte(racer)})
			if err == nil {
				winners[i].Add(1)
			} else if !errors.Is(err, runtime.ErrStale) {
				t.Errorf("Swap failed for having raced: %v", err)
			}
		}
	})
	for i := range winners {
		if n := winners[i].Load(); n != 1 {
			t.Errorf("%d racers created record %d, want 1", n, i)
		}
	}
}

func journalLosesNoUpdate(t *testing.T, open func() runtime.Journal) {
	const updates = 5
	raceJournals(open, func(racer int, j runtime.Journal) {
		for done := 0; done < updates; {
			record, err := j.Load(t.Context(), "a")
			if err == nil {
				_, err = j.Swap(t.Context(), "a", record.Version, append(slices.Clone(record.Data), byte(racer)))
			}
			if err == nil {
				done++
			} else if !errors.Is(err, runtime.ErrStale) {
				t.Errorf("an update failed for having raced: %v", err)
				return
			}
		}
	})
	record, err := open().Load(t.Context(), "a")
	if err != nil || len(record.Data) != journalRacers*updates {
		t.Errorf("%d updates of %d are stored, error %v", len(record.Data), journalRacers*updates, err)
	}
}

func journalScansByPrefix(t *testing.T, open func() runtime.Journal) {
	j := open()
	all := []string{"a", "a-", "a-0", "a-f", "a0", "aa-1", "af", "b", "b-0"}
	for _, id := range all {
		mustSwap(t, j, id, "", []byte(id))
	}
	for prefix, want := range map[string][]string{"": all, "a-": all[1:4], "b": all[7:], "c": nil} {
		var got []string
		for record, err := range j.Scan(t.Context(), prefix) {
			if err != nil || string(record.Data) != record.ID {
				t.Errorf("Scan(%q) gives %q under %q, error %v", prefix, record.Data, record.ID, err)
			}
			got = append(got, record.ID)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("Scan(%q) = %q, want %q", prefix, got, want)
		}
	}
	// Ranging panics if the scan goes on after the loop has ended.
	for _, err := range j.Scan(t.Context(), "") {
		if err != nil {
			t.Error(err)
		}
		break
	}
}

func journalCanBeChangedDuringAScan(t *testing.T, open func() runtime.Journal) {
	const count = 270
	j := open()
	for i := range count {
		mustSwap(t, j, strconv.Itoa(i), "", []byte("old"))
	}
	seen := 0
	for record, err := range j.Scan(t.Context(), "") {
		if err != nil || string(record.Data) != "old" {
			t.Fatalf("Scan gives %q under %q, error %v", record.Data, record.ID, err)
		}
		mustSwap(t, j, record.ID, record.Version, []byte("new"))
		seen++
	}
	if seen != count {
		t.Errorf("Scan gave %d records of %d", seen, count)
	}
}

func journalHeedsItsContext(t *testing.T, open func() runtime.Journal) {
	j := open()
	version := mustSwap(t, j, "a", "", []byte("kept"))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if record, err := j.Load(ended, "a"); err == nil && record.Version != version {
		t.Error("Load gives neither the record nor an error")
	}
	for record, err := range j.Scan(ended, "") {
		if err != nil || record.Version == version {
			return
		}
	}
	t.Error("Scan gives neither the record nor an error")
}

func mustSwap(t *testing.T, j runtime.Journal, id, version string, data []byte) string {
	t.Helper()
	next, err := j.Swap(t.Context(), id, version, data)
	if err != nil || next == "" || next == version {
		t.Fatalf("Swap(%q, %q) = %q, %v; want a new version", id, version, next, err)
	}
	return next
}

func wantRecord(t *testing.T, j runtime.Journal, id, version string, data []byte) {
	t.Helper()
	record, err := j.Load(t.Context(), id)
	if err != nil || record.Version != version || !bytes.Equal(record.Data, data) {
		t.Errorf("Load(%q) gives version %q, %d bytes, error %v; want version %q and the %d bytes stored",
			id, record.Version, len(record.Data), err, version, len(data))
	}
}
