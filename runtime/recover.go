package runtime

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
)

// Recovered is an unfinished call that Recover took up. Beside an error it has
// only Name and Operation, and not even those where the entry cannot be read.
type Recovered struct {
	Name      string
	Operation string
	Meta      Meta
	// Body is the response's body, not decoded.
	Body []byte
}

var (
	errUnknownOperation = errors.New("this client has no such keyed operation")
	errWithheld         = errors.New("the journal does not keep the call's secret parameters or extra headers")
	errNoSource         = errors.New("the journal does not keep an upload's content")
)

// Recover sends the Unknown entries of the client's account and server again,
// one as each is reached. It yields an error for each that fails or may not be
// sent, and goes on. For generated code.
func (c *Client) Recover(ctx context.Context) iter.Seq2[Recovered, error] {
	return func(yield func(Recovered, error) bool) {
		if ctx == nil || c == nil || c.journal == nil {
			yield(Recovered{}, advised(invalid("Recover needs a context, and a client made with WithJournal"), ""))
			return
		}
		for record, err := range c.journal.Scan(ctx, entry.Prefix(c.account)) {
			var e *entry.Entry
			if err == nil {
				err = ctx.Err()
			}
			if err == nil {
				e, err = entry.Decode(record.ID, record.Data)
			}
			if err != nil {
				if !yield(Recovered{}, advised(journalFailure(ctx, record.ID, err), "")) || ctx.Err() != nil {
					return
				}
				continue
			}
			if e.State != entry.Unknown || string(e.Account) != c.account {
				continue
			}
			if recovered, err := c.recoverEntry(ctx, record.Version, e); !errors.Is(err, errNotOurs) && !yield(recovered, err) {
				return
			}
		}
	}
}

// errNotOurs stands for an entry that Recover passes over.
var errNotOurs = NewError(KindInvalid, NotSent, errors.New("the entry is finished, or another server's"))

func (c *Client) recoverEntry(ctx context.Context, version string, e *entry.Entry) (Recovered, error) {
	named := c.ledgerFor(string(e.Name))
	named.version, named.entry = version, e
	for {
		recovered := Recovered{Name: named.name, Operation: string(named.entry.Operation)}
		answer, err := c.resend(ctx, named)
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

func (c *Client) resend(ctx context.Context, named *ledger) (Answer, *Error) {
	e, server := named.entry, c.base
	i := slices.IndexFunc(c.api.Keyed, func(op *Operation) bool { return op.ID == string(e.Operation) })
	if i >= 0 {
		server, _ = c.serverFor(c.api.Keyed[i])
	}
	const again = "Make the call again under its name."
	switch {
	case server == nil || server.base != string(e.Server):
		return Answer{}, errNotOurs
	case e.Upload != nil:
		return Answer{}, named.explain(&Error{Kind: KindInvalid, cause: errNoSource, Advice: again})
	case i < 0 || c.api.Keyed[i].Method != e.Request.Method:
		return Answer{}, named.explain(&Error{Kind: KindInvalid, cause: errUnknownOperation, Advice: "Run Recover on the client that made the call."})
	case e.Request.Withheld:
		return Answer{}, named.explain(&Error{Kind: KindInvalid, cause: errWithheld, Advice: again})
	}
	op := c.api.Keyed[i]
	ctx, session := newSession(ctx, Call{client: c, op: op})
	session.named = true
	answer, failure := session.sendNamed(ctx, &Step{}, restoredRequest(op, server, e), named, e)
	if failure == nil || failure == errOvertaken {
		_ = session.End(nil)
	} else {
		_ = session.End(failure)
	}
	return answer, failure
}

func advised(err *Error, operation string) *Error {
	err.Operation = operation
	return err.advise(byName)
}
