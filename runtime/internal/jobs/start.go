package jobs

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/confirm"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

var (
	errNoJob  = errors.New("the response does not say which job has started")
	errBadURL = errors.New("the URL of the job cannot be read")
)

// start makes the write, and readies the step that reads its job.
func (j *job) start(ctx context.Context) *runtime.Error {
	// A job that could not be read is not started.
	server, failure := j.session.Call.Client.Bases.For(j.Read.Operation)
	if failure != nil {
		return j.session.Unsent(failure)
	}
	answer, failure := confirm.RunForAnswer(ctx, j.session, j.From)
	if failure != nil && failure.Outcome != runtime.Applied {
		return failure
	}
	if j.started = true; failure != nil {
		// A response that does not fit its type may name the job all the same.
		answer.Body, answer.Key = failure.RawBody(), failure.Key
	}
	j.key = answer.Key
	switch {
	case failure != nil && !response.IsSuccess(failure.Status):
		return failure
	case failure != nil && failure.Kind != runtime.KindSchema:
		j.id, _ = answer.Lookup(j.From) // it broke off, and Confirm has had its turn
	case !j.learn(&answer):
		if found, ok := confirm.AskForAnswer(ctx, j.session, j.From, j.key); ok && j.learn(&found) {
			answer = found
		}
	}
	switch {
	case j.ended:
		if failed := j.whyFailed(j.stateOf(&answer), &answer); failed != nil {
			return failureOf(&answer, j.session.Call.Op, runtime.KindAPI, failed)
		}
		return nil
	case j.id == "" && failure != nil:
		return failure
	case j.id == "":
		return failureOf(&answer, j.session.Call.Op, runtime.KindSchema, errNoJob)
	}

	j.kept = answer.Stored
	j.step.Operation, j.step.Params, j.step.Values = j.Read.Operation, j.Read.Params, j.session.ValuesFor(j.Read)
	if j.Into.At.In != 0 {
		j.step.Values = append(j.step.Values, request.InSlot(j.Into, j.id))
	} else if err := j.readByURL(&answer, server); err != nil {
		return failureOf(&answer, j.session.Call.Op, runtime.KindProtocol, err)
	}
	j.answered = time.Now()
	if answer.Attempts == 0 {
		return nil // a stored receipt's hint is long over
	}
	return j.pause(ctx, &answer, j.session.Call.Op)
}

// learn reports whether the start's answer names the job or, failing that, shows its end.
func (j *job) learn(answer *response.Response) bool {
	j.id, _ = answer.Lookup(j.From)
	j.ended = j.id == "" && j.endsAtOnce(answer)
	return j.id != "" || j.ended
}

func (j *job) readByURL(answer *response.Response, server *servers.Endpoint) error {
	reference, err := url.Parse(j.id)
	base := answer.URL
	if base == nil && err == nil {
		base, err = j.session.URL()
	}
	// A bare fragment would stand for the start's own URL, whose query no receipt has.
	if err != nil || j.id[0] == '#' {
		return errBadURL
	}
	// A path in a body is often the operation's own, without that of the base URL.
	fixed, _, _ := strings.Cut(j.Read.Operation.Path, "{")
	if j.From.In == descriptor.InBody && len(fixed) > 1 && strings.HasPrefix(j.id, fixed) && !strings.HasPrefix(j.id, server.Parsed.EscapedPath()+fixed) {
		if reference, err = url.Parse(server.Base + j.id); err != nil {
			return errBadURL
		}
	}
	link := base.ResolveReference(reference)
	foreign := servers.OriginOf(link) != server.Origin
	signed := secrets.IsSigned(link, foreign)
	link.Fragment, link.RawQuery = "", wire.EscapeSpaces(link.RawQuery)
	j.id = link.String()
	j.step.URL, j.step.Signed, j.step.Earlier = link, signed && foreign, answer.Secrets

	// The URL has the whole query, so the read requires none.
	for _, p := range structs.Params(structs.Of(j.Read.Params)) {
		if p.At.In == descriptor.InQuery && !slices.ContainsFunc(j.step.Values, func(v request.Value) bool { return v.At == p.At }) {
			j.step.Values = append(j.step.Values, request.Value{At: p.At})
		}
	}
	return nil
}

// longestLag is how long after its start a job may be missing from the server's reads.
const longestLag = 30 * time.Second

// allowLag has the next attempt's 404 repeated, or not. The start's answer shows that the job
// exists, and servers that queue or replicate it say so before every read can find it.
func (j *job) allowLag() {
	if j.step.Busy = nil; !j.answered.IsZero() && time.Since(j.answered) < longestLag {
		j.step.Busy = []int{http.StatusNotFound}
	}
}
