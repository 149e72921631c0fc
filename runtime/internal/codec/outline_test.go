package codec_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func FuzzOutlineAgreesWithTheDecoder(f *testing.F) {
	for _, seed := range []string{`1`, `"\\\"]"`, `{"a":"}","b\u0041":[[{"c":{}}]] , "d":[["x",[1]],{}]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		// Each empty object becomes a tall array, which few inputs would be by chance.
		data := []byte(`{"top":[0,` + strings.ReplaceAll(value, "{}", strings.Repeat("[", 20)+strings.Repeat("]", 20)) + `]}`)
		if !jsontext.Value(data).IsValid() {
			return
		}
		var rebuild func(out []byte, o *codec.Outline) []byte
		rebuild = func(out []byte, o *codec.Outline) []byte {
			if !jsontext.Value(o.Top()).IsValid() {
				t.Errorf("the top of %s is %s", o.JSON, o.Top())
			}
			for _, member := range o.Tall {
				if o.JSON[0] == '{' && !bytes.Equal(wire.Find(o.JSON, string(jsontext.Pointer("").AppendToken(member.Name))), member.JSON) {
					t.Errorf("%s has no member %q that is %s", o.JSON, member.Name, member.JSON)
				}
			}
			return o.Append(out, rebuild)
		}
		if got := rebuild(nil, codec.OutlineOf(data)); !bytes.Equal(got, data) {
			t.Errorf("got %s, want %s", got, data)
		}
	})
}
