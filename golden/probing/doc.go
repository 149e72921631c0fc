// Package probing holds the tests of tenaz probe against servers whose conduct is known:
// the family of package simulation, the two APIs' own, and some that set out to mislead.
package probing
