package driver

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

var (
	lost = turn{cut: true}
	// slow still runs at the first repeat of the default backoff, and has ended by the second.
	slow = turn{cut: true, takes: 300 * time.Millisecond}

	noRepeat = runtime.WithRetry(runtime.Retry{Attempts: 1})
)

// testKeys holds what is asked of every vendor with keys. replay is its status for a finished key.
func testKeys(t *testing.T, v vendor, replay int) {
	scenario(t, "lost response", v, []turn{lost}, func(t *testing.T, s *server) {
		s.makes()
		s.saw(1, 0, replay)
	})

	scenario(t, "rotation within a call", v, []turn{{cut: true, rotate: true}}, func(t *testing.T, s *server) {
		if v.accountScope {
			s.makes()
			s.saw(1, 0, 401, replay)
			return
		}
		s.unsettled()
		s.saw(1, 0, 401)
	})

	name := runtime.Once("order/1")
	secondRun := func(title string, between func(*server), finishes bool) {
		scenario(t, title, v, []turn{lost}, func(t *testing.T, s *server) {
			j := must(journal.Open(filepath.Join(t.TempDir(), "journal")))
			s.options = append(s.options, runtime.WithJournal(j, "shop"))
			s.fails(runtime.Unknown, name, noRepeat)
			between(s)
			if finishes {
				s.makes(name)
				s.saw(1, 0, replay)
				return
			}
			s.unsettled(name)
			s.saw(1, 0)
		})
	}
	secondRun("rotation between runs", (*server).rotate, v.accountScope)
	secondRun("late in the key's life", func(*server) { time.Sleep(v.lifetime - time.Minute) }, true)
	secondRun("after the key's life", func(*server) { time.Sleep(v.lifetime) }, false)
}

func (s *server) unsettled(opts ...runtime.CallOption) {
	s.t.Helper()
	if err := s.fails(runtime.Unknown, opts...); !errors.Is(err, runtime.ErrUnsettled) {
		s.t.Errorf("got %v, want ErrUnsettled", err)
	}
}
