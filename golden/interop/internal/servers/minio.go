package servers

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// Bucket is a bucket in MinIO.
type Bucket struct {
	// URL is the server's. A signature covers the host, so to sign links that lead
	// through a proxy, set this to the proxy's URL in a copy.
	URL string
	// Lifetime is how long a link is good. Zero is an hour.
	Lifetime time.Duration

	owner aws.Credentials
}

// MinIO starts MinIO with one empty bucket.
func MinIO(t testing.TB) Bucket {
	t.Helper()
	path, address, dir := program(t, "minio"), freeAddress(t), t.TempDir()
	b := Bucket{URL: "http://" + address, owner: aws.Credentials{AccessKeyID: "tester", SecretAccessKey: rand.Text()}}
	cmd := exec.Command(path, "server", "--quiet", "--address", address, "--certs-dir", filepath.Join(dir, "certs"), filepath.Join(dir, "data"))
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CALLHOME_ENABLE=off",
		"MINIO_ROOT_USER=" + b.owner.AccessKeyID, "MINIO_ROOT_PASSWORD=" + b.owner.SecretAccessKey,
	}
	start(t, cmd, address)

	// It listens before it can store.
	for deadline := time.Now().Add(startLimit); ; time.Sleep(100 * time.Millisecond) {
		_ = b.Put("", http.NoBody, 0, nil) // makes the bucket, or finds it made
		err := b.Put("ready", http.NoBody, 0, nil)
		if err == nil {
			return b
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// Presign returns a link for one method on a key, which may have a query, as in
// "film?uploads". A request to it must carry the headers that were signed.
func (b Bucket) Presign(method, key string, signed http.Header) string {
	req, err := http.NewRequest(method, b.URL+"/bucket/"+key, nil)
	if err != nil {
		panic(err)
	}
	query, _ := url.ParseQuery(req.URL.RawQuery)
	query.Set("X-Amz-Expires", fmt.Sprint(int(cmp.Or(b.Lifetime, time.Hour).Seconds())))
	req.URL.RawQuery = query.Encode()
	if signed != nil {
		req.Header = signed.Clone()
	}
	link, _, err := v4.NewSigner().PresignHTTP(req.Context(), b.owner, req, "UNSIGNED-PAYLOAD", "s3", "us-east-1", time.Now(),
		func(o *v4.SignerOptions) { o.DisableURIPathEscaping, o.DisableHeaderHoisting = true, true })
	if err != nil {
		panic(err)
	}
	return link
}

// Put stores an object in one request, with further headers such as a checksum.
func (b Bucket) Put(key string, content io.Reader, size int64, header http.Header) error {
	req, err := http.NewRequest(http.MethodPut, b.Presign(http.MethodPut, key, header), content)
	if err != nil {
		return err
	}
	if req.ContentLength = size; header != nil {
		req.Header = header
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(resp.Body)
		return fmt.Errorf("PUT %s: %s: %s", key, resp.Status, reason)
	}
	return nil
}
