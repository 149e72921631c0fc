package runtime

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// NamedUpload is the journal's side of an upload that [Once] names. For tenaz's
// own packages, like everything in this file.
//
// The upload's id is stored before any content is sent. So an entry without one
// has at most an unpublished upload behind it, and may open another, unless the
// opening itself publishes.
type NamedUpload struct {
	UploadHandle
	Key string
	// Concluding says that an earlier call got as far as Conclude.
	Concluding bool
	// Spoilt says that an earlier call's last bytes were answered with an error.
	Spoilt bool
	// Opened is the answer that opened the upload, or nil where the upload may
	// hold content already.
	Opened *Answer

	session *Session
	ledger  *ledger
	own     *entry.Entry
}

// UploadHandle is what is kept of the answer that opens an upload. For tenaz's
// own packages.
type UploadHandle struct {
	ID       string
	PartSize int64 // or 0
}

// Named reports whether the caller gave Once.
func (s *Session) Named() bool { return s.config.once != nil }

// Opening says how to open a named upload. For tenaz's own packages.
type Opening struct {
	Step Step
	// Content identifies what is to be sent.
	Content string
	// Publishes says that the step may publish the upload, as it does an empty one in tus.
	Publishes bool
	Identify  func(*Answer) (UploadHandle, error)
}

// OpenNamed finds the upload of the session's name, or opens it. Unless the
// upload is Done, the caller goes on to Succeed or Fail.
func (s *Session) OpenNamed(ctx context.Context, opening Opening) (*NamedUpload, error) {
	n := &NamedUpload{session: s, ledger: s.call.client.ledgerFor(*s.config.once)}
	n.ledger.content, s.config.once = opening.Content, nil
	err := errOvertaken
	for err == errOvertaken {
		if err = n.ledger.load(ctx); err == nil {
			err = n.open(ctx, &opening)
		}
	}
	if err != nil {
		return nil, err
	}
	kept := n.own.Upload
	n.PartSize, n.Key, n.Concluding, n.Spoilt = kept.PartSize, string(n.own.Key), kept.Concluding, kept.Spoilt
	return n, nil
}

func (n *NamedUpload) open(ctx context.Context, opening *Opening) *Error {
	s, l, step := n.session, n.ledger, &opening.Step
	req, e, err := s.prepareNamed(ctx, step, l)
	if err != nil {
		return l.explain(s.unsent(err))
	}
	n.own, n.ID = e, string(e.Upload.ID)
	switch {
	case e.State == entry.Applied && e.Closed:
		_, err = l.receipt(req.op, nil)
		return err
	case e.State == entry.Applied:
		return nil
	case e.Upload.Concealed:
		sent, err := s.secretsFor(ctx, step, req)
		if err != nil {
			return l.explain(err)
		}
		n.ID = reveal(n.ID, sent)
		return l.begin(ctx, e)
	case e.Upload.ID != "":
		return l.begin(ctx, e)
	case opening.Publishes && req.guard.op == nil && e.State == entry.Unknown && !e.IsOnlySender(l.sender):
		if l.awaitRivals(ctx, s.config.retry) || l.entry.Upload.ID != "" {
			return errOvertaken
		}
		return unlessCancelled(ctx, l.explain(barred(errSentOnce)))
	}

	if obstacle := s.readyNamed(ctx, step, req, l, e); obstacle == errOvertaken {
		return obstacle
	} else if obstacle != nil {
		return l.explain(s.unsent(obstacle))
	}
	e.Upload.Concluding = opening.Publishes
	if err := l.begin(ctx, e); err != nil {
		return err
	}
	answer, failure := s.send(ctx, step, req)
	if failure != nil {
		return n.notOpened(ctx, req, failure, opening.Publishes)
	}
	handle, unusable := opening.Identify(&answer)
	if unusable != nil {
		return n.notOpened(ctx, req, asError(unusable, KindSchema), opening.Publishes)
	}
	return n.keep(ctx, handle, &answer)
}

func (n *NamedUpload) notOpened(ctx context.Context, req *request, failure *Error, publishes bool) *Error {
	l := n.ledger
	if failure.Outcome == Applied {
		failure.Outcome = Unknown // to open an upload is not yet to make it
	}
	l.endSend(ctx, req, failure, n.session.config.retry)
	if sameCall(l.entry, n.own) && l.entry.Upload.ID != "" && !hadNoEffect(l.entry) && ctx.Err() == nil {
		return errOvertaken // another sender has opened it
	}
	failure.unsettled = failure.unsettled || publishes && req.op.Retry == RetryNever
	return l.weigh(n.own, failure)
}

// keep stores the handle, unless another sender's came first.
func (n *NamedUpload) keep(ctx context.Context, handle UploadHandle, opened *Answer) *Error {
	l, id := n.ledger, conceal(handle.ID, opened.secrets)
	err := l.update(ctx, receiptGrace, func(e *entry.Entry) *entry.Entry {
		if n.Opened = nil; !n.isOpen(e) || e.Upload.ID != "" {
			return nil
		}
		// From here on, no refusal of one request speaks for the whole upload.
		e.Request, e.Unclear = nil, true
		e.Upload.ID, e.Upload.Concealed, e.Upload.PartSize = entry.Text(id), id != handle.ID, handle.PartSize
		n.Opened = opened
		return e
	})
	switch {
	case err != nil:
		return l.explain(err)
	case n.Opened == nil:
		return errOvertaken
	}
	n.own, n.ID = l.entry, handle.ID
	return nil
}

func (n *NamedUpload) isOpen(e *entry.Entry) bool {
	return sameCall(e, n.own) && e.State == entry.Unknown
}

// Done reports whether the journal has the upload's receipt.
func (n *NamedUpload) Done() bool { return n.ledger.hasReceiptFor(n.own) }

// Receipt decodes the receipt of an upload that is Done, as a response of op,
// into result unless that is nil.
func (n *NamedUpload) Receipt(op *Operation, result any) (Meta, error) {
	answer, err := n.ledger.receipt(op, result)
	if err != nil {
		return Meta{}, err
	}
	return answer.Meta, nil
}

// Conclude must succeed before the request that would publish the upload.
func (n *NamedUpload) Conclude(ctx context.Context) error {
	return n.change(ctx, func(upload *entry.Upload) { upload.Concluding, upload.Spoilt = true, false })
}

// Spoil records that the last bytes were answered with an error.
func (n *NamedUpload) Spoil(ctx context.Context) error {
	return n.change(ctx, func(upload *entry.Upload) { upload.Spoilt = true })
}

func (n *NamedUpload) change(ctx context.Context, change func(*entry.Upload)) error {
	open := true
	err := n.ledger.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if open = n.isOpen(e); !open {
			return nil
		}
		before := *e.Upload
		if change(e.Upload); *e.Upload == before {
			return nil
		}
		return e
	})
	if err == nil && !open {
		err = barred(errEndedMeanwhile) // its name may be another upload's by now
	}
	if err != nil {
		return err
	}
	return nil
}

// Succeed keeps the upload's last answer as its receipt.
func (n *NamedUpload) Succeed(ctx context.Context, last Answer) {
	n.ledger.succeed(ctx, n.own, receiptOf(last, nil))
}

// These are how a server refuses a part once another sender has finished.
var refusalsOfAPublishedUpload = []int{http.StatusNotFound, http.StatusConflict, http.StatusGone, http.StatusLocked}

// Fail records a failure and gives it the outcome of the whole upload, which
// another sender may have made Done meanwhile. gone says that the server no
// longer has the upload; if it cannot have been published, its name is freed.
func (n *NamedUpload) Fail(ctx context.Context, err error, gone bool) error {
	l, failure := n.ledger, asError(err, KindTransport)
	// Even after a 2xx the entry stays open: a completion counts only once its
	// body decodes, and the next call can ask for it again.
	l.end(ctx, failure)
	if gone {
		n.free(ctx)
	}
	if failure.Kind == KindAPI && slices.Contains(refusalsOfAPublishedUpload, failure.Status) {
		l.awaitRivals(ctx, n.session.config.retry)
	}
	if failure = l.weigh(n.own, failure); gone && l.entry != nil && l.entry.State == entry.Rejected {
		failure.Outcome = Rejected
	}
	switch {
	case failure.Outcome != Unknown:
	case gone, errors.Is(failure, ErrUnsettled), failure.Kind == KindIntegrity:
		failure.Advice, failure.unsettled = adviceToSettle, failure.unsettled || gone
	default:
		failure.Advice = adviceToRename
	}
	return failure
}

func (n *NamedUpload) free(ctx context.Context) {
	err := n.ledger.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if !n.isOpen(e) || e.Upload.ID != n.own.Upload.ID || e.Upload.Concluding {
			return nil
		}
		e.Finish(entry.Rejected, time.Now().UTC())
		e.Closed = true
		return e
	})
	if err != nil {
		n.ledger.warn(ctx, err)
	}
}
