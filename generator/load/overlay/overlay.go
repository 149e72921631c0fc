// Package overlay applies OpenAPI Overlay documents to a tree. What an overlay
// adds keeps its place in the overlay's file.
package overlay

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

const kind = "overlay"

// Options say what becomes of an action's matches.
type Options struct {
	// Unmatched is told of a target that matches nothing, and returns nil to have it passed over.
	Unmatched func(problem.Problem) error
	// Admits, if set, picks the matches to act on. The trail leads from below the root to the match.
	Admits func(action *tree.Node, trail []*tree.Node) bool
}

// Apply carries out the overlay's actions on the document, in order. The error
// is a problem with its place in the overlay.
func Apply(document, overlay *tree.Node, opts Options) error {
	version, actions := overlay.Get("overlay"), overlay.Get("actions")
	switch {
	case version == nil:
		return overlay.Problem(kind, `this is not an OpenAPI Overlay: it lacks "overlay: 1.0.0"`)
	case !strings.HasPrefix(version.Str()+".", "1."):
		return version.Problem(kind, "overlay version %q is not supported; use 1.0.0", version.Str())
	case !actions.Is(tree.List) || len(actions.Kids) == 0:
		return cmp.Or(actions, overlay).Problem(kind, "an overlay needs a list of actions")
	}
	e := editor{root: document, mirror: document.Any(), admits: opts.Admits}
	for _, action := range actions.Kids {
		err := e.apply(action)
		if missed, ok := errors.AsType[noMatch](err); ok {
			err = opts.Unmatched(missed.Problem)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Target returns the query that selects the member at the end of a chain of names.
func Target(names ...string) string {
	query := "$"
	for _, name := range names {
		if name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
			query += "." + name
		} else {
			query += strings.TrimPrefix(spec.NormalizedPath{spec.Name(name)}.String(), "$")
		}
	}
	return query
}

type noMatch struct{ problem.Problem }

// An editor keeps the tree in step with a copy made of maps and slices, which
// is what JSONPath queries run on.
type editor struct {
	root   *tree.Node
	mirror any
	admits func(action *tree.Node, trail []*tree.Node) bool
}

type match struct {
	path         spec.NormalizedPath
	parent, node *tree.Node
	trail        []*tree.Node
}

func (e *editor) apply(action *tree.Node) error {
	if action.Get("target") == nil {
		return action.Problem(kind, "an action needs a target")
	}
	for _, field := range action.Members() {
		if !slices.Contains([]string{"target", "description", "update", "remove", "copy"}, field.Key) && !strings.HasPrefix(field.Key, "x-") {
			return field.Problem(kind, "an action has no field %q; it takes target, description, update, remove and copy", field.Key)
		}
	}
	if remove := action.Get("remove"); remove != nil && !remove.Is(tree.Bool) {
		return remove.Problem(kind, "remove must be true or false")
	}
	matches, err := e.find(action.Get("target"))
	if err != nil {
		return err
	}
	if e.admits != nil {
		matches = slices.DeleteFunc(matches, func(m match) bool { return !e.admits(action, m.trail) })
	}
	if action.Get("remove").True() {
		return e.remove(matches, action)
	}
	update, err := e.updateOf(action)
	if err != nil {
		return err
	}
	for _, m := range matches {
		if err := change(m, update); err != nil {
			return err
		}
		e.refreshUpdated(m, update)
	}
	return nil
}

func (e *editor) updateOf(action *tree.Node) (*tree.Node, error) {
	update, source := action.Get("update"), action.Get("copy")
	if (update == nil) == (source == nil) {
		return nil, action.Problem(kind, `an action needs one of update, copy and "remove: true"`)
	}
	if update != nil {
		return update, nil
	}
	matches, err := e.find(source)
	if err != nil {
		return nil, err
	}
	if len(matches) > 1 {
		return nil, source.Problem(kind, "%s matches %d values, and copy takes one", source.Text, len(matches))
	}
	return matches[0].node.Clone(), nil
}

// find returns what a query selects, deepest first, so that a change never
// moves a match that is still to come.
func (e *editor) find(query *tree.Node) ([]match, error) {
	path, err := jsonpath.Parse(strings.TrimSpace(query.Str()))
	if err != nil {
		return nil, query.Problem(kind, "%q is not a JSONPath (RFC 9535): %v; write a name that holds punctuation as ['name']", query.Str(), err)
	}
	var matches []match
	seen := map[*tree.Node]bool{}
	for _, located := range path.SelectLocated(e.mirror) {
		m := match{path: located.Path, node: e.root}
		for _, step := range located.Path {
			m.parent = m.node
			switch step := step.(type) {
			case spec.Name:
				m.node = m.parent.Get(string(step))
			case spec.Index:
				m.node = m.parent.Kids[step]
			}
			m.trail = append(m.trail, m.node)
		}
		if !seen[m.node] {
			seen[m.node] = true
			matches = append(matches, m)
		}
	}
	if len(matches) == 0 {
		return nil, noMatch{query.Problem(kind, "%s matches nothing in the document", query.Text)}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(len(b.path), len(a.path)), a.path.Compare(b.path))
	})
	return matches, nil
}

func (e *editor) remove(matches []match, action *tree.Node) error {
	doomed := map[*tree.Node]bool{}
	for _, m := range matches {
		if m.parent == nil {
			return action.Problem(kind, "the whole document cannot be removed")
		}
		doomed[m.node] = true
	}
	for i, m := range matches {
		if name, ok := m.path[len(m.path)-1].(spec.Name); ok {
			delete(e.mirrored(m.path[:len(m.path)-1]).(map[string]any), string(name))
		}
		// Matches with one parent are neighbours; the last removes them all.
		if i+1 < len(matches) && matches[i+1].parent == m.parent {
			continue
		}
		m.parent.Remove(func(kid *tree.Node) bool { return doomed[kid] })
		if m.parent.Is(tree.List) {
			e.refresh(m.path[:len(m.path)-1], m.parent)
		}
	}
	return nil
}

func change(m match, update *tree.Node) error {
	switch {
	case update.File.Profile && m.node.Kind != update.Kind: // the document's defect is not the profile's to hide
	case m.node.Is(tree.List) && !update.Is(tree.List):
		m.node.Append(update.Clone())
	case m.node.Is(tree.Map) && !update.Is(tree.Map):
		return update.Problem(kind, "the target %s is an object, so the update must be one too, not %s", m.path, update.Kind)
	case m.node.Is(tree.Map) || m.node.Is(tree.List):
		merge(m.node, update)
	default:
		key := m.node.Key
		*m.node = *update.Clone()
		m.node.Key = key
	}
	return nil
}

// merge joins two lists, or two objects member by member. A profile adds only what
// the document lacks, and its own lists are replaced, not added to.
func merge(into, update *tree.Node) {
	for _, kid := range update.Kids {
		switch existing := into.Get(kid.Key); {
		case into.Is(tree.List):
			into.Append(kid.Clone())
		case existing != nil && existing.File.Profile:
			into.Set(Over(existing, kid))
		case existing != nil && kid.File.Profile && (!existing.Is(tree.Map) || !kid.Is(tree.Map)):
		case existing.Is(kid.Kind) && (kid.Is(tree.Map) || kid.Is(tree.List)):
			merge(existing, kid)
		default:
			into.Set(kid.Clone())
		}
	}
}

// Over returns a profile's value with an update laid over it, in the update's place.
func Over(value, update *tree.Node) *tree.Node {
	result := update.Clone()
	if value.Is(tree.Map) && update.Is(tree.Map) {
		result.Become(value.Clone())
		merge(result, update)
	}
	return result
}

func (e *editor) mirrored(path spec.NormalizedPath) any {
	value := e.mirror
	for _, step := range path {
		switch step := step.(type) {
		case spec.Name:
			value = value.(map[string]any)[string(step)]
		case spec.Index:
			value = value.([]any)[step]
		}
	}
	return value
}

// refreshUpdated copies only the members that an update names, as their object may be the whole document.
func (e *editor) refreshUpdated(m match, update *tree.Node) {
	object, ok := e.mirrored(m.path).(map[string]any)
	if !ok || !m.node.Is(tree.Map) {
		e.refresh(m.path, m.node)
		return
	}
	for _, member := range update.Members() {
		object[member.Key] = m.node.Get(member.Key).Any()
	}
}

// refresh copies a changed node into the mirror.
func (e *editor) refresh(path spec.NormalizedPath, n *tree.Node) {
	if len(path) == 0 {
		e.mirror = n.Any()
		return
	}
	switch parent := e.mirrored(path[:len(path)-1]); step := path[len(path)-1].(type) {
	case spec.Name:
		parent.(map[string]any)[string(step)] = n.Any()
	case spec.Index:
		parent.([]any)[step] = n.Any()
	}
}
