package secrets

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func inQuery(token string) []Secret {
	return []Secret{{At: descriptor.Place{In: descriptor.InQuery, Name: "key"}, Sent: "key=" + wire.Escape(token), Token: token}}
}

func TestAnIDIsStoredWithoutItsCredentialAndGetsTodays(t *testing.T) {
	for _, test := range []struct{ token, id, stored, today string }{
		{"old/secret", "https://h/u/1?a=b&key=old%2Fsecret", "https://h/u/1?a=b&key={key}", "https://h/u/1?a=b&key=new%2Bsecret"},
		{"oldsecret", "https://me:pw@h/oldsecret/1", "https://h/{key}/1", "https://h/new%2Bsecret/1"},
		{"1", "https://h/u/1?key=1&n=1", "https://h/u/1?key={key}&n=1", "https://h/u/1?key=new%2Bsecret&n=1"},
		{"oldsecret", "https://h/u;jsessionid=oldsecret", "https://h/u;jsessionid={key}", "https://h/u;jsessionid=new%2Bsecret"},
		{"oldsecret", "draft-7", "draft-7", "draft-7"},
	} {
		stored := Conceal(test.id, inQuery(test.token))
		if today := Reveal(stored, inQuery("new+secret")); stored != test.stored || today != test.today {
			t.Errorf("%s is stored as %s, and comes back as %s", test.id, stored, today)
		}
	}
}

func TestAShortSecretIsKnownAsAWholeSegmentOfAPath(t *testing.T) {
	pin := Secret{At: descriptor.Place{In: descriptor.InPath, Name: "pin"}, Sent: "42", Token: "42"}
	for text, want := range map[string]bool{"/a/42": true, "https://h/42/a?b": true, "/a/421": false, "/a?next=/42/": false} {
		if pin.StandsIn(text) != want {
			t.Errorf("in %s: got %v", text, !want)
		}
	}
}

func TestABasicPasswordIsKnownInAnySpellingOfItsScheme(t *testing.T) {
	const password = "the-password"
	token := base64.StdEncoding.EncodeToString([]byte("ann:" + password))
	for _, scheme := range []string{"Basic ", "basic ", "BASIC "} {
		login := Secret{At: descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}, Sent: scheme + token, Token: token}
		if shown := TextsOf([]Secret{login}).Redact("wrong " + password); strings.Contains(shown, password) || !login.StandsIn("/"+password) {
			t.Errorf("under %q, %q is shown or may be stored", scheme, shown)
		}
	}
}

func TestAURLLosesOnlyTheParametersThatRepeatASession(t *testing.T) {
	const id = "0123456789abcdef"
	sessions := SessionParametersOf(Sessions(http.Header{"Cookie": {"lang=en; sid=" + id}}, ""))
	for link, want := range map[string]string{
		"/a?s=ID":                   "/a",
		"/a?s=ID#top":               "/a#top",
		"/a;s=ID/b?v=1":             "/a/b?v=1",
		"/a?s=ID&t=ID&u=ID&v=1":     "/a?v=1",
		"/a?v=1&s=ID&t=ID&u=ID&w=2": "/a?v=1&w=2",
		`/a?s=ID\u0026v=1`:          "/a?v=1",
		"/a?v=1;s=ID&w=2":           "/a?v=1&w=2",
		"/a?s=ID-2&v=1":             "/a?v=1",
		"/a;jsessionid=other?v=1":   "/a?v=1",
		"/a?session_id=other":       "/a?session_id=other",
	} {
		if got := sessions.OutOfURL(strings.ReplaceAll(link, "ID", id)); got != want {
			t.Errorf("%s is stored as %s", link, got)
		}
	}
}

func FuzzSessionParameters(f *testing.F) {
	f.Add("/a;b=1?c=", "&d=2#e")
	f.Add(`{"url":"/a?v=1\u0026s=`, `"}`)
	const id = "0123456789abcdef"
	sessions := SessionParametersOf(Sessions(http.Header{"Cookie": {"sid=" + id}}, ""))
	f.Fuzz(func(t *testing.T, before, after string) {
		if other := before + after; !anyEscaping(id).MatchString(other) && string(sessions.OutOfBody([]byte(other))) != other {
			t.Errorf("%q has no session, and is changed", other)
		}
		if text := before + "?s=" + id + after; len(sessions.OutOfBody([]byte(text))) > len(text)-len(id) {
			t.Errorf("%q keeps its session", text)
		}
	})
}
