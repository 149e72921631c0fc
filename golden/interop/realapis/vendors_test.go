//go:build unix

package realapis

import "testing"

// The clients have their profiles and no overlay. The servers are written from
// the vendors' documentation, and not from those profiles.
func TestProfilesAgainstVendorsDocumentedServers(t *testing.T) {
	m := newModule(t, "vendors")
	m.generate("stripe", corpusDocument(t, "stripe"), "--include", "PostCharges", "--include", "DeleteCustomersCustomer")
	m.generate("adyen", corpusDocument(t, "adyen-checkout"), "--include", "post-payments-paymentPspReference-refunds")
	m.generate("line", corpusDocument(t, "line-messaging"), "--include", "pushMessage", "--include", "replyMessage")
	m.generate("paypal", corpusDocument(t, "paypal-orders"), "--include", "orders.create")
	m.generate("svix", corpusDocument(t, "svix"), "--profile", "svix", "--include", "v1.message.create")
	m.generate("github", corpusDocument(t, "github"), "--include", "issues/get-label", "--include", "issues/create-label")
	m.run()
}
