package probe

import (
	"net/http"
	"strings"
)

// presentTag returns the resource's tag, or the finding of a check that must do without.
func (e *exam) presentTag() (string, *Finding) {
	if e.read == nil || e.givenTag != "" {
		if e.tag == "" {
			return "", new(unclear("no read of the path can be made, so there is no tag; give --value If-Match=TAG"))
		}
		return e.tag, nil
	}
	switch read := e.send(e.read, request{}); {
	case read.trouble != "":
		return "", new(unclear("%s", read.trouble))
	case read.refused():
		return "", new(unclear("%s was refused with %s, so there is no tag; give the --value of a resource that exists", e.read.op.ID, read))
	case read.tag == "":
		return "", new(unclear("%s gave no tag; give --value If-Match=TAG", e.read.op.ID))
	default:
		return read.tag, nil
	}
}

// write returns a request that should be accepted: it has the present tag, if it needs one.
func (e *exam) write(b *body) (r request, spoilt *Finding) {
	if r.body = b; e.op.IfMatch != nil && e.op.IfMatch.Required {
		r.ifMatch, spoilt = e.presentTag()
	}
	return r, spoilt
}

// otherTag returns a tag of the same form that the resource is unlikely to have.
func otherTag(tag string) string {
	opaque := strings.TrimPrefix(tag, "W/")
	if other := shift(opaque, 5); other != opaque {
		return strings.TrimSuffix(tag, opaque) + other
	}
	return `"tenaz-probe"`
}

// ifMatch sends the wrong tag first, as the right one may delete the resource.
func (e *exam) ifMatch() Finding {
	tag, spoilt := e.presentTag()
	if spoilt != nil {
		return *spoilt
	}
	r := request{body: e.bodies[0], ifMatch: otherTag(tag)}
	stale := e.ask(r)
	if stale.accepted() && len(e.bodies) > 1 && (stale.tag == "" || stale.tag == tag) {
		// RFC 9110, 13.1.1, lets a server accept a change that it already has.
		r.body = e.bodies[1]
		stale = e.ask(r)
	}
	switch {
	case stale.trouble != "":
		return unclear("%s", stale.trouble)
	case stale.accepted():
		return fails("a stale tag was accepted with %s", stale)
	}
	r.ifMatch = tag
	sent := e.effects[e.call]
	present := e.ask(r)
	switch {
	case present.trouble != "":
		return unclear("%s", present.trouble)
	case present.accepted():
		if finding, spoilt := e.replacedTag(r); spoilt {
			return finding
		}
		if e.anyTag = e.plan.rehearse(e.call, request{body: r.body, ifMatch: tag, match: e.op.IfMatch}) != nil; e.anyTag {
			return holds("a stale tag was refused with %s, and the present one accepted; the client sends a tag of that form only with accept: any", stale)
		}
		return holds("a stale tag was refused with %s, and the present one accepted", stale)
	case present.status != http.StatusPreconditionFailed:
		return unclear("the present tag was refused too, with %s; give a --body that the server accepts", present)
	case e.givenTag != "" || e.read.op.Template != e.op.Template:
		return unclear("the tag was refused with %s, and may not be this resource's present one; give that as --value If-Match=TAG", present)
	}
	if now, _ := e.presentTag(); now != tag || e.effects[e.call] > sent {
		return unclear("the resource may have changed during the check; probe one that nothing else changes")
	}
	if strings.HasPrefix(tag, "W/") {
		return fails("the present tag is weak, and was refused with %s", present)
	}
	return fails("the present tag was refused with %s, as a stale one is", present)
}

// replacedTag sends another change under the tag that an accepted request has just replaced. A server
// may refuse a tag that it never gave, and still take an old one. It returns a finding if that is so.
func (e *exam) replacedTag(accepted request) (finding Finding, spoilt bool) {
	if e.read == nil || e.givenTag != "" || e.op.Method == http.MethodDelete || len(e.bodies) < 2 {
		return Finding{}, false
	}
	now, _ := e.presentTag()
	if now == "" || now == accepted.ifMatch {
		return Finding{}, false
	}
	r := request{body: e.bodies[1], ifMatch: accepted.ifMatch}
	if accepted.body == r.body {
		r.body = e.bodies[0]
	}
	stale := e.ask(r)
	if !stale.accepted() {
		return troubled(stale)
	}
	// The two bodies may be one change to the server, which it may then accept again.
	if after, _ := e.presentTag(); after == "" || after == now {
		return unclear("a replaced tag was accepted, and no change was seen; give a second --body that changes the resource"), true
	}
	return fails("a tag that a write had replaced was accepted with %s", stale), true
}
