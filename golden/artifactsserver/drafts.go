package artifactsserver

import (
	"bytes"
	"crypto/rand"
	"io"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"
)

var (
	keyForm    = regexp.MustCompile(`^[A-Za-z0-9._:-]{16,128}$`)
	digestForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

	alreadySealed  = &refusal{http.StatusConflict, "DRAFT_SEALED", "The draft is sealed."}
	digestMismatch = &refusal{http.StatusUnprocessableEntity, "DIGEST_MISMATCH", "The bytes do not have that digest."}
)

type draftRequest struct {
	Name     string            `json:"name"`
	Length   int64             `json:"length"`
	Digest   string            `json:"digest"`
	Metadata map[string]string `json:"metadata"`
}

// opening is what the server remembers under an idempotency key.
type opening struct {
	request draftRequest
	receipt map[string]any
}

type draft struct {
	draftRequest
	ref     string
	expires time.Time
	slices  map[int64]slice
	sealed  *blob
}

type slice struct {
	N      int64  `json:"n"`
	Length int    `json:"length"`
	Digest string `json:"digest"`
	bytes  []byte
}

// Drafts returns the refs of the uploads that are neither sealed nor dropped.
func (s *Server) Drafts() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var refs []string
	for ref, d := range s.drafts {
		if d.sealed == nil {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (s *Server) sliceCount(d *draft) int64 {
	return max(1, (d.Length+s.config.SliceLength-1)/s.config.SliceLength)
}

func (s *Server) view(d *draft) map[string]any {
	stored := []slice{}
	for _, n := range slices.Sorted(maps.Keys(d.slices)) {
		stored = append(stored, d.slices[n])
	}
	phase := "open"
	if d.sealed != nil {
		phase = "sealed"
	}
	return map[string]any{
		"ref": d.ref, "phase": phase, "length": d.Length, "digest": d.Digest,
		"slice_length": s.config.SliceLength, "slices": stored, "expires_at": d.expires,
	}
}

func (s *Server) openDraft(w http.ResponseWriter, r *http.Request) *refusal {
	var request draftRequest
	if refused := readJSON(r, &request); refused != nil {
		return refused
	}
	key := r.Header.Get("Idempotency-Key")
	if !keyForm.MatchString(key) {
		return &refusal{http.StatusBadRequest, "INVALID_REQUEST", "Idempotency-Key is missing or malformed."}
	}
	if request.Name == "" || request.Length < 0 || !digestForm.MatchString(request.Digest) {
		return invalid("A draft needs a name, a length and a digest.")
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	first, seen := s.opened[key]
	switch {
	case !seen:
		d := &draft{
			draftRequest: request,
			ref:          rand.Text(),
			expires:      s.config.Now().Add(s.config.DraftLifetime),
			slices:       map[int64]slice{},
		}
		first = opening{request, s.view(d)}
		s.drafts[d.ref], s.opened[key] = d, first
	case reflect.DeepEqual(first.request, request):
		w.Header().Set("Idempotent-Replayed", "true")
	default:
		return &refusal{http.StatusConflict, "KEY_REUSED", "The key opened another draft."}
	}
	writeJSON(w, http.StatusCreated, first.receipt)
	return nil
}

// withDraft runs use on the request's draft, under the lock.
func (s *Server) withDraft(r *http.Request, use func(*draft) *refusal) *refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.drafts[r.PathValue("draft")]
	if d == nil {
		return notFound
	}
	if d.sealed == nil && !s.config.Now().Before(d.expires) {
		clear(d.slices)
		return &refusal{http.StatusGone, "DRAFT_EXPIRED", "The draft has expired."}
	}
	return use(d)
}

func (s *Server) getDraft(w http.ResponseWriter, r *http.Request) *refusal {
	return s.withDraft(r, func(d *draft) *refusal {
		writeJSON(w, http.StatusOK, s.view(d))
		return nil
	})
}

func (s *Server) dropDraft(w http.ResponseWriter, r *http.Request) *refusal {
	return s.withDraft(r, func(d *draft) *refusal {
		if d.sealed != nil {
			return alreadySealed
		}
		delete(s.drafts, d.ref)
		w.WriteHeader(http.StatusNoContent)
		return nil
	})
}

func (s *Server) putSlice(w http.ResponseWriter, r *http.Request) *refusal {
	n, err := strconv.ParseInt(r.PathValue("n"), 10, 64)
	if err != nil || r.ContentLength < 0 || r.ContentLength > s.config.SliceLength {
		return invalid("A slice needs a number and a Content-Length within slice_length.")
	}
	body := make([]byte, r.ContentLength)
	if _, err := io.ReadFull(r.Body, body); err != nil {
		panic(http.ErrAbortHandler)
	}
	got := slice{N: n, Length: len(body), Digest: Digest(Bytes(body)), bytes: body}

	return s.withDraft(r, func(d *draft) *refusal {
		stored, held := d.slices[n]
		switch size := s.config.SliceLength; {
		case d.sealed != nil:
			return alreadySealed
		case n < 1 || n > s.sliceCount(d) || r.ContentLength != min(size, d.Length-(n-1)*size):
			return invalid("The draft has no slice of that number and length.")
		case got.Digest != r.Header.Get("Slice-Digest"):
			return digestMismatch
		case held && stored.Digest != got.Digest:
			return &refusal{http.StatusConflict, "SLICE_CONFLICT", "Other bytes are stored under that number."}
		}
		d.slices[n] = got
		if d.Length == 0 {
			if refused := s.seal(d); refused != nil {
				return refused
			}
		}
		writeJSON(w, http.StatusOK, got)
		return nil
	})
}

func (s *Server) sealDraft(w http.ResponseWriter, r *http.Request) *refusal {
	return s.withDraft(r, func(d *draft) *refusal {
		if d.sealed == nil {
			if refused := s.seal(d); refused != nil {
				return refused
			}
		}
		d.sealed.write(w)
		return nil
	})
}

func (s *Server) seal(d *draft) *refusal {
	if int64(len(d.slices)) != s.sliceCount(d) {
		return &refusal{http.StatusConflict, "DRAFT_INCOMPLETE", "Slices are missing."}
	}
	pieces := make([][]byte, len(d.slices))
	for n, stored := range d.slices {
		pieces[n-1] = stored.bytes
	}
	content := Bytes(bytes.Join(pieces, nil))
	if Digest(content) != d.Digest {
		return digestMismatch
	}
	for n, stored := range d.slices {
		stored.bytes = nil
		d.slices[n] = stored
	}
	d.sealed = &blob{
		ID: rand.Text(), Name: d.Name, Length: d.Length, Digest: d.Digest,
		State: available, Metadata: d.Metadata, content: content,
	}
	s.blobs[d.sealed.ID] = d.sealed
	return nil
}
