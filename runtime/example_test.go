package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	api "github.com/tenaz-go/tenaz/golden/fixtures/calls"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/tenaztest"
)

var (
	ctx    = context.Background()
	kettle = &api.CreateOrderParams{Body: api.Order{Item: "kettle"}}
)

// shop returns a client of a server that prints each order that it places. The
// faults hit its first requests.
func shop(faults []tenaztest.Fault, opts ...runtime.ClientOption) *api.Client {
	server := httptest.NewServer(tenaztest.Idempotent("Idempotency-Key", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if tag := r.Header.Get("If-Match"); tag != "" && tag != `"v2"` {
			http.Error(w, `{"error": {"code": "STALE"}}`, http.StatusPreconditionFailed)
			return
		}
		if r.Method == http.MethodPost {
			fmt.Println("the server places an order" + r.Header.Get("X-Note"))
		}
		w.Header().Set("ETag", `"v2"`)
		_, _ = io.WriteString(w, `{"item": "kettle"}`)
	})))
	client, err := api.New(server.URL, append(opts,
		runtime.WithHTTPClient(tenaztest.NewTransport(nil, faults...).Client()), runtime.WithLogger(slog.New(slog.DiscardHandler)))...)
	if err != nil {
		log.Fatal(err)
	}
	return client
}

// A response is lost. The call repeats under its key, and there is one order.
func Example() {
	client := shop([]tenaztest.Fault{tenaztest.LoseResponse()})
	placed, err := client.CreateOrder(ctx, kettle)
	fmt.Println(placed.Body.Item, "after", placed.Attempts, "attempts:", err)
	// Output:
	// the server places an order
	// kettle after 2 attempts: <nil>
}

func ExampleWithRetry() {
	busy := tenaztest.Refuse(http.StatusServiceUnavailable, 0)
	client := shop([]tenaztest.Fault{busy, busy}, runtime.WithRetry(runtime.Retry{Reads: true, BaseDelay: time.Millisecond}))
	read, err := client.GetOrder(ctx, "7", nil)
	fmt.Println(read.Attempts, err)
	// Output: 3 <nil>
}

func ExampleResumeKey() {
	client := shop([]tenaztest.Fault{tenaztest.LoseResponse()}, runtime.WithRetry(runtime.Retry{Attempts: 1}))
	_, err := client.CreateOrder(ctx, kettle)
	if failure, ok := errors.AsType[*runtime.Error](err); ok && failure.Outcome == runtime.Unknown {
		placed, err := client.CreateOrder(ctx, kettle, runtime.ResumeKey(failure.Key))
		fmt.Println("replayed:", placed.Replayed, err)
	}
	// Output:
	// the server places an order
	// replayed: true <nil>
}

func ExampleOnce() {
	dir, _ := os.MkdirTemp("", "journal")
	defer os.RemoveAll(dir)
	j, err := journal.Open(dir)
	if err != nil {
		fmt.Println(err)
		return
	}
	client := shop(nil, runtime.WithJournal(j, "my-shop"))
	for range 2 {
		placed, err := client.CreateOrder(ctx, kettle, runtime.Once("checkout/42"))
		fmt.Println("replayed:", placed.Replayed, err)
	}
	// Output:
	// the server places an order
	// replayed: false <nil>
	// replayed: true <nil>
}

func ExampleIfMatch() {
	client := shop(nil)
	change := &api.ReplaceOrderParams{Body: api.Order{Item: "teapot"}}
	_, err := client.ReplaceOrder(ctx, "7", change, runtime.IfMatch(`"v1"`))
	fmt.Println("stale:", errors.Is(err, api.CodeStale))

	read, _ := client.GetOrder(ctx, "7", nil)
	_, err = client.ReplaceOrder(ctx, "7", change, runtime.IfMatch(read.ETag))
	fmt.Println(err)
	// Output:
	// stale: true
	// <nil>
}

func ExampleError() {
	client := shop([]tenaztest.Fault{tenaztest.Refuse(http.StatusTooManyRequests, time.Hour)})
	_, err := client.CreateOrder(ctx, kettle)
	if failure, ok := errors.AsType[*runtime.Error](err); ok {
		fmt.Println(failure.Kind, failure.Status, failure.Outcome, failure.RetryAfter)
	}
	// Output: api 429 rejected 1h0m0s
}

func ExampleWithHeader() {
	_, err := shop(nil).CreateOrder(ctx, kettle, runtime.WithHeader("X-Note", ", gift-wrapped"))
	fmt.Println(err)
	// Output:
	// the server places an order, gift-wrapped
	// <nil>
}

func ExampleNullable() {
	for _, note := range []runtime.Nullable[string]{{}, runtime.Null[string](), runtime.Some("fragile")} {
		fmt.Println(note.IsSet(), note.IsNull(), note.Or("none"))
	}
	// Output:
	// false false none
	// true true none
	// true false fragile
}
