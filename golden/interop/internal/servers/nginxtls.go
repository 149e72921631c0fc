package servers

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"testing"
)

// NginxTLS starts nginx with further directives for its server block, speaking
// HTTP/1.1 and HTTP/2 over TLS. It returns its host and port, and the roots
// that trust it.
func NginxTLS(t testing.TB, serverBlock string) (address string, roots *x509.CertPool) {
	t.Helper()
	// httptest has a certificate for loopback addresses.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	both := writeFile(t, t.TempDir(), "tls.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))+
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	address, roots = freeAddress(t), x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	Nginx(t, "", fmt.Sprintf("listen %s ssl http2; ssl_certificate %s; ssl_certificate_key %[2]s; %s", address, both, serverBlock))
	return address, roots
}
