package verdict

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func TestTheMostDirectHintIsTheWait(t *testing.T) {
	const date, unix = "Tue, 14 Nov 2023 22:13:20 GMT", 1700000000
	listed := &descriptor.Repeats{Throttled: []descriptor.Answer{{Status: 403, Code: "SLOW", Wait: time.Minute}}}
	for _, test := range []struct {
		status int
		header []string
		want   time.Duration
	}{
		{429, []string{"Retry-After", "1.5", "Retry-After-Ms", "9"}, 1500 * time.Millisecond},
		{429, []string{"Retry-After", "Tue, 14 Nov 2023 22:13:27 GMT"}, 7 * time.Second},
		{429, []string{"Retry-After", "soon", "Retry-After-Ms", "250"}, 250 * time.Millisecond},
		{429, []string{"Retry-After", "-3"}, 0},
		{429, []string{"Retry-After-Ms", strings.Repeat("9", 30)}, forever},
		{429, []string{"RateLimit", `"minute";r=0;t=30, "day";r=5;t=4000`, "X-RateLimit-Reset", "9"}, 30 * time.Second},
		{503, []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", fmt.Sprint(unix + 40)}, 40 * time.Second},
		{429, []string{"X-Rate-Limit-Remaining", "0", "X-Rate-Limit-Reset", fmt.Sprint((unix + 2) * 1000)}, 2 * time.Second},
		{429, []string{"RateLimit-Reset", "12"}, 12 * time.Second},
		{429, []string{"X-RateLimit-Remaining", "7", "X-RateLimit-Reset", "12"}, 0},
		{503, []string{"X-RateLimit-Reset", "12"}, 0},
		{429, []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", fmt.Sprint(unix - 5)}, 0},
		{403, nil, time.Minute},
		{403, []string{"Retry-After", "2"}, 2 * time.Second},
	} {
		if got := Asked(answer(test.status, "SLOW", append(test.header, "Date", date)...), listed, 1); got != test.want {
			t.Errorf("%d %q: got %v, want %v", test.status, test.header, got, test.want)
		}
	}
	for attempts, want := range map[int]time.Duration{2: 2 * time.Minute, 4: 8 * time.Minute, 40: forever, 100: forever} {
		if got := Asked(answer(403, "SLOW"), listed, attempts); got != want {
			t.Errorf("after %d attempts: got %v, want %v", attempts, got, want)
		}
	}
	if got := Asked(answer(429, "", "Date", "Sat, 01 Jan 2000 00:00:00 GMT", "X-RateLimit-Reset", "946684830"), nil, 1); got != 30*time.Second {
		t.Errorf("in fake time: got %v", got)
	}
}

func FuzzHints(f *testing.F) {
	for _, seed := range []string{"", "0", "007", "-1", "1.5", ".", "9223372036", "9223372037", "99999999999999999999", "a;r=0;t=1", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		f.Add(seed, "Mon, 01 Jan 0001 00:00:00 GMT")
	}
	digits := regexp.MustCompile(`^[0-9]+$`)
	f.Fuzz(func(t *testing.T, value, date string) {
		for _, name := range []string{"Retry-After", "Retry-After-Ms", "RateLimit", "X-RateLimit-Reset"} {
			if wait := Asked(answer(429, "", name, value, "Date", date), nil, 1); wait < 0 {
				t.Errorf("%s: %q gives %v", name, value, wait)
			}
		}
		if digits.MatchString(value) {
			exact, _ := new(big.Int).SetString(value, 10)
			want := forever
			if exact.Mul(exact, big.NewInt(int64(time.Second))).IsInt64() {
				want = time.Duration(exact.Int64())
			}
			if wait := Asked(answer(429, "", "Retry-After", value), nil, 1); wait != want {
				t.Errorf("%q gives %v, want %v", value, wait, want)
			}
		}
	})
}
