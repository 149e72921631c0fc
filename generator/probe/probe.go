// Package probe asks a server whether it does what a client would rely on.
//
// [NewPlan] checks the input and says what will be sent. [Plan.Run] sends it through the
// runtime, from descriptors that are made of the contract, and no code is generated.
// Each check has a control: a request that must get another answer if the first
// one means anything. What the answers cannot show is [Unclear].
package probe

import (
	"context"
	"fmt"
	"net/http"
)

// Options say whom to ask, and about what.
type Options struct {
	// Server is the base URL of every request.
	Server string
	// Credentials are by scheme. A second one of a scheme tests the scope of keys.
	Credentials map[string][]string
	// Values are those of parameters, by NAME or OPERATION.NAME.
	Values map[string]string
	// Writes names the only writes that may be sent.
	Writes []string
	// Bodies are by operation. A second one is the "other body" of key-conflict.
	Bodies map[string][][]byte
	// Transport replaces the standard one. It must not reuse connections, or
	// net/http may send a request again uncounted.
	Transport http.RoundTripper
}

// The checks.
const (
	KeyReplay   = "key-replay"
	KeyConflict = "key-conflict"
	KeyInFlight = "key-in-flight"
	KeyScope    = "key-scope"
	IfMatch     = "if-match"
	Ranges      = "ranges"
	ErrorCode   = "error-code"
)

// Result is what a check has found.
type Result string

// The results.
const (
	Holds   Result = "holds"
	Fails   Result = "fails"
	Unclear Result = "unclear"
)

// Finding is the result of one check of one operation.
type Finding struct {
	Operation string `json:"operation"`
	Check     string `json:"check"`
	Result    Result `json:"result"`
	// Detail holds no credential and nothing of a body but an error's code.
	Detail string `json:"detail"`
	// Relied says that a client of this contract counts on it.
	Relied bool `json:"relied"`
}

func holds(format string, args ...any) Finding {
	return Finding{Result: Holds, Detail: fmt.Sprintf(format, args...)}
}

func fails(format string, args ...any) Finding {
	return Finding{Result: Fails, Detail: fmt.Sprintf(format, args...)}
}

func unclear(format string, args ...any) Finding {
	return Finding{Result: Unclear, Detail: fmt.Sprintf(format, args...)}
}

// Run makes the checks. An error means that the server could not be asked, and
// the report then has no findings, only what may have been created.
func (p *Plan) Run(ctx context.Context) (*Report, error) {
	s := newSender(ctx, p)
	report := &Report{Findings: []Finding{}, Created: []Created{}, exams: map[string]*exam{}}
	for _, t := range p.targets {
		examined := &exam{target: t, sender: s}
		examined.run()
		report.exams[t.op.Target] = examined
		report.Findings = append(report.Findings, examined.findings...)
		report.actions = append(report.actions, examined.actions()...)
		if effects := s.effects[t.call]; effects > 0 {
			report.Created = append(report.Created, Created{Operation: t.op.ID, Request: t.op.Method + " " + t.op.Path, AtMost: effects})
		}
	}
	report.Requests = s.requests
	if err := s.obstacle(); err != nil {
		return &Report{Created: report.Created, Requests: report.Requests}, err
	}
	return report, nil
}

// exam is the checks of one operation, under way.
type exam struct {
	*target
	*sender
	findings []Finding
	answers  []*answer // to the operation's own requests
	tag      string    // the resource's, as last seen
	keys     keyTrial
	// anyTag says that the server takes a form of tag that the client would refuse to send.
	anyTag bool
}

func (e *exam) run() {
	e.tag = e.givenTag
	for _, check := range e.checks {
		// A key that was only tried, and showed nothing, is not worth more writes.
		if check.needsKey && e.op.Key == nil && e.result(KeyReplay) != Holds {
			continue
		}
		finding := check.run(e)
		finding.Operation, finding.Check, finding.Relied = e.op.ID, check.name, finding.Relied || check.relied
		e.findings = append(e.findings, finding)
	}
}

// result is "" for a check that was not made.
func (e *exam) result(check string) Result {
	for _, finding := range e.findings {
		if finding.Check == check {
			return finding.Result
		}
	}
	return ""
}

// ask sends a request of the operation under examination.
func (e *exam) ask(r request) *answer { return e.note(e.send(e.call, r)) }

func (e *exam) note(a *answer) *answer {
	if e.answers = append(e.answers, a); a.accepted() && a.tag != "" {
		e.tag = a.tag
	}
	return a
}

// troubled returns the finding of a check that one of these answers has spoilt, if one has.
func troubled(answers ...*answer) (Finding, bool) {
	for _, a := range answers {
		if a.trouble != "" {
			return unclear("%s", a.trouble), true
		}
	}
	return Finding{}, false
}
