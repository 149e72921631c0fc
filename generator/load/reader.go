package load

import (
	"math"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// A reader takes values from the trees of one document, and repairs with a
// warning what it can. It records an error and carries on, so that one run
// reports them all.
type reader struct {
	*sources
	swagger    bool
	version    string
	errors     problem.List
	origins    map[any]*tree.Node // by pointer to what was built
	finishers  []func()           // run once every component is read and named
	copied     int                // values repeated by inlining
	exhausted  bool
	unprofiled map[*tree.Node]bool // operations that go to other hosts than the profile's
}

func (r *reader) warn(at *tree.Node, kind, format string, args ...any) {
	r.warnings = append(r.warnings, at.Problem(kind, format, args...))
}

func (r *reader) fail(at *tree.Node, kind, format string, args ...any) {
	r.errors = append(r.errors, at.Problem(kind, format, args...))
}

// tolerate reports a reference that could not be followed: as a warning that
// ends in outcome if it merely dangles, and otherwise as an error.
func (r *reader) tolerate(err *problem.Problem, outcome string) {
	if err.Kind != dangling {
		r.errors = append(r.errors, *err)
		return
	}
	r.warnings = append(r.warnings, problem.Problem{Place: err.Place, Kind: dangling, Message: err.Message + "; " + outcome})
}

// located records where a built value came from, and returns it.
func located[T any](r *reader, value *T, n *tree.Node) *T {
	r.origins[value] = n
	return value
}

// afford counts values that are about to be repeated at n, and reports whether
// the document is still within its limit.
func (r *reader) afford(n *tree.Node, values int) bool {
	// A hundred times a large document would not fit in memory.
	const allowance = 1 << 20
	r.copied += values
	if !r.exhausted && r.copied > min(tree.MaxGrowth*r.nodes, 4*r.nodes+allowance) {
		r.exhausted = true
		r.fail(n, "limit", "references repeat too much: a document of %d values has grown by %d", r.nodes, r.copied)
	}
	return !r.exhausted
}

// inline returns n, or what it refers to with n's other members laid over it.
// It serves the places where OpenAPI has no components, and returns nil after
// an error.
func (r *reader) inline(n *tree.Node) *tree.Node {
	if referenceOf(n) == nil {
		return n
	}
	hops, err := r.chain(n)
	if err != nil {
		r.errors = append(r.errors, *err)
		return nil
	}
	if r.exhausted || !r.afford(n, hops[len(hops)-1].Size()) {
		return n.Copy()
	}
	return flatten(hops)
}

// optional is inline for a part that a client can do without.
func (r *reader) optional(n *tree.Node) *tree.Node {
	if _, err := r.chain(n); err != nil {
		r.tolerate(err, "ignored")
		return nil
	}
	return r.inline(n)
}

// essential returns n, or what it refers to, as an object. Anything else there
// would hide operations, so it is an error.
func (r *reader) essential(n *tree.Node) *tree.Node {
	n = r.inline(n)
	if n.Scalar() || n.Is(tree.List) && len(n.Kids) > 0 {
		r.fail(n, "wrong type", "%s should be an object, not %s", label(n), n.Kind)
	}
	if !n.Is(tree.Map) {
		return nil
	}
	return n
}

// flatten lays the siblings of each reference in a chain over its target.
func flatten(hops []*tree.Node) *tree.Node {
	result := hops[len(hops)-1]
	for _, hop := range slices.Backward(hops[:len(hops)-1]) {
		if len(hop.Kids) > 1 && result.Is(tree.Map) {
			siblings, ref := hop.Copy(), referenceOf(hop)
			siblings.Remove(func(kid *tree.Node) bool { return kid == ref })
			result = overlaid(result, siblings)
		}
	}
	return result
}

func overlaid(under, over *tree.Node) *tree.Node {
	result := under.Copy()
	for _, member := range over.Kids {
		if existing := result.Get(member.Key); existing.Is(tree.Map) && member.Is(tree.Map) && referenceOf(member) == nil {
			member = overlaid(existing, member)
		}
		result.Set(member)
	}
	return result
}

func (r *reader) wrongType(n *tree.Node, want, outcome string) {
	r.warn(n, "wrong type", "%s should be %s, not %s; %s", label(n), want, n.Kind, outcome)
}

func label(n *tree.Node) string {
	if n.Parent.Is(tree.List) {
		return "an item of " + n.Parent.Key
	}
	if n.Parent == nil {
		return "the file"
	}
	return n.Key
}

// object returns n if it is an object, and otherwise nil. Null and an empty
// list are how several languages write an empty one.
func (r *reader) object(n *tree.Node) *tree.Node {
	if n.Is(tree.Map) {
		return n
	}
	if !n.Absent() && (!n.Is(tree.List) || len(n.Kids) > 0) {
		r.wrongType(n, "an object", "ignored")
	}
	return nil
}

// list returns the items of n; a single value stands for a list of one.
func (r *reader) list(n *tree.Node) []*tree.Node {
	switch {
	case n.Absent() || n.Is(tree.Map) && len(n.Kids) == 0:
		return nil
	case n.Is(tree.List):
		return n.Kids
	}
	r.wrongType(n, "a list", "read as a list of one")
	return []*tree.Node{n}
}

// text returns a scalar as it was written, so that 1.0 and 007 stay whole.
func (r *reader) text(n *tree.Node) string {
	if !n.Absent() && !n.Scalar() {
		r.wrongType(n, "a string", "ignored")
	}
	return n.Str()
}

func (r *reader) texts(n *tree.Node) []string {
	var texts []string
	for _, item := range r.list(n) {
		if text := r.text(item); item.Scalar() {
			texts = append(texts, text)
		}
	}
	return texts
}

// prose returns a description, which some documents keep in another file.
func (r *reader) prose(n *tree.Node) string {
	if referenceOf(n) == nil {
		return r.text(n)
	}
	hops, err := r.chain(n)
	if err != nil && err.Kind == "unreadable file" {
		r.warn(n, "wrong type", "%s refers to a file that is not JSON or YAML; ignored", n.Key)
		return ""
	}
	if err != nil {
		r.tolerate(err, "the text is left out")
		return ""
	}
	text := r.text(hops[len(hops)-1])
	r.afford(n, len(text)/256)
	return text
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

func (r *reader) flag(n *tree.Node) bool {
	if n.Absent() || n.Is(tree.Bool) {
		return n.True()
	}
	value, ok := parseBool(n.Str())
	switch {
	case !ok:
		r.wrongType(n, "true or false", "ignored")
	case value:
		r.wrongType(n, "true or false", "read as true")
	default:
		r.wrongType(n, "true or false", "read as false")
	}
	return value
}

func (r *reader) optionalFlag(n *tree.Node) *bool {
	if n.Absent() {
		return nil
	}
	if _, ok := parseBool(n.Str()); !ok {
		r.wrongType(n, "true or false", "ignored")
		return nil
	}
	return new(r.flag(n))
}

func (r *reader) number(n *tree.Node) *float64 {
	value, ok := n.Float()
	if !ok {
		if !n.Absent() && !n.Is(tree.Number) { // YAML's .inf is no bound
			r.wrongType(n, "a number", "ignored")
		}
		return nil
	}
	if n.Is(tree.String) {
		r.wrongType(n, "a number", "read as "+n.Text)
	}
	return &value
}

// count returns a length or a number of items, or nil where there is no bound.
func (r *reader) count(n *tree.Node) *uint64 {
	value := r.number(n)
	switch {
	case value == nil || *value >= math.MaxInt64:
		return nil
	case *value < 0 || *value != math.Trunc(*value):
		r.warn(n, "wrong type", "%s should be a whole number from 0 up, not %s; ignored", n.Key, n.Text)
		return nil
	}
	return new(uint64(*value))
}

func (r *reader) least(n *tree.Node) uint64 {
	if count := r.count(n); count != nil {
		return *count
	}
	return 0
}

// spelt returns the one of choices that n holds, in whatever case, or "".
func (r *reader) spelt(n *tree.Node, choices ...string) string {
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(n.Str()), choice) {
			if n.Text != choice {
				r.warn(n, "misspelt keyword", "%q is read as %q", n.Text, choice)
			}
			return choice
		}
	}
	return ""
}
