package diff

import (
	"cmp"
	"reflect"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
)

// webhooks compares the receivers, if both contracts have one.
func (c *comparison) webhooks() {
	before, after := c.before.Webhooks, c.after.Webhooks
	if before == nil || after == nil {
		return
	}
	say := c.about(before.Constructor)
	if before.Constructor != after.Constructor || before.Handlers != after.Handlers {
		say(Callers, "webhooks-renamed", "%s and %s are now %s and %s", before.Constructor, before.Handlers, after.Constructor, after.Handlers)
	}
	if c.before.Title != c.after.Title {
		say(Safety, "webhook-sender-changed", "a journal knows deliveries by the API's title, so a repeat of one that was handled under %q is handled again", c.before.Title)
	}
	idOf := func(w *contract.Webhooks) string { return cmp.Or(explain.RequestPlace(w.ID), "the verifier's") }
	if before.ID != after.ID {
		say(Safety, "webhook-id-moved", "a delivery's id is now %s, not %s", idOf(after), idOf(before))
	}
	if before.Event.In != 0 && before.Event != after.Event {
		say(Deployed, "webhook-event-moved", "programs read the event's name from %s, which is now %s",
			explain.RequestPlace(before.Event), cmp.Or(explain.RequestPlace(after.Event), "nowhere"))
	}
	if before.Payload != after.Payload {
		say(Deployed, "webhook-payload-moved", "programs look for a form's JSON in the field %q, which is now %q", before.Payload, after.Payload)
	}
	var gone, added []*contract.Webhook
	for was, now := range pairs(before.Included(), after.Included(), func(e *contract.Webhook) string { return e.Name }) {
		switch {
		case was == nil:
			added = append(added, now)
			c.about(handlerName(after, now))(Compatible, "webhook-added", "new webhook")
		case now == nil:
			gone = append(gone, was)
			c.about(handlerName(before, was))(Callers, "webhook-removed", "the handler is gone; if it was renamed, x-go-name in an overlay keeps the old name")
		default:
			c.handler(c.about(handlerName(before, was)), was, now)
			c.wireWebhook(c.about(handlerName(before, was)), was, now)
		}
	}
	// An event with a new name is known by its marks.
	for was, now := range pairs(gone, added, explain.Marks) {
		if was != nil && now != nil {
			c.wireWebhook(c.about(handlerName(before, was)), was, now)
		} else if was != nil {
			c.about(handlerName(before, was))(Deployed, "webhook-unsent", "programs wait for %s, which is no longer sent", was.Key)
		}
	}
}

func handlerName(w *contract.Webhooks, e *contract.Webhook) string { return w.Handlers + "." + e.Name }

func (c *comparison) handler(say note, was, now *contract.Webhook) {
	if !c.sameType(was.Body, now.Body) {
		say(Callers, "webhook-retyped", "the body is now %s, not %s", now.Body, was.Body)
	}
	if now.Shared && !was.Shared {
		say(Safety, "webhook-unclear", "nothing tells it from another event any more, so its handler needs webhook.Dedicated")
	}
}

func (c *comparison) wireWebhook(say note, was, now *contract.Webhook) {
	if was.Method != now.Method || !reflect.DeepEqual(was.Marks, now.Marks) {
		say(Deployed, "webhook-marks-changed", "programs know it by %s, which is now %s", explain.Marks(was), explain.Marks(now))
	}
	if !was.Opaque && (now.Opaque || now.Optional && !was.Optional) {
		say(Deployed, "webhook-body-changed", "programs refuse a body that is empty or not JSON, which it may now be")
	}
	c.wireType(say, read, "the body", was.Body, now.Body)
}
