package catalogo_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

func TestReadChangeWriteBackUnderTheETagErasesNothing(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	order := orderOf("a")
	order.Itens[0].Quantidade = 1<<53 + 1
	order.Extra = map[string]runtime.RawJSON{"canal": runtime.RawJSON(`{"loja":7}`)}
	id := *must(s.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: order})).Body.ID

	read := must(s.GetOrder(ctx, id, nil))
	read.Body.Cliente = "b"
	written := must(s.ReplaceOrder(ctx, id, &catalogo.ReplaceOrderParams{Body: read.Body}, runtime.IfMatch(read.ETag)))

	now := must(s.GetOrder(ctx, id, nil))
	if now.Body.Cliente != "b" || now.Body.Itens[0].Quantidade != 1<<53+1 || string(now.Body.Extra["canal"]) != `{"loja":7}` {
		t.Errorf("order = %+v", now.Body)
	}
	if now.ETag != written.ETag || now.ETag == read.ETag {
		t.Errorf("ETags: read %s, written %s, now %s", read.ETag, written.ETag, now.ETag)
	}
}

func TestInexactETagsAreNeverSent(t *testing.T) {
	s := openShop(t)
	first := must(s.order("a"))
	for _, etag := range []runtime.ETag{"", "*", "W/" + first.ETag, first.ETag + ", " + first.ETag, first.ETag[1 : len(first.ETag)-1]} {
		if e := detailOf(t, errorOf(s.reassign(*first.Body.ID, "b", etag))); e.Kind != runtime.KindInvalid || e.Outcome != runtime.NotSent {
			t.Errorf("%s: %v", etag, e)
		}
	}
	if sent := s.server.Requests(); sent != 1 {
		t.Errorf("%d requests", sent)
	}
}

func TestProductIsCreatedReplacedAndDeletedOnceThroughLostResponses(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	s.server.Inject(slices.Repeat([]catalogoserver.Fault{catalogoserver.LoseResponse, catalogoserver.NoFault}, 3)...)
	created := must(s.CreateProduct(ctx, &catalogo.CreateProductParams{Body: unclassified}))
	id := *created.Body.ID
	replaced := must(s.ReplaceProduct(ctx, id, &catalogo.ReplaceProductParams{Body: coffee}, runtime.IfMatch(created.ETag)))
	deleted := must(s.DeleteProduct(ctx, id, nil, runtime.IfMatch(replaced.ETag)))
	if deleted.Status != http.StatusNoContent || !deleted.Replayed {
		t.Errorf("deletion = %+v", deleted)
	}
	if e := detailOf(t, errorOf(s.GetProduct(ctx, id, nil))); e.Status != http.StatusNotFound {
		t.Errorf("afterwards: %v", e)
	}
	s.wantEffects(3)
}

func TestReviewedIngestionFillsTheCatalogueThatAnalysisThenChecks(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	ingestion := s.ingest()
	if err := errors.Join(s.batch(ingestion, 2, unclassified), s.batch(ingestion, 1, coffee), s.batch(ingestion, 1, coffee)); err != nil {
		t.Fatal(err)
	}
	if got := must(s.GetIngestion(ctx, ingestion, nil)).Body; got.Estado != catalogo.IngestionStatePrecisaRevisao || got.TotalProdutos != 2 {
		t.Fatalf("ingestion = %+v", got)
	}
	s.server.ApproveIngestions()
	must(s.ApplyIngestion(ctx, ingestion, nil))

	products := must(s.ListProducts(ctx, nil)).Body.Dados
	if len(products) != 2 || products[0].SKU != coffee.SKU {
		t.Fatalf("products = %+v", products)
	}
	analysis := must(s.StartAnalysis(ctx, nil)).Body.ID
	s.server.FinishAnalyses()
	if state := must(s.GetAnalysis(ctx, analysis, nil)).Body.Estado; state != catalogo.AnalysisStateConcluida {
		t.Errorf("analysis is %s", state)
	}
	findings := must(s.GetAnalysisResults(ctx, analysis, nil)).Body.Achados
	if !slices.ContainsFunc(findings, func(f catalogo.Finding) bool { return f.ProdutoID == *products[1].ID && f.Campo == "ncm" }) {
		t.Errorf("findings = %+v", findings)
	}
}

func TestWebhooksStopWithThePaidPlan(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	id := *must(s.CreateWebhook(ctx, webhook)).Body.ID
	delivery := must(s.TestWebhook(ctx, id, nil)).Body.ID
	if again := must(s.ResendDelivery(ctx, delivery, nil)).Body; again.WebhookID != id || again.ID == delivery {
		t.Errorf("resent = %+v", again)
	}
	s.server.AddCompany(catalogoserver.Company{Name: catalogoserver.DefaultCompany, Paid: false})
	for _, err := range []error{errorOf(s.TestWebhook(ctx, id, nil)), errorOf(s.ResendDelivery(ctx, delivery, nil))} {
		if !errors.Is(err, catalogo.CodeAssinaturaInativa) {
			t.Errorf("got %v", err)
		}
	}
}

func TestCursorLeadsThroughEveryOrder(t *testing.T) {
	s := openShop(t)
	want := []string{"a", "b", "c", "d", "e"}
	for _, customer := range want {
		must(s.order(customer))
	}
	var got []string
	params := &catalogo.ListOrdersParams{Limite: new(int64(2))}
	for range 3 {
		page := must(s.ListOrders(t.Context(), params)).Body
		for _, order := range page.Dados {
			got = append(got, order.Cliente)
		}
		params.Cursor = page.NextCursor
	}
	if !slices.Equal(got, want) || params.Cursor != nil {
		t.Errorf("got %v, then cursor %v", got, params.Cursor)
	}
}
