package simulation

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
)

const tusVersion = "1.0.0"

// serveTus speaks the core of tus 1.0 and its creation extension. An upload is
// published with its last byte, so an empty one as it is created.
func (s *Server) serveTus(r *request, id string) reply {
	switch {
	case r.Method == http.MethodOptions:
		return reply{status: http.StatusNoContent}.with("Tus-Version", tusVersion).with("Tus-Extension", "creation")
	case r.Header.Get("Tus-Resumable") != tusVersion:
		return failure(http.StatusPreconditionFailed, "MALFORMED").with("Tus-Version", tusVersion)
	case r.Method == http.MethodPost:
		return s.createFile(r)
	}
	return suffer(r, func() reply {
		u := s.findUpload(id)
		switch {
		case u == nil:
			return failure(http.StatusNotFound, "NOT_FOUND")
		case u.locked && (r.Method != http.MethodHead || s.traits.LocksHead):
			return failure(http.StatusLocked, "LOCKED")
		case r.Method == http.MethodHead:
			return offsetReply(http.StatusOK, u).with("Upload-Length", strconv.Itoa(u.size)).with("Upload-Metadata", u.metadata).with("Cache-Control", "no-store")
		case r.Method == http.MethodPatch:
			return s.patchFile(u, r)
		}
		return failure(http.StatusMethodNotAllowed, "MALFORMED")
	})
}

func (s *Server) createFile(r *request) reply {
	size, err := strconv.Atoi(r.Header.Get("Upload-Length"))
	if err != nil || size < 0 {
		return failure(http.StatusBadRequest, "MALFORMED")
	}
	return s.underKey(r, func() reply {
		metadata := r.Header.Get("Upload-Metadata")
		u := s.openUpload(deedIn(metadata), size)
		u.metadata = metadata
		if size == 0 {
			s.publish(u, r)
		}
		return reply{status: http.StatusCreated}.with("Location", "/file/"+u.id)
	})
}

func (s *Server) patchFile(u *stage, r *request) reply {
	switch {
	case r.Header.Get("Content-Type") != "application/offset+octet-stream":
		return failure(http.StatusUnsupportedMediaType, "MALFORMED")
	case r.Header.Get("Upload-Offset") != strconv.Itoa(len(u.content)):
		return failure(http.StatusConflict, "OFFSET")
	case len(u.content)+len(r.body) > u.size:
		return failure(http.StatusRequestEntityTooLarge, "MALFORMED")
	}
	u.locked = true
	s.work(r)
	u.locked = false
	// Of a body that broke off, the server keeps what came.
	u.content = append(u.content, r.body...)
	if len(u.content) == u.size {
		if r.mishap.Fault == FailsToPublish && !u.published {
			return failure(http.StatusInternalServerError, "UNPUBLISHED")
		}
		s.publish(u, r)
		u.finished = true
	}
	return offsetReply(http.StatusNoContent, u)
}

func offsetReply(status int, u *stage) reply {
	return reply{status: status}.with("Upload-Offset", strconv.Itoa(len(u.content)))
}

// DeedMetadata returns the Upload-Metadata that names the deed of a tus upload.
func DeedMetadata(deed string) string {
	return "deed " + base64.StdEncoding.EncodeToString([]byte(deed))
}

func deedIn(metadata string) string {
	for pair := range strings.SplitSeq(metadata, ",") {
		if encoded, ok := strings.CutPrefix(strings.TrimSpace(pair), "deed "); ok {
			deed, _ := base64.StdEncoding.DecodeString(encoded) // A malformed name is the empty one.
			return string(deed)
		}
	}
	return ""
}
