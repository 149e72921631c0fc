package safety

import (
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

// checkAnswersCanMatch warns of a code that an operation's errors never show.
func (d *Decider) checkAnswersCanMatch(all []*operations.Operation) {
	for _, op := range all {
		if op.Key == nil || op.Errors != nil && len(op.Errors.Codes) > 0 {
			continue
		}
		for _, answer := range slices.Concat(op.Key.InFlight, op.Key.Applied, op.Key.Conclusive) {
			// A URI may be the type of an RFC 9457 body, which is read even where undeclared.
			if answer.Code != "" && !strings.ContainsAny(answer.Code, ":/") {
				d.doc.Warn(op.Pointer, "answer without a code", "the document does not say where the errors of %s hold their code, so the answer %q cannot match; say where with an overlay action such as %s",
					op.Name, answer.Code, operations.OverlayFor(op, `x-tenaz-errors: {code: "$response.body#/code"}`))
				break
			}
		}
	}
}

// checkKeyScopes warns, once, where a token that is refreshed in the ordinary
// course of things would keep a call from being resumed.
func (d *Decider) checkKeyScopes(all []*operations.Operation) {
	statesScope := func(s extension.Setting[keyExtension]) bool { return s.Value != nil && s.Value.Scope != nil }
	open := slices.DeleteFunc(slices.Clone(all), func(op *operations.Operation) bool {
		return op.Retry != descriptor.RetryKeyed || statesScope(d.ownKeys[op]) || statesScope(d.defaultKey) || !d.takesOAuth(op)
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
