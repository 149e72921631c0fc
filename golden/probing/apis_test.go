package probing

import (
	"net/http"
	"testing"

	"github.com/tenaz-go/tenaz/generator/probe"
	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
)

func TestTheCatalogueKeepsItsWord(t *testing.T) {
	server := catalogoserver.New()
	got := ask(t, contractOf(t, "../../openapi/catalogo.yaml"), func() http.Handler { return server }, probe.Options{
		Writes:      []string{"createOrder"},
		Credentials: map[string][]string{"bearerAuth": {catalogoserver.Token, server.Issue(catalogoserver.Credential{Company: catalogoserver.DefaultCompany})}},
		Bodies:      map[string][][]byte{"createOrder": {[]byte(`{"cliente": "ACME", "itens": [{"sku": "cafe", "quantidade": 2}]}`)}},
	})
	for _, check := range []string{probe.KeyReplay, probe.KeyScope, probe.KeyConflict, probe.ErrorCode} {
		got.want(t, check, "holds")
	}
}

func TestAVerifiedDownloadReliesOnRanges(t *testing.T) {
	api, store := contractOf(t, "../../openapi/artifacts.yaml"), artifactsserver.New(artifactsserver.Config{})
	store.Put("model", artifactsserver.Synthetic(1, 1<<30))
	opts := probe.Options{Values: map[string]string{"blob": "model"}}
	ask(t, api, serving(store.ServeHTTP), opts).want(t, probe.Ranges, "holds")

	got := ask(t, api, serving(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		store.ServeHTTP(w, r)
	}), opts)
	if got.want(t, probe.Ranges, "fails"); got.Broken() != 1 {
		t.Errorf("%d checks are broken:\n%s", got.Broken(), got.Table())
	}
}
