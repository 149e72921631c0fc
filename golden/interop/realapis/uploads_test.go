//go:build unix

package realapis

import "testing"

// The clients have their profiles and no overlay. The servers are written from
// the vendors' documentation, and not from those profiles.
func TestUploadsAgainstVendorsDocumentedServers(t *testing.T) {
	m := newModule(t, "uploads")
	m.generate("openai", corpusDocument(t, "openai"), "--include", "createUpload")
	m.generate("box", corpusDocument(t, "box"), "--include", "post_files_upload_sessions", "--include", "post_files_id_upload_sessions")
	m.generate("lakefs", corpusDocument(t, "lakefs"), "--profile", "lakefs", "--include", "createPresignMultipartUpload")
	m.run()
}
