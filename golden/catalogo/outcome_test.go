package catalogo_test

import (
	"testing"

	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// The server looks the key up before it compares tags, so its 412 shows that no earlier attempt took effect.
func TestStaleTagAfterA503IsRejected(t *testing.T) {
	s := openShop(t)
	first := must(s.order("a"))
	current := must(s.reassign(*first.Body.ID, "b", first.ETag))

	s.server.Inject(catalogoserver.Unavailable)
	e := detailOf(t, errorOf(s.reassign(*first.Body.ID, "c", first.ETag)))
	if e.Status != 412 || e.Attempts != 2 || e.Outcome != runtime.Rejected {
		t.Errorf("got %v, want a 412 that is Rejected at the second attempt", e)
	}
	s.wantEffects(2)

	// Where the first attempt did take effect, the repeat gets its receipt and no 412.
	s.server.Inject(catalogoserver.UnavailableAfter)
	if _, err := s.reassign(*first.Body.ID, "c", current.ETag); err != nil {
		t.Error(err)
	}
	s.wantEffects(3)
}
