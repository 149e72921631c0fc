package simulation

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

const keyHeader = "Idempotency-Key"

type scopedKey struct{ credential, key string }

type keyRecord struct {
	body    string
	expires time.Time
	done    chan struct{}
	answer  *reply // nil while the first request runs
}

// underKey runs step at most once for the request's key, as far as the server
// remembers. An operation whose path ends in /unkeyed ignores keys.
func (s *Server) underKey(r *request, step func() reply) reply {
	id := scopedKey{key: r.Header.Get(keyHeader)}
	if id.key == "" || s.traits.Flaw == IgnoresKeys || strings.HasSuffix(r.URL.Path, "/unkeyed") {
		s.work(r)
		return suffer(r, step)
	}
	if !s.traits.AccountScope {
		id.credential = credential(r.Request)
	}
	if answer, known := s.lookUp(id, r); known {
		return answer
	}

	record := &keyRecord{body: string(r.body), expires: time.Now().Add(s.traits.Lifetime + s.traits.Transit()), done: make(chan struct{})}
	s.keys[id] = record
	defer close(record.done)
	s.work(r)
	if r.mishap.Fault == FailsLate && !s.traits.Stores500 {
		r.mishap.Fault = FailsEarly
	}
	answer := suffer(r, step)
	if s.stores(answer.status) {
		record.answer = &answer
	} else {
		delete(s.keys, id)
	}
	return answer
}

func (s *Server) stores(status int) bool {
	switch {
	case status >= http.StatusInternalServerError:
		return s.traits.Stores500
	case status >= http.StatusBadRequest:
		return s.traits.StoresRefusals
	}
	return true
}

// lookUp answers a request whose key the server knows.
func (s *Server) lookUp(id scopedKey, r *request) (answer reply, known bool) {
	arrived := time.Now()
	for {
		record := s.keys[id]
		switch {
		case record == nil || record.answer != nil && arrived.After(record.expires):
			return reply{}, false
		case record.answer == nil && s.traits.Flaw == RacesTwins:
			return reply{}, false
		case record.body != string(r.body) && s.traits.Flaw != IgnoresBody:
			return failure(http.StatusUnprocessableEntity, "KEY_REUSED"), true
		case record.answer != nil:
			return s.replay(*record.answer), true
		case s.traits.Twin == TwinConflict:
			return failure(http.StatusConflict, "IN_PROGRESS"), true
		case s.traits.Twin == TwinCode:
			return failure(http.StatusUnprocessableEntity, "704"), true
		}
		s.pause(func() { <-record.done })
	}
}

func (s *Server) replay(first reply) reply {
	if s.traits.Receipts == Present && first.status == http.StatusCreated {
		first = first.amended("state", "seen at step "+strconv.Itoa(s.served))
		first.status = http.StatusOK
	}
	switch {
	case s.traits.AppliedAsError && first.status < http.StatusMultipleChoices:
		return failure(http.StatusConflict, "ACCEPTED").with("X-Accepted-Id", "1")
	case s.traits.MarksReplays:
		return first.with("Idempotent-Replayed", "true")
	}
	return first
}
