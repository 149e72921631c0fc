package probe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const (
	// spareRequests are each operation's, for repeats after a passing failure.
	spareRequests = 2
	mostDownloads = 8
)

// Plan is what a probe will send.
type Plan struct {
	api         *contract.API
	opts        Options
	server      *url.URL // without its userinfo
	credentials *credentials
	targets     []*target
	skipped     []string
}

// target is an operation to examine, with all that its checks need.
type target struct {
	*call
	checks []check
	// bodies[0] is the one to send, and any others differ from it and from each other.
	bodies   []*body
	read     *call  // gives the tag for If-Match, or nil
	givenTag string // or ""
}

// check is a check as it applies to one operation.
type check struct {
	name     string
	run      func(*exam) Finding
	requests int // the most of the operation's own
	reads    int // the most of those for a tag
	relied   bool
	needsKey bool
}

// NewPlan sends nothing. Its error names each thing that is wrong with the options.
func NewPlan(api *contract.API, opts Options) (*Plan, error) {
	server, err := url.Parse(opts.Server)
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Hostname() == "" || strings.ContainsAny(opts.Server, "?#") {
		// The URL may hold a password.
		return nil, errors.New("--server must be a URL that starts with http:// or https://, with no query")
	}
	server.User = nil
	p := &Plan{api: api, opts: opts, server: server}
	if p.credentials, err = newCredentials(api, opts.Credentials); err != nil {
		return nil, err
	}
	if err := errors.Join(checkValueNames(api, opts.Values), p.addWrites(), p.addDownloads()); err != nil {
		return nil, err
	}
	p.addRefusals()
	if len(p.targets) == 0 && len(p.skipped) > 0 {
		return nil, errors.New("nothing can be checked: " + strings.Join(p.skipped, "\n"))
	}
	return p, nil
}

func operationNamed(api *contract.API, name string) (*contract.Operation, error) {
	i := slices.IndexFunc(api.Operations, func(op *contract.Operation) bool { return op.ID == name })
	if i < 0 {
		i = slices.IndexFunc(api.Operations, func(op *contract.Operation) bool { return op.Name == name })
	}
	if i < 0 {
		return nil, fmt.Errorf("no operation is named %q; tenaz explain lists them", name)
	}
	return api.Operations[i], nil
}

func (p *Plan) addWrites() error {
	var problems []error
	var writes []*contract.Operation
	for _, name := range p.opts.Writes {
		switch op, err := operationNamed(p.api, name); {
		case err != nil:
			problems = append(problems, err)
		case !op.IsWrite():
			problems = append(problems, fmt.Errorf("%s is a %s, and --write names writes", op.ID, op.Method))
		case !slices.Contains(writes, op):
			writes = append(writes, op)
		}
	}
	files := map[*contract.Operation][][]byte{}
	for _, name := range slices.Sorted(maps.Keys(p.opts.Bodies)) {
		op, err := operationNamed(p.api, name)
		if err == nil && !slices.Contains(writes, op) {
			err = fmt.Errorf("--body is for %s, which no --write names", op.ID)
		}
		files[op], problems = append(files[op], p.opts.Bodies[name]...), append(problems, err)
	}
	for _, op := range writes {
		problems = append(problems, p.addWrite(op, files[op]))
	}
	return errors.Join(problems...)
}

func (p *Plan) addWrite(op *contract.Operation, files [][]byte) error {
	c, lacking := p.newCall(op)
	bodies, err := bodiesOf(op, files)
	if err = errors.Join(lacking, err); err != nil {
		return err
	}
	t := &target{call: c, bodies: bodies}
	tagReads := 0
	if op.IfMatch != nil {
		t.read = p.readOf(op)
		t.givenTag, _ = valueOf(p.opts.Values, op, ifMatchPlace)
		if op.IfMatch.Required {
			if tagReads = 1; t.read == nil && t.givenTag == "" {
				return fmt.Errorf("%s needs a tag, and no read of its path can be made; give --value If-Match=TAG", op.ID)
			}
		}
		// It goes first, while the body is still a change.
		t.checks = append(t.checks, check{name: IfMatch, run: (*exam).ifMatch, requests: 4, reads: 3, relied: true})
	}
	keyed := op.Retry == descriptor.RetryKeyed
	t.checks = append(t.checks, check{name: KeyReplay, run: (*exam).keyReplay, requests: 5, reads: tagReads, relied: keyed})
	if p.credentials.hasSecond(c.schemes) {
		t.checks = append(t.checks, check{name: KeyScope, run: (*exam).keyScope, requests: 1, relied: keyed && op.Key.AccountScope, needsKey: true})
	}
	if bodies[0] != nil {
		// A client never sends two bodies under one key.
		t.checks = append(t.checks, check{name: KeyConflict, run: (*exam).keyConflict, requests: 3, reads: tagReads, needsKey: true})
	}
	t.checks = append(t.checks, check{name: KeyInFlight, run: (*exam).keyInFlight, requests: 2 * (twinRounds + 1), reads: (twinRounds + 1) * tagReads, relied: keyed, needsKey: true})
	if len(codePlaces(op)) > 0 {
		t.checks = append(t.checks, check{name: ErrorCode, run: (*exam).errorCode, requests: 1, reads: tagReads, relied: true})
	}
	return p.add(t)
}

// readOf returns the GET of the path of a write, else of the nearest resource above it, or nil.
func (p *Plan) readOf(write *contract.Operation) (read *call) {
	for _, op := range p.api.Operations {
		above := strings.HasPrefix(write.Template, op.Template+"/") && len(op.PathParams) == len(write.PathParams)
		if op.Method != http.MethodGet || op.Template != write.Template && !above || read != nil && len(read.op.Template) > len(op.Template) {
			continue
		}
		if c, err := p.newCall(op, write); err == nil {
			read = c
		}
	}
	return read
}

func (p *Plan) addDownloads() error {
	var problems []error
	for _, op := range p.api.Operations {
		if op.Method != http.MethodGet || op.Resumable == "" && op.Download == nil {
			continue
		}
		switch c, err := p.newCall(op); {
		case err != nil:
			p.skipped = append(p.skipped, err.Error())
		case len(problems) == mostDownloads:
			p.skipped = append(p.skipped, fmt.Sprintf("%s is past the first %d downloads; choose with --include", op.ID, mostDownloads))
		default:
			// Each of its four requests may be redirected. A resumable download does without ranges.
			ranges := check{name: Ranges, run: (*exam).ranges, requests: 8, relied: op.Download != nil}
			problems = append(problems, p.add(&target{call: c, checks: []check{ranges}}))
		}
	}
	return errors.Join(problems...)
}

// addRefusals has one read refused for each envelope that no write will show.
func (p *Plan) addRefusals() {
	reads := slices.DeleteFunc(slices.Clone(p.api.Operations), func(op *contract.Operation) bool {
		return op.Method != http.MethodGet || len(codePlaces(op)) == 0 || op.Events != nil
	})
	// A path value that names nothing is the surest way to a refusal.
	slices.SortStableFunc(reads, func(x, y *contract.Operation) int { return cmp.Compare(len(y.PathParams), len(x.PathParams)) })
	for _, op := range reads {
		shown := slices.ContainsFunc(p.targets, func(t *target) bool {
			return t.checks[len(t.checks)-1].name == ErrorCode && slices.Equal(codePlaces(t.op), codePlaces(op))
		})
		if shown {
			continue
		}
		refusal := check{name: ErrorCode, run: (*exam).errorCode, requests: 2, relied: true}
		if i := slices.IndexFunc(p.targets, func(t *target) bool { return t.op == op }); i >= 0 {
			p.targets[i].checks = append(p.targets[i].checks, refusal)
		} else if c, err := p.newCall(op); err == nil && len(c.path)+len(c.schemes) > 0 {
			_ = p.add(&target{call: c, checks: []check{refusal}}) // nobody asked for this read, so it may be left out
		}
	}
}

// add takes a target whose requests the runtime can build.
func (p *Plan) add(t *target) error {
	forms := t.bodies
	if forms == nil {
		forms = []*body{nil}
	}
	for _, b := range forms {
		if err := p.rehearse(t.call, request{body: b, key: t.newKey(), second: b != forms[0]}); err != nil {
			return err
		}
	}
	p.targets = append(p.targets, t)
	return nil
}

// limits returns the most requests of the target's own operation, and of its read.
func (t *target) limits() (requests, reads int) {
	for _, check := range t.checks {
		requests, reads = requests+check.requests, reads+check.reads
	}
	if t.read == nil {
		return requests + spareRequests, 0
	}
	return requests + spareRequests, reads + spareRequests
}

// Requests returns the most requests that Run sends, repeats and redirects included.
func (p *Plan) Requests() (most int) {
	for _, t := range p.targets {
		requests, reads := t.limits()
		most += requests + reads
	}
	return most
}
