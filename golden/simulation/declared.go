package simulation

import (
	"math/rand/v2"
	"time"
)

// Declared is what an operation's x-tenaz-key says. The zero value says nothing.
type Declared struct {
	AccountScope bool
	Lifetime     time.Duration // 0, ShortLifetime or LongLifetime
	InFlight     bool
	Applied      bool
	Conclusive   bool
}

// DrawDeclared picks declarations that are true of a server, and sometimes as few as may be.
func DrawDeclared(r *rand.Rand, t Traits) Declared {
	var d Declared
	if t.Lifetime < LeastUndeclared {
		d.Lifetime = ShortLifetime
	}
	if oneIn(r, 4) {
		return d
	}
	if t.Lifetime == LongLifetime {
		d.Lifetime = pick(r, 0, ShortLifetime, LongLifetime, LongLifetime)
	}
	d.AccountScope = t.AccountScope && !oneIn(r, 3)
	d.Applied = oneIn(r, 2)
	// The list has a bare 409, which would misname an "already applied" that is not declared.
	d.InFlight = (d.Applied || !t.AppliedAsError) && !oneIn(r, 3)
	// A refusal that is not stored says nothing of an earlier try that has yet to land.
	d.Conclusive = !t.ValidatesFirst && (t.StoresRefusals || !t.Late) && !oneIn(r, 3)
	return d
}

// OperationID names the operation that declares d. Its path is /orders/ and that name.
func (d Declared) OperationID() string {
	id := "order"
	for _, part := range []struct {
		declared bool
		word     string
	}{
		{d.AccountScope, "Account"},
		{d.Lifetime == ShortLifetime, "Short"},
		{d.Lifetime == LongLifetime, "Long"},
		{d.InFlight, "Twin"},
		{d.Applied, "Applied"},
		{d.Conclusive, "Conclusive"},
	} {
		if part.declared {
			id += part.word
		}
	}
	return id
}
