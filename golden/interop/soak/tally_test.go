package soak_test

import (
	"fmt"
	"strings"
	"sync"
)

// The kinds of work, as the table names them.
const (
	writes             = "Keyed writes"
	unkeyedWrites      = "Unkeyed writes with `Once` and `Confirm`"
	reads              = "Reads"
	waits              = "Jobs started and waited for"
	verifiedDownloads  = "Verified downloads"
	resumableDownloads = "Resumable downloads"
	uploads            = "Uploads in parts"
	signedUploads      = "Uploads to signed URLs, with receipts and `Once`"
	deliveries         = "Webhooks handled"
)

// How a piece of work ends.
const (
	done      = "Done"
	cancelled = "Cancelled"
	givenUp   = "Given up, with an error"
	corrupt   = "Found corrupt"
)

// What happens on the way.
const (
	requests       = "Requests that arrived"
	repeats        = "Repeats"
	tokens         = "Tokens issued"
	staleTokens    = "Tokens dropped after a 401"
	confirmed      = "Writes that `Confirm` found"
	denied         = "Times that `Confirm` said no"
	failedHandlers = "Webhook handlers that failed or panicked"
)

// moved stands for the ending in the count of a work's bytes.
const moved = "bytes"

var (
	works   = []string{writes, unkeyedWrites, reads, waits, verifiedDownloads, resumableDownloads, uploads, signedUploads, deliveries}
	endings = []string{done, cancelled, givenUp, corrupt}
	events  = []string{requests, repeats, tokens, staleTokens, confirmed, denied, failedHandlers}
)

// entry is a work with its ending, or an event with none.
type entry struct{ protocol, what, ending string }

// tally counts what happened.
type tally struct {
	mu     sync.Mutex
	counts map[entry]int64
}

func (t *tally) add(e entry, n int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[e] += n
}

func (t *tally) of(e entry) int64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[e]
}

// failures counts the works that ended in an error which may give out a key.
func (t *tally) failures() (n int64) {
	for _, work := range []string{writes, waits, uploads} {
		n += t.total(work, cancelled) + t.total(work, givenUp)
	}
	return n
}

func (t *tally) total(what, ending string) (n int64) {
	for _, protocol := range protocols {
		n += t.of(entry{protocol, what, ending})
	}
	return n
}

// table is the Markdown of docs/benchmarks.md.
func (t *tally) table() string {
	var text strings.Builder
	fmt.Fprintf(&text, "| | %s |\n|%s\n", strings.Join(endings, " | "), strings.Repeat("---|", 1+len(endings)))
	for _, work := range works {
		fmt.Fprint(&text, "| ", work)
		if bytes := t.total(work, moved); bytes >= 1<<20 {
			fmt.Fprintf(&text, " (%s MiB)", grouped(bytes>>20))
		}
		for _, ending := range endings {
			fmt.Fprint(&text, " | ", grouped(t.total(work, ending)))
		}
		text.WriteString(" |\n")
	}
	text.WriteString("\n| On the way | |\n|---|---|\n")
	for _, event := range events {
		fmt.Fprintf(&text, "| %s | %s |\n", event, grouped(t.total(event, "")))
	}
	return text.String()
}

func grouped(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
