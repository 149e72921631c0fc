package runtime

import (
	"strings"
	"time"
)

// Time is a date-time as the API wrote it. It keeps its text, so that writing
// back what was read changes nothing.
type Time string

// TimeOf writes t as RFC 3339 does.
func TimeOf(t time.Time) Time { return Time(t.Format(time.RFC3339Nano)) }

// Time parses the text, which must name its offset from UTC.
func (t Time) Time() (time.Time, error) {
	// RFC 3339 also allows lower case, and a space for the T.
	text := strings.Replace(strings.ToUpper(string(t)), " ", "T", 1)
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		if basic, basicErr := time.Parse("2006-01-02T15:04:05Z0700", text); basicErr == nil {
			return basic, nil
		}
	}
	return parsed, err
}

// Date is a calendar day as the API wrote it.
type Date string

// DateOf returns the day of t, in t's own zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

// Time returns the start of the day in UTC.
func (d Date) Time() (time.Time, error) { return time.Parse(time.DateOnly, string(d)) }
