package catalogo_test

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

func TestReplayIsTheReceiptAndNotThePresentState(t *testing.T) {
	s := openShop(t)
	first := must(s.order("before"))
	must(s.reassign(*first.Body.ID, "after", first.ETag))

	replay := must(s.order("before", runtime.WithKey(first.Key)))
	if first.Replayed || !replay.Replayed || replay.Body.Cliente != "before" || replay.ETag != first.ETag {
		t.Errorf("first = %+v, replay = %+v", first, replay)
	}
	if now := must(s.GetOrder(t.Context(), *first.Body.ID, nil)); now.Body.Cliente != "after" {
		t.Errorf("the order now = %+v", now.Body)
	}
	s.wantEffects(2)
}

func TestKeyReusedForAnotherRequestConflicts(t *testing.T) {
	s := openShop(t)
	a, b := must(s.order("a")), must(s.order("b"))
	changed := must(s.reassign(*a.Body.ID, "new", a.ETag))
	key := runtime.WithKey(changed.Key)
	for what, err := range map[string]error{
		"body":      errorOf(s.reassign(*a.Body.ID, "other", a.ETag, key)),
		"target":    errorOf(s.reassign(*b.Body.ID, "new", a.ETag, key)),
		"ETag":      errorOf(s.reassign(*a.Body.ID, "new", changed.ETag, key)),
		"operation": errorOf(s.order("new", key)),
	} {
		// The key has been used, so the caller must find out what for.
		if !errors.Is(err, catalogo.CodeLoteConflitante) || detailOf(t, err).Outcome != runtime.Unknown {
			t.Errorf("another %s: %v", what, err)
		}
	}
	s.wantEffects(3)
}

func TestReplacementWhoseResponseIsLostEndsInItsReceiptAndNotIn412(t *testing.T) {
	s := openShop(t)
	first := must(s.order("a"))
	s.server.Inject(catalogoserver.LoseResponse, catalogoserver.CutMidBody, catalogoserver.UnavailableAfter)
	changed, err := s.reassign(*first.Body.ID, "b", first.ETag)
	if err != nil || !changed.Replayed || changed.Attempts != 4 || *changed.Body.Versao != 2 {
		t.Fatalf("got %+v, %v", changed, err)
	}
	s.wantEffects(2)
}

func TestRotatedCredentialGetsTheReplayAndARevokedOneDoesNot(t *testing.T) {
	s := openShop(t)
	var successor string
	rotated := make(chan struct{})
	s.server.Inject(catalogoserver.LoseResponse)
	s.server.InjectFunc(func(*http.Request) catalogoserver.Fault {
		s.server.InjectFunc(nil)
		successor = s.server.Rotate(catalogoserver.Token)
		close(rotated)
		return catalogoserver.NoFault
	})
	_, err := s.order("a")
	e := detailOf(t, err)
	if !errors.Is(err, catalogo.CodeCredencialInvalida) || e.Outcome != runtime.Unknown || e.Attempts != 2 {
		t.Fatalf("under the revoked credential: %v", err)
	}
	<-rotated
	if replay, err := s.as(successor).order("a", runtime.ResumeKey(e.Key)); err != nil || !replay.Replayed {
		t.Errorf("under its successor: %+v, %v", replay, err)
	}
	s.wantEffects(1)
}

func TestExpiredCredentialIsRefused(t *testing.T) {
	s := openShop(t)
	token := s.server.Issue(catalogoserver.Credential{Company: catalogoserver.DefaultCompany, Expires: time.Now().Add(-time.Minute)})
	if _, err := s.as(token).order("a"); !errors.Is(err, catalogo.CodeCredencialInvalida) {
		t.Errorf("got %v", err)
	}
}

func TestCompaniesDoNotShareKeys(t *testing.T) {
	s := openShop(t)
	first := must(s.order("a"))
	if other := must(s.asCompany(catalogoserver.Company{Name: "outra"}).order("a", runtime.WithKey(first.Key))); other.Replayed {
		t.Error("another company got the receipt")
	}
	s.wantEffects(2)
}

func TestConcurrentCallsUnderOneKeyGetOneOrder(t *testing.T) {
	s := openShop(t)
	key := runtime.WithKey(catalogo.NewKey("createOrder"))
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			if got, err := s.order("a", key); err != nil || *got.Body.ID != "1" {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
	wg.Wait()
	s.wantEffects(1)
}

func TestEachRouteHoldsKeysToItsOwnGrammar(t *testing.T) {
	s := openShop(t)
	for key, fits := range map[string]struct{ resource, ingestion bool }{
		strings.Repeat("k", 15):   {false, false},
		strings.Repeat("k", 16):   {true, true},
		strings.Repeat("k", 128):  {true, true},
		strings.Repeat("k", 129):  {false, true},
		strings.Repeat("k", 200):  {false, true},
		strings.Repeat("k", 201):  {false, false},
		"pedido:2030.01_a-0001":   {true, true},
		"pedido/2030/01/0001":     {false, true},
		"pedido 2030 01 0001":     {false, false},
		"pedido-2030-01-0001\n":   {false, false},
		"pedido-2030-01-\u00a001": {false, false},
	} {
		check := func(route string, fits bool, err error) {
			if fits && err != nil || !fits && detailOf(t, err).Kind != runtime.KindInvalid {
				t.Errorf("%s key %q: %v", route, key, err)
			}
		}
		// A company for each call, since a key stands for one request.
		fresh := func(name string) shop {
			return s.asCompany(catalogoserver.Company{Name: name + key, Catalogs: []string{"um"}})
		}
		check("resource", fits.resource, errorOf(fresh("a").order("a", runtime.WithKey(key))))
		check("ingestion", fits.ingestion, errorOf(fresh("b").OpenIngestion(t.Context(), nil, runtime.WithKey(key))))
	}
	if sent, applied := s.server.Requests(), len(s.server.Ledger()); sent != applied {
		t.Errorf("%d requests for %d effects: a bad key was sent", sent, applied)
	}
}
