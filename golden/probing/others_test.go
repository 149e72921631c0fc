package probing

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/generator/probe"
)

func TestIfMatch(t *testing.T) {
	api := contractOf(t, shopDocument)
	exact := func(v visit, tag string) bool { return v.Request.Header.Get("If-Match") == tag }
	for name, c := range map[string]struct {
		form, want string
		admits     func(v visit, tag string) bool
		anyTag     bool
	}{
		"sound":                 {`"%d"`, "holds: refused with 412", exact, false},
		"ignored":               {`"%d"`, "fails: stale tag was accepted", func(visit, string) bool { return true }, false},
		"always refused":        {`"%d"`, "fails: present tag was refused", func(visit, string) bool { return false }, false},
		"weak, and refused":     {`W/"%d"`, "fails: weak", func(visit, string) bool { return false }, false},
		"weak, and compared":    {`W/"%d"`, "holds: accept: any", exact, true},
		"no tag":                {"", "unclear: gave no tag", exact, false},
		"changed by another":    {"moving", "unclear: may have changed", exact, false},
		"takes a change it has": {`"%d"`, "holds", func(v visit, tag string) bool { return exact(v, tag) || strings.Contains(v.body, "private-note") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			opts := writing("replace")
			opts.Values = map[string]string{"id": "7"}
			got := ask(t, api, shop(0, func(v visit) {
				tag := strings.Replace(c.form, "%d", "5", 1)
				if c.form == "moving" {
					tag = fmt.Sprintf(`"v%dx"`, v.number)
				}
				if v.URL.Path != "/orders/7" || v.Method == http.MethodPut && !c.admits(v, tag) {
					v.reply(412, `{"code": "STALE"}`)
					return
				}
				v.set("ETag", tag)
				v.reply(201, `{"id": "7"}`)
			}), opts)
			got.want(t, probe.IfMatch, c.want)
			if got.finding(probe.KeyReplay).Result != probe.Unclear {
				t.Errorf("a PUT that repeats by its nature says nothing of keys:\n%s", got.Table())
			}
			if weak := got.applied(t, shopDocument, "replace").IfMatch.Weak; weak != c.anyTag || got.Broken() > 0 != strings.HasPrefix(c.want, "fails") {
				t.Errorf("weak tags pass: %t; %d are broken", weak, got.Broken())
			}
		})
	}
}

func TestATagThatWasReplacedIsTried(t *testing.T) {
	api := contractOf(t, shopDocument)
	for want, c := range map[string]struct{ takesOld, changes bool }{"holds": {}, "fails: replaced": {true, true}, "unclear: no change": {true, false}} {
		version, opts := 1, writing("replace")
		opts.Values = map[string]string{"id": "7"}
		ask(t, api, shop(0, func(v visit) {
			switch tag := v.Request.Header.Get("If-Match"); {
			case v.Method == http.MethodGet, tag == `"1"` && version > 1 && c.takesOld && !c.changes:
			case tag == fmt.Sprintf(`"%d"`, version), tag == `"1"` && c.takesOld:
				version++
			default:
				v.reply(412, `{"code": "STALE"}`)
				return
			}
			v.set("ETag", fmt.Sprintf(`"%d"`, version))
			v.reply(201, `{"id": "7"}`)
		}), opts).want(t, probe.IfMatch, want)
	}
}

// endless is an object of a terabyte that counts what is read of it.
type endless struct{ read *atomic.Int64 }

func (e endless) ReadAt(p []byte, at int64) (int, error) {
	for i := range p {
		p[i] = byte((at + int64(i)) % 251)
	}
	e.read.Add(int64(len(p)))
	return len(p), nil
}

func TestRanges(t *testing.T) {
	api, object, read := contractOf(t, shopDocument), make([]byte, 3000), new(atomic.Int64)
	_, _ = rand.NewChaCha8([32]byte{}).Read(object)
	serve := func(v visit, tag string, content []byte) {
		v.set("ETag", tag)
		http.ServeContent(v.ResponseWriter, v.Request, "a.bin", time.Time{}, bytes.NewReader(content))
	}
	for name, c := range map[string]struct {
		want   string
		broken bool
		answer func(visit)
	}{
		"sound":            {"holds", false, func(v visit) { serve(v, `"1"`, object) }},
		"two bytes":        {"holds", false, func(v visit) { serve(v, `"1"`, []byte("ab")) }},
		"one byte":         {"unclear: too small", false, func(v visit) { serve(v, `"1"`, []byte("a")) }},
		"zeros":            {"unclear: all alike", false, func(v visit) { serve(v, `"1"`, make([]byte, 99)) }},
		"absent":           {"unclear: 404", false, func(v visit) { v.WriteHeader(http.StatusNotFound) }},
		"weak":             {"unclear: no strong validator", false, func(v visit) { serve(v, `W/"1"`, object) }},
		"changing":         {"unclear: changed", false, func(v visit) { serve(v, fmt.Sprintf(`"%d"`, v.number), object[v.number:]) }},
		"ignores Range":    {"fails: got 200", false, func(v visit) { v.Request.Header.Del("Range"); serve(v, `"1"`, object) }},
		"ignores If-Range": {"fails: If-Range got 206", false, func(v visit) { v.Request.Header.Del("If-Range"); serve(v, `"1"`, object) }},
		"other bytes": {"fails: other bytes", true, func(v visit) {
			serve(v, `"1"`, append(bytes.Clone(object[v.number-1:]), object[:v.number-1]...))
		}},
		"other bytes to the end": {"fails: other bytes", true, func(v visit) {
			if strings.HasSuffix(v.Request.Header.Get("Range"), "-") {
				serve(v, `"1"`, make([]byte, len(object)))
			} else {
				serve(v, `"1"`, object)
			}
		}},
		"a part as a 200": {"fails: not the whole", true, func(v visit) {
			var first int
			_, _ = fmt.Sscanf(v.Request.Header.Get("Range"), "bytes=%d-", &first)
			v.Request.Header.Del("Range")
			serve(v, `"1"`, object[first:])
		}},
		"compresses parts": {"fails: Content-Encoding", false, func(v visit) { v.set("Content-Encoding", "gzip"); serve(v, `"1"`, object) }},
		"compresses if it may": {"holds", false, func(v visit) {
			if v.Request.Header.Get("Accept-Encoding") != "identity" {
				v.set("Content-Encoding", "gzip")
			}
			serve(v, `"1"`, object)
		}},
		"huge": {"holds", false, func(v visit) {
			v.set("ETag", `"1"`)
			http.ServeContent(v.ResponseWriter, v.Request, "a.bin", time.Time{}, io.NewSectionReader(endless{read}, 0, 1<<40))
		}},
		"moved": {"holds", false, func(v visit) {
			if v.URL.Path == "/store" {
				serve(v, `"1"`, object)
			} else {
				http.Redirect(v.ResponseWriter, v.Request, "/store", http.StatusFound)
			}
		}},
		"moved away": {"unclear: another origin", false, func(v visit) { http.Redirect(v.ResponseWriter, v.Request, "http://127.0.0.1:4/", http.StatusFound) }},
		"a long way round": {"unclear: used up", false, func(v visit) {
			if v.number%5 == 0 {
				serve(v, `"1"`, object)
			} else {
				http.Redirect(v.ResponseWriter, v.Request, fmt.Sprint("/", v.number), http.StatusFound)
			}
		}},
		"in circles": {"unclear: 302", false, func(v visit) { http.Redirect(v.ResponseWriter, v.Request, "/again", http.StatusFound) }},
	} {
		t.Run(name, func(t *testing.T) {
			got := ask(t, api, shop(0, c.answer), probe.Options{Values: map[string]string{"name": "a.bin"}})
			if got.want(t, probe.Ranges, c.want); got.Broken() > 0 != c.broken || len(got.Created) > 0 {
				t.Errorf("%d are broken, and it has created %v", got.Broken(), got.Created)
			}
		})
	}
	if read.Load() > 1<<20 {
		t.Errorf("%d bytes of the huge object were read", read.Load())
	}
}

func TestErrorCode(t *testing.T) {
	api := contractOf(t, shopDocument)
	for name, c := range map[string]struct{ found, absent, want string }{
		"in its place":       {`{"id": "7"}`, `{"code": "NO_ORDER"}`, "holds: 404 NO_ORDER"},
		"elsewhere":          {`{"id": "7"}`, `{"error": {"code": "NO_ORDER"}}`, "fails: no code in body /code"},
		"no body":            {`{"id": "7"}`, ``, "fails"},
		"in a success too":   {`{"id": "7", "code": "v1"}`, `{"code": "v1"}`, "unclear: a success has the same"},
		"a gateway's page":   {`{"id": "7"}`, `<html>Not found`, "unclear: gateway"},
		"nothing is refused": {`{"id": "7"}`, "found", "unclear: nothing was refused"},
	} {
		t.Run(name, func(t *testing.T) {
			got := ask(t, api, shop(0, func(v visit) {
				if v.Method != http.MethodGet {
					t.Errorf("a %s was sent", v.Method)
				}
				if v.URL.Path == "/orders/7" || c.absent == "found" {
					v.reply(200, "%s", c.found)
					return
				}
				v.WriteHeader(http.StatusNotFound)
				fmt.Fprint(v.ResponseWriter, c.absent)
			}), probe.Options{Values: map[string]string{"id": "7"}})
			got.want(t, probe.ErrorCode, c.want)
		})
	}
}

func TestAProblemMayHaveNoType(t *testing.T) {
	api := contractOf(t, shopDocument, "testdata/problems.yaml")
	for body, want := range map[string]string{
		`{"type": "/problems/bad"}`:                                       "holds",
		`{"type": "about:blank", "title": "Bad Request", "traceId": "7"}`: "unclear: no type",
		`{"title": "Bad Request"}`:                                        "unclear: no type",
		`{"type": "about:blank", "code": "BAD"}`:                          "fails",
	} {
		ask(t, api, shop(0, func(v visit) {
			v.set("Content-Type", "application/problem+json")
			v.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(v.ResponseWriter, body)
		}), writing("keyed")).want(t, probe.ErrorCode, want)
	}
}
