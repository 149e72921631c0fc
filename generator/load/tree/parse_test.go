package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tenaz-go/tenaz/generator/load/tree"
)

func TestFilesAsEditorsSaveThemReadTheSame(t *testing.T) {
	const (
		asJSON = "{\n\t\"a\": [1, \"\\ud83d\\ude00\\/é\\n\"],\n\t\"b\": null\n}\n"
		asYAML = "a:\n- 1\n- |\n  😀/é\nb:\n"
		want   = `{"a":[1,"😀/é\n"],"b":null}`
	)
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
	}
	for form, save := range map[string]func(string) string{
		"clean":     func(text string) string { return text },
		"BOM":       func(text string) string { return "\ufeff" + text },
		"CRLF":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
	} {
		for _, c := range []struct {
			name, text string
			line       int
		}{
			{"a.json", asJSON, 3},
			{"json.yaml", asJSON, 3},
			{"a.yaml", asYAML, 5},
			{"yaml.json", asYAML, 5},
			{"marked.yaml", "%YAML 1.2\n---\n" + asYAML + "---\n", 7},
			{"escaped.yaml", `a: [1, "\uD83D\uDE00\/é\n"]` + "\nb:", 2},
			{"flow.yaml", "{a: [1, \"😀/é\\n\",], # note\n b: ~}", 2},
		} {
			file, _, err := tree.Parse(c.name, []byte(save(c.text)))
			if err != nil {
				t.Errorf("%s, %s: %v", c.name, form, err)
			} else if got, line := string(file.Root.JSON()), file.Root.Get("b").Place().Line; got != want || line != c.line {
				t.Errorf("%s, %s: got %s with b on line %d", c.name, form, got, line)
			}
		}
	}
}

func TestUnreadableFilesNameTheCauseAndPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"a.yaml", "# nothing\n", "a.yaml: the file is empty"},
		{"a.yaml", "a: b\nc: caf\xe9", "a.yaml:2:7: byte 0xe9 is not UTF-8 text; save the file as UTF-8"},
		{"a.yaml", "a: b\n---\nc: d", "a.yaml:3:1: a second YAML document starts here; a file may hold only one"},
		{"a.yaml", "a: b\n c: d", "a.yaml:2:3: invalid YAML: mapping values are not allowed in this context"},
		{"a.yaml", "a: {<<: 1}", "a.yaml:1:5 (/a/<<): invalid YAML: << merges objects, and this is a number"},
		{"a.json", "{\"a\": 1\n \"b\": 2}", `a.json:2:2: invalid JSON: invalid character '"' after object value (expecting ',' or '}')`},
		{"a.json", "{}\n{}", "a.json:2:1: invalid JSON: there is text after the end of the document"},
	} {
		if _, _, err := tree.Parse(c[0], []byte(c[1])); fmt.Sprint(err) != c[2] {
			t.Errorf("%q\n got %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestSyntaxErrorsNameTheUsualSlips(t *testing.T) {
	for _, c := range [][3]string{
		{"a.yaml", "a:\n\tb: c", "not tabs"},
		{"a.yaml", "a:\u00a0b\nc: d", "no-break space"},
		{"a.yaml", "```yaml\na: b\n```", "Markdown fence"},
		{"a.json", "{\n\t\"a\": 1,\n}", "comma after the last value"},
		{"a.json", "{\n// note\n\"a\": 1}", "comments are not allowed"},
		{"a.json", "/* A licence\n * of\n * many\n * lines\n */\n{\"a\": 1}", "invalid JSON: comments are not allowed"},
		{"a.json", "// one\n// two\n{\"a\": 1}", "invalid JSON: comments are not allowed"},
		{"a.json", "{\"a\": 1 // note\n}", "invalid JSON: comments are not allowed"},
		{"a.json", "{\"a\": /* note */ 1}", "invalid JSON: comments are not allowed"},
		{"a.json", "{\"a\": 1,# note\n\"b\": 2}", "invalid JSON: comments are not allowed"},
		{"a.json", "{\"a\": 1} // note", "invalid JSON: comments are not allowed"},
		{"a.yaml", "{\n// note\n\"a\": 1}", "invalid JSON: comments are not allowed"},
		{"a.json", "// note\n{\n\"a\": 1}", "comments are not allowed"},
	} {
		if _, _, err := tree.Parse(c[0], []byte(c[1])); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%q: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a {b: [1, 0x1f, .5, ~, 'x']}\nc: {<<: *a, d: |\n  e\n}")
	f.Add(`{"a": [1e400, "\ud83d", {"b": null, "b": true}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, _, err := tree.Parse("a.yaml", []byte(text))
		if err != nil || !file.Root.Is(tree.Map) {
			return
		}
		first := file.Root.JSON()
		again, _, err := tree.Parse("a.json", first)
		if err != nil || string(again.Root.JSON()) != string(first) {
			t.Fatalf("%s does not read back: %v", first, err)
		}
	})
}
