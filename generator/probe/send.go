package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/impl"
)

const (
	requestTimeout = 30 * time.Second
	// mostWaiting limits all the waits of a run together.
	mostWaiting = time.Minute
	// usualWait follows a passing failure that asks for no wait.
	usualWait       = 500 * time.Millisecond
	firstSentHeader = "Repeatability-First-Sent"
)

// request is what one request has of its own.
type request struct {
	body *body
	// key is one that was sent before. A write without one gets a new one.
	key       string
	ifMatch   string
	match     *descriptor.Match // the forms that ifMatch may have; nil is any
	second    bool              // it goes with the second credential
	anonymous bool              // it goes with none
	path      []any             // replaces the call's
	header    http.Header
	object    bool   // the response is a download
	twins     *twins // or nil
}

// answer is how a request ended.
type answer struct {
	key      string
	status   int
	header   http.Header
	body     []byte // its start, if it is long
	tag      string
	replayed bool           // a header says so
	failure  *runtime.Error // nil where a client would return a result
	code     string         // the error's, if it is fit to print
	// trouble says why the answer is evidence of nothing, and what to do.
	trouble string
	passing bool // the trouble may be over soon
	// written and answered are known of twins only.
	written, answered time.Time
}

func (a *answer) accepted() bool { return a.trouble == "" && a.failure == nil }

func (a *answer) refused() bool { return a.trouble == "" && a.failure != nil }

// refusedLike reports whether both are the same refusal.
func (a *answer) refusedLike(other *answer) bool {
	return a.refused() && other.refused() && a.status == other.status && a.failure.Code == other.failure.Code
}

func (a *answer) fits(answers []descriptor.Answer) bool {
	return a.failure != nil && impl.Fits(a.failure, answers)
}

func (a *answer) String() string {
	if a.code != "" {
		return fmt.Sprint(a.status, " ", a.code)
	}
	return fmt.Sprint(a.status)
}

// sender keeps a run within its plan, and within what the server asks.
type sender struct {
	ctx       context.Context
	plan      *Plan
	transport http.RoundTripper

	mu        sync.Mutex // for twins
	left      map[*call]int
	requests  int
	effects   map[*call]int // the writes that may have had one
	firstSent map[string]time.Time
	notBefore time.Time
	waited    time.Duration
	// reached says that there was a response, served that one was not a gateway's failure,
	// and admitted that a request got past the check of its credential.
	reached, served, admitted bool
	stopped                   error
}

func newSender(ctx context.Context, p *Plan) *sender {
	s := &sender{ctx: ctx, plan: p, transport: p.opts.Transport, left: map[*call]int{}, effects: map[*call]int{}, firstSent: map[string]time.Time{}}
	if s.transport == nil {
		s.transport = &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	}
	for _, t := range p.targets {
		s.left[t.call], s.left[t.read] = t.limits()
	}
	return s
}

// obstacle says why the run has shown nothing of the server, if so.
func (s *sender) obstacle() error {
	switch {
	case s.ctx.Err() != nil:
		return errors.New("the probe was interrupted")
	case s.stopped == nil && s.reached && !s.served:
		return fmt.Errorf("cannot reach %s: every answer was a 502, 503 or 504", s.plan.server)
	}
	return s.stopped
}

// send makes a request, and again after a passing failure. A write that wants a new key gets
// another each time, as the failure may have had an effect under the first.
func (s *sender) send(c *call, r request) *answer {
	a := s.sendOnce(c, r)
	for range spareRequests {
		// The second credential would now get the replay of its own try.
		if !a.passing || r.second && a.failure.Outcome != runtime.Rejected || s.left[c] == 0 {
			break
		}
		a = s.sendOnce(c, r)
	}
	return a
}

func (s *sender) sendOnce(c *call, r request) *answer {
	if trouble := s.wait(); trouble != "" {
		return &answer{trouble: trouble}
	}
	if r.key == "" {
		r.key = c.newKey()
	}
	a := &answer{key: r.key}
	admit := func(out *http.Request) bool {
		a.trouble = s.admit(c, r.key, out)
		return a.trouble == ""
	}
	got, err := s.plan.do(s.ctx, c, r, &tap{s.transport, admit, r, a})
	if err == nil {
		a.tag, a.replayed = string(got.ETag), got.Replayed
	} else {
		a.failure, _ = errors.AsType[*runtime.Error](err)
	}
	if a.trouble == "" {
		s.judge(c, r, a)
	}
	return a
}

// wait lets the time pass that the server has asked for, or says why nothing more is sent.
func (s *sender) wait() (trouble string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wait := max(time.Until(s.notBefore), 0)
	if s.stopped != nil {
		return s.stopped.Error()
	}
	if wait > mostWaiting-s.waited {
		return fmt.Sprintf("the server asks for a wait of %v, and probe waits %v in all; probe again later", wait.Round(time.Second), mostWaiting)
	}
	s.waited += wait
	select {
	case <-time.After(wait):
	case <-s.ctx.Done():
	}
	return ""
}

// admit counts a request that is about to leave, or says why it may not.
func (s *sender) admit(c *call, key string, out *http.Request) (trouble string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first, repeated := s.firstSent[key]
	switch {
	case !sameOrigin(out.URL, s.plan.server):
		return "the server redirects to another origin, which probe never contacts; probe that one with --server"
	case s.left[c] == 0:
		return "repeats or redirects have used up the planned requests; probe again"
	case repeated && time.Since(first) > c.key.Lifetime:
		return "the key's lifetime ran out during the checks; probe again when the server is less busy"
	case !repeated && key != "":
		first = time.Now()
		s.firstSent[key] = first
	}
	if key != "" && out.Header.Get(firstSentHeader) != "" {
		out.Header.Set(firstSentHeader, first.UTC().Format(http.TimeFormat))
	}
	s.left[c]--
	s.requests++
	return ""
}

// Anything else in the place of a code may be an echo of the request.
var printableCode = regexp.MustCompile(`^[\pL\pN_.:/#-]{1,100}$`)

// judge says whether an answer is evidence, and whether the run goes on.
func (s *sender) judge(c *call, r request, a *answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	failure, key := a.failure, cmp.Or(c.key, &descriptor.Key{})
	if a.status != 0 {
		s.reached, s.served = true, s.served || a.status < http.StatusBadGateway || a.status > http.StatusGatewayTimeout
	}
	if c.key != nil && (a.status/100 != 4 || a.status == http.StatusRequestTimeout) && (failure == nil || failure.Outcome != runtime.NotSent) {
		s.effects[c]++
	}
	if failure == nil {
		s.admitted = true
		return
	}
	if printableCode.MatchString(failure.Code) && !s.plan.credentials.standIn(failure.Code) {
		a.code = failure.Code
	}
	wait := failure.RetryAfter
	switch throttled := a.status == http.StatusTooManyRequests || c.op.Repeats != nil && a.fits(c.op.Repeats.Throttled); {
	case failure.Kind == runtime.KindInvalid:
		a.trouble = fmt.Sprintf("a client could not send the request: %v", failure.Unwrap())
	case a.status == 0 && (!s.reached && r.twins == nil || failure.Outcome == runtime.NotSent):
		s.stopped = fmt.Errorf("cannot reach %s: %w", s.plan.server, cmp.Or(failure.Unwrap(), error(failure)))
		a.trouble = s.stopped.Error()
	case a.status == 0:
		a.trouble, a.passing = "a request got no whole response; probe again", true
	case a.status/100 == 2:
		a.trouble = fmt.Sprintf("a %d did not have the declared body, as when a gateway answers; see that --server is the API's base URL", a.status)
	case a.fits(key.Applied), a.fits(key.InFlight):
	case throttled, a.status == http.StatusRequestTimeout, a.status >= http.StatusInternalServerError:
		a.trouble, a.passing = fmt.Sprintf("the server answered %s; probe again when it is well", a), true
	case a.status < http.StatusBadRequest:
		a.trouble = fmt.Sprintf("the server answered %s, which probe does not follow; give --server the address that it leads to", a)
	case r.second, r.anonymous, r.path != nil:
	case a.status != http.StatusUnauthorized && a.status != http.StatusForbidden:
		s.admitted = true
	case !s.admitted, a.status == http.StatusUnauthorized && len(c.schemes) > 0:
		s.stopped = fmt.Errorf("%s refuses the credential: %s got %s", s.plan.server, c.op.ID, a)
		if len(c.schemes) == 0 {
			s.stopped = fmt.Errorf("%s wants a credential: %s got %s; give --credential SCHEME=ENV_VAR", s.plan.server, c.op.ID, a)
		}
		a.trouble = s.stopped.Error()
	}
	if a.passing {
		wait = cmp.Or(wait, usualWait)
	}
	s.notBefore = slices.MaxFunc([]time.Time{s.notBefore, time.Now().Add(wait)}, time.Time.Compare)
}

// do has the runtime make one attempt. Each has a client of its own, since one
// that has seen a 429 would keep twins apart.
func (p *Plan) do(ctx context.Context, c *call, r request, transport http.RoundTripper) (*result, error) {
	web := &http.Client{Transport: transport, Timeout: requestTimeout}
	if c.op.IsWrite() {
		// It would be a write to a path that nobody named.
		web.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	client, err := impl.NewClient(&descriptor.API{}, p.opts.Server, append(p.credentials.options(r.second),
		runtime.WithHTTPClient(web), runtime.WithOtherOrigins(web), runtime.WithRetry(runtime.Retry{Attempts: 1}), runtime.WithUserAgent("tenaz-probe")))
	if err != nil {
		return nil, err
	}
	var opts []runtime.CallOption
	if r.key != "" {
		opts = append(opts, runtime.WithKey(r.key))
	}
	if r.ifMatch != "" {
		opts = append(opts, runtime.IfMatch(runtime.ETag(r.ifMatch)))
	}
	if r.path == nil {
		r.path = c.path
	}
	filled, err := impl.Do(ctx, client.Call(c.descriptor(r), c.params(r.body), r.path...), opts, new(result))
	got := filled.(*result)
	if err == nil && got.Stream != nil {
		_ = got.Stream.Close() // the tap has read it
	}
	return got, err
}

// rehearse returns what the runtime has against a request, and sends nothing.
func (p *Plan) rehearse(c *call, r request) error {
	_, err := p.do(context.Background(), c, r, &tap{admit: func(*http.Request) bool { return false }, answer: &answer{}})
	if failure, ok := errors.AsType[*runtime.Error](err); ok && failure.Kind == runtime.KindInvalid {
		return fmt.Errorf("%s cannot be sent: %w", c.op.ID, failure.Unwrap())
	}
	return nil
}
