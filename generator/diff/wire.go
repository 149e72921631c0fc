package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/generator/keygrammar"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// wire holds what programs built from the old document send and read against the new one.
func (c *comparison) wire() {
	credential := c.wireSchemes()
	wireServers(c.about("New"), c.before.Servers, c.after.Servers)
	for _, was := range c.before.Operations {
		say, now := c.about(was.Name), c.heirs[was]
		if now == nil {
			say(Deployed, "route-removed", "programs call %s %s, which is gone", was.Method, was.Template)
			continue
		}
		if was.Servers != nil || now.Servers != nil {
			wireServers(say, serversOf(c.before, was), serversOf(c.after, now))
		}
		wireSecurity(say, was, now, credential)
		c.wirePath(say, was, now)
		c.wireParams(say, was, now)
		c.wireBodies(say, was, now)
		wireKey(say, was, now)
		wirePrecondition(say, was, now)
		c.wireReplies(say, was, now)
		c.wireErrors(say, was.Errors, now.Errors)
	}
}

// wireRoute is the same for two operations whose requests have one method and URL.
func wireRoute(op *contract.Operation) string {
	var names []string
	path, query, _ := strings.Cut(pathVariable.ReplaceAllStringFunc(op.Template, func(name string) string {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		return fmt.Sprintf("{%d}", slices.Index(names, name))
	}), "?")
	return fmt.Sprint(op.Method, " ", path, slices.Sorted(strings.SplitSeq(query, "&")))
}

func (c *comparison) wirePath(say note, was, now *contract.Operation) {
	if wireRoute(was) != wireRoute(now) || len(was.PathParams) != len(now.PathParams) || reordered(was.PathParams, now.PathParams) {
		say(Deployed, "route-changed", "programs call %s %s, which is now %s %s", was.Method, was.Template, now.Method, now.Template)
		return
	}
	for i, p := range was.PathParams {
		c.wireValue(say, sent, p, now.PathParams[i])
	}
}

// placeKey is the same for two places that are one.
func placeKey(at descriptor.Place) string {
	if at.In == descriptor.InHeader {
		at.Name = strings.ToLower(at.Name)
	}
	return explain.Place(at)
}

func paramKey(p *contract.Param) string { return placeKey(p.At) }

// fills reports whether the runtime writes a place, which is then no parameter.
func fills(op *contract.Operation, at descriptor.Place) bool {
	return op.Key != nil && contract.SamePlace(op.Key.At, at) || op.IfMatch != nil && contract.SamePlace(ifMatchHeader, at)
}

var ifMatchHeader = descriptor.Place{In: descriptor.InHeader, Name: "If-Match"}

func hasParam(op *contract.Operation, at descriptor.Place, required bool) bool {
	return slices.ContainsFunc(op.Params, func(p *contract.Param) bool { return contract.SamePlace(p.At, at) && (p.Required || !required) })
}

func (c *comparison) wireParams(say note, before, after *contract.Operation) {
	moved := map[string]bool{}
	for was, now := range pairs(before.Params, after.Params, func(p *contract.Param) string { return p.Name }) {
		if was != nil && now != nil && paramKey(was) != paramKey(now) {
			moved[paramKey(was)], moved[paramKey(now)] = true, true
			say(Deployed, "parameter-moved", "programs send %s, which is now %s", explain.Place(was.At), explain.Place(now.At))
		}
	}
	for was, now := range pairs(before.Params, after.Params, paramKey) {
		switch {
		case now == nil:
			if !moved[paramKey(was)] && !fills(after, was.At) {
				say(Deployed, "parameter-removed", "programs send %s, which is gone", explain.Place(was.At))
			}
		case was == nil && (moved[paramKey(now)] || fills(before, now.At)):
		case now.Required && (was == nil || !was.Required):
			say(Deployed, "parameter-required", "programs may leave out %s, which is now required", explain.Place(now.At))
		case was != nil:
			c.wireValue(say, sent, was, now)
		}
	}
}

// wireValue compares a parameter, or a header of a response.
func (c *comparison) wireValue(say note, way direction, was, now *contract.Param) {
	place := explain.Place(was.At)
	named := was.At.In == descriptor.InQuery || was.At.In == descriptor.InCookie
	if before, after := styleOf(was.Style, named, was.Type), styleOf(now.Style, named, was.Type); before != after {
		say(Deployed, "style-changed", "programs %s %s in the style %s, which is now %s", way, place, before, after)
	}
	_, before, _ := strings.Cut(was.Style, ",const=")
	_, after, _ := strings.Cut(now.Style, ",const=")
	wireConstant(say, way, place, before, after)
	c.wireType(say, way, place, was.Type, now.Type)
	wireLimits(say, way, place, was.Type, was.Limits, now.Limits)
}

// styleOf describes a style tag by what it does to values of a type, so that
// two tags that give the same bytes have one description.
func styleOf(tag string, named bool, t *contract.Type) string {
	tag, _, _ = strings.Cut(tag, ",const=")
	flags := strings.Split(tag, ",")
	name, kind := flags[0], shapeOf(t).Kind
	composite := !isScalar(t)
	switch {
	case named && (name == "" || !composite && (name == "deepObject" || strings.HasSuffix(name, "Delimited"))):
		name = "form"
	case name == "":
		name = "simple"
	}
	explode := slices.Contains(flags, "explode") || (name == "form" || name == "cookie") && !slices.Contains(flags, "flat")
	if explode && strings.HasSuffix(name, "Delimited") {
		name = "form" // nothing is left to delimit
	}
	if explode && composite && (name != "simple" || kind != contract.Slice) {
		name += " with explode"
	}
	for _, flag := range []string{"reserved", "segments"} {
		if slices.Contains(flags, flag) && !slices.Contains([]contract.Kind{contract.Int, contract.Uint, contract.Bool}, kind) {
			name += " (" + flag + ")"
		}
	}
	return name
}

func wireKey(say note, before, after *contract.Operation) {
	switch was, now := before.Key, after.Key; {
	case was == nil:
		if now != nil && now.Required && now.At.In != descriptor.InBody && !hasParam(before, now.At, true) {
			say(Deployed, "key-required", "programs send no key, and %s is now required", explain.Place(now.At))
		}
	case now == nil:
		say(Deployed, "key-removed", "programs rely on a key in %s, which is gone", explain.Place(was.At))
	case !contract.SamePlace(was.At, now.At):
		say(Deployed, "key-moved", "programs send the key in %s, which is now %s", explain.Place(was.At), explain.Place(now.At))
	case was.Quoted != now.Quoted, was.CopyTo != now.CopyTo:
		say(Deployed, "key-form-changed", "programs quote the key, or copy it into the body, in the old way")
	case keygrammar.Tightens(was.Grammar(), now.Grammar()):
		say(Deployed, "key-tightened", "programs may send keys that are not %s", explain.Grammar(now))
	}
}

func wirePrecondition(say note, before, after *contract.Operation) {
	switch was, now := before.IfMatch, after.IfMatch; {
	case now != nil && now.Required && (was == nil || !was.Required) && !hasParam(before, ifMatchHeader, true):
		say(Deployed, "if-match-required", "programs may leave out If-Match, which is now required")
	case was == nil:
	case now == nil:
		say(Deployed, "if-match-removed", "programs rely on If-Match, which is gone")
	case narrows(*was, *now):
		say(Deployed, "if-match-tightened", "programs may send a form of If-Match that is no longer taken")
	}
	if was, now := etagPlace(before), etagPlace(after); was.In != 0 && !contract.SamePlace(was, now) {
		say(Deployed, "etag-moved", "programs read the ETag from %s, which is now %s", explain.Place(was), explain.Place(now))
	}
}

func etagPlace(op *contract.Operation) descriptor.Place {
	if op.ETagFrom.In == 0 && op.ETag {
		return descriptor.Place{In: descriptor.InHeader, Name: "ETag"}
	}
	return op.ETagFrom
}
