package driver

import (
	"fmt"
	"testing"
	"time"

	"driver/adyen"

	"github.com/tenaz-go/tenaz/runtime"
)

// adyenAPI gives running for a key in use.
// From https://docs.adyen.com/development-resources/api-idempotency.
func adyenAPI(running answer) vendor {
	return vendor{
		keyHeader: "Idempotency-Key", tokenHeader: "X-API-Key",
		accountScope: true, lifetime: 7 * 24 * time.Hour,
		unauthorized: adyenError(401, "000", ""),
		made: func(n int) answer {
			return answer{status: 201, body: fmt.Sprintf(`{"pspReference":"%d","status":"received"}`, n)}
		},
		known: func(first entry, _ request) answer {
			if first.answer.status == 0 {
				return running
			}
			return first.answer
		},
		write: func(s *server, amount int64, opts ...runtime.CallOption) (string, error) {
			client := must(adyen.New(address, s.with(adyen.WithAPIKeyAuthFunc(s.token))...))
			refund, err := client.PostPaymentsPaymentPspReferenceRefunds(s.t.Context(), "payment", &adyen.PostPaymentsPaymentPspReferenceRefundsParams{
				Body: &adyen.PaymentRefundRequest{MerchantAccount: "shop", Amount: adyen.Amount{Currency: "EUR", Value: amount}},
			}, opts...)
			if err != nil {
				return "", err
			}
			return refund.Body.PspReference, nil
		},
	}
}

func adyenError(status int, code, transient string) answer {
	a := answer{status: status, body: fmt.Sprintf(`{"status":%d,"errorCode":%q}`, status, code)}
	if transient != "" {
		a.header = map[string]string{"transient-error": transient}
	}
	return a
}

func TestAdyen(t *testing.T) {
	usual := adyenAPI(adyenError(409, "704", "true"))
	testKeys(t, usual, 201)

	for _, status := range []int{409, 422} {
		v := adyenAPI(adyenError(status, "704", "true"))
		scenario(t, fmt.Sprintf("lost response, %d with 704 and rotation", status), v, []turn{slow, {rotate: true}}, func(t *testing.T, s *server) {
			s.makes()
			s.saw(1, 0, status, 401, 201)
		})
		for _, transient := range []string{"false", ""} {
			v := adyenAPI(adyenError(status, "704", transient))
			scenario(t, fmt.Sprintf("%d with 704 transient=%s", status, transient), v, []turn{slow}, func(t *testing.T, s *server) {
				key := s.fails(runtime.Unknown).Key
				s.saw(1, 0, status)
				// Also where this call has had no unclear attempt, 704 is no refusal.
				s.fails(runtime.Unknown, runtime.WithKey(key))
				s.saw(1, 0, status, status)
			})
		}
	}

	for _, status := range []int{500, 503} {
		scenario(t, fmt.Sprintf("%d transient=true", status), usual, []turn{{refused: adyenError(status, "703", "true")}}, func(t *testing.T, s *server) {
			s.makes()
			s.saw(1, status, 201)
		})
		for _, transient := range []string{"false", ""} {
			turns := []turn{{fails: adyenError(status, "905", transient)}}
			scenario(t, fmt.Sprintf("%d transient=%s", status, transient), usual, turns, func(t *testing.T, s *server) {
				s.fails(runtime.Unknown)
				s.saw(1, status)
			})
		}
	}
}
