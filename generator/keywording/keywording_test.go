package keywording_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/generator/keywording"
)

var places = map[string]keywording.Place{"key": keywording.OnKey, "operation": keywording.OnOperation, "api": keywording.OnAPI}

type labelled struct {
	text  string
	place keywording.Place
	keeps bool
}

func descriptions(t testing.TB) (list []labelled) {
	t.Helper()
	content, err := os.ReadFile("testdata/descriptions.txt")
	if err != nil {
		t.Fatal(err)
	}
	var section labelled
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if heading, found := strings.CutPrefix(line, "== "); found {
			label, place, _ := strings.Cut(heading, " on ")
			section = labelled{place: places[place], keeps: label == "keeps"}
		} else if line != "" && line[0] != '#' {
			section.text = strings.ReplaceAll(line, `\n`, "\n")
			list = append(list, section)
		}
	}
	return list
}

func TestLabelledDescriptions(t *testing.T) {
	reader := keywording.NewReader("LINE and Lob")
	for _, d := range descriptions(t) {
		if got := reader.Read(d.text, d.place, "POST"); d.keeps && got.Objection != nil {
			t.Errorf("lost by %q at %q: %s", got.Objection.Rule, got.Objection.Words, got.Objection.Sentence)
		} else if !d.keeps && got.Objection == nil {
			t.Errorf("kept: %s", d.text)
		}
	}
}

func TestNoAffirmationOutweighsADoubt(t *testing.T) {
	const affirms = "A unique key that prevents duplicate payments. "
	reader := keywording.NewReader("")
	for _, d := range descriptions(t) {
		alone := reader.Read(d.text, d.place, "POST").Objection
		if d.place != keywording.OnKey || alone == nil || strings.HasPrefix(alone.Rule, "a use") {
			continue
		}
		for _, text := range []string{affirms + d.text, d.text + "\n\n" + affirms} {
			if reader.Read(text, d.place, "POST").Objection == nil {
				t.Errorf("kept: %s", text)
			}
		}
	}
}

func TestALimitOnAnyAffirmationIsADoubt(t *testing.T) {
	limits := []string{
		" for Gold members", " on weekdays", " when activated", " in some cases", " for some customers", " if you ask us", " from API version 2",
		", but not here", " for partners only", ", in theory", " (not yet)", ", or not", " where supported", " unless it is busy", ", if supported",
		" on the same host", " for eligible accounts", ", but it is ignored", ", and is ignored", " and has no effect", ". Not really", " in each zone",
	}
	reader := keywording.NewReader("LINE and Lob")
	for i, d := range descriptions(t) {
		if !d.keeps || d.place != keywording.OnKey || aboutNoKey.MatchString(d.text) {
			continue
		}
		for j := i % 4; j < len(limits); j += 4 {
			limit := limits[j]
			if text := strings.TrimSuffix(d.text, ".") + limit + "."; reader.Read(text, d.place, "POST").Objection == nil {
				t.Errorf("kept: %s", text)
			}
		}
	}
}

// A limit on what becomes of a call with no live key is no limit on the key.
var aboutNoKey = regexp.MustCompile(`(?i)if omitted|not provide|without (a key|it)|after (this|which)`)

func TestTheShortestStatedTimeIsTheLifetime(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"Keys are kept for 60 seconds.":                          time.Minute,
		"Prevents duplicates within a 90-second window.":         90 * time.Second,
		"Keys expire after two minutes.":                         2 * time.Minute,
		"TTL: 30s":                                               30 * time.Second,
		"Remembered for a minute.":                               time.Minute,
		"Stored for 30 to 60 seconds.":                           30 * time.Second,
		"Stored for 1.5 min.":                                    90 * time.Second,
		"Valid for 500ms.":                                       500 * time.Millisecond,
		"Responses are kept for 24 hours. Keys last 10 seconds.": 10 * time.Second,
		"Prevents a second charge. At most 64 characters.":       0,
	} {
		if got := keywording.NewReader("").Read(text, keywording.OnKey, "POST"); got.Lifetime != want || got.Objection != nil {
			t.Errorf("%s: got %v and %+v, want %v", text, got.Lifetime, got.Objection, want)
		}
	}
}

func TestALimitToMethodsHoldsOnlyForThose(t *testing.T) {
	for _, text := range []string{"Only supported on POST and PUT requests.", "Prevents duplicates. Ignored on PATCH and DELETE."} {
		reader := keywording.NewReader("")
		for method, keeps := range map[string]bool{"POST": true, "PUT": true, "PATCH": false, "DELETE": false} {
			if got := reader.Read(text, keywording.OnKey, method); (got.Objection == nil) != keeps {
				t.Errorf("%s on %s: got %+v", text, method, got.Objection)
			}
		}
	}
}

func TestProsePastTheLimitsIsADoubt(t *testing.T) {
	for _, text := range []string{strings.Repeat("A key. ", 501), strings.Repeat("key ", 300)} {
		if got := keywording.NewReader("").Read(text, keywording.OnKey, "POST").Objection; got == nil || got.Rule != "too long to judge" {
			t.Errorf("got %+v", got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, d := range descriptions(f)[:20] {
		f.Add(d.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reader := keywording.NewReader("Acme")
		for _, place := range places {
			if got := reader.Read(text, place, "POST"); got.Lifetime < 0 || got.Objection != nil && got.Objection.Rule == "" {
				t.Errorf("got %+v", got)
			}
		}
		if reader.Read("Not deduplicated.\n\n"+text, keywording.OnKey, "POST").Objection == nil {
			t.Error("the text undid a denial")
		}
	})
}
