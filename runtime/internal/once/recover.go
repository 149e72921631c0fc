package once

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
)

var (
	errUnknownOperation = errors.New("this client has no such keyed operation")
	errWithheld         = errors.New("the journal does not keep the call's secret parameters or extra headers")
	errNoSource         = errors.New("the journal does not keep an upload's content")
)

const adviceWithoutKey = "Find out whether the call took effect: make it again under its name with runtime.Confirm, or settle its entry."

// Recover sends the Unknown entries of the client's account and server again,
// one as each is reached. It yields an error for each that fails or may not be
// sent, and goes on.
func Recover(ctx context.Context, c *send.Client) iter.Seq2[runtime.Recovered, error] {
	return func(yield func(runtime.Recovered, error) bool) {
		if ctx == nil || c == nil || c.Journal == nil {
			yield(runtime.Recovered{}, advised(fault.Invalid("Recover needs a context, and a client made with WithJournal"), ""))
			return
		}
		for record, err := range c.Journal.Scan(ctx, entry.Prefix(c.Account)) {
			var e *entry.Entry
			if err == nil {
				err = ctx.Err()
			}
			if err == nil {
				e, err = entry.Decode(record.ID, record.Data)
			}
			if err != nil {
				if !yield(runtime.Recovered{}, advised(journalFailure(ctx, record.ID, err), "")) || ctx.Err() != nil {
					return
				}
				continue
			}
			if e.State != entry.Unknown || string(e.Account) != c.Account {
				continue
			}
			if recovered, err := recoverEntry(ctx, c, record.Version, e); !errors.Is(err, errNotOurs) && !yield(recovered, err) {
				return
			}
		}
	}
}

// errNotOurs stands for an entry that Recover passes over.
var errNotOurs = fault.New(runtime.KindInvalid, runtime.NotSent, errors.New("the entry is finished, or another server's"))

func recoverEntry(ctx context.Context, c *send.Client, version string, e *entry.Entry) (runtime.Recovered, error) {
	named := ledgerFor(c, string(e.Name))
	named.version, named.entry = version, e
	for {
		recovered := runtime.Recovered{Name: named.name, Operation: string(named.entry.Operation)}
		answer, err := resend(ctx, c, named)
		switch err {
		case nil:
			recovered.Meta, recovered.Body = answer.Meta, answer.Body
			return recovered, nil
		case errNotOurs:
			return recovered, err
		case errOvertaken:
			err = named.load(ctx)
		}
		if err != nil {
			return recovered, advised(err, recovered.Operation)
		}
		if named.entry == nil || named.entry.State != entry.Unknown {
			return recovered, errNotOurs
		}
	}
}

func resend(ctx context.Context, c *send.Client, named *ledger) (response.Response, *runtime.Error) {
	e, server := named.entry, c.Bases.Base
	i := slices.IndexFunc(c.API.Keyed, func(op *descriptor.Operation) bool { return op.ID == string(e.Operation) })
	if i >= 0 {
		server, _ = c.Bases.For(c.API.Keyed[i])
	}
	const again = "Make the call again under its name."
	switch {
	case e.Key == "" && e.Upload == nil && c.Bases.Has(string(e.Server)):
		return response.Response{}, named.explain(fault.Because(&runtime.Error{Kind: runtime.KindInvalid, Advice: adviceWithoutKey}, runtime.ErrUnsettled))
	case server == nil || server.Base != string(e.Server):
		return response.Response{}, errNotOurs
	case e.Upload != nil:
		return response.Response{}, named.explain(fault.Because(&runtime.Error{Kind: runtime.KindInvalid, Advice: again}, errNoSource))
	case i < 0 || c.API.Keyed[i].Method != e.Request.Method:
		return response.Response{}, named.explain(fault.Because(&runtime.Error{Kind: runtime.KindInvalid, Advice: "Run Recover on the client that made the call."}, errUnknownOperation))
	case e.Request.Withheld:
		return response.Response{}, named.explain(fault.Because(&runtime.Error{Kind: runtime.KindInvalid, Advice: again}, errWithheld))
	}
	op := c.API.Keyed[i]
	ctx, session := send.NewSession(ctx, send.Call{Client: c, Op: op})
	session.Named = true
	answer, failure := sendNamed(ctx, session, &send.Step{}, restoredRequest(op, server, e), named, e)
	if failure == nil || failure == errOvertaken {
		_ = session.End(nil)
	} else {
		_ = session.End(failure)
	}
	return answer, failure
}

func advised(err *runtime.Error, operation string) *runtime.Error {
	err.Operation = operation
	return fault.Advise(err, fault.ByName)
}
