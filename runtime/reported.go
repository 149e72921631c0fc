package runtime

import "sync"

// mostReported is how many of the latest keys a client is sure to remember.
const mostReported = 1 << 16

// reportedKeys remembers the past of the keys that a client's errors have given
// out, so that a call that comes back with one is held to the rules of a repeat.
type reportedKeys struct {
	mu            sync.RWMutex
	latest, older map[reportedKey]keyPast
}

type reportedKey struct{ operation, key string }

func (r *reportedKeys) remember(operation, key string, past keyPast) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest == nil || len(r.latest) >= mostReported {
		r.latest, r.older = map[reportedKey]keyPast{}, r.latest
	}
	r.latest[reportedKey{operation, key}] = past
}

func (r *reportedKeys) recall(operation, key string) (past keyPast, known bool) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if past, known = r.latest[reportedKey{operation, key}]; !known {
		past, known = r.older[reportedKey{operation, key}]
	}
	return past, known
}

// guardKey starts the guard of a prepared request with what the client knows of its key.
func (c *Client) guardKey(req *request, given givenKey) {
	if req.key == "" || req.op.Retry == RetrySafe {
		return
	}
	req.guard.op = req.op
	if !req.callersKey {
		return
	}
	past, known := c.reported.recall(req.op.ID, req.key)
	req.guard.keyPast, req.guard.partial = past, past.partial || given.resumed && !known
	if past.unclear {
		req.before = Unknown
	}
	if req.dated && past.dated != "" {
		req.setHeader(firstSentHeader, past.dated)
	}
}

// report remembers the key of a call that has failed, or that opened an upload.
func (c *Client) report(req *request, failure *Error) {
	g := &req.guard
	if g.op == nil {
		return
	}
	if req.dated {
		g.dated = req.headerValue(firstSentHeader)
	}
	if g.concluded {
		g.unclear, g.credential = false, nil
	}
	if failure != nil && failure.RetryAfter > 0 {
		g.notBefore = afterWait(failure.RetryAfter)
	}
	if g.unclear || g.concluded && req.callersKey || req.dated || !g.notBefore.IsZero() {
		c.reported.remember(req.op.ID, req.key, g.keyPast)
	}
}
