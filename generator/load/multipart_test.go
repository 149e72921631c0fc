package load_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tenaz-go/tenaz/generator/load"
)

func TestWhatNoPartIsSentWithGetsAWarning(t *testing.T) {
	for fields, warnings := range map[string]int{
		"encoding: {part: {headers: {X-Rate: {schema: {type: string}}}}}":       1,
		"encoding: {part: {headers: {Content-Type: {schema: {type: string}}}}}": 0,
		"encoding: {part: {encoding: {a: {contentType: text/csv}}}}":            1,
		"prefixEncoding: [{contentType: text/csv}]":                             1,
		"itemEncoding: {contentType: text/csv}":                                 1,
	} {
		path := filepath.Join(t.TempDir(), "api.yaml")
		text := "openapi: 3.2.0\ninfo: {title: T, version: '1'}\npaths: {/a: {post: {requestBody: {content: {multipart/mixed: {" + fields + "}}}}}}"
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		doc, err := load.File(path, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(doc.Warnings) != warnings {
			t.Errorf("%s: got %v", fields, doc.Warnings)
		}
	}
}
