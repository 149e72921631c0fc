package safety

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// CheckKeys warns of what shows only in the API as a whole. It runs once envelopes are shared.
func (d *Decider) CheckKeys(all []*operations.Operation) {
	d.checkAnswersCanMatch(all)
	d.checkKeyScopes(all)
}

// noteAnswers keeps the list at pointer for checkAnswersCanMatch.
func (d *Decider) noteAnswers(op *operations.Operation, list []descriptor.Answer, pointer string) {
	if !d.doc.FromProfile(pointer) {
		d.statedAnswers[op] = append(d.statedAnswers[op], list...)
	}
}

// checkAnswersCanMatch warns of a code or message that an operation's errors never show.
func (d *Decider) checkAnswersCanMatch(all []*operations.Operation) {
	for _, op := range all {
		envelope := cmp.Or(op.Errors, &contract.Envelope{})
		warn := func(part string, text func(descriptor.Answer) string) {
			if i := slices.IndexFunc(d.statedAnswers[op], func(a descriptor.Answer) bool { return text(a) != "" }); i >= 0 {
				d.doc.Warn(op.Pointer, "answer without a "+part, "the document does not say where the errors of %s hold their %s, so the answer %q cannot match; say where with an overlay action such as %s",
					op.Name, part, text(d.statedAnswers[op][i]), operations.OverlayFor(op, fmt.Sprintf(`x-tenaz-errors: {%s: "$response.body#/%[1]s"}`, part)))
			}
		}
		if len(envelope.Codes) == 0 {
			warn("code", func(a descriptor.Answer) string {
				if strings.ContainsAny(a.Code, ":/") {
					return "" // a URI may be the type of an RFC 9457 body, which is read even where undeclared
				}
				return a.Code
			})
		}
		if len(envelope.Message) == 0 {
			warn("message", func(a descriptor.Answer) string { return a.Message })
		}
	}
}

// checkKeyScopes warns, once, where a token that is refreshed in the ordinary
// course of things would keep a call from being resumed.
func (d *Decider) checkKeyScopes(all []*operations.Operation) {
	statesScope := func(s extension.Setting[keyExtension]) bool { return s.Value != nil && s.Value.Scope != nil }
	open := slices.DeleteFunc(slices.Clone(all), func(op *operations.Operation) bool {
		return op.Retry != descriptor.RetryKeyed || d.keyedByProfile[op] || statesScope(d.ownKeys[op]) || statesScope(d.defaultKey) || !d.takesOAuth(op)
	})
	if len(open) == 0 {
		return
	}
	const scoped = "x-tenaz-key: {scope: account}"
	first, overlay := open[0], "{target: $, update: {"+scoped+"}}"
	if d.defaultKey.Off {
		// On the document it would turn on every key that is off.
		overlay = operations.OverlayFor(first, scoped)
	}
	subject := first.Name + " takes"
	if len(open) > 1 {
		subject = first.Name + " and other keyed writes take"
	}
	d.doc.Warn(first.Pointer, "key scope", "%s OAuth tokens, and nothing says that a key outlives its token, so an unclear call is not sent again under a new one; "+
		"if keys belong to the account, add the overlay action %s, and otherwise the same with scope: credential", subject, overlay)
}

func (d *Decider) takesOAuth(op *operations.Operation) bool {
	return slices.ContainsFunc(slices.Concat(op.Security...), func(scheme *contract.Scheme) bool {
		kind := strings.ToLower(d.doc.API.Components.SecuritySchemes[scheme.Name].Value.Type)
		return kind == "oauth2" || kind == "openidconnect"
	})
}
