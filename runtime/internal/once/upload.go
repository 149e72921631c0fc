package once

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/keys"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

// Upload is the journal's side of an upload that runtime.Once names.
//
// The upload's id is stored before any content is sent. So an entry without one
// has at most an unpublished upload behind it, and may open another, unless the
// opening itself publishes.
type Upload struct {
	Handle
	Key string
	// Concluding says that an earlier call got as far as Conclude.
	Concluding bool
	// Completing says that one got as far as Claim, and did not Withdraw.
	Completing bool
	// Receipts are those of the parts that earlier calls have stored, by number from 0.
	Receipts map[int64]entry.Text
	// Spoilt says that an earlier call's last bytes were answered with an error.
	Spoilt bool
	// Opened is the answer that opened the upload, or nil where the upload may
	// hold content already.
	Opened *response.Response

	session *send.Session
	ledger  *ledger
	own     *entry.Entry
}

// Handle is what is kept of the answer that opens an upload.
type Handle struct {
	ID       string
	PartSize int64 // or 0
}

// Opening says how to open a named upload.
type Opening struct {
	Step send.Step
	// Content identifies what is to be sent.
	Content string
	// Publishes says that the step may publish the upload, as it does an empty one in tus.
	Publishes bool
	Identify  func(*response.Response) (Handle, error)
}

// OpenUpload finds the upload of the session's name, or opens it. Unless the
// upload is Done, the caller goes on to Succeed or Fail.
func OpenUpload(ctx context.Context, s *send.Session, opening Opening) (*Upload, error) {
	name := *s.Config.Once
	s.Config.Once = nil
	return openUpload(ctx, s, name, opening, nil)
}

// Reopen puts another upload in the place of one that cannot go on, in one step and
// only if that cannot be published. A sender that is still at work on it can then no
// longer conclude it. Beside an error it returns what is to Fail, or nil.
func (n *Upload) Reopen(ctx context.Context, opening Opening) (*Upload, error) {
	next, err := openUpload(ctx, n.session, n.ledger.name, opening, n)
	if errors.Is(err, errTakenOver) {
		return n, err
	}
	return next, err
}

func openUpload(ctx context.Context, s *send.Session, name string, opening Opening, abandoned *Upload) (*Upload, error) {
	l := ledgerFor(s.Call.Client, name)
	n := &Upload{session: s, ledger: l}
	l.content = opening.Content
	err := errOvertaken
	for err == errOvertaken {
		if err = l.load(ctx); err != nil {
			break
		}
		if abandoned != nil && abandoned.isCurrent(l.entry) {
			if l.entry.Upload.Concluding {
				return nil, TakenOver()
			}
			l.entry.Finish(entry.Rejected, time.Now().UTC()) // never stored: the next entry replaces it
		}
		err = n.open(ctx, &opening)
	}
	if err != nil {
		return nil, err
	}
	kept := n.own.Upload
	n.PartSize, n.Key, n.Concluding, n.Spoilt = kept.PartSize, string(n.own.Key), kept.Concluding, kept.Spoilt
	n.Completing, n.Receipts = kept.Completing, kept.Receipts
	return n, nil
}

func (n *Upload) open(ctx context.Context, opening *Opening) *runtime.Error {
	s, l, step := n.session, n.ledger, &opening.Step
	req, e, err := prepareNamed(ctx, s, step, l)
	if err != nil {
		return l.explain(s.Unsent(err))
	}
	n.own, n.ID = e, string(e.Upload.ID)
	switch {
	case e.State == entry.Applied && e.Closed:
		_, err = l.receipt(req.Op, nil)
		return err
	case e.Upload.ID != "":
		return n.takeUp(ctx, step, req)
	case e.State == entry.Applied:
		return nil
	case opening.Publishes && req.Guard.Op == nil && e.State == entry.Unknown && !e.IsOnlySender(l.sender):
		if l.awaitRivals(ctx, s.Config.Retry) || l.entry.Upload.ID != "" {
			return errOvertaken
		}
		return unlessCancelled(ctx, l.explain(fault.Barred(keys.ErrSentOnce)))
	}

	if obstacle := readyNamed(ctx, s, step, req, l, e); obstacle == errOvertaken {
		return obstacle
	} else if obstacle != nil {
		return l.explain(s.Unsent(obstacle))
	}
	e.Upload.Concluding = opening.Publishes
	if err := l.begin(ctx, e); err != nil {
		return err
	}
	answer, failure := s.Send(ctx, step, req)
	if failure != nil {
		return n.notOpened(ctx, req, failure, opening.Publishes)
	}
	handle, unusable := opening.Identify(&answer)
	if unusable != nil {
		return n.notOpened(ctx, req, fault.From(unusable, runtime.KindSchema), opening.Publishes)
	}
	return n.keep(ctx, handle, &answer)
}

// takeUp goes on with an upload that has been opened.
func (n *Upload) takeUp(ctx context.Context, step *send.Step, req *request.Request) *runtime.Error {
	done := n.own.State == entry.Applied
	if n.own.Upload.Concealed {
		sent, err := n.session.SecretsFor(ctx, step, req)
		if err != nil && !done {
			return n.ledger.explain(err)
		}
		n.ID = secrets.Reveal(n.ID, sent)
	}
	if done {
		return nil
	}
	return n.ledger.begin(ctx, n.own)
}

func (n *Upload) notOpened(ctx context.Context, req *request.Request, failure *runtime.Error, publishes bool) *runtime.Error {
	l := n.ledger
	if failure.Outcome == runtime.Applied {
		failure.Outcome = runtime.Unknown // to open an upload is not yet to make it
	}
	l.endSend(ctx, req, failure, n.session.Config.Retry)
	if sameCall(l.entry, n.own) && l.entry.Upload.ID != "" && !hadNoEffect(l.entry) && ctx.Err() == nil {
		return errOvertaken // another sender has opened it
	}
	detail.Of(failure).Unsettled = detail.Of(failure).Unsettled || publishes && req.Op.Retry == descriptor.RetryNever
	return l.withAllSenders(n.own, failure)
}

// keep stores the handle, unless another sender's came first.
func (n *Upload) keep(ctx context.Context, handle Handle, opened *response.Response) *runtime.Error {
	l, id := n.ledger, secrets.Conceal(handle.ID, opened.Secrets)
	err := l.update(ctx, receiptGrace, func(e *entry.Entry) *entry.Entry {
		if n.Opened = nil; !n.isOpen(e) || e.Upload.ID != "" {
			return nil
		}
		if !e.HasSender(l.sender) {
			e.Begin(entry.Sender{ID: l.sender, Since: time.Now().UTC()}) // Reopen has replaced the entry that it began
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

func (n *Upload) isOpen(e *entry.Entry) bool {
	return sameCall(e, n.own) && e.State == entry.Unknown
}

// Done reports whether the journal has the upload's receipt.
func (n *Upload) Done() bool { return n.ledger.hasReceiptFor(n.own) }

// Receipt decodes the receipt of an upload that is Done, as a response of op,
// into result unless that is nil.
func (n *Upload) Receipt(op *descriptor.Operation, result any) (runtime.Meta, error) {
	answer, err := n.ledger.receipt(op, result)
	if err != nil {
		return runtime.Meta{}, err
	}
	return answer.Meta, nil
}

// Succeed keeps the upload's last answer as its receipt.
func (n *Upload) Succeed(ctx context.Context, last response.Response) {
	n.ledger.succeed(ctx, n.own, receiptOf(last, nil))
}

// These are how a server refuses a part once another sender has finished.
var refusalsOfAPublishedUpload = []int{http.StatusNotFound, http.StatusConflict, http.StatusGone, http.StatusLocked}

// Fail records a failure and gives it the outcome of the whole upload, which
// another sender may have made Done meanwhile. gone says that the server no
// longer has the upload; if it cannot have been published, its name is freed.
func (n *Upload) Fail(ctx context.Context, err error, gone bool) error {
	l, failure := n.ledger, fault.From(err, runtime.KindTransport)
	// Even after a 2xx the entry stays open: a completion counts only once its
	// body decodes, and the next call can ask for it again.
	l.end(ctx, failure)
	if gone {
		n.free(ctx)
	}
	claimed := failure.Status/100 == 4 && l.entry != nil && l.entry.Upload != nil && l.entry.Upload.Completing
	if errors.Is(failure, errTakenOver) || failure.Kind == runtime.KindAPI && (claimed || slices.Contains(refusalsOfAPublishedUpload, failure.Status)) {
		l.awaitRivals(ctx, n.session.Config.Retry)
	}
	if failure = l.withAllSenders(n.own, failure); gone && l.entry != nil && l.entry.State == entry.Rejected {
		failure.Outcome = runtime.Rejected
	}
	switch {
	case failure.Outcome != runtime.Unknown:
	case gone, errors.Is(failure, runtime.ErrUnsettled), failure.Kind == runtime.KindIntegrity:
		failure.Advice, detail.Of(failure).Unsettled = fault.AdviceToSettle, detail.Of(failure).Unsettled || gone
	default:
		failure.Advice = fault.AdviceToRename
	}
	return failure
}

// free ends the entry of an upload that cannot have been published.
func (n *Upload) free(ctx context.Context) {
	err := n.ledger.update(ctx, writeGrace, func(e *entry.Entry) *entry.Entry {
		if !n.isCurrent(e) || e.Upload.Concluding {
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
