package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
)

// placeOrder makes one call to a server that stores the order and then drops
// the connection.
func placeOrder(ctx context.Context, out io.Writer) error {
	shop := catalogoserver.New()
	shop.InjectFunc(func(r *http.Request) catalogoserver.Fault {
		fmt.Fprintf(out, "server: %s %s, Idempotency-Key %s\n", r.Method, r.URL.Path, r.Header.Get("Idempotency-Key"))
		if len(shop.Ledger()) == 0 {
			fmt.Fprintln(out, "server: stores the order, then loses the response")
			return catalogoserver.LoseResponse
		}
		return catalogoserver.NoFault
	})
	server := httptest.NewServer(shop)
	defer server.Close()

	client, err := catalogo.New(server.URL, catalogo.WithBearerAuth(catalogoserver.Token))
	if err != nil {
		return err
	}
	created, err := client.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: catalogo.Order{
		Cliente: "loja-42",
		Itens:   []catalogo.OrderItem{{SKU: "cafe-500g", Quantidade: 2}},
	}})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "client: order %s after %d attempts, replayed: %t\n", *created.Body.ID, created.Attempts, created.Replayed)
	fmt.Fprintf(out, "orders on the server: %d\n", len(shop.Ledger()))
	return nil
}
