// Package install_test follows docs/guide.md as a user would: outside the
// checkout, with tenaz fetched from a local git repository.
package install_test

import (
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/golden/catalogoserver"
)

const checkout = "../../.."

// These builds share nothing with others in the cache, and need neither speed nor debugging data.
const quickly = "'-gcflags=all=-N -l -dwarf=false'"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o666))
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	var problems strings.Builder
	command.Stderr = &problems
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s\n%v\n%s%s", script, err, output, &problems)
	}
	return strings.TrimSpace(string(output))
}

// sample returns the first block in that language under a heading of the guide.
func sample(t *testing.T, heading, language string) string {
	t.Helper()
	match := regexp.MustCompile("(?s)\n## " + heading + "\n.*?```" + language + "\n(.*?)```").FindStringSubmatch(read(t, checkout+"/docs/guide.md"))
	if match == nil {
		t.Fatalf("the guide has no %s block under %q", language, heading)
	}
	return match[1]
}

// follow runs the steps under these headings, and then more.
func follow(t *testing.T, dir, more string, headings ...string) string {
	t.Helper()
	script := sample(t, "Tell Go where tenaz is", "sh")
	for _, heading := range headings {
		script += sample(t, heading, "sh")
	}
	return shell(t, dir, script+more)
}

// isolate publishes the work tree as a git repository, and keeps what go and
// git then write out of the user's own settings and module cache.
func isolate(t *testing.T) {
	home := t.TempDir()
	modules, proxy, _ := strings.Cut(shell(t, ".", "go env GOMODCACHE GOPROXY"), "\n")
	write(t, filepath.Join(home, "gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	for name, value := range map[string]string{
		"TENAZ_REPOSITORY":   filepath.Join(home, "tenaz"),
		"GIT_CONFIG_GLOBAL":  filepath.Join(home, "gitconfig"),
		"GIT_ALLOW_PROTOCOL": "file",
		"GOMODCACHE":         filepath.Join(home, "modules"),
		"GOPROXY":            "file://" + filepath.ToSlash(modules) + "/cache/download," + proxy,
		"GOBIN":              filepath.Join(home, "bin"),
		"PATH":               filepath.Join(home, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GOWORK":             "off",
		// With -trimpath the build cache serves although the module cache is new.
		"GOFLAGS": "-modcacherw -trimpath -buildvcs=false " + quickly,
	} {
		t.Setenv(name, value)
	}
	repository := os.Getenv("TENAZ_REPOSITORY")
	check(t, fs.WalkDir(os.DirFS(checkout), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() != ".git" && entry.Type().IsRegular():
			write(t, filepath.Join(repository, name), read(t, filepath.Join(checkout, name)))
		}
		return nil
	}))
	shell(t, repository, "git init -q && git add -A && git commit -qm tenaz")
}

// newModule returns a module that holds the guide's program and its document.
func newModule(t *testing.T, runtimeImport string) string {
	dir := t.TempDir()
	shell(t, dir, "go mod init example.com/shop")
	write(t, filepath.Join(dir, "api/api.yaml"), read(t, checkout+"/openapi/catalogo.yaml"))
	write(t, filepath.Join(dir, "main.go"), strings.ReplaceAll(sample(t, "Call it", "go"), "github.com/tenaz-go/tenaz/runtime", runtimeImport))
	return dir
}

func wantLinked(t *testing.T, dir, want string) {
	t.Helper()
	if got := shell(t, dir, `go build -o program . && go version -m program | awk '$1 == "dep" { print $2 }'`); got != want {
		t.Errorf("the program links\n%s\nwant\n%s", got, want)
	}
}

func TestTheGuideWorksFromAGitRepository(t *testing.T) {
	const jsonModule, tenaz, text = "github.com/go-json-experiment/json", "github.com/tenaz-go/tenaz", "\ngolang.org/x/text"
	isolate(t)

	t.Run("go get -tool", func(t *testing.T) {
		dir := newModule(t, tenaz+"/runtime")
		follow(t, dir, "git init -q && git add -A && git commit -qm client", "Add it to your module", "Generate a client", "See what it will do")
		sandbox := httptest.NewServer(catalogoserver.New())
		defer sandbox.Close()
		t.Setenv("API_URL", sandbox.URL)
		t.Setenv("API_TOKEN", catalogoserver.Token)
		if table := follow(t, dir, "", "Ask the server"); !regexp.MustCompile(`key-replay +holds`).MatchString(table) {
			t.Errorf("the probe says\n%s", table)
		}
		follow(t, dir, "go run . && git add -A && git commit -qm probed", "When the API changes", "Check it in CI")
		wantLinked(t, dir, jsonModule+"\n"+tenaz+text)
		if version := shell(t, dir, "go tool tenaz version"); !strings.HasPrefix(version, "tenaz v0.0.0-") {
			t.Errorf("the version is %q", version)
		}

		// From here on, vendor/ is all there is.
		follow(t, dir, "go mod vendor")
		t.Setenv("GOPROXY", "off")
		t.Setenv("GOMODCACHE", t.TempDir())
		shell(t, dir, "rm api/*.gen.go && go generate ./api && go build ./... && git diff --exit-code api")
		shell(t, dir, "go tool tenaz generate -o second --vendor-runtime internal/tenaz api/api.yaml && go build ./...")
	})

	t.Run("go install", func(t *testing.T) {
		dir := newModule(t, tenaz+"/runtime")
		follow(t, dir, "go mod vendor && go build -mod=vendor ./...", "Install a binary instead")
		wantLinked(t, dir, jsonModule+"\n"+tenaz+text)

		dir = newModule(t, "example.com/shop/internal/tenaz")
		shell(t, dir, sample(t, "Do without the requirement", "sh"))
		wantLinked(t, dir, jsonModule+text)
		if goMod := read(t, filepath.Join(dir, "go.mod")); strings.Contains(goMod, "tenaz") {
			t.Errorf("go.mod still requires tenaz:\n%s", goMod)
		}
	})
}

func TestBuildsForOtherPlatforms(t *testing.T) {
	for platform, packages := range map[string]string{
		"GOOS=windows GOARCH=amd64": "./cmd/tenaz ./runtime/...",
		"GOOS=darwin GOARCH=arm64":  "./cmd/tenaz ./runtime/...",
		"GOOS=linux GOARCH=arm":     "./runtime/... ./golden/catalogo ./golden/artifacts",
	} {
		shell(t, checkout, platform+" go build "+quickly+" "+packages)
	}
}
