package pgtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// PooledURL is like [URL], but leads through a PgBouncer in transaction mode
// that shares so many sessions among all its clients.
func PooledURL(t testing.TB, sessions int) string {
	t.Helper()
	program := find(t, "pgbouncer")
	_, schema, _ := strings.Cut(URL(t), "&search_path=")
	// The parent of t.TempDir is closed to other users.
	dir, err := os.MkdirTemp("", "pgbouncer")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })

	port := freePort(t)
	must(t, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), fmt.Appendf(nil, `[databases]
postgres = host=127.0.0.1 port=%d user=postgres connect_query='SET search_path = %s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = %d
server_round_robin = 1
`, server.port, schema, port, sessions), 0o644))
	pooler := exec.Command(program, "pgbouncer.ini")
	pooler.Dir = dir
	must(t, confine(pooler))
	must(t, pooler.Start())
	t.Cleanup(func() {
		_ = pooler.Process.Kill()
		_ = pooler.Wait()
	})
	await(t, urlAt(port))
	return urlAt(port)
}
