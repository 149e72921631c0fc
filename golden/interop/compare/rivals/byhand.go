package rivals

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/tenaz-go/tenaz/golden/interop/peers/oapiapi"
)

// byHand is net/http with encoding/json. It borrows oapi-codegen's structs,
// which are the ones that a person would write.
type byHand struct {
	setup Setup
	http  *http.Client
}

// send returns the body of a 200. header holds names and values by turns.
func (c byHand) send(ctx context.Context, method, path string, value any, header ...string) (io.ReadCloser, error) {
	var body io.Reader
	if value != nil {
		data, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(data)
	}
	req, err := http.NewRequestWithContext(ctx, method, c.setup.BaseURL+path, body)
	if err != nil {
		return nil, err
	}
	if value != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	switch c.setup.Scheme {
	case Bearer:
		req.Header.Set("Authorization", "Bearer "+c.setup.token())
	case HeaderKey:
		req.Header.Set(headerKeyName, Secret)
	case QueryKey:
		req.URL.RawQuery = url.Values{queryKeyName: {Secret}}.Encode()
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("%s %s: %s", method, path, resp.Status)
	}
	return resp.Body, nil
}

func (c byHand) call(ctx context.Context, method, path string, value, result any, header ...string) error {
	body, err := c.send(ctx, method, path, value, header...)
	if err != nil {
		return err
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, result)
}

func (c byHand) CreateOrder(ctx context.Context, order Order) error {
	return c.call(ctx, http.MethodPost, "/orders", oapiOrder(order), new(oapiapi.Order), "Idempotency-Key", order.key())
}

func (c byHand) CreatePayment(ctx context.Context, order Order) error {
	return c.call(ctx, http.MethodPost, "/payments", oapiOrder(order), new(oapiapi.Order), "Idempotency-Key", order.key())
}

func (c byHand) CreateGift(ctx context.Context, order Order) error {
	return c.call(ctx, http.MethodPost, "/gifts", oapiOrder(order), new(oapiapi.Order))
}

func (c byHand) ReplaceOrder(ctx context.Context, id, etag string, order Order) error {
	return c.call(ctx, http.MethodPut, "/orders/"+url.PathEscape(id), oapiOrder(order), new(oapiapi.Order),
		"Idempotency-Key", order.key(), "If-Match", etag)
}

func (c byHand) GetOrder(ctx context.Context, id string) error {
	return c.call(ctx, http.MethodGet, "/orders/"+url.PathEscape(id), nil, new(oapiapi.Order))
}

func (c byHand) ListOrders(ctx context.Context) (int, error) {
	return walk(func(after *string) ([]string, bool, error) {
		var page struct {
			Data    []oapiapi.Order `json:"data"`
			HasMore bool            `json:"has_more"`
		}
		path := "/orders"
		if after != nil {
			path += "?starting_after=" + url.QueryEscape(*after)
		}
		err := c.call(ctx, http.MethodGet, path, nil, &page)
		return oapiIDs(page.Data), page.HasMore, err
	})
}

func (c byHand) ListProjects(ctx context.Context) (int, error) {
	var projects []oapiapi.Project
	err := c.call(ctx, http.MethodGet, "/projects", nil, &projects)
	return len(projects), err
}

func (c byHand) SaveBlob(ctx context.Context, id, path string) error {
	body, err := c.send(ctx, http.MethodGet, "/blobs/"+url.PathEscape(id)+"/content", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	return save(path, body)
}
