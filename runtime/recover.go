package runtime

import (
	"context"
	"iter"
)

// Recovered is a call that Recover finished.
type Recovered struct {
	Name      string
	Operation string
	Meta      Meta
	Body      []byte
}

// Recover sends the journal's unfinished calls again. For generated code.
func (c *Client) Recover(context.Context) iter.Seq2[Recovered, error] {
	return func(yield func(Recovered, error) bool) {
		yield(Recovered{}, invalid("Recover needs a journal"))
	}
}
