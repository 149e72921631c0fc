//go:build unix

package write_test

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tenaz-go/tenaz/generator/write"
)

// output is a client and a vendored runtime. Between versions some files
// change, one goes and one comes, and the runtime gains a package.
func output(dir, version string) []write.Folder {
	client, vendored := []byte(write.Header(version)), []byte(write.RuntimeHeader+version)
	folders := []write.Folder{
		{Path: filepath.Join(dir, "internal/tenaz"), Files: map[string][]byte{"a.go": vendored}, Runtime: true},
		{Path: filepath.Join(dir, "internal/api"), Files: map[string][]byte{"a.go": client, version + ".go": client}},
	}
	if version == "new" {
		folders = append(folders, write.Folder{Path: filepath.Join(dir, "internal/tenaz/upload"), Files: map[string][]byte{"a.go": vendored}, Runtime: true})
	}
	return folders
}

func generate(t *testing.T, dir, version string, pause func()) error {
	t.Helper()
	changes, err := write.Changes(output(dir, version)...)
	if err != nil {
		t.Fatal(err)
	}
	return write.ApplyWithPauses(changes, pause)
}

func mustGenerate(t *testing.T, dir, version string) string {
	t.Helper()
	if err := generate(t, dir, version, func() {}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func contents(dir string) map[string]string {
	found := map[string]string{}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return nil
	})
	return found
}

// stopAt starts a run in another process, and signals it at its nth pause. It
// reports whether there was one.
func stopAt(t *testing.T, dir string, n int, stop syscall.Signal) bool {
	t.Helper()
	run := exec.Command(os.Args[0], "-test.run=^TestASignalLeavesWholeOutput$")
	run.Env = append(os.Environ(), "STOPPED_DIR="+dir, fmt.Sprint("STOPPED_AT=", n), fmt.Sprint("STOPPED_BY=", int(stop)))
	pipe, _ := run.StdoutPipe()
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(pipe)
	paused := lines.Scan() && lines.Text() == "paused"
	if paused {
		_ = run.Process.Signal(stop)
	}
	for lines.Scan() {
		t.Log(lines.Text())
	}
	if err := run.Wait(); err != nil && stop != syscall.SIGKILL {
		t.Errorf("pause %d: %v", n, err)
	}
	return paused
}

func beStopped(t *testing.T, dir string) {
	n, _ := strconv.Atoi(os.Getenv("STOPPED_AT"))
	stop, _ := strconv.Atoi(os.Getenv("STOPPED_BY"))
	ignored := signal.Ignored(syscall.Signal(stop))
	err := generate(t, dir, "new", func() {
		if n--; n == 0 {
			arrived := make(chan os.Signal, 1)
			signal.Notify(arrived, syscall.Signal(stop))
			fmt.Println("paused")
			<-arrived
		}
	})
	// Only a run that was listening itself can name the signal.
	if n <= 0 && !ignored && !errors.Is(err, write.Interrupted{Signal: syscall.Signal(stop)}) {
		t.Errorf("got %v, want the signal", err)
	}
}

func TestASignalLeavesWholeOutput(t *testing.T) {
	if dir := os.Getenv("STOPPED_DIR"); dir != "" {
		beStopped(t, dir)
		return
	}
	want := contents(mustGenerate(t, t.TempDir(), "new"))
	for _, stop := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL} {
		for _, fresh := range []bool{true, false} {
			t.Run(fmt.Sprintf("%v, fresh %v", stop, fresh), func(t *testing.T) {
				for n := 1; ; n++ {
					dir := t.TempDir()
					if !fresh {
						mustGenerate(t, dir, "old")
					}
					old := contents(dir)
					if !stopAt(t, dir, n, stop) {
						if n < 5 {
							t.Errorf("only %d pauses", n-1)
						}
						return
					}
					if stop == syscall.SIGKILL {
						// Only the renames in a folder that was there can be caught halfway.
						checkKilled(t, contents(dir), old, want, fresh || n <= 4)
						mustGenerate(t, dir, "new")
					}
					if got := contents(dir); !maps.Equal(got, want) {
						t.Errorf("pause %d left %q", n, got)
					}
				}
			})
		}
	}
}

func checkKilled(t *testing.T, got, old, want map[string]string, whole bool) {
	t.Helper()
	maps.DeleteFunc(got, func(name, _ string) bool { return strings.Contains("/"+name, "/.tenaz-") })
	if whole && !maps.Equal(got, old) && !maps.Equal(got, want) {
		t.Errorf("left a mix: %q", got)
	}
	for name, content := range got {
		if strings.HasSuffix(name, ".go") && (content == "" || content != old[name] && content != want[name]) {
			t.Errorf("left %q in %s", content, name)
		}
	}
}

func TestRunsSideBySideLeaveEachOtherAlone(t *testing.T) {
	dir := mustGenerate(t, t.TempDir(), "old")
	theirs := filepath.Join(dir, fmt.Sprintf("internal/api/.tenaz-%d-a.go.tmp", os.Getppid()))
	if err := os.WriteFile(theirs, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	mustGenerate(t, dir, "new")
	if _, err := os.Stat(theirs); err != nil {
		t.Error(err)
	}

	dir = t.TempDir()
	if err := generate(t, dir, "new", func() { _ = os.MkdirAll(filepath.Join(dir, "internal/other"), 0o777) }); err != nil {
		t.Fatal(err)
	}
	want := contents(mustGenerate(t, t.TempDir(), "new"))
	if want["internal/other"] = ""; !maps.Equal(contents(dir), want) {
		t.Errorf("left %q", contents(dir))
	}
}
