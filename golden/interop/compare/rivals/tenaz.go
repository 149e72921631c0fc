package rivals

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/tenaz-go/tenaz/golden/interop/peers/tenazapi"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

type tenaz struct {
	api   *tenazapi.Client
	setup Setup
}

func newTenaz(s Setup) (Client, error) {
	logs := slog.DiscardHandler
	if s.Log != nil {
		logs = slog.NewTextHandler(s.Log, nil)
	}
	opts := []runtime.ClientOption{runtime.WithLogger(slog.New(logs)), runtime.WithRetry(runtime.Retry{Stall: s.Patience})}
	switch {
	case s.Scheme == HeaderKey:
		opts = append(opts, tenazapi.WithHeaderKey(Secret))
	case s.Scheme == QueryKey:
		opts = append(opts, tenazapi.WithQueryKey(Secret))
	case s.Scheme == Bearer && s.Token == nil:
		opts = append(opts, tenazapi.WithBearerAuth(Secret))
	case s.Scheme == Bearer:
		opts = append(opts, tenazapi.WithBearerAuthFunc(func(context.Context) (string, error) { return s.Token(), nil }))
	}
	if s.HTTP2 || s.Scheme == OAuthTransport {
		opts = append(opts, runtime.WithHTTPClient(&http.Client{Transport: s.transport()}))
	}
	if s.JournalDir != "" {
		entries, err := journal.Open(s.JournalDir)
		if err != nil {
			return nil, err
		}
		opts = append(opts, runtime.WithJournal(entries, "shop"))
	}
	api, err := tenazapi.New(s.BaseURL, opts...)
	return tenaz{api, s}, err
}

func (tenaz) body(order Order) tenazapi.Order { return tenazapi.Order{Item: order.Item, Quantity: 1} }

func (c tenaz) options(order Order) []runtime.CallOption {
	switch {
	case c.setup.JournalDir != "":
		return []runtime.CallOption{runtime.Once(order.Item)}
	case order.Key != "":
		return []runtime.CallOption{runtime.WithKey(order.Key)}
	}
	return nil
}

func (c tenaz) CreateOrder(ctx context.Context, order Order) error {
	_, err := c.api.CreateOrder(ctx, &tenazapi.CreateOrderParams{Body: c.body(order)}, c.options(order)...)
	return err
}

func (c tenaz) CreatePayment(ctx context.Context, order Order) error {
	_, err := c.api.CreatePayment(ctx, &tenazapi.CreatePaymentParams{Body: c.body(order)}, c.options(order)...)
	return err
}

func (c tenaz) CreateGift(ctx context.Context, order Order) error {
	_, err := c.api.CreateGift(ctx, &tenazapi.CreateGiftParams{Body: c.body(order)}, c.options(order)...)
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

func (c tenaz) ListOrders(ctx context.Context) (count int, _ error) {
	for _, err := range c.api.ListOrdersAll(ctx, nil) {
		if err != nil {
			return count, err
		}
		count++
	}
	return count, nil
}

func (c tenaz) ListProjects(ctx context.Context) (int, error) {
	result, err := c.api.ListProjects(ctx, nil)
	if err != nil {
		return 0, err
	}
	return len(result.Body), nil
}

func (c tenaz) SaveBlob(ctx context.Context, id, path string) error {
	if c.setup.NoDigest {
		_, err := c.api.ReadBlobResumable(id, nil).SaveTo(ctx, path)
		return err
	}
	return c.api.ReadBlobVerified(id, nil).SaveTo(ctx, path)
}
