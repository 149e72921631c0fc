// Package problem describes what is wrong with a document, and where.
package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Place is a spot in a source file. Line and Column count from 1 and are 0
// where the problem concerns the whole file.
type Place struct {
	File    string
	Line    int
	Column  int
	Pointer string // JSON pointer within File
}

func (p Place) String() string {
	text := p.File
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
	}
	if p.Line > 0 && p.Column > 0 {
		text += fmt.Sprintf(":%d", p.Column)
	}
	if p.Pointer != "" {
		text += " (" + p.Pointer + ")"
	}
	return text
}

// A Problem is one warning or error.
type Problem struct {
	Place Place
	// Kind is a short phrase shared by all problems of one sort, such as
	// "dangling reference". Warnings are grouped by it.
	Kind string
	// Message says what is wrong here, and what was done or should be done.
	Message string
}

func (p Problem) Error() string {
	return p.Place.String() + ": " + p.Message
}

// A List is several problems. As an error it prints one on each line.
type List []Problem

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Sorted returns the problems by kind and place, each one once.
func (l List) Sorted() List {
	return slices.Compact(slices.SortedFunc(slices.Values(l), func(a, b Problem) int {
		return cmp.Or(
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Place.File, b.Place.File),
			cmp.Compare(a.Place.Line, b.Place.Line),
			cmp.Compare(a.Place.Column, b.Place.Column),
			cmp.Compare(a.Place.Pointer, b.Place.Pointer),
			cmp.Compare(a.Message, b.Message),
		)
	}))
}

// Err returns the sorted list as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l.Sorted()
}
