package runtime

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// This file says who the server takes the caller to be, for the servers that
// keep keys apart by credential.

// ownCredentials is the source of those that the client itself adds.
const ownCredentials = "client"

// traceHeaders differ from one call to the next, and say nothing of the caller.
var traceHeaders = []string{"Traceparent", "Tracestate", "Baggage", "B3", "X-Amzn-Trace-Id", "X-Cloud-Trace-Context", "Sentry-Trace"}

// identityOf returns a text that is the same for the same credentials.
func identityOf(sent []secret) string {
	var parts []string
	for _, s := range sent {
		if s.token != "" && (!s.extra || !slices.Contains(traceHeaders, s.at.Name)) {
			parts = append(parts, fmt.Sprintf("%q=%q", strings.ToLower(s.at.Name), s.sent))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// watchHeader sees a header as the transport writes it, and stops a request
// whose key must not go with a credential that the caller's transport or jar added.
func (t *wireTrace) watchHeader(a *attempt, name string, values []string) {
	for source, credential := range a.addedCredentials(http.CanonicalHeaderKey(name), strings.Join(values, "; ")) {
		t.mu.Lock()
		if t.closed {
			t.stop(a, nil, false)
		} else if obstacle := a.req.guard.mayCarryAdded(a.caller, source, credential); obstacle != nil {
			// It is too late for the context to hold back headers, though not a body.
			t.stop(a, obstacle, !t.isHTTP2() || a.isBodiless())
		} else {
			if t.added == nil {
				t.added = map[string]string{}
			}
			t.added[source] = credential
		}
		t.mu.Unlock()
	}
}

// addedCredentials returns, by source, the credentials in a header that the client did not put there.
func (a *attempt) addedCredentials(name, value string) map[string]string {
	declared := func(at Place) bool {
		return slices.ContainsFunc(a.req.op.Security, func(all []*Scheme) bool {
			return slices.ContainsFunc(all, func(s *Scheme) bool { return s.At.In == at.In && strings.EqualFold(s.At.Name, at.Name) })
		})
	}
	own := func(sent string) bool {
		return slices.ContainsFunc(a.secrets, func(s secret) bool { return s.sent == sent })
	}
	switch {
	case own(value):
	case name == "Cookie":
		added := map[string]string{}
		for pair := range strings.SplitSeq(value, "; ") {
			if cookie, _, _ := strings.Cut(pair, "="); declared(Place{InCookie, cookie}) && !own(pair) {
				added["Cookie "+cookie] = pair
			}
		}
		return added
	case name == "Authorization":
		// A signature has parameters, and differs each time under one credential.
		scheme, token, spaced := strings.Cut(value, " ")
		if !spaced {
			return map[string]string{name: value}
		} else if !strings.Contains(token, ",") {
			return map[string]string{name + " " + scheme: value}
		}
	case name == "X-Api-Key", name == "Api-Key", declared(Place{InHeader, name}):
		return map[string]string{name: value}
	}
	return nil
}
