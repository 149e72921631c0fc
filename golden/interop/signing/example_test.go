// Package signing_test signs a generated client's requests with a vendor's own library.
package signing_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/tenaz-go/tenaz/golden/fixtures/calls"
	"github.com/tenaz-go/tenaz/runtime"
)

// signatureV4 returns a signer for one service in one region.
func signatureV4(provider aws.CredentialsProvider, service, region string) func(context.Context, *runtime.Message) error {
	signer := v4.NewSigner()
	return func(ctx context.Context, m *runtime.Message) error {
		credentials, err := provider.Retrieve(ctx)
		if err != nil {
			return err
		}
		payload := "UNSIGNED-PAYLOAD" // for a stream; only some services, such as S3, accept it
		if m.Body != nil {
			payload = fmt.Sprintf("%x", sha256.Sum256(m.Body))
		}
		m.Header.Set("X-Amz-Content-Sha256", payload)
		// The SDK writes to the message's header. It gets a copy of the URL, whose query it rewrites.
		request := &http.Request{Method: m.Method, URL: new(*m.URL), Header: m.Header}
		return signer.SignHTTP(ctx, credentials, request, payload, service, region, time.Now())
	}
}

// Each attempt is signed afresh, so a repeat has the time and credentials of its own moment.
func Example_awsSignatureV4() {
	server := httptest.NewServer(gateway())
	defer server.Close()

	// In a program, this is the Credentials of config.LoadDefaultConfig.
	provider := aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return account, nil })
	client, err := calls.New(server.URL, runtime.WithSigner(signatureV4(provider, "execute-api", "eu-west-1")))
	if err != nil {
		log.Panic(err)
	}
	made, err := client.CreateOrder(context.Background(), &calls.CreateOrderParams{Body: calls.Order{Item: "kettle"}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("ordered a", made.Body.Item)
	// Output:
	// attempt 1: the signature holds, and covers the key
	// attempt 2: the signature holds, and covers the key
	// ordered a kettle
}
