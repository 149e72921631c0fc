package catalogo_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// behindProxy changes each request on its way, to reach refusals that the
// client does not provoke by itself.
func (s shop) behindProxy(change func(*http.Request)) shop {
	transport := &http.Transport{MaxIdleConnsPerHost: 32}
	s.t.Cleanup(transport.CloseIdleConnections)
	return s.as(catalogoserver.Token, runtime.WithHTTPClient(&http.Client{Transport: transportFunc(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		change(r)
		return transport.RoundTrip(r)
	})}))
}

func (s shop) dropping(header string) shop {
	return s.behindProxy(func(r *http.Request) { r.Header.Del(header) })
}

func TestEveryListedCodeArrivesAsItsConstant(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	first := must(s.order("a"))
	id := *first.Body.ID
	current := must(s.reassign(id, "b", first.ETag))
	held := s.ingest()
	if err := s.batch(held, 1, unclassified); err != nil {
		t.Fatal(err)
	}
	analysis := must(s.StartAnalysis(ctx, nil)).Body.ID
	unpaid := s.asCompany(catalogoserver.Company{Name: "gratis", Catalogs: []string{"sul", "norte"}})
	effects, requests := len(s.server.Ledger()), s.server.Requests()

	refusals := []struct {
		code   catalogo.Code
		status int
		err    error
	}{
		{catalogo.CodeIdempotenciaInvalida, 400, errorOf(s.dropping("Idempotency-Key").order("a"))},
		{catalogo.CodeVersaoInvalida, 400, errorOf(s.reassign(id, "c", `"2"`))},
		{catalogo.CodeCredencialInvalida, 401, errorOf(s.as("unknown").order("a"))},
		{catalogo.CodeLoteConflitante, 409, s.batch(held, 1, coffee)},
		{catalogo.CodeRevisaoHumanaNecessaria, 409, errorOf(s.ApplyIngestion(ctx, held, nil))},
		{catalogo.CodeDestinoCatalogoObrigatorio, 409, errorOf(unpaid.OpenIngestion(ctx, nil))},
		{catalogo.CodeAnaliseNaoConcluida, 409, errorOf(s.GetAnalysisResults(ctx, analysis, nil))},
		{catalogo.CodeAssinaturaInativa, 409, errorOf(unpaid.CreateWebhook(ctx, webhook))},
		{catalogo.CodeVersaoDivergente, 412, errorOf(s.reassign(id, "c", first.ETag))},
		{catalogo.CodeRequisicaoInvalida, 422, errorOf(s.order(""))},
		{catalogo.CodeVersaoObrigatoria, 428, errorOf(s.dropping("If-Match").reassign(id, "c", current.ETag))},
	}
	for _, r := range refusals {
		e := detailOf(t, r.err)
		if catalogo.CodeOf(r.err) != r.code || e.Status != r.status || e.Kind != runtime.KindAPI || e.Outcome != runtime.Rejected {
			t.Errorf("%s: got %v", r.code, r.err)
		}
		if e.RequestID == "" || e.Message == "" {
			t.Errorf("%s: request id %q, message %q", r.code, e.RequestID, e.Message)
		}
		for _, other := range refusals {
			if errors.Is(r.err, other.code) != (other.code == r.code) {
				t.Errorf("errors.Is(%s, %s) is wrong", r.code, other.code)
			}
		}
	}
	s.wantEffects(effects)
	if sent := s.server.Requests() - requests; sent != len(refusals) {
		t.Errorf("%d requests for %d refusals", sent, len(refusals))
	}
}

func TestRefusalNamesTheField(t *testing.T) {
	s := openShop(t)
	wrong := catalogo.Product{SKU: "cha", Nome: "Chá", Ncm: new("9")}
	if e := detailOf(t, s.batch(s.ingest(), 1, coffee, coffee, coffee, wrong)); e.Field != "produtos[3].ncm" {
		t.Errorf("Field = %q", e.Field)
	}
}

func TestEachStatusComesWithFittingAdvice(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	first := must(s.order("a"))
	id := *first.Body.ID
	current := must(s.reassign(id, "b", first.ETag))
	reader := s.as(s.server.Issue(catalogoserver.Credential{Company: catalogoserver.DefaultCompany, ReadOnly: true}))
	mislabelled := s.behindProxy(func(r *http.Request) { r.Header.Set("Content-Type", "text/plain") })
	overloaded := func(fault catalogoserver.Fault) error {
		s.server.Inject(fault, fault, fault, fault)
		return errorOf(s.order("a"))
	}

	for status, c := range map[int]struct {
		mentions string
		err      error
	}{
		400: {"key", errorOf(s.dropping("Idempotency-Key").order("a"))},
		401: {"credential", errorOf(s.as("unknown").order("a"))},
		403: {"scope", errorOf(reader.order("a"))},
		404: {"environment", errorOf(s.GetOrder(ctx, "404", nil))},
		409: {"code", errorOf(s.order("other", runtime.WithKey(first.Key)))},
		412: {"read", errorOf(s.reassign(id, "c", first.ETag))},
		413: {"items", s.batch(s.ingest(), 1, slices.Repeat([]catalogo.Product{coffee}, 501)...)},
		415: {"compress", errorOf(mislabelled.order("a"))},
		422: {"field", errorOf(s.order(""))},
		428: {"if-match", errorOf(s.dropping("If-Match").reassign(id, "c", current.ETag))},
		429: {"wait", overloaded(catalogoserver.TooManyRequests)},
		503: {"key", overloaded(catalogoserver.Unavailable)},
	} {
		if e := detailOf(t, c.err); e.Status != status || !strings.Contains(strings.ToLower(e.Advice), c.mentions) {
			t.Errorf("got %d with advice %q, want %d and a word on %q", e.Status, e.Advice, status, c.mentions)
		}
	}
}

func TestAnotherCompanysOrderIsNotFoundUnderAnUnlistedCode(t *testing.T) {
	s := openShop(t)
	id := *must(s.order("a")).Body.ID
	_, err := s.asCompany(catalogoserver.Company{Name: "outra"}).GetOrder(t.Context(), id, nil)
	if catalogo.CodeOf(err) != "NAO_ENCONTRADO" {
		t.Errorf("got %v", err)
	}
}
