// Package diff compares two contracts, and says which differences break Go
// callers, which break programs that are already built, and which change what
// makes a call safe.
//
// Callers know things by their Go names and servers by their names on the wire,
// so the files named wire*.go pair them anew, and one edit may be listed twice.
package diff

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// Impact says what a change puts at risk.
type Impact string

// The impacts.
const (
	// Safety changes may well compile, and alter what a failure or a repeat does.
	Safety Impact = "safety"
	// Deployed changes make programs that are already built send or read
	// something else than the new document says.
	Deployed Impact = "deployed"
	// Callers changes make code that was right fail to compile, or fail.
	Callers Impact = "callers"
	// Compatible changes are additions, and others that callers need not follow.
	Compatible Impact = "compatible"
)

// Change is one difference.
type Change struct {
	Impact Impact `json:"impact"`
	// Kind is a name for programs, such as "key-tightened".
	Kind string `json:"kind"`
	// Subject is the Go name of the method, type, constant or option.
	Subject string `json:"subject"`
	Message string `json:"message"`
}

// Report lists the changes, the gravest first.
type Report struct {
	Breaking bool     `json:"breaking"`
	Changes  []Change `json:"changes"`
}

var (
	gravity  = []Impact{Safety, Deployed, Callers, Compatible}
	headings = map[Impact]string{Safety: "Breaks safety", Deployed: "Breaks deployed programs", Callers: "Breaks Go callers", Compatible: "Compatible"}
)

type comparison struct {
	before, after *contract.API
	// newModels holds the models of after, by name.
	newModels map[string]*contract.Model
	// heirs holds what became of each operation of before that is still there.
	heirs map[*contract.Operation]*contract.Operation
	// pathNames holds the old and the new name of each variable of a path.
	pathNames map[[2]string]bool
	walked    map[typePair]bool
	said      map[Change]bool
	changes   []Change
}

// Compare returns what changes when a client of before is generated from after.
func Compare(before, after *contract.API) Report {
	c := &comparison{
		before: before, after: after, newModels: map[string]*contract.Model{}, heirs: map[*contract.Operation]*contract.Operation{},
		pathNames: map[[2]string]bool{}, walked: map[typePair]bool{}, said: map[Change]bool{}, changes: []Change{},
	}
	for _, model := range after.Models {
		c.newModels[model.Name] = model
	}
	c.client()
	c.operations()
	c.models()
	c.wire()
	c.webhooks()
	slices.SortStableFunc(c.changes, func(a, b Change) int {
		return cmp.Or(slices.Index(gravity, a.Impact)-slices.Index(gravity, b.Impact), cmp.Compare(a.Subject, b.Subject))
	})
	return Report{Breaking: len(c.changes) > 0 && c.changes[0].Impact != Compatible, Changes: c.changes}
}

// String writes the report for a reviewer. Subjects that share a change share its entry.
func (r Report) String() string {
	if len(r.Changes) == 0 {
		return "No changes.\n"
	}
	var entries []Change
	subjects := map[Change][]string{}
	for _, change := range r.Changes {
		entry := Change{Impact: change.Impact, Message: change.Message}
		if subjects[entry] == nil {
			entries = append(entries, entry)
		}
		subjects[entry] = append(subjects[entry], change.Subject)
	}
	var text strings.Builder
	for i, entry := range entries {
		if i == 0 || entry.Impact != entries[i-1].Impact {
			text.WriteString("\n" + headings[entry.Impact] + ":\n")
		}
		if names := subjects[entry]; len(names) == 1 {
			fmt.Fprintf(&text, "  %s: %s\n", names[0], explain.Printable(entry.Message))
		} else {
			const perLine = 5
			var lines []string
			for line := range slices.Chunk(names, perLine) {
				lines = append(lines, strings.Join(line, ", "))
			}
			fmt.Fprintf(&text, "  %s:\n    %s\n", strings.Join(lines, ",\n  "), explain.Printable(entry.Message))
		}
	}
	return text.String()[1:]
}

// A note records a change of one subject.
type note func(impact Impact, kind, format string, args ...any)

func (c *comparison) about(subject string) note {
	return func(impact Impact, kind, format string, args ...any) {
		if change := (Change{impact, kind, subject, fmt.Sprintf(format, args...)}); !c.said[change] {
			c.said[change] = true
			c.changes = append(c.changes, change)
		}
	}
}

// pairs yields the items of two lists that have one name. Where only one list
// has the name, the other item is nil.
func pairs[T any](before, after []*T, name func(*T) string) iter.Seq2[*T, *T] {
	return func(yield func(*T, *T) bool) {
		unmatched := map[string]*T{}
		for _, item := range after {
			unmatched[name(item)] = item
		}
		for _, item := range before {
			match := unmatched[name(item)]
			delete(unmatched, name(item))
			if !yield(item, match) {
				return
			}
		}
		for _, item := range after {
			if unmatched[name(item)] == item && !yield(nil, item) {
				return
			}
		}
	}
}

// missing returns the items of list that other lacks.
func missing[T comparable](list, other []T) []T {
	held := make(map[T]bool, len(other))
	for _, item := range other {
		held[item] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return held[item] })
}
