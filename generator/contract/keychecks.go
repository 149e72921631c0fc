package contract

import (
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// checkAnswersCanMatch warns of a code that an operation's errors never show.
// It runs once envelopes are shared.
func (b *builder) checkAnswersCanMatch() {
	for _, op := range b.operations {
		if op.Key == nil || op.Errors != nil && len(op.Errors.Codes) > 0 {
			continue
		}
		for _, answer := range slices.Concat(op.Key.InFlight, op.Key.Applied, op.Key.Conclusive) {
			// A URI may be the type of an RFC 9457 body, which is read even where undeclared.
			if answer.Code != "" && !strings.ContainsAny(answer.Code, ":/") {
				b.warn(op.pointer, "answer without a code", "the document does not say where the errors of %s hold their code, so the answer %q cannot match; say where with an overlay action such as %s",
					op.Name, answer.Code, overlayFor(op, `x-tenaz-errors: {code: "$response.body#/code"}`))
				break
			}
		}
	}
}

// checkKeyScopes warns, once, where a token that is refreshed in the ordinary
// course of things would keep a call from being resumed.
func (b *builder) checkKeyScopes() {
	statesScope := func(s setting[keyExtension]) bool { return s.value != nil && s.value.Scope != nil }
	open := slices.DeleteFunc(slices.Clone(b.operations), func(op *operation) bool {
		return op.Retry != descriptor.RetryKeyed || statesScope(op.extensions.key) || statesScope(b.defaults.key) || !b.takesOAuth(op)
	})
	if len(open) == 0 {
		return
	}
	const extension = "x-tenaz-key: {scope: account}"
	first, overlay := open[0], "{target: $, update: {"+extension+"}}"
	if b.defaults.key.off {
		// On the document it would turn on every key that is off.
		overlay = overlayFor(first, extension)
	}
	subject := first.Name + " takes"
	if len(open) > 1 {
		subject = first.Name + " and other keyed writes take"
	}
	b.warn(first.pointer, "key scope", "%s OAuth tokens, and nothing says that a key outlives its token, so an unclear call is not sent again under a new one; "+
		"if keys belong to the account, add the overlay action %s, and otherwise the same with scope: credential", subject, overlay)
}

func (b *builder) takesOAuth(op *operation) bool {
	return slices.ContainsFunc(slices.Concat(op.Security...), func(scheme *Scheme) bool {
		kind := strings.ToLower(b.doc.API.Components.SecuritySchemes[scheme.Name].Value.Type)
		return kind == "oauth2" || kind == "openidconnect"
	})
}
