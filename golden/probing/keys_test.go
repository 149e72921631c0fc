package probing

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/generator/probe"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

const shopDocument = "testdata/shop.yaml"

// visit is a request as a shop sees it.
type visit struct {
	http.ResponseWriter
	*http.Request
	number, order int // of the request and of its key, from 1
	key, body     string
	known         bool // the key has come before
	running       bool // and that request has not ended
}

func (v visit) reply(status int, format string, args ...any) {
	v.ResponseWriter.Header().Set("Content-Type", "application/json")
	v.WriteHeader(status)
	fmt.Fprintf(v.ResponseWriter, format, args...)
}

func (v visit) set(name, value string) { v.ResponseWriter.Header().Set(name, value) }

// shop keeps track of keys, and takes that long over a new one.
func shop(work time.Duration, answer func(visit)) func() http.Handler {
	var mu sync.Mutex
	number, orders, running := 0, map[string]int{}, map[string]bool{}
	return serving(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		number++
		v := visit{ResponseWriter: w, Request: r, number: number, key: r.Header.Get("Idempotency-Key"), body: string(body)}
		if v.known, v.running = orders[v.key] > 0, running[v.key]; !v.known {
			orders[v.key], running[v.key] = len(orders)+1, true
		}
		v.order = orders[v.key]
		mu.Unlock()
		if !v.known {
			time.Sleep(work)
			mu.Lock()
			running[v.key] = false
			mu.Unlock()
		}
		answer(v)
	})
}

func honours(v visit) { v.reply(201, `{"id": "%d"}`, v.order) }
func ignores(v visit) { v.reply(201, `{"id": "%d"}`, v.number) }

func writing(operation string, tokens ...string) probe.Options {
	return probe.Options{Writes: []string{operation}, Credentials: map[string][]string{"token": append([]string{"first-token"}, tokens...)}}
}

func TestReceiptsThatMislead(t *testing.T) {
	api := contractOf(t, shopDocument)
	for name, c := range map[string]struct {
		want   string
		answer func(visit)
	}{
		"the body decides":      {"unclear: nothing tells", func(v visit) { v.reply(201, `{"id": "%x"}`, sha256.Sum256([]byte(v.body))) }},
		"nodes take turns":      {"unclear", func(v visit) { v.reply(201, `{"note": "a", "by": %d}`, v.number%2) }},
		"a slow clock":          {"unclear", func(v visit) { v.reply(201, `{"note": "a", "updatedAt": %d}`, v.number/2) }},
		"only a request id":     {"unclear", func(v visit) { v.reply(201, `{"note": "a", "requestId": "%d"}`, v.number) }},
		"a digest of the key":   {"fails: /id", func(v visit) { v.reply(201, `{"id": "%d", "note": "%x"}`, v.number, sha256.Sum256([]byte(v.key))) }},
		"only a digest of it":   {"unclear", func(v visit) { v.reply(201, `{"note": "%X"}`, sha256.Sum256([]byte(v.key))) }},
		"an id in a header":     {"holds: header", func(v visit) { v.set("X-Message-Id", fmt.Sprint(v.order)); v.WriteHeader(http.StatusNoContent) }},
		"the key as an id":      {"unclear", func(v visit) { v.reply(201, `{"id": "%s"}`, v.key) }},
		"an id by another name": {"fails: /ticket", func(v visit) { v.reply(201, `{"ticket": "%d"}`, v.number) }},
		"a new event each time": {"holds: /id", func(v visit) { v.reply(201, `{"id": "%d", "event_id": %d}`, v.order, v.number) }},
		"ids that disagree":     {"unclear: count the effects", func(v visit) { v.reply(201, `{"id": "%d", "data": {"id": %d}}`, v.number, v.order) }},
		"only the latest key":   {"fails", func(v visit) { v.reply(201, `{"id": "%d"}`, v.order+v.number/4*v.number) }},
		"a false mark":          {"fails", func(v visit) { v.set("Idempotent-Replayed", fmt.Sprint(v.known)); ignores(v) }},
		"a mark on everything":  {"unclear", func(v visit) { v.set("Idempotent-Replayed", "true"); v.WriteHeader(http.StatusNoContent) }},
		"a Location, honoured": {"holds: Location", func(v visit) {
			v.set("Location", fmt.Sprint("http://127.0.0.1:4/", v.order))
			v.WriteHeader(http.StatusNoContent)
		}},
		"a Location, ignored": {"fails: Location", func(v visit) { v.set("Location", fmt.Sprint("/", v.number)); v.WriteHeader(http.StatusNoContent) }},
		"a stored refusal":    {"unclear: refused with 422 BAD", func(v visit) { v.reply(422, `{"code": "BAD"}`) }},
		"a page":              {"unclear: declared body", func(v visit) { fmt.Fprintf(v.ResponseWriter, "<html>%d", v.order) }},
		"a redirect":          {"unclear: does not follow", func(v visit) { v.set("Location", "/unkeyed"); v.WriteHeader(http.StatusTemporaryRedirect) }},
		"a quota of two": {"unclear: both refused", func(v visit) {
			if v.number > 2 {
				v.reply(402, `{"code": "QUOTA"}`)
			} else {
				ignores(v)
			}
		}},
		"gzip": {"holds: /id", func(v visit) {
			v.set("Content-Encoding", "x-gzip")
			v.reply(201, "")
			zipped := gzip.NewWriter(v.ResponseWriter)
			fmt.Fprintf(zipped, `{"id": "%d", "time": %d}`, v.order, v.number)
			zipped.Close()
		}},
	} {
		t.Run(name, func(t *testing.T) {
			ask(t, api, shop(time.Second, c.answer), writing("keyed")).want(t, probe.KeyReplay, c.want)
		})
	}
}

// racy runs a twin again.
func racy(v visit) {
	if v.running {
		v.order += 100
	}
	honours(v)
}

func TestTwinsThatNeverMetShowNothing(t *testing.T) {
	got := ask(t, contractOf(t, shopDocument), shop(0, honours), writing("keyed"))
	got.want(t, probe.KeyInFlight, "unclear: answered before the other was sent")
}

func TestAQuickServerMayRefuseOnlySomeTwins(t *testing.T) {
	for status, given := range map[int]bool{409: true, 400: false} {
		var twins atomic.Int32
		got := ask(t, contractOf(t, shopDocument), shop(0, func(v visit) {
			if v.known && v.order > 2 && twins.Add(1) == 1 {
				v.reply(status, `{"code": "BUSY"}`)
			} else {
				honours(v)
			}
		}), writing("unkeyed"))
		if got.want(t, probe.KeyInFlight, "unclear"); (got.applied(t, shopDocument, "unkeyed").Key != nil) != given || twins.Load() != 3 {
			t.Errorf("after a %d in one of %d rounds, a key is given: %v", status, twins.Load(), !given)
		}
	}
}

func TestTheOverlayHoldsWhatWasShown(t *testing.T) {
	api := contractOf(t, shopDocument)
	alike := func(v visit) { v.WriteHeader(http.StatusNoContent) }
	failsTwins := func(v visit) {
		if v.running {
			v.WriteHeader(http.StatusInternalServerError)
		} else {
			honours(v)
		}
	}
	for _, c := range []struct {
		name, write string
		answer      func(visit)
		broken      bool
		retry       descriptor.RetryClass
		hasKey      bool
	}{
		{"an ignored key goes", "keyed", ignores, true, descriptor.RetryNever, false},
		{"a required one is still sent", "required", ignores, true, descriptor.RetryNever, true},
		{"a key that races goes", "keyed", racy, true, descriptor.RetryNever, false},
		{"an unclear one stays", "keyed", alike, false, descriptor.RetryKeyed, true},
		{"an honoured one is given", "unkeyed", honours, false, descriptor.RetryKeyed, true},
		{"a doubted one is settled", "doubted", honours, false, descriptor.RetryKeyed, true},
		{"one that races is not given", "unkeyed", racy, false, descriptor.RetryNever, false},
		{"nor one whose twins got no answer", "unkeyed", failsTwins, false, descriptor.RetryNever, false},
		{"nor an unclear one", "unkeyed", alike, false, descriptor.RetryNever, false},
		{"nor an ignored one", "unkeyed", ignores, false, descriptor.RetryNever, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := ask(t, api, shop(time.Second, c.answer), writing(c.write))
			must(t, got.err)
			if op := got.applied(t, shopDocument, c.write); op.Retry != c.retry || (op.Key != nil) != c.hasKey || got.Broken() > 0 != c.broken {
				t.Errorf("retry %v, key %v and %d broken after\n%s", op.Retry, op.Key, got.Broken(), got.Table())
			}
		})
	}
}

func TestSavingAgainKeepsWhatWasNotOverturned(t *testing.T) {
	api := contractOf(t, shopDocument)
	unwell := func(v visit) { v.WriteHeader(http.StatusInternalServerError) }
	byCredential := func(v visit) {
		if v.Request.Header.Get("Authorization") == "Bearer second-token" {
			v.order += 100
		}
		honours(v)
	}
	for _, c := range []struct {
		name, write, next string
		first, then       func(visit)
		work              time.Duration
		repeats           bool
	}{
		{"an unclear run", "keyed", "keyed", ignores, unwell, time.Second, false},
		{"a required key", "required", "required", ignores, unwell, time.Second, false},
		{"twins that never met", "keyed", "keyed", racy, honours, 0, false},
		{"another write", "keyed", "unkeyed", ignores, honours, time.Second, false},
		{"another write's key", "unkeyed", "keyed", honours, ignores, time.Second, true},
		{"a mended server", "keyed", "keyed", ignores, honours, time.Second, true},
		{"a key no longer shown", "unkeyed", "unkeyed", honours, unwell, time.Second, false},
		{"one credential", "brief", "brief", byCredential, honours, time.Second, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			earlier, err := ask(t, api, shop(time.Second, c.first), writing(c.write, "second-token")).Overlay()
			must(t, err)
			got := ask(t, api, shop(c.work, c.then), writing(c.next))
			got.Keep(earlier)
			if op := got.applied(t, shopDocument, c.write); op.Retry == descriptor.RetryKeyed != c.repeats || c.write == "brief" && op.Key.AccountScope {
				t.Errorf("retry %v and key %v after\n%s", op.Retry, op.Key, got.Table())
			}
		})
	}
}

func TestARefusalUnderAnIgnoredKeyShowsNothing(t *testing.T) {
	got := ask(t, contractOf(t, shopDocument), shop(time.Second, func(v visit) {
		if v.running || v.number == 5 {
			v.reply(409, `{"code": "ACCOUNT_LOCKED"}`)
		} else {
			ignores(v)
		}
	}), writing("keyed"))
	got.want(t, probe.KeyConflict, "unclear: another cause")
	got.want(t, probe.KeyInFlight, "unclear: another cause")
}

func TestARefusalByChanceIsNoLock(t *testing.T) {
	api := contractOf(t, shopDocument)
	for _, status := range []int{400, 409, 423} {
		for chances, want := range map[int32]string{1: "fails", 2: "fails", 3: "unclear: in only some"} {
			var twins atomic.Int32
			got := ask(t, api, shop(time.Second, func(v visit) {
				if !v.running {
					honours(v)
				} else if n := twins.Add(1); n > chances {
					racy(v)
				} else {
					v.reply(status, `{"code": "CAUSE_%d"}`, n/3)
				}
			}), writing("unkeyed"))
			if got.want(t, probe.KeyInFlight, want); got.applied(t, shopDocument, "unkeyed").Key != nil {
				t.Errorf("a key is given after %d refusals with %d", chances, status)
			}
		}
	}
}

func TestALimitOnRequestsAtOnceIsNoLock(t *testing.T) {
	var running atomic.Int32
	orders := shop(time.Second, racy)()
	got := ask(t, contractOf(t, shopDocument), serving(func(w http.ResponseWriter, r *http.Request) {
		defer running.Add(-1)
		if running.Add(1) > 1 {
			visit{ResponseWriter: w}.reply(409, `{"code": "OVERLOADED"}`)
		} else {
			orders.ServeHTTP(w, r)
		}
	}), writing("unkeyed"))
	if got.want(t, probe.KeyInFlight, "unclear: under two keys"); got.applied(t, shopDocument, "unkeyed").Key != nil {
		t.Error("a key is given")
	}
}

func TestARefusalByChanceIsNoConflict(t *testing.T) {
	ask(t, contractOf(t, shopDocument), shop(time.Second, func(v visit) {
		if v.number == 5 {
			v.reply(409, `{"code": "OVERLOADED"}`)
		} else {
			honours(v)
		}
	}), writing("keyed")).want(t, probe.KeyConflict, "unclear: and then")
}

func TestAnAnswerToATwinIsListed(t *testing.T) {
	got := ask(t, contractOf(t, shopDocument), shop(time.Second, func(v visit) {
		if v.running {
			v.reply(422, `{"code": "704"}`)
		} else {
			honours(v)
		}
	}), writing("keyed"))
	got.want(t, probe.KeyInFlight, "holds: 422 704")
	if listed := got.applied(t, shopDocument, "keyed").Key.InFlight; !slices.Contains(listed, descriptor.Answer{Status: 422, Code: "704"}) {
		t.Errorf("in flight are %v", listed)
	}
}

func TestScope(t *testing.T) {
	api := contractOf(t, shopDocument)
	for _, c := range []struct {
		write, want     string
		second          func(visit)
		broken, account bool
	}{
		{"keyed", "holds", honours, false, true},
		{"keyed", "fails", ignores, false, false},
		{"brief", "fails", ignores, true, false},
		{"keyed", "unclear: refused with 401", func(v visit) { v.WriteHeader(http.StatusUnauthorized) }, false, false},
		{"brief", "unclear: refused with 403", func(v visit) { v.WriteHeader(http.StatusForbidden) }, false, true},
	} {
		got := ask(t, api, shop(time.Second, func(v visit) {
			if v.Request.Header.Get("Authorization") == "Bearer second-token" {
				c.second(v)
			} else {
				honours(v)
			}
		}), writing(c.write, "second-token"))
		got.want(t, probe.KeyScope, c.want)
		if account := got.applied(t, shopDocument, c.write).Key.AccountScope; account != c.account || got.Broken() > 0 != c.broken {
			t.Errorf("%s, %s: account scope is %t, and %d are broken", c.write, c.want, account, got.Broken())
		}
	}
}

func TestWaitsAreHonouredWithinALimit(t *testing.T) {
	api := contractOf(t, shopDocument)
	for _, c := range []struct {
		write    string
		wait     time.Duration
		want     string
		requests int
	}{
		{"keyed", 20 * time.Second, "holds", 0},
		{"keyed", time.Hour, "unclear: a wait of 1h", 3},
		{"brief", 20 * time.Second, "unclear: lifetime ran out", 3},
	} {
		var until time.Time
		got := ask(t, api, shop(time.Second, func(v visit) {
			switch {
			case time.Now().Before(until):
				t.Errorf("a request came %v early", time.Until(until))
			case v.number == 3:
				until = time.Now().Add(c.wait)
				v.set("Retry-After", fmt.Sprint(c.wait.Seconds()))
				v.WriteHeader(http.StatusTooManyRequests)
			case v.body == "[]":
				v.WriteHeader(http.StatusBadRequest)
			default:
				honours(v)
			}
		}), writing(c.write))
		if got.want(t, probe.KeyReplay, c.want); c.requests > 0 && got.Created[0].AtMost != 2 {
			t.Errorf("the report has %v after two effects", got.Created)
		}
	}
}

func TestNoSecretIsReported(t *testing.T) {
	api := contractOf(t, shopDocument)
	for name, answer := range map[string]func(visit){
		"as a code":              func(v visit) { v.reply(422, `{"code": "x-first-token", "message": %q}`, v.body) },
		"the body as a code":     func(v visit) { v.reply(422, `{"code": %q}`, v.body) },
		"with a 401":             func(v visit) { v.reply(401, `{"code": "second-token", "message": "first-token"}`) },
		"as the name of a value": func(v visit) { v.reply(201, `{"note": "a", "private-note": {"id": %d}}`, v.number) },
		"to a twin": func(v visit) {
			if v.running {
				v.reply(423, `{"code": "second-token"}`)
			} else {
				honours(v)
			}
		},
	} {
		got := ask(t, api, shop(time.Second, answer), writing("keyed", "second-token"))
		asJSON, _ := json.Marshal(got.Report)
		overlay, _ := got.Overlay()
		if all := fmt.Sprintf("%s %s %s %+v", got.Table(), asJSON, overlay, got.err); strings.Contains(all, "-token") || strings.Contains(all, "private") {
			t.Errorf("%s: %s", name, all)
		}
	}
}

func TestRequestsAreEncodedAsByAClient(t *testing.T) {
	api := contractOf(t, shopDocument)
	for write, wants := range map[string][]string{
		"form": {`POST /v1/forms/.1,2?tags=a%7Cb&once=k`, "amount=9007199254740993&note=a%26b", "Version:[v2]", "Basic dTpw", "session=s3"},
		"bare": {`{"idempotency_key":"`},
		"parts": {"POST /v1/parts?api_key=q%261 ", "name=\"file\"; filename=\"tenaz-probe\"\r\nContent-Type: application/octet-stream\r\n\r\ncontent",
			`name="idempotency_key"`},
	} {
		var sent []string
		got := ask(t, api, shop(0, func(v visit) {
			if v.number <= 4 {
				sent = append(sent, fmt.Sprintln(v.Method, v.RequestURI, v.Request.Header, v.body))
			}
			ignores(v)
		}), probe.Options{
			Server: "/v1", Writes: []string{write}, Values: map[string]string{"ids": "1,2", "tags": "wrong", "form.tags": "a,b"},
			Credentials: map[string][]string{"token": {"of-others"}, "login": {"u:p"}, "session": {"s3"}, "inQuery": {"q&1"}},
		})
		got.want(t, probe.KeyReplay, "fails")
		for _, want := range wants {
			if !strings.Contains(sent[0], want) || strings.Contains(sent[0], "of-others") != (write == "bare") || strings.Contains(sent[0], "of-the-example") {
				t.Errorf("want %q in %s", want, sent[0])
			}
		}
		if sent[0] != sent[3] || sent[1] != sent[2] || sent[0] == sent[1] {
			t.Errorf("the requests are not A, B, B, A: %q", sent)
		}
	}
}
