package soak_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/fixtures/receipts"
)

// The soak needs minutes to see a few hundred bytes that each upload leaves.
func TestFinishedUploadsLeaveNothingOnTheHeap(t *testing.T) {
	var current atomic.Pointer[http.ServeMux]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }))
	defer server.Close()
	fresh := func() {
		routes := http.NewServeMux()
		routes.Handle("/store/", http.StripPrefix("/store", artifactsserver.New(artifactsserver.Config{})))
		routes.Handle("/depot/", http.StripPrefix("/depot", newDepot(server.URL+"/depot").routes()))
		current.Store(routes)
	}
	store, err := artifacts.New(server.URL + "/store")
	must(t, err)
	depot, err := receipts.New(server.URL + "/depot")
	must(t, err)
	for name, send := range map[string]func(*io.SectionReader) error{
		"keyed": func(content *io.SectionReader) error {
			_, err := store.OpenDraftResumable(&artifacts.OpenDraftParams{Body: artifacts.DraftRequest{Name: "soak"}}).Send(t.Context(), content)
			return err
		},
		"signed": func(content *io.SectionReader) error {
			_, err := depot.OpenSignedResumable(nil).Send(t.Context(), content)
			return err
		},
	} {
		heapAfter := func(uploads int) int {
			fresh()
			for range uploads {
				must(t, send(artifactsserver.Synthetic(1, 32)))
			}
			fresh()
			return measure().HeapKiB
		}
		if before, after := heapAfter(20), heapAfter(600); after-before > 100 {
			t.Errorf("600 %s uploads took the heap from %d to %d KiB", name, before, after)
		}
	}
}
