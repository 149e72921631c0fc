package driver

import (
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"driver/box"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/upload"
)

// The server chooses these. They are far below Box's, so that a small file fills several pages.
const (
	boxPartSize = 4 << 10
	boxPageSize = 3
	boxParts    = 11
)

var boxContent = random((boxParts-1)*boxPartSize + 7)

type boxPart struct {
	PartID string `json:"part_id"`
	Offset *int   `json:"offset"`
	Size   int    `json:"size"`
	SHA1   string `json:"sha1"`

	data []byte
}

type boxSession struct {
	FolderID string `json:"folder_id"`
	FileName string `json:"file_name"`
	FileSize int    `json:"file_size"`

	id    string
	parts map[int]boxPart // by offset
}

// boxSite serves Box's upload sessions.
type boxSite struct {
	*site
	api, url string
	sessions map[string]*boxSession

	busy      int       // how many more commits get a 202
	notBefore time.Time // when the last 202's Retry-After ends
	lagging   bool      // whether the list is empty until a range has been refused
	overlaps  int
	nameTaken bool
}

func boxDigest(data []byte) string {
	sum := sha1.Sum(data)
	return "sha=" + base64.StdEncoding.EncodeToString(sum[:])
}

func boxError(status int, code string) (int, any) {
	return status, object{"type": "error", "status": status, "code": code, "message": code, "request_id": "r1"}
}

func startBox(t *testing.T) *boxSite {
	b, mux := &boxSite{site: newSite(t), sessions: map[string]*boxSession{}}, http.NewServeMux()
	mux.Handle("POST /api/2.0/files/upload_sessions", b.step("open", "Bearer "+token, b.open))
	mux.Handle("POST /api/2.0/files/77/upload_sessions", b.step("open", "Bearer "+token, b.open))
	route := func(step, method, path string, handle func(*boxSession, http.Header, *http.Request, []byte) (int, any)) {
		mux.Handle(method+" /api/2.0/files/upload_sessions/{id}"+path, b.step(step, "Bearer "+token, func(h http.Header, r *http.Request, body []byte) (int, any) {
			session := b.sessions[r.PathValue("id")]
			if session == nil {
				return boxError(404, "not_found")
			}
			return handle(session, h, r, body)
		}))
	}
	route("part", "PUT", "", b.store)
	route("list", "GET", "/parts", b.list)
	route("complete", "POST", "/commit", b.commit)
	route("describe", "GET", "", func(session *boxSession, _ http.Header, _ *http.Request, _ []byte) (int, any) {
		return 200, b.view(session)
	})
	route("abort", "DELETE", "", func(session *boxSession, _ http.Header, _ *http.Request, _ []byte) (int, any) {
		delete(b.sessions, session.id)
		b.aborted++
		return 204, nil
	})
	b.api, b.url = b.serve(http.NewServeMux())+"/2.0", b.serve(mux)+"/api/2.0"
	return b
}

func (b *boxSite) view(session *boxSession) object {
	at := b.url + "/files/upload_sessions/" + session.id
	return object{"id": session.id, "type": "upload_session", "session_expires_at": "2112-12-12T10:53:43-08:00",
		"part_size": boxPartSize, "total_parts": (session.FileSize + boxPartSize - 1) / boxPartSize, "num_parts_processed": len(session.parts),
		"session_endpoints": object{"upload_part": at, "commit": at + "/commit", "abort": at, "list_parts": at + "/parts", "status": at}}
}

func (b *boxSite) open(_ http.Header, r *http.Request, body []byte) (int, any) {
	session := &boxSession{id: fmt.Sprintf("F97%X", b.requests["open"]), parts: map[int]boxPart{}}
	isNew := r.URL.Path == "/api/2.0/files/upload_sessions"
	if !decode(r, body, session) || session.FileSize <= 0 || isNew && (session.FolderID != "0" || session.FileName != "film.mov") {
		return b.wrong("opened with %s", body)
	}
	b.sessions[session.id] = session
	return 201, b.view(session)
}

func (b *boxSite) store(session *boxSession, _ http.Header, r *http.Request, body []byte) (int, any) {
	var first int
	span := r.Header.Get("Content-Range")
	fmt.Sscanf(span, "bytes %d-", &first)
	size := min(boxPartSize, session.FileSize-first)
	if first%boxPartSize != 0 || len(body) != size || span != fmt.Sprintf("bytes %d-%d/%d", first, first+size-1, session.FileSize) {
		return b.wrong("%d bytes have the range %q", len(body), span)
	}
	if r.Header.Get("Digest") != boxDigest(body) || r.Header.Get("Content-Type") != "application/octet-stream" {
		return b.wrong("a part has the headers %v", r.Header)
	}
	if _, ok := session.parts[first]; ok {
		b.overlaps++
		b.lagging = false
		return boxError(416, "range_overlaps_existing_part")
	}
	part := boxPart{fmt.Sprintf("%08X", b.requests["part"]), &first, size, fmt.Sprintf("%x", sha1.Sum(body)), body}
	session.parts[first] = part
	return 200, object{"part": part}
}

func (b *boxSite) list(session *boxSession, _ http.Header, r *http.Request, _ []byte) (int, any) {
	offset, _ := strconv.Atoi(r.FormValue("offset"))
	limit, err := strconv.Atoi(r.FormValue("limit"))
	if offset < 0 || offset > 10000 || limit > 1000 {
		return b.wrong("listed with %s", r.URL.RawQuery)
	}
	if err != nil || limit > boxPageSize {
		limit = boxPageSize
	}
	all := []boxPart{}
	if !b.lagging {
		for _, first := range slices.Sorted(maps.Keys(session.parts)) {
			all = append(all, session.parts[first])
		}
	}
	return 200, object{"entries": all[min(offset, len(all)):min(offset+limit, len(all))], "total_count": len(all), "offset": offset, "limit": limit}
}

func (b *boxSite) commit(session *boxSession, header http.Header, r *http.Request, body []byte) (int, any) {
	var asked struct{ Parts []boxPart }
	if !decode(r, body, &asked) || time.Now().Before(b.notBefore) {
		return b.wrong("committed too soon, or with %s", body)
	}
	var whole []byte
	for _, part := range asked.Parts {
		stored, ok := session.parts[len(whole)]
		if !ok || part.Offset == nil || *part.Offset != len(whole) || part.PartID != stored.PartID || part.Size != stored.Size || part.SHA1 != stored.SHA1 {
			return b.wrong("%s has no receipt for byte %d in its place", body, len(whole))
		}
		whole = append(whole, stored.data...)
	}
	switch {
	case len(whole) != session.FileSize || r.Header.Get("Digest") != boxDigest(whole):
		return b.wrong("committed %d bytes with the digest %q", len(whole), r.Header.Get("Digest"))
	case b.nameTaken:
		return boxError(409, "item_name_in_use")
	case b.busy > 0:
		b.busy--
		b.notBefore = time.Now().Add(time.Second)
		header.Set("Retry-After", "1")
		return 202, nil
	}
	b.published = append(b.published, whole)
	return 201, object{"total_count": 1, "entries": []object{{"id": "77", "type": "file", "name": "film.mov",
		"size": len(whole), "sha1": fmt.Sprintf("%x", sha1.Sum(whole))}}}
}

func (b *boxSite) client(folder string) *box.Client {
	client, err := box.New(b.api, b.options(folder, box.WithOAuth2Security(token), runtime.WithServer("https://upload.box.com/api/2.0", b.url))...)
	check(b.t, err)
	return client
}

func boxSize(r *box.PostFilesUploadSessionsIDCommitResult) int64 { return *r.Body.Entries[0].Size }

func (b *boxSite) newFile(folder string) sender {
	params := &box.PostFilesUploadSessionsParams{Body: &box.PostFilesUploadSessionsBody{FolderID: "0", FileName: "film.mov"}}
	return senderOf(b.t, b.client(folder).PostFilesUploadSessionsResumable(params), boxSize)
}

func (b *boxSite) newVersion(folder string) sender {
	return senderOf(b.t, b.client(folder).PostFilesIDUploadSessionsResumable("77", nil), boxSize)
}

func TestBoxCommitWaitsWhileThePartsAreProcessed(t *testing.T) {
	b := startBox(t)
	b.locked(func() { b.busy = 2 })
	_, err := b.newFile(t.TempDir()).send(boxContent, runtime.Once("film"))
	check(t, err)
	b.wantPublished(1, boxContent)
}

func TestBoxCommitThatIsLostAfterAWaitIsNotRepeated(t *testing.T) {
	b, folder := startBox(t), t.TempDir()
	b.locked(func() { b.busy = 1 })
	b.strike("complete", 2, 2, fault{applied: true})
	for range 2 {
		_, err := b.newFile(folder).send(boxContent, runtime.Once("film"))
		wantOutcome(t, err, runtime.Unknown)
	}
	b.wantPublished(1, boxContent)
}

func TestBoxRangeThatIsRefusedAsStoredIsFoundInTheList(t *testing.T) {
	b := startBox(t)
	b.locked(func() { b.lagging = true })
	b.strike("part", 9, 9, fault{applied: true})
	_, err := b.newFile(t.TempDir()).send(boxContent)
	check(t, err)
	b.wantPublished(1, boxContent)
	b.locked(func() {
		if b.overlaps != 1 {
			t.Errorf("%d ranges were refused, want 1", b.overlaps)
		}
	})
}

func TestBoxResumeReadsEveryPageAndRefusesAnotherSource(t *testing.T) {
	b := startBox(t)
	b.strike("part", 9, 1000, fault{status: 503})
	_, err := b.newFile(t.TempDir()).send(boxContent, runtime.Parallel(1))
	id, before := upload.ID(err), b.count("part")
	b.heal()

	other := slices.Clone(boxContent)
	other[7*boxPartSize]++
	_, err = b.newFile(t.TempDir()).resume(id, other)
	if failure, ok := errors.AsType[*runtime.Error](err); !ok || failure.Kind != runtime.KindIntegrity {
		t.Errorf("another source gave %v", err)
	}
	_, err = b.newFile(t.TempDir()).resume(id, boxContent)
	check(t, err)
	b.wantPublished(1, boxContent)
	if sent := b.count("part") - before; sent != boxParts-8 {
		t.Errorf("sent %d parts, where %d were lacking", sent, boxParts-8)
	}
}

func TestBoxCommitThatIsRefusedCanBeMadeLater(t *testing.T) {
	b, folder := startBox(t), t.TempDir()
	b.locked(func() { b.nameTaken = true })
	_, err := b.newFile(folder).send(boxContent)
	wantOutcome(t, err, runtime.Rejected)
	_, err = b.newFile(folder).send(boxContent, runtime.Once("film"))
	if runtime.CodeOf(err) != "item_name_in_use" || errors.Is(err, runtime.ErrUnsettled) {
		t.Errorf("got %v", err)
	}
	b.locked(func() { b.nameTaken = false })
	_, err = b.newFile(folder).send(boxContent, runtime.Once("film"))
	check(t, err)
	b.wantPublished(1, boxContent)
}

// Box forgets a session once it has been committed.
func TestBoxSessionThatIsGoneAfterALostCommitIsNotOpenedAgain(t *testing.T) {
	b, folder := startBox(t), t.TempDir()
	b.strike("complete", 1, 1, fault{applied: true})
	_, err := b.newVersion(folder).send(boxContent, runtime.Once("film"))
	id := upload.ID(err)
	b.locked(func() { clear(b.sessions) })
	_, err = b.newVersion(folder).send(boxContent, runtime.Once("film"))
	wantOutcome(t, err, runtime.Unknown)
	_, err = b.newVersion(folder).resume(id, boxContent)
	wantOutcome(t, err, runtime.Unknown)
	b.wantPublished(1, boxContent)
}
