package contract

import "github.com/tenaz-go/tenaz/runtime/descriptor"

// Webhooks is what receives the requests that an API sends.
type Webhooks struct {
	Constructor string // the Go names of NewWebhooks and WebhookHandlers
	Handlers    string
	Event, ID   descriptor.Place // or zero
	Payload     string
	Events      []*Webhook // sorted by Go name
}

// Webhook is one event: a webhook or a callback.
type Webhook struct {
	descriptor.Webhook
	Name string // of its field among the handlers
	// Body is nil for an event that --include left out. It has no field, and is
	// known only so that its deliveries are not taken for another's.
	Body       *Type
	Doc        string
	Deprecated bool
	Evidence   []Evidence
}

// Included returns the events that have a field. w may be nil.
func (w *Webhooks) Included() (events []*Webhook) {
	if w == nil {
		return nil
	}
	for _, event := range w.Events {
		if event.Body != nil {
			events = append(events, event)
		}
	}
	return events
}
