package driver

import (
	"fmt"
	"testing"
	"time"

	"driver/paypal"

	"github.com/tenaz-go/tenaz/runtime"
)

// paypalAPI fails a twin with the given status, since PayPal says only that it may fail.
// From https://developer.paypal.com/api/rest/reference/idempotency and the Orders document.
func paypalAPI(running int) vendor {
	return vendor{
		keyHeader: "PayPal-Request-Id", tokenHeader: "Authorization", lifetime: 6 * time.Hour,
		unauthorized: answer{status: 401, body: `{"error":"invalid_token"}`},
		made: func(n int) answer {
			return answer{status: 201, body: fmt.Sprintf(`{"id":"%d","status":"CREATED"}`, n)}
		},
		known: func(first entry, _ request) answer {
			if first.answer.status == 0 {
				return answer{status: running, body: `{}`}
			}
			return answer{status: 200, body: first.answer.body}
		},
		write: func(s *server, amount int64, opts ...runtime.CallOption) (string, error) {
			client := must(paypal.New(address, s.with(paypal.WithOAuth2Func(s.token))...))
			order, err := client.OrdersCreate(s.t.Context(), &paypal.OrdersCreateParams{Body: paypal.OrderRequest{
				Intent:        "CAPTURE",
				PurchaseUnits: []paypal.PurchaseUnitRequest{{Amount: paypal.AmountWithBreakdown{CurrencyCode: "USD", Value: fmt.Sprint(amount)}}},
			}}, opts...)
			if err != nil {
				return "", err
			}
			return *order.Body.ID, nil
		},
	}
}

func TestPayPal(t *testing.T) {
	testKeys(t, paypalAPI(409), 200)

	for _, status := range []int{409, 500} {
		scenario(t, fmt.Sprint("twin fails with ", status), paypalAPI(status), []turn{slow}, func(t *testing.T, s *server) {
			s.makes()
			s.saw(1, 0, status, 200)
		})
	}

	scenario(t, "twin fails with 422", paypalAPI(422), []turn{slow}, func(t *testing.T, s *server) {
		key := s.fails(runtime.Unknown).Key
		time.Sleep(time.Second)
		s.makes(runtime.ResumeKey(key))
		s.saw(1, 0, 422, 200)
	})

	scenario(t, "lost response, key in use and rotation", paypalAPI(409), []turn{slow, {rotate: true}}, func(t *testing.T, s *server) {
		s.unsettled()
		s.saw(1, 0, 409, 401)
	})
}
