package artifactsserver

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	available = "available"
	trashed   = "trashed"
)

type blob struct {
	ID       string            `json:"id"`
	Name     string            `json:"name"`
	Length   int64             `json:"length"`
	Digest   string            `json:"digest"`
	State    string            `json:"state"`
	Metadata map[string]string `json:"metadata,omitzero"`
	Assets   []asset           `json:"assets,omitzero"`

	version int
	content io.ReaderAt
}

type asset struct {
	Role string `json:"role"`
	Blob string `json:"blob"`
}

func (b *blob) etag() string { return fmt.Sprintf(`"%s.%d"`, b.ID, b.version) }

func (b *blob) write(w http.ResponseWriter) {
	w.Header().Set("ETag", b.etag())
	writeJSON(w, http.StatusOK, b)
}

// Put publishes content under id, in place of any blob that has it, and returns
// its SHA-256 in hex. The server reads content whenever it serves the blob.
func (s *Server) Put(id string, content *io.SectionReader) string {
	b := &blob{ID: id, Name: id, Length: content.Size(), Digest: Digest(content), State: available, content: content}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blobs[id] = b
	return b.Digest
}

// Digests returns the SHA-256 in hex of every published blob, by id.
func (s *Server) Digests() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	digests := map[string]string{}
	for id, b := range s.blobs {
		digests[id] = b.Digest
	}
	return digests
}

// Digest returns the SHA-256 of content in hex, and panics if it cannot be read.
func Digest(content *io.SectionReader) string {
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(content, 0, content.Size())); err != nil {
		panic(err)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// snapshot copies the request's blob, so that it can be served without the lock.
func (s *Server) snapshot(r *http.Request) (blob, *refusal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b := s.blobs[r.PathValue("blob")]; b != nil {
		return *b, nil
	}
	return blob{}, notFound
}

func (s *Server) describeBlob(w http.ResponseWriter, r *http.Request) *refusal {
	b, refused := s.snapshot(r)
	if refused == nil {
		b.write(w)
	}
	return refused
}

func (s *Server) readBlob(w http.ResponseWriter, r *http.Request) *refusal {
	b, refused := s.snapshot(r)
	if refused != nil {
		return refused
	}
	if b.State == trashed {
		return &refusal{http.StatusGone, "BLOB_TRASHED", "The blob is in the trash."}
	}
	w.Header().Set("ETag", `"`+b.Digest+`"`)
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, io.NewSectionReader(b.content, 0, b.Length))
	return nil
}

// swap applies change if the request names the blob's present version.
func (s *Server) swap(w http.ResponseWriter, r *http.Request, change func(*blob)) *refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := s.blobs[r.PathValue("blob")]
	switch tag := r.Header.Get("If-Match"); {
	case b == nil:
		return notFound
	case tag == "":
		return &refusal{http.StatusPreconditionRequired, "VERSION_REQUIRED", "Send If-Match."}
	case tag != b.etag():
		return &refusal{http.StatusPreconditionFailed, "VERSION_MISMATCH", "The blob changed since it was read."}
	}
	change(b)
	b.version++
	b.write(w)
	return nil
}

func (s *Server) replaceMetadata(w http.ResponseWriter, r *http.Request) *refusal {
	var metadata map[string]string
	if refused := readJSON(r, &metadata); refused != nil {
		return refused
	}
	return s.swap(w, r, func(b *blob) { b.Metadata = metadata })
}

func (s *Server) replaceAssets(w http.ResponseWriter, r *http.Request) *refusal {
	var assets []asset
	if refused := readJSON(r, &assets); refused != nil {
		return refused
	}
	return s.swap(w, r, func(b *blob) { b.Assets = assets })
}

func (s *Server) setState(state string) handler {
	return func(w http.ResponseWriter, r *http.Request) *refusal {
		return s.swap(w, r, func(b *blob) { b.State = state })
	}
}
