package send

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var framingHeaders = []string{"Content-Length", "Content-Type", "Transfer-Encoding", "Connection", "Host"}

// checkHeaders holds the extra headers against the operations that they will go with.
func checkHeaders(s *settings.Shared, ops ...*descriptor.Operation) *runtime.Error {
	if !wire.ValidHeaderValue(s.UserAgent) {
		return fault.Invalid("the User-Agent holds a line break or another character that cannot be sent")
	}
	for _, h := range s.Headers {
		switch {
		case !wire.ValidHeaderName(h.Name):
			// It may be a whole header line, secret included.
			return fault.Invalid("WithHeader was given a name that no header can have")
		case !wire.ValidHeaderValue(h.Value()):
			return fault.Invalid("the header %s holds a line break or another character that cannot be sent", h.Name)
		case h.Name == "If-Match":
			return fault.Invalid("WithHeader cannot set If-Match; use IfMatch")
		case slices.ContainsFunc(ops, func(op *descriptor.Operation) bool { return hasKeyIn(op, h.Name) }):
			return fault.Invalid("WithHeader cannot set the idempotency key %s; use WithKey", h.Name)
		case slices.Contains(framingHeaders, h.Name):
			return fault.Invalid("WithHeader cannot set %s, which follows from the request", h.Name)
		}
	}
	return nil
}

func hasKeyIn(op *descriptor.Operation, header string) bool {
	return op.Key != nil && isHeader(op.Key.At, header)
}

func isHeader(p descriptor.Place, name string) bool {
	return p.In == descriptor.InHeader && strings.EqualFold(p.Name, name)
}

func checkRetry(r settings.Retry) *runtime.Error {
	if r.Attempts < 0 || r.Budget < 0 {
		return fault.Invalid("Retry.Attempts and Retry.Budget cannot be negative; Attempts 1 turns repeats off")
	}
	return nil
}

func (s *Session) checkOptions() *runtime.Error {
	config, op := &s.Config, s.Call.Op
	if err := checkHeaders(&config.Shared, op); err != nil {
		return err
	}
	if err := s.checkIfNoneMatch(); err != nil {
		return err
	}
	if positional := s.Call.ifMatch; positional != nil {
		given := config.IfMatch
		if settings.Apply(config, *positional); given != nil && *given != *config.IfMatch {
			return fault.Invalid("the call has two different preconditions")
		}
	}
	switch transfer := config.Transfer; {
	case transfer.Parallel < 0, transfer.BlockSize < 0:
		return fault.Invalid("Parallel and BlockSize cannot be negative")
	case !s.Call.transfer && transfer.Expect != nil:
		return fault.Invalid("Expect needs a verified or resumable download, and this call checks no content")
	case !s.Call.transfer && (transfer.Parallel > 0 || transfer.BlockSize > 0):
		return fault.Invalid("Parallel and BlockSize need a verified or resumable transfer")
	case !s.Call.transfer && transfer.Progress != nil && !returnsStream(op) && !takesStream(op):
		return fault.Invalid("WithProgress needs a call that sends or returns a stream")
	case config.Confirm != nil && (s.Call.Result == nil || wire.IsRead(op.Method)):
		return fault.Invalid("Confirm needs a plain call of a write")
	case config.Confirm != nil && (config.Confirm.Ask == nil || config.Confirm.Result != reflect.TypeOf(s.Call.Result)):
		return fault.Invalid("Confirm needs a func that returns the operation's result, a %T", s.Call.Result)
	case config.Once != nil && !s.Call.transfer && wire.IsRead(op.Method):
		return fault.Invalid("Once names a write")
	case config.Once != nil && s.Call.Client.Journal == nil:
		return fault.Invalid("Once needs a client made with WithJournal")
	case config.Key.Set && op.Key == nil:
		return fault.Invalid("the operation takes no idempotency key")
	case config.IfMatch == nil && op.IfMatch != nil && op.IfMatch.Required:
		return fault.Invalid("the operation requires IfMatch")
	case config.IfMatch != nil:
		return cmp.Or(request.CheckIfMatch(op.IfMatch, *config.IfMatch), checkRetry(config.Retry))
	}
	return checkRetry(config.Retry)
}
