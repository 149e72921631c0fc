package load

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

func isExtension(key string) bool { return strings.HasPrefix(key, "x-") || isOurs(key) }

// isOurs also matches misspellings of the prefix, which must not go unnoticed.
func isOurs(key string) bool {
	const prefix = "x-tenaz"
	return len(key) >= len(prefix) && strings.EqualFold(strings.ReplaceAll(key[:len(prefix)], "_", "-"), prefix)
}

// extensions returns those of an object on which tenaz's own may not stand.
func (r *reader) extensions(n *tree.Node) map[string]any {
	r.refuseOurs(n)
	return r.allExtensions(n)
}

func (r *reader) refuseOurs(n *tree.Node) {
	for _, member := range n.Members() {
		// A reference to "#" makes the whole document a schema, and its own extensions stay in place.
		if isOurs(member.Key) && member != r.root.Get(member.Key) {
			r.fail(member, "misplaced extension", "%s has no effect here; it belongs on the document, an operation or a parameter", member.Key)
		}
	}
}

func (r *reader) allExtensions(n *tree.Node) map[string]any {
	var extensions map[string]any
	for _, member := range n.Members() {
		if !isExtension(member.Key) || !worthKeeping(member) {
			continue
		}
		if isOurs(member.Key) && !strings.HasPrefix(member.Key, "x-tenaz-") {
			r.fail(member, "misspelt extension", "%s is not an extension of tenaz; their names start with x-tenaz-", member.Key)
		}
		if extensions == nil {
			extensions = map[string]any{}
		}
		extensions[member.Key] = extensionValue(member)
	}
	return extensions
}

func worthKeeping(extension *tree.Node) bool {
	const small = 32
	switch key := extension.Key; {
	case key == "x-go-type" || key == "x-go-type-import":
		// These become code, so only the user's own file may set them.
		return extension.File.Overlay || slices.ContainsFunc(extension.Members(), fromOverlay)
	case isOurs(key) || key == "x-ms-enum" || key == "x-extensible-enum" || parallelsEnum(key):
		return true
	case strings.Contains(strings.ToLower(key), "ample"): // examples and code samples
		return false
	}
	return len(extension.Kids) <= small && extension.Size() <= small
}

func fromOverlay(n *tree.Node) bool { return n.File.Overlay && n.Scalar() }

// parallelsEnum reports whether an extension lists one text for each member of
// an enum.
func parallelsEnum(key string) bool {
	return key == "x-enum-varnames" || key == "x-enumNames" || key == "x-enum-descriptions" || key == "x-enumDescriptions"
}

func extensionValue(extension *tree.Node) any {
	switch {
	case strings.HasPrefix(extension.Key, "x-go-type") && extension.Is(tree.Map):
		// An overlay merges into what the document had under this key.
		own := extension.Copy()
		own.Remove(func(member *tree.Node) bool { return !fromOverlay(member) })
		return own.Any()
	case extension.Key == "x-go-name" && extension.Scalar():
		return extension.Text
	case parallelsEnum(extension.Key) && extension.Is(tree.List):
		texts := make([]any, len(extension.Kids))
		for i, item := range extension.Kids {
			texts[i] = item.Text
		}
		return texts
	}
	return extension.Any()
}
