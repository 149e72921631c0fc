package catalogo_test

import (
	"errors"
	"log/slog"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

var (
	quickRepeats = runtime.WithRetry(runtime.Retry{BaseDelay: time.Microsecond, MaxDelay: time.Millisecond})
	quiet        = runtime.WithLogger(slog.New(slog.DiscardHandler))
)

// shop is a running server and a client of its default company.
type shop struct {
	*catalogo.Client
	t      *testing.T
	server *catalogoserver.Server
	url    string
}

func openShop(t *testing.T) shop {
	server := catalogoserver.New()
	listening := httptest.NewServer(server)
	t.Cleanup(listening.Close)
	return shop{t: t, server: server, url: listening.URL}.as(catalogoserver.Token)
}

func (s shop) as(token string, opts ...runtime.ClientOption) shop {
	s.Client = must(catalogo.New(s.url, append(opts, catalogo.WithBearerAuth(token), quickRepeats, quiet)...))
	return s
}

func (s shop) asCompany(c catalogoserver.Company) shop {
	s.server.AddCompany(c)
	return s.as(s.server.Issue(catalogoserver.Credential{Company: c.Name}))
}

func (s shop) order(customer string, opts ...runtime.CallOption) (*catalogo.CreateOrderResult, error) {
	return s.CreateOrder(s.t.Context(), &catalogo.CreateOrderParams{Body: orderOf(customer)}, opts...)
}

func (s shop) reassign(id, customer string, etag runtime.ETag, opts ...runtime.CallOption) (*catalogo.ReplaceOrderResult, error) {
	return s.ReplaceOrder(s.t.Context(), id, &catalogo.ReplaceOrderParams{Body: orderOf(customer)}, runtime.IfMatch(etag), opts...)
}

func (s shop) ingest() string {
	return must(s.OpenIngestion(s.t.Context(), nil)).Body.ID
}

func (s shop) batch(ingestion string, sequence int64, products ...catalogo.Product) error {
	return errorOf(s.AddBatch(s.t.Context(), ingestion, &catalogo.AddBatchParams{Body: catalogo.Batch{Sequencia: sequence, Produtos: products}}))
}

func (s shop) wantEffects(want int) {
	s.t.Helper()
	if ledger := s.server.Ledger(); len(ledger) != want {
		s.t.Errorf("ledger = %v, want %d effects", ledger, want)
	}
}

func orderOf(customer string) catalogo.Order {
	return catalogo.Order{Cliente: customer, Itens: []catalogo.OrderItem{{SKU: "cafe", Quantidade: 1}}}
}

var (
	coffee       = catalogo.Product{SKU: "cafe", Nome: "Café", Ncm: new("09012100")}
	unclassified = catalogo.Product{SKU: "caneca", Nome: "Caneca"}
	webhook      = &catalogo.CreateWebhookParams{Body: catalogo.Webhook{URL: "https://loja.example/eventos"}}
)

// must is for the steps that only prepare a test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func detailOf(t *testing.T, err error) *runtime.Error {
	t.Helper()
	detail, ok := errors.AsType[*runtime.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *runtime.Error", err)
	}
	return detail
}
