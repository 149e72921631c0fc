// Package realapis tests clients generated from real documents. Each test
// generates a client into a temporary module, and there runs a driver: a test
// package of testdata that imports the client as "driver/api". The programs of
// testdata/tasks do the same work with such a client and with a vendor's SDK.
//
// Documents come from $TENAZ_CORPUS, or from ../shared/corpus beside the
// repository. Without a corpus, the tests that need it are skipped.
package realapis
