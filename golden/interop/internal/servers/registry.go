package servers

import (
	"fmt"
	"os/exec"
	"testing"
)

const registryConfig = `version: 0.1
log: {level: error, accesslog: {disabled: true}}
storage: {filesystem: {rootdirectory: %q}}
http: {addr: %q}
`

// Registry starts an empty Distribution registry and returns its base URL.
func Registry(t testing.TB) string {
	t.Helper()
	path, address := program(t, "docker-registry"), freeAddress(t)
	config := writeFile(t, t.TempDir(), "config.yml", fmt.Sprintf(registryConfig, t.TempDir(), address))
	start(t, exec.Command(path, "serve", config), address)
	return "http://" + address
}
