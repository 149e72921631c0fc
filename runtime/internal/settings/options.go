package settings

// The options, by what they can be given to.
type (
	ForClient func(*Client)
	ForCall   func(*Call)
	ForBoth   func(*Shared)
)

func (o ForClient) applyToClient(c *Client) { o(c) }

func (o ForCall) applyToCall(c *Call) { o(c) }

func (o ForBoth) applyToClient(c *Client) { o(&c.Shared) }

func (o ForBoth) applyToCall(c *Call) { o(&c.Shared) }

// ClientOption and CallOption seal the option interfaces of package runtime.
type (
	ClientOption interface{ applyToClient(*Client) }
	CallOption   interface{ applyToCall(*Call) }
)

// NewClient returns the settings of a client with those options.
func NewClient[O ClientOption](opts []O) Client {
	c := Client{Shared: defaultSettings, Servers: map[string]string{}, Variables: map[string]string{}, Credentials: map[string]Credential{}}
	for _, opt := range opts {
		if any(opt) != nil {
			opt.applyToClient(&c)
		}
	}
	return c
}

// Apply gives a call its options.
func Apply[O CallOption](c *Call, opts ...O) {
	for _, opt := range opts {
		if any(opt) != nil {
			opt.applyToCall(c)
		}
	}
}

// IfMatch is the option that gives a call its If-Match.
type IfMatch struct{ tag string }

// NewIfMatch returns the option for a tag.
func NewIfMatch(tag string) IfMatch { return IfMatch{tag} }

func (o IfMatch) applyToCall(c *Call) { c.IfMatch = &o.tag }
