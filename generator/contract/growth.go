package contract

import "github.com/tenaz-go/tenaz/generator/problem"

// A type holds all that it inherits, so a chain of schemas that each add to the
// next gives a client that grows with the square of the document. These bound
// that growth, counted in properties, enum values and the like.
const (
	freeGrowth    = 4_000_000
	growthPerItem = 8  // more for each item that the document writes out
	variantWeight = 40 // a variant takes about this many times as long to write
)

type growth struct {
	used    int
	refusal problem.List
}

// read makes room for items that the document writes out.
func (b *builder) read(items int) { b.growth.used -= growthPerItem * items }

// grow counts items that are about to be made for n, and reports whether they may be.
func (b *builder) grow(n *node, items int) bool {
	if b.growth.used += items; b.growth.used > freeGrowth && b.growth.refusal == nil {
		b.growth.refusal = problem.List{b.problem(n.pointer, "limit",
			"allOf, oneOf and anyOf repeat too much: the types would take over more than %d properties, values and variants "+
				"from each other; shorten the chain that this schema is in, or leave it out with --include", []any{freeGrowth})}
	}
	return b.growth.refusal == nil
}
