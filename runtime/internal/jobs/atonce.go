package jobs

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
)

// endsAtOnce reports whether the start's answer is one that would have ended the job
// had the read given it, and then fills the result from it.
func (j *job) endsAtOnce(answer *response.Response) bool {
	start, read, media := j.session.Call.Op, j.Read.Operation, answer.Header.Get("Content-Type")
	own, reply := response.ReplyFor(start, answer.Status, media), response.ReplyFor(read, answer.Status, media)
	state := j.stateOf(answer)
	switch {
	case !response.IsSuccess(answer.Status), answer.Status == http.StatusAccepted:
		return false
	case !slices.ContainsFunc(j.Done, state.is) && !slices.ContainsFunc(j.Failed, state.is):
		return false
	// A status tells only where a start that goes on has another, and only if a server gave it.
	case j.State.In == 0 && (answer.Confirmed || !slices.ContainsFunc(start.Replies, isAccepted)):
		return false
	// In a body of another schema, the same place may say only that the request was taken.
	case own.Field != "" && !isAccepted(*own) && bodyType(j.session.Call.Result, own) != bodyType(j.result, reply):
		return false
	}
	answer.Decides = true
	if answer.StandIn(read, reply) == nil && answer.Decode(read, j.result) == nil {
		return true
	}
	reflect.ValueOf(j.result).Elem().SetZero()
	return false
}

func isAccepted(reply descriptor.Reply) bool { return reply.Status == "202" }

// bodyType returns the type in which a result has the body of a reply, or nil.
func bodyType(result any, reply *descriptor.Reply) reflect.Type {
	field := structs.Field(reflect.ValueOf(result).Elem(), reply.Field)
	switch {
	case !field.IsValid():
		return nil
	case field.Kind() == reflect.Pointer:
		return field.Type().Elem()
	}
	return field.Type()
}
