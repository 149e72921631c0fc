package servers

import (
	"os"
	"os/exec"
	"testing"
)

// Node runs a script with arguments and returns what it prints. The script finds
// an npm package on NODE_PATH as the folder pkg. Without that package the test is
// skipped, or fails where CI is set.
func Node(t testing.TB, npmPackage, script string, args ...string) []byte {
	t.Helper()
	node := program(t, "node")
	const find = `const path = require("path"), fs = require("fs");
		const pkg = (process.env.NODE_PATH ?? "").split(path.delimiter).map(dir => path.resolve(dir, process.argv[1])).find(fs.existsSync);
		if (!pkg) process.exit(77);`
	cmd := exec.Command(node, append([]string{"-e", find + script, npmPackage}, args...)...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if cmd.ProcessState.ExitCode() == 77 && os.Getenv("CI") == "" {
		t.Skipf("%s is not on NODE_PATH", npmPackage)
	}
	if err != nil {
		t.Fatalf("node with %s: %v", npmPackage, err)
	}
	return output
}
