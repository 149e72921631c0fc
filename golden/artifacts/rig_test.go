package artifacts_test

import (
	"bytes"
	"errors"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

const (
	token = "token-that-must-stay-secret"
	// Blocks and slices are small, so that a few KiB make several.
	block = 1000
)

var (
	smallBlocks = runtime.BlockSize(block)
	oneByOne    = runtime.Parallel(1)
)

// The kinds of request, as rig names them.
const (
	describe = "GET blobs"
	read     = "GET content"
	open     = "POST drafts"
	put      = "PUT slices"
	status   = "GET drafts"
	seal     = "POST seal"
	drop     = "DELETE drafts"
)

// rig is a client, a server, and a network between them that records requests
// and fails as told.
type rig struct {
	*artifacts.Client
	t      *testing.T
	store  *server.Server
	url    string
	logged lockedBuffer

	mu       sync.Mutex
	requests map[string][]*http.Request
	choose   func(kind string, nth int, r *http.Request) server.Fault
}

func newRig(t *testing.T, config server.Config) *rig {
	t.Helper()
	if config.Token = token; config.SliceLength == 0 {
		config.SliceLength = block
	}
	r := &rig{t: t, store: server.New(config), requests: map[string][]*http.Request{}}
	r.url = serve(t, server.Faulty(r.store, r.record))
	var err error
	r.Client, err = artifacts.New(r.url, artifacts.WithBearerAuth(token),
		runtime.WithRetry(runtime.Retry{BaseDelay: -1}), runtime.WithLogger(slog.New(slog.NewTextHandler(&r.logged, nil))))
	must(t, err)
	return r
}

func serve(t *testing.T, handler http.Handler) string {
	s := httptest.NewUnstartedServer(handler)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.Start()
	t.Cleanup(s.Close)
	return s.URL
}

func (r *rig) record(req *http.Request) server.Fault {
	segments := strings.Split(req.URL.Path, "/")
	kind := req.Method + " " + segments[1]
	if len(segments) > 3 {
		kind = req.Method + " " + segments[3]
	}
	r.mu.Lock()
	r.requests[kind] = append(r.requests[kind], req.Clone(req.Context()))
	choose, nth := r.choose, len(r.requests[kind])
	r.mu.Unlock()
	if choose == nil {
		return nil
	}
	return choose(kind, nth, req)
}

// inject forgets the requests so far, and has choose pick the faults from now on.
func (r *rig) inject(choose func(kind string, nth int, r *http.Request) server.Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.choose, r.requests = choose, map[string][]*http.Request{}
}

// fail applies fault to the given requests of a kind, counted from 1, or to all.
func (r *rig) fail(kind string, fault server.Fault, which ...int) {
	r.inject(func(seen string, nth int, _ *http.Request) server.Fault {
		if seen == kind && (len(which) == 0 || slices.Contains(which, nth)) {
			return fault
		}
		return nil
	})
}

func (r *rig) seen(kind string) []*http.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests[kind])
}

func (r *rig) wantCount(kind string, want int) {
	r.t.Helper()
	if got := len(r.seen(kind)); got != want {
		r.t.Errorf("%d requests %s, want %d", got, kind, want)
	}
}

func (r *rig) wantRanges(want ...string) {
	r.t.Helper()
	var got []string
	for _, req := range r.seen(read) {
		got = append(got, strings.TrimPrefix(req.Header.Get("Range"), "bytes="))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("ranges %v, want %v", got, want)
	}
}

// blob publishes size bytes as "b1", and returns them.
func (r *rig) blob(seed uint64, size int64) []byte {
	r.store.Put("b1", server.Synthetic(seed, size))
	return content(seed, size)
}

func content(seed uint64, size int64) []byte {
	data, _ := io.ReadAll(server.Synthetic(seed, size))
	return data
}

// download returns what the stream of "b1" gives after prefix, and how it ends.
func (r *rig) download(prefix []byte, opts ...runtime.CallOption) ([]byte, error) {
	stream, err := r.ReadBlobVerified("b1", nil).Resume(r.t.Context(), server.Bytes(prefix), append([]runtime.CallOption{smallBlocks}, opts...)...)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKind(t *testing.T, err error, kind runtime.Kind) runtime.Error {
	t.Helper()
	failure, ok := errors.AsType[*runtime.Error](err)
	if !ok || failure.Kind != kind {
		t.Fatalf("got %v, want an error of kind %s", err, kind)
	}
	return *failure
}

func wantBytes(t *testing.T, got, want []byte) {
	t.Helper()
	if !bytes.Equal(got, want) {
		t.Fatalf("got %d bytes that are not the %d wanted", len(got), len(want))
	}
}

func wantFile(t *testing.T, path string, want []byte) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	wantBytes(t, got, want)
}

func wantFolder(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

// after runs do once the request has taken effect, before it is answered.
func after(do func()) server.Fault {
	return server.Rewrite(func(*httptest.ResponseRecorder) { do() })
}

// gathering holds each request until n are under way at once, or were before.
// It records the most that ever were.
type gathering struct {
	n    int
	full chan struct{}

	mu           sync.Mutex
	active, most int
}

func gather(n int) *gathering { return &gathering{n: n, full: make(chan struct{})} }

func (g *gathering) fault(w http.ResponseWriter, r *http.Request, next http.Handler) {
	g.mu.Lock()
	if g.active++; g.active > g.most {
		if g.most = g.active; g.most == g.n {
			close(g.full)
		}
	}
	g.mu.Unlock()
	select {
	case <-g.full:
	case <-r.Context().Done():
	}
	after(func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.active--
	})(w, r, next)
}
