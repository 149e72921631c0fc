package simulation

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// PartSize is the size of every part of a draft but the last.
const PartSize = 4

type source struct {
	Deed   string `json:"deed"`
	Size   int    `json:"size"`
	SHA256 string `json:"sha256"`
}

type part struct {
	N      int    `json:"n"`
	SHA256 string `json:"sha256"`
}

func (s *Server) openDraft(r *request) reply {
	var opening source
	if json.Unmarshal(r.body, &opening) != nil {
		return failure(http.StatusBadRequest, "MALFORMED")
	}
	return s.underKey(r, func() reply {
		return describeDraft(http.StatusCreated, s.openUpload(opening.Deed, opening.Size))
	})
}

func (s *Server) serveDraft(r *request, path string) reply {
	id, step, _ := strings.Cut(path, "/")
	s.work(r)
	return suffer(r, func() reply {
		u := s.findUpload(id)
		n, err := strconv.Atoi(strings.TrimPrefix(step, "parts/"))
		switch {
		case u == nil:
			return failure(http.StatusNotFound, "NOT_FOUND")
		case r.Method == http.MethodGet && step == "":
			return describeDraft(http.StatusOK, u)
		case r.Method == http.MethodPut && err == nil:
			return s.storePart(u, n, r)
		case r.Method == http.MethodPost && step == "complete":
			return s.completeDraft(u, r)
		}
		return failure(http.StatusMethodNotAllowed, "MALFORMED")
	})
}

func describeDraft(status int, u *stage) reply {
	state, parts := "open", []part{}
	if u.published {
		state = "published"
	}
	for _, n := range slices.Sorted(maps.Keys(u.parts)) {
		parts = append(parts, part{n, digest(u.parts[n])})
	}
	return jsonReply(status, map[string]any{"id": u.id, "state": state, "parts": parts})
}

func (s *Server) storePart(u *stage, n int, r *request) reply {
	if u.published {
		return failure(http.StatusConflict, "PUBLISHED")
	}
	u.parts[n] = r.body
	if u.size == 0 && s.traits.EmptyPartPublishes {
		s.publish(u, r)
	}
	return jsonReply(http.StatusOK, part{n, digest(r.body)})
}

func (s *Server) completeDraft(u *stage, r *request) reply {
	if !u.published {
		var content []byte
		for n := range max(1, (u.size+PartSize-1)/PartSize) {
			stored, ok := u.parts[n]
			if !ok {
				return failure(http.StatusConflict, "INCOMPLETE")
			}
			content = append(content, stored...)
		}
		if r.mishap.Fault == Damages {
			content = damage(content)
		}
		u.content = content
		s.publish(u, r)
	}
	u.finished = true
	return jsonReply(http.StatusOK, source{u.deed, len(u.content), digest(u.content)})
}

// damage changes the size of some contents, and only the digest of others.
func damage(content []byte) []byte {
	if len(content)%2 == 0 {
		return append(content, 0)
	}
	content[0]++
	return content
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
