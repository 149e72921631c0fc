package driver

import (
	"errors"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

var twoParts = random(8<<20 + 1000)

// A vendor's start returns its server, and a maker of clients that have their journal in a folder.
type vendor struct {
	content []byte
	parts   int
	start   func(*testing.T) (*site, func(folder string) sender)
}

var vendors = map[string]vendor{
	"openai":      {twoParts, 2, startOpenAI},
	"lakefs":      {twoParts, 2, func(t *testing.T) (*site, func(string) sender) { l := startLakeFS(t); return l.site, l.object }},
	"box file":    {boxContent, boxParts, func(t *testing.T) (*site, func(string) sender) { b := startBox(t); return b.site, b.newFile }},
	"box version": {boxContent, boxParts, func(t *testing.T) (*site, func(string) sender) { b := startBox(t); return b.site, b.newVersion }},
}

// unclear are the ways in which a client is left in doubt.
var unclear = map[string]fault{
	"request lost":  {},
	"response lost": {applied: true},
	"response cut":  {applied: true, begun: true},
	"gateway's 504": {applied: true, status: 504},
}

func each[V any](t *testing.T, cases map[string]V, test func(*testing.T, V)) {
	for name, value := range cases {
		t.Run(name, func(t *testing.T) { test(t, value) })
	}
}

func wantOutcome(t *testing.T, err error, want runtime.Outcome) {
	t.Helper()
	if failure, ok := errors.AsType[*runtime.Error](err); !ok || failure.Outcome != want {
		t.Errorf("got %v, want the outcome %v", err, want)
	}
}

// finish sends the content, and wants it published once and shown in the result.
func (v vendor) finish(s *site, by sender, opts ...runtime.CallOption) {
	s.t.Helper()
	size, err := by.send(v.content, opts...)
	check(s.t, err)
	if s.wantPublished(1, v.content); size != int64(len(v.content)) {
		s.t.Errorf("the result shows %d bytes of %d", size, len(v.content))
	}
}

func TestNamedUploadIsSentOnce(t *testing.T) {
	each(t, vendors, func(t *testing.T, v vendor) {
		s, client := v.start(t)
		folder := t.TempDir()
		for range 2 {
			v.finish(s, client(folder), runtime.Once("job"))
		}
		if s.count("open") != 1 || s.count("part") != v.parts {
			t.Errorf("%d openings and %d parts", s.count("open"), s.count("part"))
		}
	})
}

func TestUploadFinishesAfterAnUnclearPart(t *testing.T) {
	each(t, vendors, func(t *testing.T, v vendor) {
		each(t, unclear, func(t *testing.T, f fault) {
			s, client := v.start(t)
			s.strike("part", v.parts-1, v.parts, f)
			v.finish(s, client(t.TempDir()))
		})
	})
}

func TestUnclearOpeningIsMadeGoodByTheNextRun(t *testing.T) {
	each(t, vendors, func(t *testing.T, v vendor) {
		each(t, unclear, func(t *testing.T, f fault) {
			s, client := v.start(t)
			folder := t.TempDir()
			s.strike("open", 1, 1, f)
			if _, err := client(folder).send(v.content, runtime.Once("job")); err != nil {
				wantOutcome(t, err, runtime.Unknown)
				s.wantPublished(0, nil)
			}
			v.finish(s, client(folder), runtime.Once("job"))
		})
	})
}

func TestUnclearCompletionIsNeverRepeated(t *testing.T) {
	runs := map[string][][]runtime.CallOption{"unnamed": {nil}, "named": {{runtime.Once("job")}, {runtime.Once("job")}, {runtime.Once("job")}}}
	each(t, vendors, func(t *testing.T, v vendor) {
		each(t, unclear, func(t *testing.T, f fault) {
			each(t, runs, func(t *testing.T, runs [][]runtime.CallOption) {
				s, client := v.start(t)
				folder := t.TempDir()
				s.strike("complete", 1, 1, f)
				for run, opts := range runs {
					_, err := client(folder).send(v.content, opts...)
					if f.begun && run == 0 {
						wantOutcome(t, err, runtime.Applied)
					} else if wantOutcome(t, err, runtime.Unknown); !errors.Is(err, runtime.ErrUnsettled) {
						t.Errorf("%v is not ErrUnsettled", err)
					}
				}
				if s.count("open") != 1 || s.count("complete") != 1 {
					t.Errorf("%d openings and %d completions", s.count("open"), s.count("complete"))
				}
				if f.applied {
					s.wantPublished(1, v.content)
				}
			})
		})
	})
}

// The status has come, so the upload is published. Resuming it would publish it again.
func TestCompletionWhoseBodyIsCutLeavesNothingToResume(t *testing.T) {
	each(t, vendors, func(t *testing.T, v vendor) {
		s, client := v.start(t)
		s.strike("complete", 1, 1, fault{applied: true, begun: true})
		_, err := client(t.TempDir()).send(v.content)
		if failure, ok := errors.AsType[*runtime.Error](err); !ok || strings.Contains(failure.Advice, "Resume") || upload.ID(err) != "" {
			t.Errorf("got %+v, with the id %q", err, upload.ID(err))
		}
		s.wantPublished(1, v.content)
	})
}

func TestThrottledCompletionIsRepeated(t *testing.T) {
	each(t, vendors, func(t *testing.T, v vendor) {
		s, client := v.start(t)
		s.strike("complete", 1, 2, fault{status: 429})
		v.finish(s, client(t.TempDir()), runtime.Once("job"))
	})
}

func TestUploadThatFailedHalfwayCanBeTakenUp(t *testing.T) {
	each(t, vendors, func(t *testing.T, v vendor) {
		// halfway leaves an upload that lacks its last part.
		halfway := func(t *testing.T, folder string, opts ...runtime.CallOption) (*site, sender, string) {
			s, client := v.start(t)
			s.strike("part", v.parts, 1000, fault{status: 503})
			_, err := client(folder).send(v.content, append(opts, runtime.Parallel(1), runtime.WithRetry(runtime.Retry{Attempts: 1}))...)
			if s.heal(); upload.ID(err) == "" {
				t.Fatalf("%v names no upload", err)
			}
			return s, client(folder), upload.ID(err)
		}
		t.Run("by its name", func(t *testing.T) {
			s, client, _ := halfway(t, t.TempDir(), runtime.Once("job"))
			before := s.count("part")
			if v.finish(s, client, runtime.Once("job")); s.count("part") != before+1 {
				t.Errorf("sent %d parts, where one was lacking", s.count("part")-before)
			}
		})
		t.Run("by its id", func(t *testing.T) {
			s, client, id := halfway(t, t.TempDir())
			_, err := client.resume(id, v.content)
			check(t, err)
			s.wantPublished(1, v.content)
		})
		t.Run("to abort it", func(t *testing.T) {
			s, client, id := halfway(t, t.TempDir())
			check(t, client.abort(id))
			s.wantPublished(0, nil)
			s.locked(func() {
				if s.aborted != 1 {
					t.Errorf("%d uploads were aborted", s.aborted)
				}
			})
		})
	})
}
