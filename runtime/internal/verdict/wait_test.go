package verdict

import (
	"math/big"
	"regexp"
	"testing"
	"time"
)

func FuzzRetryAfter(f *testing.F) {
	for _, seed := range []string{"", "0", "007", "-1", "1.5", "9223372036", "9223372037", "99999999999999999999", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		f.Add(seed, "Mon, 01 Jan 0001 00:00:00 GMT")
	}
	digits := regexp.MustCompile(`^[0-9]+$`)
	f.Fuzz(func(t *testing.T, value, date string) {
		wait := parseRetryAfter(value, date)
		if wait < 0 {
			t.Errorf("%q gives %v", value, wait)
		}
		if digits.MatchString(value) {
			exact, _ := new(big.Int).SetString(value, 10)
			want := forever
			if exact.Mul(exact, big.NewInt(int64(time.Second))).IsInt64() {
				want = time.Duration(exact.Int64())
			}
			if wait != want {
				t.Errorf("%q gives %v, want %v", value, wait, want)
			}
		}
	})
}
