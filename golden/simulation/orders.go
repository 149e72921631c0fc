package simulation

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"
)

type refusal struct {
	status int
	until  time.Time
}

// Refuse has the orders of a deed fail validation with a status until the given time.
func (s *Server) Refuse(deed string, status int, until time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[deed] = refusal{status, until}
}

func (s *Server) placeOrder(r *request) reply {
	var order struct{ Deed string }
	if json.Unmarshal(r.body, &order) != nil {
		return failure(http.StatusBadRequest, "MALFORMED")
	}
	if status := s.validate(order.Deed); status != 0 && s.traits.ValidatesFirst {
		return failure(status, "REFUSED")
	}
	return s.underKey(r, func() reply {
		if status := s.validate(order.Deed); status != 0 {
			return failure(status, "REFUSED")
		}
		if s.traits.Receipts != Upserted || len(s.ledger[order.Deed]) == 0 {
			s.record(order.Deed, r.Request, nil)
		}
		if s.traits.Receipts == Empty {
			return reply{status: http.StatusNoContent}
		}
		id := order.Deed + "-" + strconv.Itoa(len(s.ledger[order.Deed]))
		return jsonReply(http.StatusCreated, map[string]string{"id": id, "deed": order.Deed})
	})
}

// stamp adds to a receipt what is never stored with it.
func (s *Server) stamp(answer reply, r *request) reply {
	if answer.status != http.StatusCreated {
		return answer
	}
	switch now := time.Now().Format(time.RFC3339); s.traits.Receipts {
	case Stamped:
		return answer.amended("time", now).amended("request_id", strconv.Itoa(s.served))
	case Echoing:
		return answer.amended("time", now).amended("id", "order").amended("key", r.Header.Get(keyHeader))
	}
	return answer
}

// validate returns the status that refuses an order now, or 0.
func (s *Server) validate(deed string) int {
	if refusal := s.refusals[deed]; time.Now().Before(refusal.until) {
		return refusal.status
	}
	if len(s.ledger[deed]) > 0 {
		return s.traits.Spent
	}
	return 0
}
