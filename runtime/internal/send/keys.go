package send

import (
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

// guardKey starts the guard of a prepared request with what the client knows of its key.
func (c *Client) guardKey(req *request.Request, given settings.Key) {
	if req.Key == "" || req.Op.Retry == descriptor.RetrySafe {
		return
	}
	req.Guard.Op = req.Op
	if !req.CallersKey {
		return
	}
	past, known := c.Reported.Recall(req.Op.ID, req.Key)
	req.Guard.Past, req.Guard.Partial = past, past.Partial || given.Resumed && !known
	if past.Unclear {
		req.Before = runtime.Unknown
	}
	if req.Dated && past.Dated != "" {
		req.SetHeader(request.FirstSentHeader, past.Dated)
	}
}

// report remembers the key of a call that has failed, in this request or a later one.
func (c *Client) report(req *request.Request, failure *runtime.Error) {
	g := &req.Guard
	if g.Op == nil {
		return
	}
	if req.Dated {
		g.Dated = req.HeaderValue(request.FirstSentHeader)
	}
	if g.Concluded {
		g.Unclear, g.Credential = false, nil
	}
	if failure != nil && failure.RetryAfter > 0 {
		g.NotBefore = verdict.AfterWait(failure.RetryAfter)
	}
	if g.Unclear || g.Concluded && req.CallersKey || req.Dated || !g.NotBefore.IsZero() {
		c.Reported.Remember(req.Op.ID, req.Key, g.Past)
	}
}
