package secrets

import (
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
		{"oldsecret", "draft-7", "draft-7", "draft-7"},
	} {
		stored := Conceal(test.id, inQuery(test.token))
		if today := Reveal(stored, inQuery("new+secret")); stored != test.stored || today != test.today {
			t.Errorf("%s is stored as %s, and comes back as %s", test.id, stored, today)
		}
	}
}
