package simulation

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"
)

// wireFault is what the network does to one exchange.
type wireFault string

const (
	refused         wireFault = "connection refused"
	requestLost     wireFault = "request lost"
	requestCut      wireFault = "request cut"
	requestLate     wireFault = "reset, and the request lands late"
	requestSlow     wireFault = "request slow"
	requestStalled  wireFault = "request stalled"
	gatewayGivesUp  wireFault = "504, and the request lands late"
	responseLost    wireFault = "response lost"
	responseCut     wireFault = "response cut"
	responseStalled wireFault = "response stalled"
	bodyStalled     wireFault = "body stalled"
)

// fault is all that goes wrong with one exchange.
type fault struct {
	wire    wireFault
	transit time.Duration // of a late or slow request
	mishap  Mishap
}

func drawFault(r *rand.Rand, s scenario) fault {
	var f fault
	switch r.IntN(5) {
	case 0, 1:
		f.wire = drawWireFault(r, s.Traits)
	case 2:
		f.wire, f.mishap = drawWireFault(r, s.Traits), drawMishap(r, s.Plan)
	default:
		f.mishap = drawMishap(r, s.Plan)
	}
	// A 2xx whose JSON breaks off is Applied by definition: nothing shows that it was hollow.
	if h := f.mishap.Hollow; h != "" && h != HollowPage && (f.wire == responseCut || f.wire == bodyStalled) {
		f.wire = ""
	}
	if f.wire == requestLate || f.wire == requestSlow {
		f.transit = pick(r, 300*time.Millisecond, 2*time.Second, LateTransit)
	}
	if oneIn(r, 4) {
		f.mishap.Work = pick(r, 500*time.Millisecond, 3*time.Second, 90*time.Second)
	}
	// That an upload is whole and yet unpublished shows only in this response.
	if p := s.Plan; p.Work == tusUpload && p.Racers == 0 && p.CrashAt == 0 && p.Timeout == 0 && p.FailedWrite == 0 && oneIn(r, 10) {
		f = fault{mishap: Mishap{Fault: FailsToPublish}}
	}
	return f
}

func drawWireFault(r *rand.Rand, t Traits) wireFault {
	if t.Late && oneIn(r, 3) {
		return pick(r, requestLate, requestLate, requestSlow)
	}
	return pick(r, refused, requestLost, requestCut, requestStalled, responseLost, responseLost, responseLost, responseCut, responseStalled, bodyStalled)
}

func drawMishap(r *rand.Rand, p plan) Mishap {
	wait := pick(r, time.Second, 2*time.Second, 45*time.Second, 10*time.Minute)
	switch r.IntN(8) {
	case 0:
		return Mishap{Status: http.StatusTooManyRequests, RetryAfter: wait}
	case 1:
		return Mishap{Status: http.StatusServiceUnavailable, RetryAfter: wait, Forwarded: oneIn(r, 2)}
	case 2:
		return Mishap{Status: pick(r, http.StatusBadGateway, http.StatusGatewayTimeout, http.StatusRequestTimeout, http.StatusInternalServerError), Forwarded: oneIn(r, 2)}
	case 3, 4:
		return Mishap{Status: http.StatusOK, Hollow: pick(r, HollowNull, HollowObject, HollowEnvelope, HollowPage, HollowEmpty), Forwarded: oneIn(r, 2)}
	case 5:
		status := pick(r, http.StatusMovedPermanently, http.StatusFound, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect)
		return Mishap{Status: status, Forwarded: (status == http.StatusFound || status == http.StatusSeeOther) && oneIn(r, 2)}
	case 6:
		if p.Work == partsUpload {
			return Mishap{Fault: Damages}
		}
	}
	return Mishap{Fault: pick(r, FailsEarly, FailsLate)}
}

func (f fault) String() string {
	var words []string
	add := func(present bool, format string, args ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	m := f.mishap
	add(f.wire != "", "%s", f.wire)
	add(f.transit != 0, "transit %v", f.transit)
	add(m.Status != 0, "gateway %d", m.Status)
	add(m.Hollow != "", "%s", m.Hollow)
	add(m.RetryAfter != 0, "Retry-After %v", m.RetryAfter)
	add(m.Forwarded, "forwarded")
	add(m.Work != 0, "work %v", m.Work)
	add(m.Fault != "", "%s", m.Fault)
	return strings.Join(words, ", ")
}
