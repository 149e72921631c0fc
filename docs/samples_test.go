// Package docs_test keeps the manual's code and links true.
package docs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go *\n(.*?)^ *```")
	link    = regexp.MustCompile(`\]\(([\w./-]+\.\w+)(#[\w-]*)?\)`)
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "../*.md"} {
		paths, err := filepath.Glob(pattern)
		check(t, err)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			check(t, err)
			texts[path] = string(content)
		}
	}
	return texts
}

// Each sample becomes a package of this module through an overlay, so nothing
// is written to the checkout.
func TestSamplesCompile(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{}
	overlay := filepath.Join(dir, "overlay.json")
	arguments := []string{"list", "-export", "-overlay", overlay}
	for page, text := range pages(t) {
		path, err := filepath.Abs(page)
		check(t, err)
		for _, at := range goBlock.FindAllStringSubmatchIndex(text, -1) {
			name := fmt.Sprint("sample", len(files))
			files[name+"/sample.go"] = filepath.Join(dir, name+".go")
			// The directive makes the compiler name the page and its line.
			source := fmt.Sprintf("//line %s:%d\n%s", path, 1+strings.Count(text[:at[2]], "\n"), text[at[2]:at[3]])
			// The client that the guide's reader generates is committed here.
			source = strings.ReplaceAll(source, `"example.com/shop/api"`, `api "github.com/tenaz-go/tenaz/golden/catalogo"`)
			check(t, os.WriteFile(files[name+"/sample.go"], []byte(source), 0o666))
			arguments = append(arguments, "./"+name)
		}
	}
	if len(files) == 0 {
		t.Fatal("found no samples")
	}
	content, err := json.Marshal(map[string]any{"Replace": files})
	check(t, err)
	check(t, os.WriteFile(overlay, content, 0o666))
	if output, err := exec.Command("go", arguments...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	for page, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(goBlock.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
