package send

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func (s *Session) checkIfNoneMatch() *runtime.Error {
	switch tag := s.Config.IfNoneMatch; {
	case tag == nil:
	case s.Call.Result == nil || !wire.IsRead(s.Call.Op.Method):
		return fault.Invalid("IfNoneMatch needs a plain call of a read")
	case strings.Trim(*tag, " \t") == "" || !wire.ValidHeaderValue(*tag):
		return fault.Invalid("the ETag for If-None-Match is empty, or holds a control character")
	case s.ExtraHeader("If-None-Match") != "":
		return fault.Invalid("the call has both IfNoneMatch and a header of that name")
	}
	return nil
}

// isConditionalRead reports whether the caller has asked for a 304.
func (a *attempt) isConditionalRead() bool {
	sent := func(name string) bool { return a.req.HeaderValue(name) != "" || a.session.ExtraHeader(name) != "" }
	return a.session.Call.Result != nil && a.step.Result != nil && wire.IsRead(a.req.Op.Method) &&
		slices.ContainsFunc([]string{"If-None-Match", "If-Modified-Since"}, sent)
}

// notModified makes a result of a 304, which can be used like any other.
func (a *attempt) notModified(answer *response.Response) {
	if tag := a.session.Config.IfNoneMatch; tag != nil && answer.ETag == "" {
		answer.ETag = runtime.ETag(*tag)
	}
	response.SetMeta(a.step.Result, answer.Meta)
	if replies := a.req.Op.Replies; len(replies) > 0 && replies[0].As == descriptor.AsStream {
		response.SetField(a.step.Result, replies[0].Field, http.NoBody)
	}
}
