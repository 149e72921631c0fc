package probe

import (
	"net/http"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

type action struct {
	Target      string         `yaml:"target"`
	Description string         `yaml:"description"`
	Update      map[string]any `yaml:"update"`
}

type overlay struct {
	Overlay string            `yaml:"overlay"`
	Info    map[string]string `yaml:"info"`
	Actions []action          `yaml:"actions"`
}

const overlayTitle = "What tenaz probe has shown"

// Keep takes over, from an overlay that an earlier run saved, what this run has not overturned: all
// about other operations, and each limit on repeats whose checks do not hold now. It ignores other text.
func (r *Report) Keep(earlier []byte) {
	var saved overlay
	if yaml.Load(earlier, &saved) != nil || saved.Info["title"] != overlayTitle {
		return
	}
	for _, old := range saved.Actions {
		e := r.exams[old.Target]
		fields, _ := old.Update["x-tenaz-key"].(map[string]any)
		switch {
		case len(old.Update) == 0:
		case e == nil:
			r.actions = append(r.actions, old)
		case e.result(KeyReplay) == Fails, e.result(KeyInFlight) == Fails:
		case old.Update["x-tenaz-key"] == false, old.Update["x-tenaz-retry"] == "never":
			// Twins that raced are cleared only by twins that met.
			raced := !strings.HasSuffix(old.Description, KeyReplay+" fails")
			if e.result(KeyReplay) != Holds || !e.keys.oneOfTwins || raced && e.result(KeyInFlight) != Holds {
				r.actions = slices.DeleteFunc(r.actions, func(a action) bool { return a.Target == old.Target && a.Update["x-tenaz-key"] != nil })
				r.actions = append(r.actions, old)
			}
		case fields["scope"] == "credential" && e.op.Key != nil && e.op.Key.AccountScope && e.result(KeyScope) != Holds && e.result(KeyScope) != Fails:
			update := map[string]any{"x-tenaz-key": map[string]any{"scope": "credential"}}
			r.actions = append(r.actions, action{old.Target, e.op.ID + ": " + KeyScope + " fails", update})
		}
	}
}

// Overlay returns an OpenAPI Overlay of what was shown and would change a client. It
// belongs after the overlays that the contract was made with.
func (r *Report) Overlay() ([]byte, error) {
	actions := r.actions
	if len(actions) == 0 {
		// An overlay must have an action.
		actions = []action{{"$", "Nothing that was shown changes the client.", map[string]any{}}}
	}
	return yaml.Dump(overlay{"1.0.0", map[string]string{"title": overlayTitle, "version": "1"}, actions}, yaml.WithIndent(2), yaml.WithLineWidth(-1))
}

func (e *exam) actions() (actions []action) {
	if update, why := e.keyUpdate(); update != nil {
		actions = append(actions, action{e.op.Target, e.op.ID + ": " + why, update})
	}
	if e.anyTag {
		update := map[string]any{"x-tenaz-if-match": map[string]any{"accept": "any"}}
		actions = append(actions, action{e.op.Target, e.op.ID + ": if-match holds with a weak or unquoted tag", update})
	}
	return actions
}

var placeFields = map[descriptor.Location]string{descriptor.InHeader: "header", descriptor.InQuery: "query", descriptor.InBody: "body"}

// keyUpdate returns nil where nothing changes.
func (e *exam) keyUpdate() (update map[string]any, why string) {
	// A client repeats just when the first try may still be running, so twins count as much as the replay.
	for _, check := range []string{KeyReplay, KeyInFlight} {
		switch key := e.op.Key; {
		case e.result(check) != Fails:
		case key == nil:
			return nil, ""
		case key.Required || key.CopyTo != "":
			// Without its key the request would be refused, so it keeps one and is sent once.
			return map[string]any{"x-tenaz-retry": "never"}, check + " fails"
		default:
			return map[string]any{"x-tenaz-key": false}, check + " fails"
		}
	}
	fields := map[string]any{}
	var reasons []string
	keyed := e.op.Retry == descriptor.RetryKeyed
	if !keyed {
		if e.op.Never || e.result(KeyReplay) != Holds || !e.keys.oneOfTwins {
			return nil, ""
		}
		fields[placeFields[e.key.At.In]], reasons = e.key.At.Name, []string{KeyReplay + " holds"}
	}
	switch e.result(KeyScope) {
	case Holds:
		fields["scope"], reasons = "account", append(reasons, KeyScope+" holds")
	case Fails:
		fields["scope"], reasons = "credential", append(reasons, KeyScope+" fails")
	}
	if twin := e.keys.inFlight; twin != nil {
		// The list replaces the document's, and the rule that a 409 is in flight where there is none.
		answers := slices.Clone(e.key.InFlight)
		if len(answers) == 0 {
			answers = []descriptor.Answer{{Status: http.StatusConflict}}
		}
		fields["in-flight"] = written(append(answers, descriptor.Answer{Status: twin.status, Code: twin.code}))
		reasons = append(reasons, "a twin got "+twin.String())
	}
	if len(fields) == 0 {
		return nil, ""
	}
	return map[string]any{"x-tenaz-key": fields}, strings.Join(reasons, ", ")
}

// writtenAnswer is an answer as an extension lists it.
type writtenAnswer struct {
	Status  int    `yaml:"status,omitempty"`
	Code    string `yaml:"code,omitempty"`
	Header  string `yaml:"header,omitempty"`
	Without string `yaml:"without,omitempty"`
	Message string `yaml:"message,omitempty"`
}

func written(answers []descriptor.Answer) (list []writtenAnswer) {
	for _, a := range answers {
		w := writtenAnswer{Status: a.Status, Code: a.Code, Header: strings.TrimSuffix(a.Header+": "+a.Value, ": "), Message: a.Message}
		if a.Without {
			w.Header, w.Without = "", w.Header
		}
		list = append(list, w)
	}
	return list
}
