package goname

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Claim asks a Scope for a name.
type Claim struct {
	Name *string // receives the name
	Want string
	// Else is tried if Want is taken, before Want is numbered.
	Else string
	// Among claims on one name the lowest Rank wins, then the plainest Source.
	Rank   int
	Source string
}

// A Scope hands out distinct names. The zero value is an empty scope.
type Scope struct {
	next    map[string]int // for each name taken, how many numbered forms were tried
	pending []Claim
}

// Take returns want, numbered if need be, and marks it as taken.
func (s *Scope) Take(want string) string {
	name := want
	for !s.try(name) {
		s.next[want]++
		separator := ""
		if last := want[len(want)-1]; last >= '0' && last <= '9' {
			separator = "_"
		}
		name = want + separator + strconv.Itoa(s.next[want]+1)
	}
	return name
}

// Reserve marks names as taken.
func (s *Scope) Reserve(names ...string) {
	for _, name := range names {
		s.try(name)
	}
}

func (s *Scope) try(name string) bool {
	if _, taken := s.next[name]; taken {
		return false
	}
	if s.next == nil {
		s.next = map[string]int{}
	}
	s.next[name] = 0
	return true
}

// Add notes a claim, for Settle to decide.
func (s *Scope) Add(claim Claim) { s.pending = append(s.pending, claim) }

// Settle names every claim added so far. All that can have what they want get
// it first, so a loser never displaces a bystander.
func (s *Scope) Settle() {
	slices.SortStableFunc(s.pending, func(a, b Claim) int {
		if order := cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Want, b.Want)); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(oddness(a), oddness(b)), cmp.Compare(a.Source, b.Source))
	})
	var losers []Claim
	for _, claim := range s.pending {
		if *claim.Name = claim.Want; !s.try(claim.Want) {
			losers = append(losers, claim)
		}
	}
	for _, claim := range losers {
		if *claim.Name = claim.Else; claim.Else == "" || !s.try(claim.Else) {
			*claim.Name = s.Take(claim.Want)
		}
	}
	s.pending = nil
}

// oddness is 0 for a source that is spelt as the name, and most for one that
// has a spelling of its own to fall back on.
func oddness(claim Claim) int {
	switch {
	case claim.Source != "" && strings.HasSuffix(claim.Want, claim.Source):
		return 0
	case claim.Else == "" || claim.Else == claim.Want:
		return 1
	}
	return 2
}
