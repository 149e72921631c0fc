package servers

import (
	"fmt"
	"os/exec"
	"testing"
)

// Without a master there is one process to stop, and it keeps the test's user,
// who can read the temporary folders.
const nginxConfig = `daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {}
http {
	access_log off;
	sendfile on;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi;
	scgi_temp_path scgi;
	%s
	server {
		listen %s;
		%s
	}
}
`

// Nginx starts nginx with further directives for its http block and its one
// server block, and returns its base URL.
func Nginx(t testing.TB, httpBlock, serverBlock string) string {
	t.Helper()
	path, address, dir := program(t, "nginx"), freeAddress(t), t.TempDir()
	config := writeFile(t, dir, "nginx.conf", fmt.Sprintf(nginxConfig, httpBlock, address, serverBlock))
	start(t, exec.Command(path, "-p", dir, "-c", config), address)
	return "http://" + address
}
