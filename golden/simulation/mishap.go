package simulation

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Mishap is what goes wrong with one request. The zero value is nothing.
type Mishap struct {
	// Status is what the gateway answers in place of the server: 200 with the
	// Hollow body, a redirect, or an error.
	Status     int
	Hollow     Hollow
	RetryAfter time.Duration
	// Forwarded says that the server has handled the request all the same.
	Forwarded bool

	// Work is how long the server takes.
	Work time.Duration
	// Hurry, once closed, has the server finish its work at once.
	Hurry <-chan struct{}
	Fault Fault
}

// take lets d pass, unless the request is hurried.
func (m Mishap) take(d time.Duration) {
	select {
	case <-time.After(d):
	case <-m.Hurry:
	}
}

// Hollow is the body of a 200 that is not the server's.
type Hollow string

const (
	HollowNull     Hollow = "null"
	HollowObject   Hollow = "{}"
	HollowEnvelope Hollow = "envelope"
	HollowPage     Hollow = "page"
	HollowEmpty    Hollow = "empty"
)

// Fault is a failure within the server.
type Fault string

const (
	// FailsEarly is a 500 with nothing done.
	FailsEarly Fault = "500 before the work"
	// FailsLate is a 500 after the work, but see [Traits.Stores500].
	FailsLate Fault = "500 after the work"
	// FailsToPublish is a 500 to the last tus PATCH, whose bytes are stored. A
	// further PATCH publishes them.
	FailsToPublish Fault = "500 before publishing"
	// Damages has completion publish other bytes, and describe those in its receipt.
	Damages Fault = "damage"
)

const (
	signInPath  = "/sign-in"
	movedPrefix = "/moved"
)

// gateway passes a request to the server, or answers in its place.
func gateway(r *request, serve func(*request) reply) reply {
	if r.URL.Path == signInPath {
		return page(http.StatusOK)
	}
	m := r.mishap
	if m.Status == 0 {
		return serve(r)
	}
	if m.Forwarded {
		serve(r)
	}
	switch m.Status {
	case http.StatusOK:
		return m.Hollow.reply()
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther:
		return reply{status: m.Status}.with("Location", signInPath)
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return reply{status: m.Status}.with("Location", movedPrefix+strings.TrimPrefix(r.URL.Path, movedPrefix))
	}
	if m.RetryAfter > 0 {
		return failure(m.Status, "BUSY").with("Retry-After", strconv.Itoa(int(m.RetryAfter.Seconds())))
	}
	return page(m.Status)
}

func (h Hollow) reply() reply {
	switch h {
	case HollowEnvelope:
		return failure(http.StatusOK, "UPSTREAM")
	case HollowPage:
		return page(http.StatusOK)
	case HollowEmpty:
		return reply{status: http.StatusOK}
	}
	return jsonReply(http.StatusOK, json.RawMessage(h))
}

// suffer runs a step that has no key, with the request's 500 before or after it.
func suffer(r *request, step func() reply) reply {
	if r.mishap.Fault != FailsEarly {
		if answer := step(); r.mishap.Fault != FailsLate {
			return answer
		}
	}
	return failure(http.StatusInternalServerError, "INTERNAL")
}
