//go:build unix

package realapis

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const repository = "../../.."

var (
	toolFolder string
	buildTenaz = sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-C", repository, "-o", toolFolder, "./cmd/tenaz").CombinedOutput()
	})
)

func TestMain(m *testing.M) {
	var err error
	if toolFolder, err = os.MkdirTemp("", "realapis"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(toolFolder)
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

func absolute(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	check(t, err)
	return path
}

// corpusDocument returns the path of the named document.
func corpusDocument(t *testing.T, name string) string {
	t.Helper()
	corpus := absolute(t, cmp.Or(os.Getenv("TENAZ_CORPUS"), filepath.Join(repository, "../shared/corpus")))
	if _, err := os.Stat(corpus); err != nil {
		t.Skip("no corpus:", err)
	}
	for line := range strings.Lines(string(read(t, filepath.Join(corpus, "manifest.tsv")))) {
		if columns := strings.Split(line, "\t"); columns[0] == name {
			return filepath.Join(corpus, columns[1])
		}
	}
	t.Fatalf("the corpus has no %s", name)
	return ""
}

// tenaz runs the command and returns its standard output.
func tenaz(t *testing.T, args ...string) []byte {
	t.Helper()
	if output, err := buildTenaz(); err != nil {
		t.Fatalf("building tenaz: %v\n%s", err, output)
	}
	var problems strings.Builder
	cmd := exec.Command(filepath.Join(toolFolder, "tenaz"), args...)
	cmd.Stderr = &problems
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &problems)
	}
	return output
}

// module is a temporary Go module with a generated client and its driver.
type module struct {
	t   *testing.T
	dir string
}

// generate makes a module of testdata/driver and a client of the document.
func generate(t *testing.T, driver, document string, flags ...string) module {
	t.Helper()
	m := newModule(t, driver)
	m.generate("api", document, flags...)
	return m
}

// newModule makes a module of testdata/driver.
func newModule(t *testing.T, driver string) module {
	t.Helper()
	m := module{t, t.TempDir()}
	check(t, os.CopyFS(m.dir, os.DirFS(filepath.Join("testdata", driver))))

	// The repository's own requirements cover the runtime's, with no download.
	const path = "github.com/tenaz-go/tenaz"
	requirements := strings.Replace(string(read(t, filepath.Join(repository, "go.mod"))), "module "+path, "module driver", 1)
	m.write("go.mod", fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", requirements, path, absolute(t, repository)))
	m.write("go.sum", read(t, filepath.Join(repository, "go.sum")))
	return m
}

// generate adds a client of the document, as the package of that name.
func (m module) generate(name, document string, flags ...string) {
	m.t.Helper()
	tenaz(m.t, append([]string{"generate", "-o", filepath.Join(m.dir, name), "--package", name, document}, flags...)...)
}

func (m module) write(name string, content []byte) string {
	m.t.Helper()
	path := filepath.Join(m.dir, name)
	check(m.t, os.WriteFile(path, content, 0o600))
	return path
}

// run runs the driver's tests, with further NAME=value environment variables.
func (m module) run(env ...string) {
	m.t.Helper()
	cmd := exec.Command("go", "test", "-C", m.dir, "-v", "-vet=off", "-count=1", ".")
	cmd.Env = append(append(os.Environ(), "GOWORK=off"), env...)
	output, err := cmd.CombinedOutput()
	m.t.Logf("%s", output)
	check(m.t, err)
	if !strings.Contains(string(output), "--- PASS") {
		m.t.Fatal("the driver ran no test")
	}
}
