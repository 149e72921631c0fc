//go:build unix

package realapis

import "testing"

func TestPayPalClient(t *testing.T) {
	generate(t, "paypal", corpusDocument(t, "paypal-orders")).run()
}
