package signing_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

var account = aws.Credentials{AccessKeyID: "EXAMPLE", SecretAccessKey: "example-secret", SessionToken: "example-session"}

// gateway signs what has arrived and compares, as AWS does. It is busy at first.
func gateway() http.HandlerFunc {
	var attempts atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, list, _ := strings.Cut(r.Header.Get("Authorization"), "SignedHeaders=")
		list, _, _ = strings.Cut(list, ",")
		covered := strings.Split(list, ";")
		arrived := &http.Request{Method: r.Method, URL: r.URL, Host: r.Host, Header: http.Header{}}
		for name, values := range r.Header {
			if slices.Contains(covered, strings.ToLower(name)) {
				arrived.Header[name] = values
			}
		}
		at, _ := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
		err := v4.NewSigner().SignHTTP(r.Context(), account, arrived, fmt.Sprintf("%x", sha256.Sum256(body)), "execute-api", "eu-west-1", at)
		if err != nil || arrived.Header.Get("Authorization") != r.Header.Get("Authorization") || !slices.Contains(covered, "idempotency-key") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		attempt := attempts.Add(1)
		fmt.Printf("attempt %d: the signature holds, and covers the key\n", attempt)
		if attempt == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(body)
	}
}
