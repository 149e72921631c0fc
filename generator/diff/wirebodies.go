package diff

import (
	"cmp"
	"mime"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// mediaKey is the same for two spellings of a media type.
func mediaKey(media string) string {
	base, params, err := mime.ParseMediaType(media)
	if err != nil {
		return strings.TrimSpace(media)
	}
	if strings.EqualFold(params["charset"], "utf-8") {
		delete(params, "charset")
	}
	return mime.FormatMediaType(base, params)
}

// covers reports whether a media type or range includes another.
func covers(outer, inner string) bool {
	outer, inner = mediaKey(outer), mediaKey(inner)
	return outer == inner || outer == "*/*" || strings.HasSuffix(outer, "/*") && strings.HasPrefix(inner, strings.TrimSuffix(outer, "*"))
}

// coversAll is covers for two lists with commas.
func coversAll(outer, inner string) bool {
	return outer == inner || !slices.ContainsFunc(strings.Split(inner, ","), func(media string) bool {
		return !slices.ContainsFunc(strings.Split(outer, ","), func(other string) bool { return covers(other, media) })
	})
}

func (c *comparison) wireBodies(say note, before, after *contract.Operation) {
	if after.BodyRequired && !before.BodyRequired {
		say(Deployed, "body-required", "programs may leave out the body, which is now required")
	}
	takes := func(media string) bool {
		if slices.ContainsFunc(after.BodyMedia, func(other string) bool { return covers(other, media) }) {
			return true
		}
		say(Deployed, "media-changed", "programs may send %s, and the call now takes %s", media, cmp.Or(strings.Join(after.BodyMedia, " or "), "no body"))
		return false
	}
	for _, was := range before.Bodies {
		if was.As == descriptor.AsStream { // a File may name any declared type
			for _, media := range before.BodyMedia {
				takes(media)
			}
		}
		i := slices.IndexFunc(after.Bodies, func(now *contract.Body) bool { return mediaKey(now.Media) == mediaKey(was.Media) })
		if i < 0 {
			i = slices.IndexFunc(after.Bodies, func(now *contract.Body) bool { return now.As == was.As })
		}
		if takes(was.Media) && i >= 0 && (was.As < descriptor.AsText || after.Bodies[i].As < descriptor.AsText) {
			c.wireType(say, sent, "the body", was.Type, after.Bodies[i].Type)
			wireParts(say, was, after.Bodies[i])
		}
	}
}

// wireParts compares how the members of a form or multipart body are sent.
func wireParts(say note, before, after *contract.Body) {
	for was, now := range pairs(pointers(before.Parts), pointers(after.Parts), func(part *descriptor.BodyPart) string { return part.Name }) {
		name := cmp.Or(was, now).Name
		member := before.Type.At(jsonptr.Below("", name))
		if member == nil {
			continue // programs do not send it
		}
		was, now = cmp.Or(was, &descriptor.BodyPart{}), cmp.Or(now, &descriptor.BodyPart{})
		if old, media := partMedia(was, member), partMedia(now, member); !coversAll(media, old) {
			say(Deployed, "encoding-changed", "programs send the body's %s as %s, which is now %s", name, old, media)
		}
		if old, style := partStyle(was, before.As, member), partStyle(now, after.As, member); old != style {
			say(Deployed, "encoding-changed", "programs send the body's %s %s, and it now goes %s", name, old, style)
		}
	}
}

func pointers[T any](list []T) []*T {
	all := make([]*T, len(list))
	for i := range list {
		all[i] = &list[i]
	}
	return all
}

// partMedia returns the Content-Type of a member, with OpenAPI's defaults.
func partMedia(part *descriptor.BodyPart, member *contract.Type) string {
	if member = shapeOf(member); member.Kind == contract.Slice {
		member = shapeOf(member.Elem)
	}
	switch {
	case part.ContentType != "":
		return part.ContentType
	case member.Kind == contract.File:
		return "application/octet-stream"
	case isScalar(member):
		return "text/plain"
	}
	return "application/json"
}

func partStyle(part *descriptor.BodyPart, as descriptor.Encoding, member *contract.Type) string {
	shape := shapeOf(member)
	flat := isScalar(shape) || shape.Kind == contract.Slice && isScalar(shape.Elem)
	whole := shape.Kind == contract.Slice && strings.Contains(part.ContentType, "json")
	switch {
	case part.ByItem && whole:
		return "item by item"
	case (part.Style == "" || part.ByType) && (!flat || whole):
		return "by its media type"
	case part.ByType, as == descriptor.AsMultipart && isScalar(shape):
		return "in the style " + styleOf("", true, member)
	}
	return "in the style " + styleOf(part.Style, true, member)
}

func (c *comparison) wireReplies(say note, before, after *contract.Operation) {
	if before.Accept != "" && after.Accept != "" && !coversAll(after.Accept, before.Accept) && !coversAll(before.Accept, after.Accept) {
		say(Deployed, "accept-changed", "programs ask for %s, which is now %s", before.Accept, after.Accept)
	}
	was, now := statuses(before), statuses(after)
	if slices.ContainsFunc(was, func(status string) bool { return status != "2XX" && replyTo(after, status, "") == nil }) ||
		slices.ContainsFunc(now, func(status string) bool { return status != "2XX" && replyTo(before, status, "") == nil }) {
		say(Deployed, "status-changed", "programs expect the status %s, which is now %s", strings.Join(was, " or "), strings.Join(now, " or "))
	}
	for _, status := range slices.Concat(was, missing(now, was)) {
		for _, reply := range before.Replies {
			if first := replyTo(before, status, ""); first != nil && first.Status == reply.Status && reply.Field != "" {
				c.wireReply(say, before, after, status, reply)
			}
		}
	}
	for was, now := range pairs(before.Headers, after.Headers, paramKey) {
		if now == nil {
			say(Deployed, "header-removed", "programs read the response's %s, which is gone", explain.Place(was.At))
		} else if was != nil {
			c.wireValue(say, read, was, now)
		}
	}
}

func (c *comparison) wireReply(say note, before, after *contract.Operation, status string, was descriptor.Reply) {
	what := strings.TrimSpace("the body of a " + status + " " + was.Media)
	switch now := replyTo(after, status, was.Media); {
	case now == nil && was.Media == "": // the status is gone, which has been said
	case now == nil, now.Field == "":
		say(Deployed, "result-removed", "programs read %s, which is gone", what)
	case was.Expect != nil && now.Expect != nil && was.Expect.Media != nil && now.Expect.Media != nil &&
		!slices.ContainsFunc(was.Expect.Media, func(media string) bool {
			return slices.ContainsFunc(now.Expect.Media, func(other string) bool { return covers(other, media) || covers(media, other) })
		}):
		say(Deployed, "media-changed", "programs read %s as %s, which is now %s", what, strings.Join(was.Expect.Media, " or "), strings.Join(now.Expect.Media, " or "))
	case was.As != now.As:
		say(Deployed, "media-changed", "programs read %s as %s, which is now %s", what, encodings[was.As], encodings[now.As])
	default:
		c.wireType(say, read, what, resultType(before, was.Field), resultType(after, now.Field))
	}
}

var encodings = map[descriptor.Encoding]string{descriptor.AsJSON: "JSON", descriptor.AsText: "text", descriptor.AsStream: "bytes"}

func statuses(op *contract.Operation) (list []string) {
	for _, reply := range op.Replies {
		list = append(list, reply.Status)
	}
	return slices.Compact(list)
}

// replyTo returns the reply that op declares for a status, or nil.
func replyTo(op *contract.Operation, status, media string) *descriptor.Reply {
	for _, status := range []string{status, status[:1] + "XX"} {
		if i := slices.IndexFunc(op.Replies, func(reply descriptor.Reply) bool { return reply.Status == status && reply.Media == media }); i >= 0 {
			return &op.Replies[i]
		}
	}
	return nil
}

func resultType(op *contract.Operation, field string) *contract.Type {
	return op.Results[slices.IndexFunc(op.Results, func(result *contract.Result) bool { return result.Field == field })].Type
}

func (c *comparison) wireErrors(say note, before, after *contract.Envelope) {
	parts := explain.EnvelopeParts(after)
	for i, was := range explain.EnvelopeParts(before) {
		if now := parts[i]; losesPlace(was.Places, now.Places) {
			say(Deployed, "envelope-moved", "programs read an error's %s from %s, which is now %s", was.Name, was.Where(), cmp.Or(now.Where(), "nowhere"))
		}
	}
	if before == nil || after == nil {
		return
	}
	var lost, gained []string
	for _, body := range slices.Concat(before.Bodies, after.Bodies) {
		switch was, now := errorBody(before, body.Status), errorBody(after, body.Status); {
		case now == nil:
			lost = append(lost, body.Status)
		case was == nil:
			gained = append(gained, body.Status)
		case slices.ContainsFunc(before.Bodies, func(old contract.ErrorBody) bool { return old.Status == body.Status }):
			c.wireType(say, read, "the body of a "+body.Status, was, now)
		}
	}
	if lost != nil && gained != nil {
		say(Deployed, "status-changed", "programs expect the error status %s, which is now %s", strings.Join(lost, " or "), strings.Join(gained, " or "))
	}
}
