package rivals

import (
	"context"
	"fmt"
	"net/http"

	"github.com/oapi-codegen/oapi-codegen/v2/pkg/securityprovider"

	"github.com/tenaz-go/tenaz/golden/interop/peers/oapiapi"
)

type oapiCodegen struct{ api *oapiapi.ClientWithResponses }

func newOapiCodegen(s Setup) (Client, error) {
	opts := []oapiapi.ClientOption{oapiapi.WithHTTPClient(s.generatedClient())}
	switch s.Scheme {
	case Bearer:
		opts = append(opts, oapiapi.WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
			r.Header.Set("Authorization", "Bearer "+s.token())
			return nil
		}))
	case HeaderKey, QueryKey:
		place, name := "header", headerKeyName
		if s.Scheme == QueryKey {
			place, name = "query", queryKeyName
		}
		provider, err := securityprovider.NewSecurityProviderApiKey(place, name, Secret)
		if err != nil {
			return nil, err
		}
		opts = append(opts, oapiapi.WithRequestEditorFn(provider.Intercept))
	}
	api, err := oapiapi.NewClientWithResponses(s.BaseURL, opts...)
	return oapiCodegen{api}, err
}

func oapiOrder(order Order) oapiapi.Order { return oapiapi.Order{Item: order.Item, Quantity: 1} }

func oapiIDs(orders []oapiapi.Order) (ids []string) {
	for _, order := range orders {
		ids = append(ids, *order.Id)
	}
	return ids
}

// decoded makes an error of any response without the result, which
// oapi-codegen leaves to its caller.
func decoded[T any](resp interface {
	GetJSON200() *T
	Status() string
}, err error) error {
	if err == nil && resp.GetJSON200() == nil {
		return fmt.Errorf("no result in the response %s", resp.Status())
	}
	return err
}

func (c oapiCodegen) CreateOrder(ctx context.Context, order Order) error {
	return decoded(c.api.CreateOrderWithResponse(ctx, &oapiapi.CreateOrderParams{IdempotencyKey: order.key()}, oapiOrder(order)))
}

func (c oapiCodegen) CreatePayment(ctx context.Context, order Order) error {
	return decoded(c.api.CreatePaymentWithResponse(ctx, &oapiapi.CreatePaymentParams{IdempotencyKey: order.key()}, oapiOrder(order)))
}

func (c oapiCodegen) CreateGift(ctx context.Context, order Order) error {
	return decoded(c.api.CreateGiftWithResponse(ctx, oapiOrder(order)))
}

func (c oapiCodegen) ReplaceOrder(ctx context.Context, id, etag string, order Order) error {
	params := &oapiapi.ReplaceOrderParams{IdempotencyKey: order.key(), IfMatch: etag}
	return decoded(c.api.ReplaceOrderWithResponse(ctx, id, params, oapiOrder(order)))
}

func (c oapiCodegen) GetOrder(ctx context.Context, id string) error {
	return decoded(c.api.GetOrderWithResponse(ctx, id))
}

func (c oapiCodegen) ListOrders(ctx context.Context) (int, error) {
	return walk(func(after *string) ([]string, bool, error) {
		resp, err := c.api.ListOrdersWithResponse(ctx, &oapiapi.ListOrdersParams{StartingAfter: after})
		if err := decoded(resp, err); err != nil {
			return nil, false, err
		}
		return oapiIDs(resp.JSON200.Data), resp.JSON200.HasMore, nil
	})
}

func (c oapiCodegen) ListProjects(ctx context.Context) (int, error) {
	resp, err := c.api.ListProjectsWithResponse(ctx)
	if err := decoded(resp, err); err != nil {
		return 0, err
	}
	return len(*resp.JSON200), nil
}

func (c oapiCodegen) SaveBlob(ctx context.Context, id, path string) error {
	resp, err := c.api.ReadBlob(ctx, id)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("no blob in the response %s", resp.Status)
	}
	return save(path, resp.Body)
}
