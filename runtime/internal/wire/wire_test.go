package wire

import (
	"net/url"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzQueryValueSurvives(f *testing.F) {
	f.Add("a[b]", "x&y=z+ %41#\xff;")
	f.Fuzz(func(t *testing.T, name, text string) {
		query := ParseStyle("", true).AppendQuery(nil, name, Node{Kind: Scalar, Text: text})
		if values, err := url.ParseQuery(string(query)); err != nil || len(values) != 1 || values.Get(name) != text {
			t.Errorf("%s is read as %v, %v", query, values, err)
		}
	})
}

func FuzzPutValueIsFound(f *testing.F) {
	f.Add([]byte(`{"a": {"b/c": 1, "d": [0]}, "e": null}`), "/a/b~1c")
	f.Add([]byte(`{"e": null}`), "/e/0")
	f.Add([]byte(`[{"a":`), "/0/a")
	f.Fuzz(func(t *testing.T, document []byte, pointer string) {
		Text(Find(document, pointer))
		if _, err := Parse(document); err != nil || !jsontext.Value(document).IsValid() || !jsontext.Pointer(pointer).IsValid() {
			return
		}
		changed, err := Put(document, pointer, []byte(`"key"`))
		if text, _ := Text(Find(changed, pointer)); err == nil && (text != "key" || !jsontext.Value(changed).IsValid()) {
			t.Errorf("%s at %s gives %s", document, pointer, changed)
		}
	})
}
