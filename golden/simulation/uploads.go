package simulation

import (
	"strconv"
	"time"
)

// stage holds an upload: a draft in parts, or a tus one.
type stage struct {
	id, deed  string
	size      int
	expires   time.Time
	published bool
	// finished says that the request that ends the upload has been handled.
	finished bool
	content  []byte

	parts map[int][]byte // of a draft

	metadata string // of a tus upload
	locked   bool
}

func (s *Server) openUpload(deed string, size int) *stage {
	u := &stage{id: "u" + strconv.Itoa(len(s.uploads)+1), deed: deed, size: size, expires: time.Now().Add(s.traits.UploadLife), parts: map[int][]byte{}}
	s.uploads[u.id] = u
	return u
}

// findUpload returns nil for an upload that the server does not admit to.
func (s *Server) findUpload(id string) *stage {
	u := s.uploads[id]
	if u == nil || u.finished && s.traits.ForgetsPublished || !u.published && !u.locked && time.Now().After(u.expires) {
		return nil
	}
	return u
}

func (s *Server) publish(u *stage, r *request) {
	if !u.published {
		u.published = true
		s.record(u.deed, r.Request, u.content)
	}
}
