package keys

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
)

// This file says who the server takes the caller to be, for the servers that
// keep keys apart by credential.

// OwnCredentials is the source of those that the client itself adds.
const OwnCredentials = "client"

// traceHeaders differ from one call to the next, and say nothing of the caller.
var traceHeaders = []string{"Traceparent", "Tracestate", "Baggage", "B3", "X-Amzn-Trace-Id", "X-Cloud-Trace-Context", "Sentry-Trace"}

// IdentityOf returns a text that is the same for the same credentials.
func IdentityOf(sent []secrets.Secret) string {
	var parts []string
	for _, s := range sent {
		if s.Token != "" && !s.Added && (!s.Extra || !slices.Contains(traceHeaders, s.At.Name)) {
			parts = append(parts, fmt.Sprintf("%q=%q", strings.ToLower(s.At.Name), s.Sent))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// BindsCredential reports whether the server may keep the key apart by credential.
func (g *Guard) BindsCredential() bool { return g.Op != nil && !g.Op.Key.AccountScope }

// MayCarry says why the key must not go with a credential, if so.
func (g *Guard) MayCarry(source, credential string) *runtime.Error {
	if g.Unclear && g.Credential.Differs(source, credential) {
		return fault.Barred(ErrOtherCredential)
	}
	return nil
}

// MayCarryAdded is MayCarry for a credential that shows only as the request is written.
func (g *Guard) MayCarryAdded(ctx context.Context, source, credential string) *runtime.Error {
	if !g.BindsCredential() {
		return nil
	}
	if obstacle := g.MayCarry(source, credential); obstacle != nil || g.Named == nil {
		return obstacle
	}
	return g.Named.Bind(ctx, g, source, credential)
}
