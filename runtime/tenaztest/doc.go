// Package tenaztest helps to test programs that use a generated client.
//
// A [Transport] puts faults between the client and a server, [Idempotent] makes
// a fake server honour idempotency keys, and [APIError] is what a fake of the
// client returns. [Deliver] signs and sends a webhook, and [TestJournal]
// checks a journal of your own.
package tenaztest
