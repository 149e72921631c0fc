package catalogo_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// startServer stands in for the real API.
func startServer() (client *catalogo.Client, server *catalogoserver.Server, stop func()) {
	server = catalogoserver.New()
	listening := httptest.NewServer(server)
	client, err := catalogo.New(listening.URL, catalogo.WithBearerAuth(catalogoserver.Token))
	if err != nil {
		log.Fatal(err)
	}
	return client, server, listening.Close
}

// A write whose response is lost is sent again under the same key.
func ExampleClient_CreateOrder() {
	client, server, stop := startServer()
	defer stop()
	server.Inject(catalogoserver.LoseResponse)

	created, err := client.CreateOrder(context.Background(), &catalogo.CreateOrderParams{Body: catalogo.Order{
		Cliente: "loja-42",
		Itens:   []catalogo.OrderItem{{SKU: "cafe", Quantidade: 2}},
	}})
	if err != nil {
		panic(err)
	}
	fmt.Println("attempts:", created.Attempts, "replayed:", created.Replayed, "orders:", len(server.Ledger()))
	// Output: attempts: 2 replayed: true orders: 1
}

// Of two writers who read the same version, the second is told to read again.
func ExampleClient_ReplaceOrder() {
	client, _, stop := startServer()
	defer stop()
	ctx := context.Background()
	read, err := client.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: orderOf("loja-42")})
	if err != nil {
		panic(err)
	}

	for _, quantity := range []int64{3, 5} {
		read.Body.Itens[0].Quantidade = quantity
		_, err := client.ReplaceOrder(ctx, *read.Body.ID, &catalogo.ReplaceOrderParams{Body: read.Body}, runtime.IfMatch(read.ETag))
		switch {
		case errors.Is(err, catalogo.CodeVersaoDivergente):
			fmt.Println(quantity, "refused: the order has changed")
		case err != nil:
			panic(err)
		default:
			fmt.Println(quantity, "stored")
		}
	}
	// Output:
	// 3 stored
	// 5 refused: the order has changed
}

// A caller who stores the key can send the same write again at any later time
// within the key's lifetime.
func ExampleNewKey() {
	client, _, stop := startServer()
	defer stop()
	key := catalogo.NewKey("createOrder")
	params := &catalogo.CreateOrderParams{Body: orderOf("loja-42")}

	for _, option := range []runtime.CallOption{runtime.WithKey(key), runtime.ResumeKey(key)} {
		created, err := client.CreateOrder(context.Background(), params, option)
		if err != nil {
			panic(err)
		}
		fmt.Println("order", *created.Body.ID, "replayed:", created.Replayed)
	}
	// Output:
	// order 1 replayed: false
	// order 1 replayed: true
}

func ExampleCodeOf() {
	client, _, stop := startServer()
	defer stop()

	_, err := client.CreateOrder(context.Background(), &catalogo.CreateOrderParams{Body: catalogo.Order{
		Cliente: "loja-42",
		Itens:   []catalogo.OrderItem{{SKU: "cafe", Quantidade: 0}},
	}})
	if e, ok := errors.AsType[*runtime.Error](err); ok {
		fmt.Println(e.Status, catalogo.CodeOf(err), e.Field, e.Outcome == runtime.Rejected)
	}
	// Output: 422 REQUISICAO_INVALIDA itens[0].quantidade true
}
