package rivals

import (
	"context"

	"github.com/ogen-go/ogen/ogenerrors"

	"github.com/tenaz-go/tenaz/golden/interop/peers/ogenapi"
)

type ogen struct{ api *ogenapi.Client }

func newOgen(s Setup) (Client, error) {
	api, err := ogenapi.NewClient(s.BaseURL, ogenSecurity{s}, ogenapi.WithClient(s.generatedClient()))
	return ogen{api}, err
}

type ogenSecurity struct{ setup Setup }

func (s ogenSecurity) skipUnless(scheme Scheme) error {
	if s.setup.Scheme != scheme {
		return ogenerrors.ErrSkipClientSecurity
	}
	return nil
}

func (s ogenSecurity) BearerAuth(context.Context, ogenapi.OperationName) (ogenapi.BearerAuth, error) {
	if s.setup.Scheme == OAuthTransport {
		return ogenapi.BearerAuth{}, nil // ogen sends nothing without a scheme; the transport replaces it
	}
	return ogenapi.BearerAuth{Token: s.setup.token()}, s.skipUnless(Bearer)
}

func (s ogenSecurity) HeaderKey(context.Context, ogenapi.OperationName) (ogenapi.HeaderKey, error) {
	return ogenapi.HeaderKey{APIKey: Secret}, s.skipUnless(HeaderKey)
}

func (s ogenSecurity) QueryKey(context.Context, ogenapi.OperationName) (ogenapi.QueryKey, error) {
	return ogenapi.QueryKey{APIKey: Secret}, s.skipUnless(QueryKey)
}

func (ogen) body(order Order) *ogenapi.Order { return &ogenapi.Order{Item: order.Item, Quantity: 1} }

func (c ogen) CreateOrder(ctx context.Context, order Order) error {
	_, err := c.api.CreateOrder(ctx, c.body(order), ogenapi.CreateOrderParams{IdempotencyKey: order.key()})
	return err
}

func (c ogen) CreatePayment(ctx context.Context, order Order) error {
	_, err := c.api.CreatePayment(ctx, c.body(order), ogenapi.CreatePaymentParams{IdempotencyKey: order.key()})
	return err
}

func (c ogen) CreateGift(ctx context.Context, order Order) error {
	_, err := c.api.CreateGift(ctx, c.body(order))
	return err
}

func (c ogen) ReplaceOrder(ctx context.Context, id, etag string, order Order) error {
	_, err := c.api.ReplaceOrder(ctx, c.body(order), ogenapi.ReplaceOrderParams{ID: id, IfMatch: etag, IdempotencyKey: order.key()})
	return err
}

func (c ogen) GetOrder(ctx context.Context, id string) error {
	_, err := c.api.GetOrder(ctx, ogenapi.GetOrderParams{ID: id})
	return err
}

func (c ogen) ListOrders(ctx context.Context) (int, error) {
	return walk(func(after *string) (ids []string, more bool, err error) {
		var params ogenapi.ListOrdersParams
		if after != nil {
			params.StartingAfter.SetTo(*after)
		}
		page, err := c.api.ListOrders(ctx, params)
		if err != nil {
			return nil, false, err
		}
		for _, order := range page.Data {
			ids = append(ids, order.ID.Value)
		}
		return ids, page.HasMore, nil
	})
}

func (c ogen) ListProjects(ctx context.Context) (int, error) {
	projects, err := c.api.ListProjects(ctx)
	return len(projects), err
}

func (c ogen) SaveBlob(ctx context.Context, id, path string) error {
	body, err := c.api.ReadBlob(ctx, ogenapi.ReadBlobParams{Blob: id})
	if err != nil {
		return err
	}
	return save(path, body)
}
