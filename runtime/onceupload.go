package runtime

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// NamedUpload is the journal's side of an upload that [Once] names. For tenaz's
// own packages, like everything in this file.
//
// The upload's id is stored before any content is sent. So an entry without one
// has at most an empty upload behind it, and may open another.
type NamedUpload struct {
	UploadHandle
	Key string
	// Concluding says that an earlier call got as far as Conclude.
	Concluding bool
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

// OpenNamed finds the upload of the session's name, or opens it with step and
// reads its id with identify. content identifies what is to be sent. Unless the
// upload is Done, the caller goes on to Succeed or Fail.
func (s *Session) OpenNamed(ctx context.Context, step Step, content string, identify func(*Answer) (UploadHandle, error)) (*NamedUpload, error) {
	n := &NamedUpload{session: s, ledger: s.call.client.ledgerFor(*s.config.once)}
	n.ledger.content, s.config.once = content, nil
	err := errOvertaken
	for err == errOvertaken {
		if err = n.ledger.load(ctx); err == nil {
			err = n.open(ctx, &step, identify)
		}
	}
	if err != nil {
		return nil, err
	}
	kept := n.own.Upload
	n.UploadHandle, n.Key, n.Concluding = UploadHandle{string(kept.ID), kept.PartSize}, string(n.own.Key), kept.Concluding
	return n, nil
}

func (n *NamedUpload) open(ctx context.Context, step *Step, identify func(*Answer) (UploadHandle, error)) *Error {
	s, l := n.session, n.ledger
	req, e, err := s.prepareNamed(ctx, step, l)
	if err != nil {
		return l.explain(s.unsent(err))
	}
	n.own = e
	switch {
	case e.State == entry.Applied && e.Closed:
		_, err = l.receipt(req.op, nil)
		return err
	case e.State == entry.Applied:
		return nil
	case e.Upload.ID != "":
		return l.begin(ctx, e)
	}

	setLifetime(req.op, e)
	if obstacle := repeatObstacle(req.op, e); obstacle != nil && e.State == entry.Unknown && !e.HasSender(l.sender) {
		return obstacle
	}
	e.Request = req.stored()
	if err := l.begin(ctx, e); err != nil {
		return err
	}
	step.BeforeRepeat = whileRepeatable(req.op, e)
	answer, failure := s.send(ctx, step, req)
	if failure != nil {
		return n.notOpened(ctx, req.op, failure)
	}
	handle, unusable := identify(&answer)
	if unusable != nil {
		return n.notOpened(ctx, req.op, asError(unusable, KindSchema))
	}
	return n.keep(ctx, handle, &answer)
}

func (n *NamedUpload) notOpened(ctx context.Context, op *Operation, failure *Error) *Error {
	l := n.ledger
	if failure.Outcome == Applied {
		failure.Outcome = Unknown // to open an upload is not yet to make it
	}
	l.end(ctx, failure)
	if mayBeCollision(op, failure) {
		l.awaitRivals(ctx, n.session.config.retry)
	}
	if sameCall(l.entry, n.own) && l.entry.Upload.ID != "" && !hadNoEffect(l.entry) && ctx.Err() == nil {
		return errOvertaken // another sender has opened it
	}
	return l.weigh(n.own, failure)
}

// keep stores the handle, unless another sender's came first.
func (n *NamedUpload) keep(ctx context.Context, handle UploadHandle, opened *Answer) *Error {
	l := n.ledger
	err := l.update(ctx, receiptGrace, func(e *entry.Entry) *entry.Entry {
		if n.Opened = nil; !n.isOpen(e) || e.Upload.ID != "" {
			return nil
		}
		// From here on, no refusal of one request speaks for the whole upload.
		e.Request, e.Unclear = nil, true
		e.Upload = &entry.Upload{ID: entry.Text(handle.ID), PartSize: handle.PartSize}
		n.Opened = opened
		return e
	})
	switch {
	case err != nil:
		return l.explain(err)
	case n.Opened == nil:
		return errOvertaken
	}
	n.own = l.entry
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
	err := n.ledger.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if !n.isOpen(e) || e.Upload.Concluding {
			return nil
		}
		e.Upload.Concluding = true
		return e
	})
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
	if failure.Outcome == Unknown && failure.Kind == KindTransport {
		failure.Advice = adviceToResume
	}
	if failure = l.weigh(n.own, failure); gone && failure.Outcome == Unknown {
		failure.Advice = adviceToSettle
	}
	return failure
}

func (n *NamedUpload) free(ctx context.Context) {
	err := n.ledger.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if !n.isOpen(e) || string(e.Upload.ID) != n.ID || e.Upload.Concluding {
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
