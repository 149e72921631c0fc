package jobs

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/fields"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// These match squashed names. A state may have a prefix, as JOB_STATE_RUNNING has.
var (
	stateName = regexp.MustCompile(`^(job|task|run|processing|analysis|provisioning|execution|operation)?(status|state|phase|progress|estado|situacao|statut)$`)
	wrapper   = regexp.MustCompile(`^(data|attributes|result|properties|status|state)$`)
	jobName   = regexp.MustCompile(`job|task|batch|bulk|export|import|runs?$|runs/|operation|build|migration|report|scan|anal[iy]s|backup|restore|check-|async`)

	working = states(`running|inprogress|processing|queued|enqueued|started|executing|building|exporting|importing|generating|` +
		`sending|ongoing|creating|provisioning|emandamento|processando|enproceso|encours`)
	waiting = states(`pending|waiting|submitted|scheduled|pendente`)
	done    = states(`completed?|succeed(ed)?|merged|committed|success|successful|done|finished|ready|processed|exported|imported|built|concluid[ao]|completad[ao]|terminee?`)
	failed  = states(`\w*failed|incomplete|\w*failure|error|errored|faulted|cancell?ed|aborted|expired|timedout|timeout|rejected|falhou|erro|cancelad[ao]`)
)

func states(words string) *regexp.Regexp {
	return regexp.MustCompile(`^(\w*(state|status)|job|deployment)?(` + words + `)$`)
}

// Suggest gives the overlay for a wait to each read that looks like a job's and has
// none, and to the write that seems to start that job. decided says which to look at.
func (d *Decider) Suggest(decided map[*operations.Operation]bool) {
	posts := map[string]*operations.Operation{}
	for _, op := range d.operations {
		if decided[op] && op.Method == http.MethodPost && !isSpokenFor(op) {
			posts[op.Template] = op
		}
	}
	for _, read := range d.operations {
		if !decided[read] || read.Method != http.MethodGet || read.Pages != nil || isSpokenFor(read) {
			continue
		}
		at, binding, others := jobState(read)
		if binding == "" {
			continue
		}
		suggest(read, "job-states", binding)
		read.WaitGoesOn = others
		if n := len(read.PathParams); n > 0 {
			into := read.PathParams[n-1].At
			parent, isItem := strings.CutSuffix(read.Template, "/{"+into.Name+"}")
			if start := posts[parent]; isItem && start != nil && start.WaitOverlay == "" && d.canStart(start, read, into) {
				if from := idPlace(start, at, into.Name); from != "" {
					suggest(start, "starts-job", fmt.Sprintf("operation: %s, from: %s, into: %s",
						document.JSONString(read.ID), document.JSONString("$response.body#"+from), document.JSONString(contract.Expression("request", into))))
				}
			}
		}
	}
}

func isSpokenFor(op *operations.Operation) bool {
	_, has := op.Spec.Extensions[name]
	return has
}

func suggest(op *operations.Operation, rule, binding string) {
	op.WaitOverlay = operations.OverlayFor(op, name+": {"+binding+"}")
	op.Record("wait-overlay", rule, op.Pointer)
}

// jobState returns the pointer of an enum that has a state of work and one of
// success, the fields that would bind it, and the states that those leave out.
func jobState(read *operations.Operation) (pointer, binding string, others []string) {
	if len(read.Results) == 0 {
		return "", "", nil
	}
	body := read.Results[0].Type
	// Many things are pending that nobody works on, such as an invitation, or in progress and cannot fail, such as a meeting.
	named := jobName.MatchString(strings.ToLower(lastSegments(read.Template)))
	// An object under another name is a thing of its own, unless it is all that there is.
	alone := body.Plain().Kind == contract.Named && len(body.Plain().Model.Fields) <= 2
	opens := func(f fields.Field) bool { return wrapper.MatchString(f.Name) || alone && f.Depth == 1 }
	for _, field := range fields.PropertiesWithin(body, 3, opens) {
		if !field.Typ.IsEnum() || !stateName.MatchString(field.Name) {
			continue
		}
		matching := func(words *regexp.Regexp) (quoted []string) {
			for _, value := range field.Typ.Values() {
				if words.MatchString(document.Squash(value.Text())) {
					quoted = append(quoted, document.JSONString(value.Text()))
				}
			}
			return quoted
		}
		good, bad := matching(done), matching(failed)
		if unfinished := matching(working) != nil || named && matching(waiting) != nil; !unfinished || good == nil || !named && bad == nil {
			continue
		}
		binding = fmt.Sprintf("state: %s, done: [%s]", document.JSONString(contract.Expression("response", field.At)), strings.Join(good, ", "))
		if bad != nil {
			binding += ", failed: [" + strings.Join(bad, ", ") + "]"
		}
		for _, value := range field.Typ.Values() {
			if word := document.Squash(value.Text()); !done.MatchString(word) && !failed.MatchString(word) {
				others = append(others, value.Text())
			}
		}
		return field.At.Name, binding, others
	}
	return "", "", nil
}

// lastSegments returns the last two fixed segments of a path.
func lastSegments(path string) string {
	fixed := slices.DeleteFunc(strings.Split(path, "/"), func(segment string) bool { return strings.Contains(segment, "{") })
	return strings.Join(fixed[max(len(fixed)-2, 0):], "/")
}

func (d *Decider) canStart(start, read *operations.Operation, into descriptor.Place) bool {
	trial := &binder{Decider: d, owner: start, pointer: start.Pointer, Wait: contract.Wait{Into: descriptor.Slot{At: into}}}
	trial.step(read)
	return trial.failed == nil
}

// idPlace returns where the response of start has the id that a read takes as param, or "".
func idPlace(start *operations.Operation, state, param string) string {
	if len(start.Results) == 0 {
		return ""
	}
	around := slices.DeleteFunc(fields.Properties(start.Results[0].Type, 2), func(f fields.Field) bool {
		return !strings.HasPrefix(state, f.At.Name[:strings.LastIndexByte(f.At.Name, '/')+1])
	})
	isID := func(f fields.Field) bool { return f.Is(contract.String, contract.Int, contract.Uint) }
	return fields.Named(around, isID, document.Squash(param), "id").At.Name
}
