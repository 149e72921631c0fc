package verdict

import (
	"net/http"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

var (
	limits   = settings.Retry{Attempts: 4, BaseDelay: time.Second, MaxDelay: time.Minute, MaxWait: time.Minute}
	plainKey = &descriptor.Key{}
	toldKey  = &descriptor.Key{
		Applied:    []descriptor.Answer{{Status: 409, Header: "X-Accepted"}},
		Conclusive: []descriptor.Answer{{Status: 409}},
		InFlight:   []descriptor.Answer{{Status: 409}, {Status: 422, Code: "704"}},
	}
)

func answer(status int, code string, header ...string) *runtime.Error {
	failure, fields := &runtime.Error{Kind: runtime.KindAPI, Status: status, Code: code}, http.Header{}
	for i := 0; i < len(header); i += 2 {
		fields.Set(header[i], header[i+1])
	}
	detail.Of(failure).Reply = func() (http.Header, []string) { return fields, nil }
	return failure
}

func broken(status int) *runtime.Error {
	return &runtime.Error{Kind: runtime.KindTransport, Status: status}
}

func TestEachEndHasItsOutcomeAndIsRepeatedOnlyWithPermission(t *testing.T) {
	const never, permitted, always = "never", "if permitted", "always"
	misfit := &runtime.Error{Kind: runtime.KindSchema, Status: 200}
	for name, test := range map[string]struct {
		end     End
		outcome runtime.Outcome
		repeat  string
	}{
		"unprocessed":            {End{Failure: broken(0), Reach: Unprocessed}, runtime.NotSent, always},
		"no connection":          {End{Failure: broken(0), Reach: Unconnected}, runtime.NotSent, permitted},
		"bad certificate":        {End{Failure: broken(0), Reach: Unconnected, Lasting: true}, runtime.NotSent, never},
		"no response":            {End{Failure: broken(0)}, runtime.Unknown, permitted},
		"cut body":               {End{Failure: broken(200)}, runtime.Applied, permitted},
		"wrong type":             {End{Failure: misfit}, runtime.Applied, never},
		"stand-in":               {End{Failure: misfit, StandIn: true}, runtime.Unknown, never},
		"redirect":               {End{Failure: answer(302, "")}, runtime.Unknown, never},
		"refusal":                {End{Failure: answer(412, "")}, runtime.Rejected, never},
		"timeout":                {End{Failure: answer(408, "")}, runtime.Unknown, never},
		"throttled":              {End{Failure: answer(429, "")}, runtime.Rejected, permitted},
		"busy":                   {End{Failure: answer(423, ""), Busy: []int{423}}, runtime.Rejected, permitted},
		"server error":           {End{Failure: answer(500, "")}, runtime.Unknown, never},
		"gateway":                {End{Failure: answer(504, "")}, runtime.Unknown, permitted},
		"conflict":               {End{Failure: answer(409, ""), Key: plainKey}, runtime.Rejected, never},
		"conflict, caller's key": {End{Failure: answer(409, ""), Key: plainKey, CallersKey: true}, runtime.Unknown, never},
		"conflict after a loss":  {End{Failure: answer(409, ""), Key: plainKey, AfterUnclear: true}, runtime.Unknown, permitted},
		"applied comes first":    {End{Failure: answer(409, "", "X-Accepted", "7"), Key: toldKey}, runtime.Applied, never},
		"then conclusive":        {End{Failure: answer(409, ""), Key: toldKey}, runtime.Rejected, never},
		"in flight":              {End{Failure: answer(422, "704"), Key: toldKey}, runtime.Unknown, permitted},
		"another code":           {End{Failure: answer(422, "705"), Key: toldKey}, runtime.Rejected, never},
		"code lost":              {End{Failure: answer(422, ""), Key: toldKey, CutShort: true}, runtime.Unknown, permitted},
	} {
		for _, may := range []bool{false, true} {
			end := test.end
			end.Retry, end.Number, end.Permission = limits, 1, Permission{Repeats: may}
			got := Of(&end)
			if want := test.repeat == always || test.repeat == permitted && may; got.Outcome != test.outcome || got.Repeat != want {
				t.Errorf("%s, with permission %v: got %+v", name, may, got)
			}
			if end.Number = limits.Attempts; Of(&end).Repeat {
				t.Errorf("%s is repeated past Attempts", name)
			}
		}
	}
}
