package driver

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"driver/api"
)

// checkout makes an order for each request id that is new or missing, as PayPal
// does, and loses its first response.
type checkout struct {
	mu     sync.Mutex
	orders []string // the request id of each
	keys   []string
	bodies []string
}

func (c *checkout) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method+" "+r.URL.Path != "POST /v2/checkout/orders" || r.Header.Get("Authorization") != "Bearer token" {
		http.Error(w, "unexpected request", http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := r.Header.Get("PayPal-Request-Id")
	c.keys, c.bodies = append(c.keys, key), append(c.bodies, string(body))
	status := http.StatusOK
	if key == "" || !slices.Contains(c.orders, key) {
		c.orders, status = append(c.orders, key), http.StatusCreated
	}
	if len(c.keys) == 1 {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"id":"ORDER-%d","status":"CREATED"}`, slices.Index(c.orders, key)+1)
}

func TestLostResponseCreatesOneOrderUnderOneRequestID(t *testing.T) {
	paypal := &checkout{}
	server := httptest.NewServer(paypal)
	defer server.Close()
	client, err := api.New(server.URL, api.WithOAuth2("token"))
	if err != nil {
		t.Fatal(err)
	}

	created, err := client.OrdersCreate(t.Context(), &api.OrdersCreateParams{Body: api.OrderRequest{
		Intent:        "CAPTURE",
		PurchaseUnits: []api.PurchaseUnitRequest{{Amount: api.AmountWithBreakdown{CurrencyCode: "BRL", Value: "10.00"}}},
	}})
	if err != nil {
		t.Fatal(err)
	}

	paypal.mu.Lock()
	defer paypal.mu.Unlock()
	if len(paypal.orders) != 1 || *created.Body.ID != "ORDER-1" {
		t.Errorf("%d orders, and the client got %s", len(paypal.orders), *created.Body.ID)
	}
	if created.Key == "" || !slices.Equal(paypal.keys, []string{created.Key, created.Key}) {
		t.Fatalf("request ids %q, want %q twice", paypal.keys, created.Key)
	}
	if paypal.bodies[0] != paypal.bodies[1] || !strings.Contains(paypal.bodies[0], `"currency_code":"BRL"`) {
		t.Errorf("bodies %q", paypal.bodies)
	}
}
