package servers

import (
	"net"
	"os/exec"
	"testing"
)

// Prism starts a mock of the document that checks each request against it, and
// returns its base URL. A mock forwards nothing to the document's own servers,
// but it does call callbacks, so give it a document that has none.
func Prism(t testing.TB, document string) string {
	t.Helper()
	path, address := program(t, "prism"), freeAddress(t)
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		t.Fatal(err)
	}
	start(t, exec.Command(path, "mock", "--multiprocess=false", "-h", host, "-p", port, document), address)
	return "http://" + address
}
