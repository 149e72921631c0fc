// Package pgtest runs one PostgreSQL server for the tests of a package. It
// starts on first use, on a loopback port and with its data in a temporary
// folder. The package's TestMain calls [Stop].
package pgtest

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
)

// server is guarded by its mutex.
var server struct {
	sync.Mutex
	programs string
	dir      string
	port     int
	process  *exec.Cmd
	schemas  int
}

// URL returns the address of a new, empty schema, to which further "&name=value"
// settings may be added. Without PostgreSQL on PATH the test is skipped, or
// fails where CI is set.
func URL(t testing.TB) string {
	t.Helper()
	server.Lock()
	defer server.Unlock()
	if server.dir == "" {
		create(t)
		start(t)
	}
	server.schemas++
	schema := "test" + strconv.Itoa(server.schemas)
	if _, err := Open(t, serverURL()).Exec("CREATE SCHEMA " + schema); err != nil {
		t.Fatal(err)
	}
	return serverURL() + "&search_path=" + schema
}

// Open connects to url until the test ends.
func Open(t testing.TB, url string) *sql.DB {
	t.Helper()
	db, err := sql.Open("pgx", url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// Crash ends the server with no checkpoint, and returns once it has recovered.
// The test that calls it must not be parallel.
func Crash(t testing.TB) {
	t.Helper()
	server.Lock()
	defer server.Unlock()
	quit()
	start(t)
}

// Stop ends the server, if one was started, and deletes its data.
func Stop() {
	server.Lock()
	defer server.Unlock()
	quit()
	os.RemoveAll(server.dir)
}

func serverURL() string { return urlAt(server.port) }

func urlAt(port int) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", port)
}

func find(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	must(t, err)
	return path
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func create(t testing.TB) {
	t.Helper()
	initdb, err := filepath.EvalSymlinks(find(t, "initdb"))
	must(t, err)
	server.programs, server.port = filepath.Dir(initdb), freePort(t)
	server.dir, err = os.MkdirTemp("", "pgtest")
	must(t, err)
	if output, err := command(t, "initdb", "-A", "trust", "-U", "postgres", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
}

func start(t testing.TB) {
	t.Helper()
	// The test's processes and the server's may crash, but the machine does not.
	process := command(t, "postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(server.port), "-k", "", "-F")
	must(t, process.Start())
	server.process = process
	await(t, serverURL())
}

func await(t testing.TB, url string) {
	t.Helper()
	db := Open(t, url)
	for begin := time.Now(); db.Ping() != nil; time.Sleep(20 * time.Millisecond) {
		if time.Since(begin) > 2*time.Minute {
			t.Fatalf("%s did not start: %v", url, db.Ping())
		}
	}
}

func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(server.programs, program), append(args, "-D", server.dir)...)
	cmd.Dir = server.dir
	must(t, confine(cmd))
	return cmd
}

func quit() {
	if server.process == nil {
		return
	}
	if server.process.Process.Signal(syscall.SIGQUIT) != nil {
		_ = server.process.Process.Kill()
	}
	_ = server.process.Wait()
	server.process = nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
