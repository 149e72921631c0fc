package soak_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
)

// ledger lists effects, each as often as it happened.
type ledger struct {
	mu  sync.Mutex
	ids []string
}

func (l *ledger) add(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ids = append(l.ids, id)
}

func (l *ledger) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.ids)
}

// take empties the ledger.
func (l *ledger) take() (ids []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ids, l.ids = l.ids, nil
	return ids
}

type object = map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}

// bodyOf drops the connection of a request that broke off.
func bodyOf(r *http.Request) []byte {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	return body
}

// giftShop has the unkeyed write of peers/openapi.yaml. A gift's id is its item.
type giftShop struct{ made ledger }

func (g *giftShop) routes() http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /gifts", func(w http.ResponseWriter, r *http.Request) {
		var gift struct{ Item string }
		if json.Unmarshal(bodyOf(r), &gift) != nil {
			reply(w, http.StatusBadRequest, nil)
			return
		}
		g.made.add(gift.Item)
		reply(w, http.StatusOK, object{"id": gift.Item, "item": gift.Item, "quantity": 1})
	})
	routes.HandleFunc("GET /orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		if id := r.PathValue("id"); slices.Contains(g.made.all(), id) {
			reply(w, http.StatusOK, object{"id": id, "item": id, "quantity": 1})
			return
		}
		reply(w, http.StatusNotFound, nil)
	})
	return routes
}

// depot has the signed upload of golden/fixtures/receipts, and the store behind
// its URLs. Each completion publishes again, whatever parts it lists.
type depot struct {
	base      string
	published ledger // by digest

	mu    sync.Mutex
	parts map[string]map[string][]byte // by upload and receipt
}

func newDepot(base string) *depot { return &depot{base: base, parts: map[string]map[string][]byte{}} }

func (d *depot) routes() http.Handler {
	routes := http.NewServeMux()
	for pattern, serve := range map[string]func(http.ResponseWriter, *http.Request, []byte){
		"POST /signed": d.open, "POST /signed/{id}/parts/{n}": d.sign, "PUT /store/{id}/{n}": d.put, "PUT /signed/{id}": d.complete,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body := bodyOf(r)
			d.mu.Lock()
			defer d.mu.Unlock()
			if id := r.PathValue("id"); id != "" && d.parts[id] == nil {
				reply(w, http.StatusNotFound, nil)
				return
			}
			serve(w, r, body)
		})
	}
	return routes
}

func (d *depot) link(id string, part any) string {
	return fmt.Sprintf("%s/store/%s/%v?sig=%s", d.base, id, part, rand.Text())
}

func (d *depot) open(w http.ResponseWriter, r *http.Request, _ []byte) {
	id, count := rand.Text(), 0
	d.parts[id] = map[string][]byte{}
	_, _ = fmt.Sscan(r.URL.Query().Get("parts"), &count) // the client fails for want of URLs
	var links []string
	for n := range count {
		links = append(links, d.link(id, n+1))
	}
	reply(w, http.StatusCreated, object{"id": id, "address": "bucket/" + id, "urls": links})
}

func (d *depot) sign(w http.ResponseWriter, r *http.Request, _ []byte) {
	reply(w, http.StatusOK, object{"href": d.link(r.PathValue("id"), r.PathValue("n"))})
}

func (d *depot) put(w http.ResponseWriter, r *http.Request, body []byte) {
	receipt := fmt.Sprintf(`"%s-%x"`, r.PathValue("n"), sha256.Sum256(body))
	d.parts[r.PathValue("id")][receipt] = body
	w.Header().Set("ETag", receipt)
}

func (d *depot) complete(w http.ResponseWriter, r *http.Request, body []byte) {
	var listed struct{ Parts []struct{ ETag string } }
	if json.Unmarshal(body, &listed) != nil {
		reply(w, http.StatusBadRequest, nil)
		return
	}
	whole := sha256.New()
	for _, part := range listed.Parts {
		whole.Write(d.parts[r.PathValue("id")][part.ETag])
	}
	d.published.add(fmt.Sprintf("%x", whole.Sum(nil)))
	reply(w, http.StatusCreated, object{"name": "soak"})
}
