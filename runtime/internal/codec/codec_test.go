package codec

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// relay writes its text as a union writes a variant: apart, under the encoder's options.
type relay string

func (r relay) MarshalJSONTo(encoder *jsontext.Encoder) error {
	data, err := Marshal(string(r), encoder.Options())
	if err != nil {
		return err
	}
	return encoder.WriteValue(data)
}

func TestMarshalWithinAnotherEncoder(t *testing.T) {
	for range 20 {
		if data, err := json.Marshal([]relay{"a", "b"}); err != nil || string(data) != `["a","b"]` {
			t.Fatalf("got %s, %v", data, err)
		}
	}
}

func TestMarshalGivesBytesThatStayTheCallers(t *testing.T) {
	written := map[string][]byte{}
	for i, size := range []int{0, 1, 100, largestKept, 100, 1} {
		text := strings.Repeat(string(rune('a'+i)), size)
		if _, err := Marshal(text + "\xff"); err == nil {
			t.Error("text that is not UTF-8 was written")
		}
		written[text], _ = Marshal(text)
	}
	for text, data := range written {
		if string(data) != `"`+text+`"` {
			t.Errorf("%.20q is now %.20q", text, data)
		}
	}
}
