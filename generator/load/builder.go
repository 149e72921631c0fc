package load

import (
	"math"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

// A builder turns the trees of one document into kin-openapi's types. It
// records an error and carries on, so that one run reports them all.
type builder struct {
	*sources
	swagger bool
	version string
	errors  problem.List
	origins map[any]*tree.Node // by pointer to what was built
	targets map[*openapi3.Operation]string

	schemas    registry[openapi3.Schema]
	parameters registry[openapi3.Parameter]
	bodies     registry[openapi3.RequestBody]
	responses  registry[openapi3.Response]
	headers    registry[openapi3.Header]
	schemes    openapi3.SecuritySchemes

	multipart map[*openapi3.Schema]bool // bodies whose files are marked
	unfilled  []*tree.Node              // schemas that are referred to and not yet read
	finishers []func()                  // run once every component is read and named
	copied    int                       // values repeated by inlining
	exhausted bool
}

func newBuilder(src *sources) *builder {
	return &builder{
		sources:    src,
		origins:    map[any]*tree.Node{},
		multipart:  map[*openapi3.Schema]bool{},
		schemas:    newRegistry[openapi3.Schema]("schemas"),
		parameters: newRegistry[openapi3.Parameter]("parameters"),
		bodies:     newRegistry[openapi3.RequestBody]("requestBodies"),
		responses:  newRegistry[openapi3.Response]("responses"),
		headers:    newRegistry[openapi3.Header]("headers"),
	}
}

func (b *builder) warn(at *tree.Node, kind, format string, args ...any) {
	b.warnings = append(b.warnings, at.Problem(kind, format, args...))
}

func (b *builder) fail(at *tree.Node, kind, format string, args ...any) {
	b.errors = append(b.errors, at.Problem(kind, format, args...))
}

// tolerate reports a reference that could not be followed: as a warning that
// ends in outcome if it merely dangles, and otherwise as an error.
func (b *builder) tolerate(err *problem.Problem, outcome string) {
	if err.Kind != dangling {
		b.errors = append(b.errors, *err)
		return
	}
	b.warnings = append(b.warnings, problem.Problem{Place: err.Place, Kind: dangling, Message: err.Message + "; " + outcome})
}

// located records where a built value came from, and returns it.
func located[T any](b *builder, value *T, n *tree.Node) *T {
	b.origins[value] = n
	return value
}

// afford counts values that are about to be repeated at n, and reports whether
// the document is still within its limit.
func (b *builder) afford(n *tree.Node, values int) bool {
	// A hundred times a large document would not fit in memory.
	const allowance = 1 << 20
	b.copied += values
	if !b.exhausted && b.copied > min(tree.MaxGrowth*b.nodes, 4*b.nodes+allowance) {
		b.exhausted = true
		b.fail(n, "limit", "references repeat too much: a document of %d values has grown by %d", b.nodes, b.copied)
	}
	return !b.exhausted
}

// inline returns n, or what it refers to with n's other members laid over it.
// It serves the places where OpenAPI has no components, and returns nil after
// an error.
func (b *builder) inline(n *tree.Node) *tree.Node {
	if referenceOf(n) == nil {
		return n
	}
	hops, err := b.chain(n)
	if err != nil {
		b.errors = append(b.errors, *err)
		return nil
	}
	if b.exhausted || !b.afford(n, hops[len(hops)-1].Size()) {
		return n.Copy()
	}
	return flatten(hops)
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

func (b *builder) wrongType(n *tree.Node, want, outcome string) {
	b.warn(n, "wrong type", "%s should be %s, not %s; %s", label(n), want, n.Kind, outcome)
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
func (b *builder) object(n *tree.Node) *tree.Node {
	if n.Is(tree.Map) {
		return n
	}
	if !n.Absent() && (!n.Is(tree.List) || len(n.Kids) > 0) {
		b.wrongType(n, "an object", "ignored")
	}
	return nil
}

// list returns the items of n; a single value stands for a list of one.
func (b *builder) list(n *tree.Node) []*tree.Node {
	switch {
	case n.Absent() || n.Is(tree.Map) && len(n.Kids) == 0:
		return nil
	case n.Is(tree.List):
		return n.Kids
	}
	b.wrongType(n, "a list", "read as a list of one")
	return []*tree.Node{n}
}

// text returns a scalar as it was written, so that 1.0 and 007 stay whole.
func (b *builder) text(n *tree.Node) string {
	if !n.Absent() && !n.Scalar() {
		b.wrongType(n, "a string", "ignored")
	}
	return n.Str()
}

func (b *builder) texts(n *tree.Node) []string {
	var texts []string
	for _, item := range b.list(n) {
		if text := b.text(item); item.Scalar() {
			texts = append(texts, text)
		}
	}
	return texts
}

// prose returns a description, which some documents keep in another file.
func (b *builder) prose(n *tree.Node) string {
	if referenceOf(n) == nil {
		return b.text(n)
	}
	hops, err := b.chain(n)
	if err != nil && err.Kind == "unreadable file" {
		b.warn(n, "wrong type", "%s refers to a file that is not JSON or YAML; ignored", n.Key)
		return ""
	}
	if err != nil {
		b.tolerate(err, "the text is left out")
		return ""
	}
	text := b.text(hops[len(hops)-1])
	b.afford(n, len(text)/256)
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

func (b *builder) flag(n *tree.Node) bool {
	if n.Absent() || n.Is(tree.Bool) {
		return n.True()
	}
	value, ok := parseBool(n.Str())
	switch {
	case !ok:
		b.wrongType(n, "true or false", "ignored")
	case value:
		b.wrongType(n, "true or false", "read as true")
	default:
		b.wrongType(n, "true or false", "read as false")
	}
	return value
}

func (b *builder) optionalFlag(n *tree.Node) *bool {
	if n.Absent() {
		return nil
	}
	if _, ok := parseBool(n.Str()); !ok {
		b.wrongType(n, "true or false", "ignored")
		return nil
	}
	return new(b.flag(n))
}

func (b *builder) number(n *tree.Node) *float64 {
	value, ok := n.Float()
	if !ok {
		if !n.Absent() && !n.Is(tree.Number) { // YAML's .inf is no bound
			b.wrongType(n, "a number", "ignored")
		}
		return nil
	}
	if n.Is(tree.String) {
		b.wrongType(n, "a number", "read as "+n.Text)
	}
	return &value
}

// count returns a length or a number of items, or nil where there is no bound.
func (b *builder) count(n *tree.Node) *uint64 {
	value := b.number(n)
	switch {
	case value == nil || *value >= math.MaxInt64:
		return nil
	case *value < 0 || *value != math.Trunc(*value):
		b.warn(n, "wrong type", "%s should be a whole number from 0 up, not %s; ignored", n.Key, n.Text)
		return nil
	}
	return new(uint64(*value))
}

func (b *builder) least(n *tree.Node) uint64 {
	if count := b.count(n); count != nil {
		return *count
	}
	return 0
}

// spelt returns the one of choices that n holds, in whatever case, or "".
func (b *builder) spelt(n *tree.Node, choices ...string) string {
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(n.Str()), choice) {
			if n.Text != choice {
				b.warn(n, "misspelt keyword", "%q is read as %q", n.Text, choice)
			}
			return choice
		}
	}
	return ""
}
