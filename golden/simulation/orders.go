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
		s.record(order.Deed, r.Request, nil)
		id := order.Deed + "-" + strconv.Itoa(len(s.ledger[order.Deed]))
		return jsonReply(http.StatusCreated, map[string]string{"id": id, "deed": order.Deed})
	})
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
