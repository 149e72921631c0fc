package diff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
)

var pathVariable = regexp.MustCompile(`\{[^}]*\}`)

// route is the same for two templates that differ only in the names of their variables.
func route(op *contract.Operation) string {
	return op.Method + " " + pathVariable.ReplaceAllString(op.Path, "{}")
}

func (c *comparison) operations() {
	var gone, added []*contract.Operation
	for was, now := range pairs(c.before.Operations, c.after.Operations, func(op *contract.Operation) string { return op.Name }) {
		switch {
		case was == nil:
			added = append(added, now)
		case now == nil:
			gone = append(gone, was)
		default:
			c.inherit(was, now)
		}
	}
	var matched []*contract.Operation
	for was, now := range pairs(gone, added, route) {
		switch {
		case was == nil:
		case now == nil:
			c.about(was.Name)(Callers, "operation-removed", "the operation (%s %s) is gone", was.Method, was.Path)
		default:
			c.about(was.Name)(Callers, "operation-renamed", "the method is now %s; x-go-name in an overlay keeps the old name", now.Name)
			c.inherit(was, now)
			matched = append(matched, now)
		}
	}
	for _, op := range missing(added, matched) {
		c.about(op.Name)(Compatible, "operation-added", "new operation (%s %s), with retry class %s", op.Method, op.Path, explain.Retry(op.Retry))
	}
	for _, was := range c.before.Operations {
		if now := c.heirs[was]; now != nil {
			c.operation(was, now)
		}
	}
}

func (c *comparison) inherit(was, now *contract.Operation) {
	c.heirs[was] = now
	for i := range min(len(was.PathParams), len(now.PathParams)) {
		c.pathNames[[2]string{was.PathParams[i].At.Name, now.PathParams[i].At.Name}] = true
	}
}

func (c *comparison) operation(was, now *contract.Operation) {
	say := c.about(was.Name)
	if was.Name == now.Name && (was.ParamsName != now.ParamsName || was.ResultName != now.ResultName) {
		say(Callers, "type-renamed", "the method now takes %s and returns %s", now.ParamsName, now.ResultName)
	}
	if now.Deprecated && !was.Deprecated {
		say(Compatible, "deprecated", "now deprecated")
	}
	if more := missing(serverURLs(now.Servers), serverURLs(was.Servers)); len(more) > 0 && len(more) == len(now.Servers) {
		say(Callers, "server-moved", "the operation now has its own server, %s; under an explicit base URL, map it with runtime.WithServer", more[0])
	}
	c.pathValues(say, was.PathParams, now.PathParams)
	c.parameters(say, was.Params, now.Params)
	c.bodies(say, was, now)
	c.results(say, was.Results, now.Results)
	c.results(say, headerFields(was), headerFields(now))
	if was.Remove != "" && was.Remove != now.Remove {
		say(Callers, "body-removed", "request field %s, for the nulls of a merge patch, is gone", was.Remove)
	}
	c.errorBodies(say, was.Errors, now.Errors)
	compareSecurity(say, was, now)
	compareSafety(say, was, now)
	c.extraMethods(was, now)
}

func (c *comparison) pathValues(say note, was, now []*contract.Param) {
	changed := len(was) != len(now) || reordered(was, now)
	for i := 0; i < len(was) && !changed; i++ {
		changed = !c.sameType(was[i].Type, now[i].Type)
	}
	if changed {
		say(Callers, "arguments-changed", "the path values are now (%s), not (%s); check every call", signature(now), signature(was))
	}
}

// reordered reports whether a path value has another position. Two strings that trade places still compile.
func reordered(was, now []*contract.Param) bool {
	for i, old := range was {
		if at := slices.IndexFunc(now, func(p *contract.Param) bool { return p.At.Name == old.At.Name }); at >= 0 && at != i {
			return true
		}
	}
	return false
}

func signature(params []*contract.Param) string {
	var parts []string
	for _, p := range params {
		parts = append(parts, p.Name+" "+p.Type.String())
	}
	return strings.Join(parts, ", ")
}

func (c *comparison) parameters(say note, before, after []*contract.Param) {
	for was, now := range pairs(before, after, func(p *contract.Param) string { return p.Name }) {
		switch {
		case now == nil:
			say(Callers, "parameter-removed", "parameter %s (%s) is gone", was.Name, explain.Place(was.At))
		case now.Required && (was == nil || !was.Required):
			say(Callers, "parameter-required", "parameter %s (%s) is now required; set it, as a %s, in every call", now.Name, explain.Place(now.At), now.Type)
		case was == nil:
			say(Compatible, "parameter-added", "new optional parameter %s (%s)", now.Name, explain.Place(now.At))
		case !c.sameType(was.Type, now.Type):
			say(Callers, "parameter-retyped", "parameter %s is now %s, not %s", was.Name, now.Type, was.Type)
		}
	}
}

func (c *comparison) bodies(say note, before, after *contract.Operation) {
	if after.BodyRequired && !before.BodyRequired {
		say(Callers, "body-required", "a request body is now required; set it in every call")
	}
	for was, now := range pairs(before.Bodies, after.Bodies, func(body *contract.Body) string { return body.Field }) {
		switch {
		case was == nil:
			say(Compatible, "body-added", "new request field %s, sent as %s", now.Field, now.Media)
		case now == nil:
			say(Callers, "body-removed", "request field %s (%s) is gone", was.Field, was.Media)
		case !c.sameType(was.Type, now.Type):
			say(Callers, "body-retyped", "request field %s is now %s, not %s", was.Field, now.Type, was.Type)
		}
	}
}

func (c *comparison) results(say note, before, after []*contract.Result) {
	for was, now := range pairs(before, after, func(result *contract.Result) string { return result.Field }) {
		switch {
		case was == nil:
			say(Compatible, "result-added", "new result field %s", now.Field)
		case now == nil:
			say(Callers, "result-removed", "result field %s is gone", was.Field)
		case !c.sameType(was.Type, now.Type):
			say(Callers, "result-retyped", "result field %s is now %s, not %s", was.Field, now.Type, was.Type)
		}
	}
}

func headerFields(op *contract.Operation) (fields []*contract.Result) {
	for _, header := range op.Headers {
		fields = append(fields, &contract.Result{Field: "Headers." + header.Name, Type: header.Type})
	}
	return fields
}

// errorBodies matter though they always compile: a type assertion just stops matching.
func (c *comparison) errorBodies(say note, before, after *contract.Envelope) {
	if before == nil || after == nil {
		return
	}
	for _, was := range before.Bodies {
		if now := errorBody(after, was.Status); now != nil && !c.sameType(was.Type, now) {
			say(Callers, "error-body-retyped", "Error.Body of status %s now points to %s, not %s; update type assertions", was.Status, now, was.Type)
		}
	}
}

// errorBody returns the type that an error of a status is read as, or nil.
func errorBody(envelope *contract.Envelope, status string) *contract.Type {
	for _, status := range []string{status, status[:1] + "XX", "default"} {
		if i := slices.IndexFunc(envelope.Bodies, func(body contract.ErrorBody) bool { return body.Status == status }); i >= 0 {
			return envelope.Bodies[i].Type
		}
	}
	return nil
}
