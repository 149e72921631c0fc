//go:build unix

package servers

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
)

// GiteaUser owns the token that [Gitea] returns.
const GiteaUser = "tester"

const giteaConfig = `RUN_MODE = prod
[server]
HTTP_ADDR = %[1]s
HTTP_PORT = %[2]s
ROOT_URL = http://%[1]s:%[2]s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

var giteaToken = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

// Gitea starts an empty Gitea. It returns the site's URL, beneath which the API
// is /api/v1 and its document /swagger.v1.json, and a token with every scope.
func Gitea(t testing.TB) (url, token string) {
	t.Helper()
	path, address := program(t, "gitea"), freeAddress(t)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		t.Fatal(err)
	}
	// Another user cannot enter the parent of t.TempDir.
	dir, err := os.MkdirTemp("", "gitea")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	config := writeFile(t, dir, "app.ini", fmt.Sprintf(giteaConfig, host, port))
	owner := ordinaryOwner(t, dir, config)

	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(path, append([]string{"-w", dir, "-c", config}, args...)...)
		cmd.Dir = dir
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(dir, "home"), "USER=git"}
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
		return cmd
	}
	run := func(args ...string) string {
		output, err := command(args...).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args[0], err, output)
		}
		return string(output)
	}
	run("migrate")
	output := run("admin", "user", "create", "--admin", "--username", GiteaUser, "--email", GiteaUser+"@example.com",
		"--password", rand.Text(), "--must-change-password=false", "--access-token")
	if token = giteaToken.FindString(output); token == "" {
		t.Fatalf("gitea gave no token:\n%s", output)
	}
	start(t, command("web"), address)
	return "http://" + address, token
}

// ordinaryOwner gives the files to "nobody" if the test runs as root, which
// Gitea refuses to be, and returns whom to run as. Nil is the test's own user.
func ordinaryOwner(t testing.TB, files ...string) *syscall.Credential {
	t.Helper()
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	// On Unix both are decimal numbers.
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	for _, file := range files {
		if err := os.Chown(file, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
}
