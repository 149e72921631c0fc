package write_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tenaz-go/tenaz/generator/write"
)

func TestAFailedApplyUndoesEverything(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a.go": {Data: []byte("a")}, "b.go": {Data: []byte("b")}, "z.go/blocker": {}}); err != nil {
		t.Fatal(err)
	}
	err := write.Apply([]write.Change{
		{Path: filepath.Join(dir, "a.go"), Old: []byte("a"), New: []byte("changed")},
		{Path: filepath.Join(dir, "b.go"), Old: []byte("b")},
		{Path: filepath.Join(dir, "new", "deeper", "c.go"), New: []byte("c")},
		{Path: filepath.Join(dir, "z.go"), New: []byte("a folder is in the way")},
	})
	if err == nil {
		t.Fatal("a file replaced a folder")
	}
	var left []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		left = append(left, name+":"+string(content))
		return nil
	})
	if want := []string{".:", "a.go:a", "b.go:b", "z.go:", "z.go/blocker:"}; !slices.Equal(left, want) {
		t.Errorf("left %q, want %q", left, want)
	}
}

func TestACheckoutWithCRLFIsCurrent(t *testing.T) {
	dir, header := t.TempDir(), write.Header("api.yaml")
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte("\uFEFF"+header+"\r\npackage a\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	changes, err := write.Changes(write.Folder{Path: dir, Files: map[string][]byte{"a.go": []byte(header + "\npackage a\n")}})
	if err != nil || len(changes) > 0 {
		t.Errorf("got %v, %v", changes, err)
	}
}
