package paging

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var saysCredential = regexp.MustCompile(`(?i)\b(auth\w*|access token|api (key|token)|credential|secret)\b`)

// byNextAnywhere also looks into objects whose names say nothing, and takes a
// parameter by any name. So it believes only a value that is called "next".
func byNextAnywhere(l listing) *contract.Pages {
	p := l.withItems()
	if p == nil || !slices.ContainsFunc(l.outputs(), saysNext) {
		l.members = l.held
		if p == nil {
			p = l.withItems()
		}
	}
	if p == nil || p.Items != "" && (l.isResource(p.Items) || isThing(l.body)) || l.op.IsWrite() && !l.size().Exists() {
		return nil
	}
	for _, out := range l.outputs() {
		switch {
		case !saysNext(out):
		case isURL(out):
			p.By, p.Next = descriptor.ByLink, []descriptor.Place{out.At}
			return l.found(p, "next-url")
		case nextCursor.MatchString(out.Name) || saysCursor.MatchString(strings.TrimPrefix(out.Name, "next")):
			takes := func(s fields.Field) bool {
				return s.Is(contract.String) && s.Typ.Kind == contract.Pointer && !saysCredential.MatchString(s.Doc) && !l.isSwitchedOff(s) && !l.isSecret(s)
			}
			names := []string{out.Name, "cursor", "pagetoken", "continuationtoken"}
			if own := strings.TrimPrefix(out.Name, "next"); own != "key" {
				names = append([]string{own}, names...)
			}
			if in := fields.Named(l.inputs, takes, names...); in.Exists() {
				p.By, p.Next, p.Into, p.Alone = descriptor.ByCursor, []descriptor.Place{out.At}, in.At, saysAlone.MatchString(in.Doc)
				return l.found(p, "cursor")
			}
		}
	}
	return nil
}

func saysNext(s fields.Field) bool { return s.Is(contract.String) && strings.HasPrefix(s.Name, "next") }

// isThing reports whether an object has an identity, and so is more than a holder.
func isThing(t *contract.Type) bool {
	plain := t.Plain()
	return plain.Kind == contract.Named && slices.ContainsFunc(plain.Model.Fields, func(f *contract.Field) bool {
		return isIdentity(document.Squash(f.JSON))
	})
}

func (l listing) isSecret(s fields.Field) bool {
	return slices.ContainsFunc(l.op.Params, func(p *contract.Param) bool { return p.At == s.At && strings.Contains(p.Style, "secret") })
}
