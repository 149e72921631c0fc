package probe

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/impl"
)

// fetch reads the start of a download. The arguments are names of headers and their values.
func (e *exam) fetch(fields ...string) *answer {
	header := http.Header{"Accept-Encoding": {"identity"}}
	for i := 0; i < len(fields); i += 2 {
		if fields[i+1] != "" {
			header.Set(fields[i], fields[i+1])
		}
	}
	return e.ask(request{header: header, object: true})
}

// tellingRange chooses bytes that are not those at the object's start, where a server that
// only pretends would begin. They stop short of the end where they can, for the same reason.
func tellingRange(start []byte) (first, last int, ok bool) {
	for _, last := range []int{len(start) - 2, len(start) - 1} {
		for _, first := range []int{len(start) / 3, 1} {
			if first > 0 && first <= last && !bytes.HasPrefix(start, start[first:last+1]) {
				return first, last, true
			}
		}
	}
	return len(start) / 2, len(start) - 1, false
}

func (e *exam) ranges() Finding {
	whole := e.fetch()
	switch {
	case whole.trouble != "":
		return unclear("%s", whole.trouble)
	case whole.status != http.StatusOK:
		return unclear("the plain request got %s; give the --value of an object that exists", whole)
	case len(whole.body) < 2:
		return unclear("the object is too small for a range; give the --value of a larger one")
	}
	first, last, telling := tellingRange(whole.body)
	asked, validator := fmt.Sprintf("bytes=%d-%d", first, last), impl.Validator(whole.header)
	part := e.fetch("Range", asked, "If-Range", validator)
	if finding, spoilt := judgeRange(whole, part, first, last); spoilt {
		return finding
	}
	if e.op.Download == nil && validator != "" {
		// A verified download names the last byte, and a resumable one does not.
		rest := e.fetch("Range", fmt.Sprintf("bytes=%d-", first), "If-Range", validator)
		if finding, spoilt := judgeRange(whole, rest, first, toTheEnd); spoilt {
			return finding
		}
	}
	wrong := `"tenaz-probe"`
	if strings.HasPrefix(validator, `"`) {
		wrong = otherTag(validator)
	} else if validator != "" {
		wrong = "Sat, 01 Jan 2000 00:00:01 GMT"
	}
	switch control := e.fetch("Range", asked, "If-Range", wrong); {
	case control.trouble != "":
		return unclear("%s", control.trouble)
	case control.status != http.StatusOK:
		return fails("a wrong If-Range got %s, not the whole object", control)
	case !bytes.Equal(control.body, whole.body) && (validator == "" || impl.Validator(control.header) != validator):
		return changingObject()
	case !bytes.Equal(control.body, whole.body):
		return wrongBytes("a wrong If-Range got a 200 that is not the whole object")
	case validator == "":
		return unclear("Range gave the right bytes, but the object has no strong validator, so a client would not resume it; a strong ETag would settle it")
	case !telling:
		return unclear("the object's first bytes are all alike, so any range looks right; give the --value of another")
	}
	return holds("Range gave the right bytes, and a wrong If-Range the whole object")
}

func changingObject() Finding {
	return unclear("the object may have changed during the check; give the --value of one that stays as it is")
}

// wrongBytes is a failure that any download which resumes would store.
func wrongBytes(detail string) Finding { return Finding{Result: Fails, Detail: detail, Relied: true} }

const toTheEnd = -1

// judgeRange returns a finding unless part is those bytes of the whole.
func judgeRange(whole, part *answer, first, last int) (finding Finding, spoilt bool) {
	size := whole.header.Get("Content-Length")
	if len(whole.body) < mostObjectBytes {
		size = strconv.Itoa(len(whole.body))
	}
	contentRange, got := strings.ToLower(part.header.Get("Content-Range")), part.body
	want := whole.body[first:]
	if last != toTheEnd {
		want = whole.body[first : last+1]
	} else {
		_, total, _ := strings.Cut(contentRange, "/")
		end, _ := strconv.Atoi(total)
		if last = end - 1; len(whole.body) == mostObjectBytes {
			got = got[:min(len(got), len(want))] // no more of the whole was read
		}
	}
	given, fits := strings.CutPrefix(contentRange, fmt.Sprintf("bytes %d-%d/", first, last))
	validator, encoding := impl.Validator(whole.header), part.header.Get("Content-Encoding")
	differs := func(name string) bool {
		return part.header.Get(name) != "" && part.header.Get(name) != whole.header.Get(name)
	}
	right := bytes.Equal(got, want)
	switch {
	case part.trouble != "":
		return unclear("%s", part.trouble), true
	case part.refused():
		return fails("Range was refused with %s", part), true
	case validator != "" && (differs("ETag") || !strings.HasPrefix(validator, `"`) && differs("Last-Modified")):
		return changingObject(), true
	case part.status == http.StatusOK && validator != "" && encoding == "" && !bytes.Equal(part.body, whole.body):
		return wrongBytes("Range got a 200 that is not the whole object"), true
	case part.status != http.StatusPartialContent:
		return fails("Range got %s, not a part", part), true
	case encoding != "" && !strings.EqualFold(encoding, "identity"):
		return fails("the part has a Content-Encoding, though none was accepted"), true
	case validator == "" && !right:
		return changingObject(), true
	case !fits || size != "" && given != size:
		return fails("the part's Content-Range is not that of the bytes asked for"), true
	case !right:
		return wrongBytes("Range gave other bytes than the object has there"), true
	case strings.HasPrefix(validator, `"`) && part.header.Get("ETag") == "":
		return fails("the part lacks the object's ETag, without which a client does not use it"), true
	}
	return Finding{}, false
}
