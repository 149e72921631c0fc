package main

import (
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/tenaz-go/tenaz/golden/catalogo"
)

func TestServeAnswersAtWhatItPrintsUntilItIsStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := serve(ctx, out)
		out.CloseWithError(err)
		ended <- err
	}()

	var port int
	var token string
	if _, err := fmt.Fscanf(printed, "export API_URL=http://127.0.0.1:%d API_TOKEN=%s\n", &port, &token); err != nil {
		t.Fatal(err)
	}
	client, err := catalogo.New(fmt.Sprint("http://127.0.0.1:", port), catalogo.WithBearerAuth(token))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.ListOrders(ctx, nil); err != nil {
		t.Error(err)
	}
	stop()
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
