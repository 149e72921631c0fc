package receive

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func methodOf(event *descriptor.Webhook) string { return cmp.Or(event.Method, http.MethodPost) }

func handlerOf(event *descriptor.Webhook) (handler *Handler) {
	if event != nil {
		handler, _ = event.Handler.(*Handler)
	}
	return handler
}

// checkHandlers refuses a handler that could be given another event's deliveries.
func checkHandlers(events []descriptor.Webhook, dedicated bool) error {
	var shared []*descriptor.Webhook
	for _, event := range events {
		if !event.Shared || handlerOf(&event) == nil {
			continue
		}
		if !dedicated {
			return fmt.Errorf("%q cannot be told from another event: say how with x-tenaz-webhooks, "+
				"or give it an endpoint of its own and webhook.Dedicated()", event.Key)
		}
		if i := slices.IndexFunc(shared, func(other *descriptor.Webhook) bool { return overlap(&event, other) }); i >= 0 {
			return fmt.Errorf("%q and %q cannot be told apart, so each needs an endpoint of its own", shared[i].Key, event.Key)
		}
		shared = append(shared, &event)
	}
	return nil
}

func overlap(x, y *descriptor.Webhook) bool {
	for _, ours := range x.Marks {
		for _, theirs := range y.Marks {
			if ours.At == theirs.At && !slices.ContainsFunc(ours.Values, func(value string) bool { return slices.Contains(theirs.Values, value) }) {
				return false
			}
		}
	}
	return methodOf(x) == methodOf(y)
}

// A fit is how well a delivery agrees with an event. A better one wins.
type fit int

const (
	noFit     fit = iota
	lacksMark     // an optional one
	sharedFit
	dedicatedFit // shared, but the user says that the others do not come here
	ownFit
)

func fitOf(event *descriptor.Webhook, d *Delivery) fit {
	best := ownFit
	if event.Shared {
		if best = sharedFit; handlerOf(event) != nil {
			best = dedicatedFit
		}
	}
	for _, mark := range event.Marks {
		value, present := d.at(mark.At)
		if !present && mark.Optional {
			best = lacksMark
		} else if _, listed := slices.BinarySearch(mark.Values, value); !present || !listed {
			return noFit
		}
	}
	return best
}

// eventOf returns the one event that fits best, or else nil and whether several do.
func (e *endpoint) eventOf(method string, d *Delivery) (found *descriptor.Webhook, unclear bool) {
	best := noFit
	for i := range e.api.Events {
		event := &e.api.Events[i]
		if methodOf(event) != method {
			continue
		}
		switch f := fitOf(event, d); {
		case f > best:
			best, found, unclear = f, event, false
		case f == best && f != noFit:
			found, unclear = nil, true
		}
	}
	return found, unclear
}
