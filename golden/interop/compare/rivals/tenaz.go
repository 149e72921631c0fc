package rivals

import (
	"context"
	"log/slog"

	"github.com/tenaz-go/tenaz/golden/interop/peers/tenazapi"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

type tenaz struct {
	api       *tenazapi.Client
	journaled bool
}

func newTenaz(s Setup) (Client, error) {
	credential := map[Scheme]func(string) runtime.ClientOption{
		Bearer: tenazapi.WithBearerAuth, HeaderKey: tenazapi.WithHeaderKey, QueryKey: tenazapi.WithQueryKey,
	}[s.Scheme]
	logs := slog.DiscardHandler
	if s.Log != nil {
		logs = slog.NewTextHandler(s.Log, nil)
	}
	opts := []runtime.ClientOption{
		credential(Secret), runtime.WithLogger(slog.New(logs)), runtime.WithRetry(runtime.Retry{Stall: s.Patience}),
	}
	if s.JournalDir != "" {
		entries, err := journal.Open(s.JournalDir)
		if err != nil {
			return nil, err
		}
		opts = append(opts, runtime.WithJournal(entries, "shop"))
	}
	api, err := tenazapi.New(s.BaseURL, opts...)
	return tenaz{api, s.JournalDir != ""}, err
}

func (tenaz) body(order Order) tenazapi.Order { return tenazapi.Order{Item: order.Item, Quantity: 1} }

func (c tenaz) CreateOrder(ctx context.Context, order Order) error {
	var opts []runtime.CallOption
	if order.Key != "" {
		opts = append(opts, runtime.WithKey(order.Key))
	} else if c.journaled {
		opts = append(opts, runtime.Once(order.Item))
	}
	_, err := c.api.CreateOrder(ctx, &tenazapi.CreateOrderParams{Body: c.body(order)}, opts...)
	return err
}

func (c tenaz) CreateGift(ctx context.Context, order Order) error {
	_, err := c.api.CreateGift(ctx, &tenazapi.CreateGiftParams{Body: c.body(order)})
	return err
}

func (c tenaz) ReplaceOrder(ctx context.Context, id, etag string, order Order) error {
	_, err := c.api.ReplaceOrder(ctx, id, &tenazapi.ReplaceOrderParams{Body: c.body(order)}, runtime.IfMatch(runtime.ETag(etag)))
	return err
}

func (c tenaz) GetOrder(ctx context.Context, id string) error {
	_, err := c.api.GetOrder(ctx, id, nil)
	return err
}

func (c tenaz) ListProjects(ctx context.Context) (int, error) {
	result, err := c.api.ListProjects(ctx, nil)
	if err != nil {
		return 0, err
	}
	return len(result.Body), nil
}

func (c tenaz) SaveBlob(ctx context.Context, id, path string) error {
	return c.api.ReadBlobVerified(id, nil).SaveTo(ctx, path)
}
