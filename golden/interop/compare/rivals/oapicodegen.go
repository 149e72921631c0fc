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
	var provider interface {
		Intercept(context.Context, *http.Request) error
	}
	var err error
	switch s.Scheme {
	case Bearer:
		provider, err = securityprovider.NewSecurityProviderBearerToken(Secret)
	case HeaderKey:
		provider, err = securityprovider.NewSecurityProviderApiKey("header", headerKeyName, Secret)
	case QueryKey:
		provider, err = securityprovider.NewSecurityProviderApiKey("query", queryKeyName, Secret)
	}
	if err != nil {
		return nil, err
	}
	api, err := oapiapi.NewClientWithResponses(s.BaseURL, oapiapi.WithHTTPClient(s.generatedClient()), oapiapi.WithRequestEditorFn(provider.Intercept))
	return oapiCodegen{api}, err
}

func oapiOrder(order Order) oapiapi.Order { return oapiapi.Order{Item: order.Item, Quantity: 1} }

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
