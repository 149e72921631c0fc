// Package servers starts real servers for tests. Each listens on a free
// loopback port, keeps its data in a temporary folder, and stops when its test
// ends.
package servers

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// startLimit is generous because a loaded machine starts programs slowly.
const startLimit = 2 * time.Minute

// program finds name on PATH. Without it the test is skipped, or fails where
// CI is set.
func program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return path
}

// freeAddress returns a loopback host and port on which nothing listens.
func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

// writeFile creates a file in dir and returns its path.
func writeFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// start runs cmd until the test ends, and returns once it listens on address.
func start(t testing.TB, cmd *exec.Cmd, address string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
	})

	fail := func(what string) {
		output, _ := os.ReadFile(log.Name())
		t.Fatalf("%s %s:\n%s", cmd, what, output)
	}
	deadline := time.After(startLimit)
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return
		}
		select {
		case <-exited:
			fail("exited before it listened")
		case <-deadline:
			fail("did not listen in time")
		case <-time.After(20 * time.Millisecond):
		}
	}
}
