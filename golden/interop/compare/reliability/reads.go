package reliability

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

func list(fault artifactsserver.Fault) func(*trial) error {
	return func(t *trial) error { return t.once(&t.shop, secondPage, fault).read(rivals.List, listLength) }
}

var (
	chatEvents = []string{
		`data: {"id": "c", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": "Hel"}}]}`,
		`data: {"id": "c", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {"content": "lo"}}]}`,
		`data: {"id": "c", "object": "chat.completion.chunk", "choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}`,
	}
	responseEvents = []string{
		"event: response.created\n" + `data: {"type": "response.created", "response": {"id": "r"}}`,
		"event: response.output_text.delta\n" + `data: {"type": "response.output_text.delta", "delta": "Hello"}`,
		"event: response.completed\n" + `data: {"type": "response.completed", "response": {"id": "r"}}`,
	}
)

// closedEarly ends the body in good order before the last of the events, as a
// proxy does whose upstream has gone.
func closedEarly(task rivals.Task, events []string) func(*trial) error {
	return func(t *trial) error {
		body := strings.Join(events[:len(events)-1], "\n\n") + "\n\n"
		return t.every(answer(http.StatusOK, "text/event-stream", body)).read(task, len(events))
	}
}

const blobSize = 1 << 20

func download(fault artifactsserver.Fault) func(*trial) error {
	return func(t *trial) error {
		store := artifactsserver.New(artifactsserver.Config{})
		store.Put("b1", artifactsserver.Synthetic(1, blobSize))
		return t.once(store, "/content", fault).saveBlob(1)
	}
}

// undescribed cuts the download of version 1 from a store that gives no digest
// and ignores If-Range. From then on it has the version later.
func undescribed(later uint64) func(*trial) error {
	store := func(version uint64) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			r.Header.Del("If-Range")
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("ETag", fmt.Sprintf(`"v%d"`, version))
			http.ServeContent(w, r, "", time.Time{}, artifactsserver.Synthetic(version, blobSize))
		}
	}
	return func(t *trial) error {
		t.setup.NoDigest = true
		return t.once(store(later), "/content", func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			artifactsserver.CutResponse(blobSize/2)(w, r, store(1))
		}).saveBlob(later)
	}
}

// saveBlob holds any file that comes against that version of the blob.
func (t *trial) saveBlob(version uint64) error {
	path := filepath.Join(t.dir, "blob")
	err := t.call(func(c rivals.Client) error { return c.SaveBlob(t.ctx, "b1", path) })
	got, readErr := os.ReadFile(path)
	if err != nil && errors.Is(readErr, os.ErrNotExist) {
		return err
	}
	want, _ := io.ReadAll(artifactsserver.Synthetic(version, blobSize)) // never fails
	t.note(func(r *Result) { r.WrongBytes = differences(got, want) })
	return err
}

func differences(a, b []byte) int64 {
	count := max(len(a), len(b))
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			count--
		}
	}
	return int64(count)
}
