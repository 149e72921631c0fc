package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/golden/catalogoserver"
)

// serve runs the API of openapi/catalogo.yaml until ctx ends. Its token is
// public, so it listens only on loopback.
func serve(ctx context.Context, out io.Writer) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := &http.Server{Handler: catalogoserver.New(), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintf(out, "export API_URL=http://%s API_TOKEN=%s\n", listener.Addr(), catalogoserver.Token)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
