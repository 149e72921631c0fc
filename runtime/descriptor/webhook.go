package descriptor

// Webhooks describes the requests that an API sends to its users.
type Webhooks struct {
	// Sender keeps the ids of this API apart from those of others in one journal.
	Sender string
	// Event and ID are where a delivery has its event's name and its own id, if known.
	Event, ID Place
	// Payload names the field in which a form carries the JSON body, or is "".
	Payload string
	Events  []Webhook
}

// Webhook is one kind of delivery.
type Webhook struct {
	Key    string // in the document
	Method string // "" for POST
	// Marks tell it from the others.
	Marks []Mark
	// Shared says that another event can have the same marks.
	Shared bool
	// Opaque says that its body is not known to be JSON or a form.
	Opaque bool
	// Optional says that its body may be empty or null.
	Optional bool
	// Requires says that its body has at least one of the properties of its type.
	Requires bool
	// Handler is what hooks.On returns, or nil.
	Handler any
}

// Mark is a place at which every delivery of an event has one of a few values.
type Mark struct {
	At     Place
	Values []string // sorted; of a string its text, and else its JSON
	// Optional says that a delivery may lack the place.
	Optional bool
}
