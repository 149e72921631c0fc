package tenaztest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
)

// Idempotent wraps a handler so that it acts once for each key in the named
// header, such as "Idempotency-Key".
//
// A write without a key gets 400. A repeat gets the first response again, with
// Idempotent-Replayed: true, and waits for it if need be. The same key with
// another method, URL, If-Match or body gets 409. A 429 or 5xx is not kept, so
// its repeat reaches the handler. Reads pass through.
func Idempotent(header string, handler http.Handler) http.Handler {
	return &idempotent{header: header, handler: handler}
}

type idempotent struct {
	header  string
	handler http.Handler
	calls   sync.Map // *keyedCall by key
}

type keyedCall struct {
	sync.Mutex
	request  [sha256.Size]byte
	response *httptest.ResponseRecorder // nil until one is kept
}

func (h *idempotent) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.Method {
	case http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
	default:
		h.handler.ServeHTTP(w, r)
		return
	}
	key := r.Header.Get(h.header)
	body, err := io.ReadAll(r.Body)
	if key == "" || err != nil {
		http.Error(w, "a write needs "+h.header+" and a whole body", http.StatusBadRequest)
		return
	}
	request := sha256.Sum256(fmt.Appendf(nil, "%s %q %q %s", r.Method, r.URL.RequestURI(), r.Header.Get("If-Match"), body))

	entry, _ := h.calls.LoadOrStore(key, &keyedCall{})
	call := entry.(*keyedCall)
	call.Lock()
	defer call.Unlock()
	response := call.response
	switch {
	case response == nil:
		// The handler finishes even if the client has gone, as the response is kept for its return.
		own := r.WithContext(context.WithoutCancel(r.Context()))
		own.Body, response = io.NopCloser(bytes.NewReader(body)), httptest.NewRecorder()
		h.handler.ServeHTTP(response, own)
		if response.Code != http.StatusTooManyRequests && response.Code < http.StatusInternalServerError {
			call.request, call.response = request, response
		}
	case call.request != request:
		http.Error(w, "the key belongs to another request", http.StatusConflict)
		return
	default:
		w.Header().Set("Idempotent-Replayed", "true")
	}
	maps.Copy(w.Header(), response.Header().Clone())
	w.WriteHeader(response.Code)
	_, _ = w.Write(response.Body.Bytes())
}
