package schemas

import "github.com/tenaz-go/tenaz/generator/problem"

// A type holds all that it inherits, so a chain of schemas that each add to the
// next gives a client that grows with the square of the document. These bound
// that growth, counted in properties, enum values and the like.
const (
	freeGrowth    = 4_000_000
	growthPerItem = 8  // more for each item that the document writes out
	variantWeight = 40 // a variant takes about this many times as long to write
)

// read makes room for items that the document writes out.
func (r *Reader) read(items int) { r.grown -= growthPerItem * items }

// Grow counts items that are about to be made for w, and reports whether they may be.
func (r *Reader) Grow(w *Written, items int) bool {
	if r.grown += items; r.grown > freeGrowth && r.Refusal == nil {
		r.Refusal = problem.List{r.doc.Problem(w.Pointer, "limit",
			"allOf, oneOf and anyOf repeat too much: the types would take over more than %d properties, values and variants "+
				"from each other; shorten the chain that this schema is in, or leave it out with --include", freeGrowth)}
	}
	return r.Refusal == nil
}
