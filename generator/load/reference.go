package load

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/generator/problem"
)

const dangling = "dangling reference"

type resolved struct {
	node *tree.Node
	err  *problem.Problem
}

// referenceOf returns n's $ref, or nil. One that is not a string is a property
// of that name.
func referenceOf(n *tree.Node) *tree.Node {
	for _, key := range [...]string{"$ref", "$dynamicRef", "$recursiveRef"} {
		if ref := n.Get(key); ref.Is(tree.String) {
			return ref
		}
	}
	return nil
}

// chain returns n and each node that references lead to from it. With an
// error, the last of them is the reference that could not be followed.
func (s *sources) chain(n *tree.Node) ([]*tree.Node, *problem.Problem) {
	const shortCycle = 32
	hops := []*tree.Node{n}
	for ref := referenceOf(n); ref != nil; ref = referenceOf(n) {
		// One overlong chain ends the load, so no other is worth its steps.
		if s.overlong == nil && len(hops) > tree.MaxDepth {
			s.overlong = endless(hops)
		}
		if s.overlong != nil {
			return hops, s.overlong
		}
		if len(hops) <= shortCycle && slices.Index(hops, n) < len(hops)-1 {
			return hops, endless(hops)
		}
		next, err := s.target(ref)
		if err != nil {
			return hops, err
		}
		n = next
		hops = append(hops, n)
	}
	return hops, nil
}

func endless(hops []*tree.Node) *problem.Problem {
	last := hops[len(hops)-1]
	start := slices.Index(hops, last)
	if start == len(hops)-1 {
		return new(referenceOf(hops[0]).Problem("limit", "this reference leads through more than %d others", tree.MaxDepth))
	}
	// Every way into a cycle reports it at the same member.
	cycle := hops[start : start+1+slices.Index(hops[start+1:], last)]
	ref := referenceOf(slices.MinFunc(cycle, compareNodes))
	return new(ref.Problem("reference cycle", "%q leads back here through references alone, so it describes nothing", ref.Text))
}

func compareNodes(a, b *tree.Node) int {
	return strings.Compare(a.File.Name+"#"+a.Place().Pointer, b.File.Name+"#"+b.Place().Pointer)
}

// target returns what the text of ref points to.
func (s *sources) target(ref *tree.Node) (*tree.Node, *problem.Problem) {
	known, ok := s.targets[ref]
	if !ok {
		known.node, known.err = s.resolve(ref)
		s.targets[ref] = known
	}
	return known.node, known.err
}

var remote = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]+:|//)`)

func (s *sources) resolve(ref *tree.Node) (*tree.Node, *problem.Problem) {
	address, fragment, _ := strings.Cut(strings.TrimSpace(ref.Text), "#")
	home := ref.File
	if home.Overlay {
		home = s.root.File
	}
	base, err := s.resource(ref, home, address)
	if err == nil {
		if found := s.within(base, fragment); found != nil {
			return found, nil
		}
		err = new(ref.Problem(dangling, "%q points to nothing", ref.Text))
	}
	if err.Kind != dangling {
		return nil, err
	}
	if found := s.intended(ref, home, address, fragment); found != nil {
		s.warnings = append(s.warnings, ref.Problem("misdirected reference", "%q points to nothing; read as %s", ref.Text, found.Place()))
		return found, nil
	}
	return nil, err
}

// resource returns the file, or the schema with an $id, that address names.
func (s *sources) resource(ref *tree.Node, home *tree.File, address string) (*tree.Node, *problem.Problem) {
	scope := scopeOf(ref)
	if address == "" {
		if scope != nil && !strings.HasPrefix(ref.Text, "#/components/") {
			if _, fragment, _ := strings.Cut(ref.Text, "#"); s.within(scope, fragment) != nil {
				return scope, nil
			}
		}
		return home.Root, nil
	}
	id := absoluteID(scope, home, address)
	for _, label := range []string{id, address} {
		for _, file := range []*tree.File{home, s.root.File} {
			if found := s.labelsOf(file)[label]; found != nil {
				return found, nil
			}
		}
	}
	address = strings.ReplaceAll(address, `\`, "/")
	if remote.MatchString(address) {
		return nil, new(ref.Problem("forbidden reference", "%q is not a local path, and tenaz fetches nothing; save the file beside the document and point to it with an overlay", ref.Text))
	}
	// An $id moves the folder that a path starts from, though authors often mean the file's.
	if moved := pathFrom(home, id); scope != nil && moved != "" {
		if file, err := s.open(moved); err == nil {
			return file.Root, nil
		}
	}
	file, err := s.open(beside(home, unescaped(address)))
	if errors.Is(err, errNoFile) {
		file, err = s.open(beside(home, address))
	}
	unreadable, located := errors.AsType[problem.Problem](err)
	switch {
	case err == nil:
		return file.Root, nil
	case located:
		return nil, &unreadable
	case errors.Is(err, errNoFile):
		return nil, new(ref.Problem(dangling, "%q names a file that %v", ref.Text, err))
	case errors.Is(err, errOutside):
		err = fmt.Errorf("%w %s; widen that with --root", err, s.fence)
	}
	return nil, new(ref.Problem("forbidden reference", "%q names a file that %v", ref.Text, err))
}

func beside(file *tree.File, address string) string {
	name := filepath.FromSlash(address)
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(filepath.Dir(file.Name), name)
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// within returns what a fragment, a JSON pointer or an anchor, names in base.
func (s *sources) within(base *tree.Node, fragment string) *tree.Node {
	if fragment != "" && fragment[0] != '/' {
		if anchored := s.labelsOf(base.File)[idOf(base)+"#"+fragment]; anchored != nil {
			return anchored
		}
		return s.labelsOf(base.File)["#"+fragment]
	}
	if found := s.descend(base, unescaped(fragment)); found != nil {
		return found
	}
	return s.descend(base, fragment)
}

// descend follows a JSON pointer, through references where a key is absent.
func (s *sources) descend(n *tree.Node, pointer string) *tree.Node {
	const maxDetours = 16
	detours := 0
	s.descents++
	defer func() { s.descents-- }()
	for token := range jsontext.Pointer(pointer).Tokens() {
		for n.Step(token) == nil {
			ref := referenceOf(n)
			if detours++; ref == nil || detours > maxDetours || s.descents > tree.MaxDepth {
				return nil
			}
			if _, begun := s.targets[ref]; !begun {
				// Marked first, in case the reference leads through itself.
				s.targets[ref] = resolved{err: new(ref.Problem(dangling, "%q points to nothing", ref.Text))}
				node, err := s.resolve(ref)
				s.targets[ref] = resolved{node, err}
			}
			n = s.targets[ref].node
		}
		n = n.Step(token)
	}
	return n
}

// intended returns what a reference that points to nothing plainly means: the
// same pointer from an enclosing schema or the entry file, or the component of
// that name in another case or under the other version's section.
func (s *sources) intended(ref *tree.Node, home *tree.File, address, fragment string) *tree.Node {
	if address != "" {
		if fragment != "" || strings.Contains(address, "/") {
			return nil
		}
		return schemasOf(home.Root).Get(address)
	}
	pointer := "/" + strings.Trim(unescaped(fragment), "/")
	if strings.HasPrefix(pointer, "/$defs/") || strings.HasPrefix(pointer, "/definitions/") {
		for above := ref.Parent; above != nil; above = above.Parent {
			if section, _, _ := strings.Cut(pointer[1:], "/"); above.Get(section) != nil {
				if found := s.descend(above, pointer); found != nil {
					return found
				}
			}
		}
	}
	section, name := path.Split(pointer)
	spellings := []string{pointer, "/components" + pointer, strings.TrimPrefix(pointer, "/components")}
	if section == "/definitions/" || section == "/components/schemas/" || section == "/components/schema/" {
		spellings = append(spellings, "/components/schemas/"+name, "/definitions/"+name)
	}
	for _, root := range []*tree.Node{home.Root, s.root} {
		for _, spelling := range spellings {
			if found := s.descend(root, spelling); found != nil && found != root {
				return found
			}
		}
	}
	return onlyAlike(s.descend(home.Root, strings.TrimSuffix(section, "/")), name)
}

// onlyAlike returns the member of an object whose name differs from name in
// case alone, if there is exactly one.
func onlyAlike(object *tree.Node, name string) *tree.Node {
	var found *tree.Node
	for _, member := range object.Members() {
		if strings.EqualFold(member.Key, name) {
			if found != nil {
				return nil
			}
			found = member
		}
	}
	return found
}

// schemasOf returns the section of a file that holds its named schemas.
func schemasOf(root *tree.Node) *tree.Node {
	if schemas := root.Get("components").Get("schemas"); schemas != nil {
		return schemas
	}
	return root.Get("definitions")
}
