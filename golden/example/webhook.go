package main

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime/tenaztest"
	"github.com/tenaz-go/tenaz/runtime/webhook"
)

// receiveWebhook is told of a finished analysis by a server that misses the
// first acknowledgement, and so tells it again.
func receiveWebhook(ctx context.Context, out io.Writer) error {
	handler, err := catalogo.NewWebhooks(webhook.Standard(catalogoserver.WebhookSecret), catalogo.WebhookHandlers{
		AnalysisFinished: func(_ context.Context, d webhook.Delivery[catalogo.AnalysisFinishedBody]) error {
			_, err := fmt.Fprintf(out, "receiver: handles %s of analysis %s\n", d.Event, d.Body.Analise.ID)
			return err
		},
	})
	if err != nil {
		return err
	}
	receiver := httptest.NewTLSServer(handler)
	defer receiver.Close()
	shop := catalogoserver.New()
	server := httptest.NewServer(shop)
	defer server.Close()

	client, err := catalogo.New(server.URL, catalogo.WithBearerAuth(catalogoserver.Token))
	if err != nil {
		return err
	}
	if _, err := client.CreateWebhook(ctx, &catalogo.CreateWebhookParams{Body: catalogo.Webhook{URL: receiver.URL}}); err != nil {
		return err
	}
	if _, err := client.StartAnalysis(ctx, nil); err != nil {
		return err
	}
	shop.FinishAnalyses()

	network := tenaztest.NewTransport(receiver.Client().Transport, tenaztest.LoseResponse())
	for try := range 2 {
		fmt.Fprintf(out, "server: delivery %d, acknowledged: %t\n", try+1, shop.SendWebhooks(ctx, network.Client()) == 0)
	}
	return nil
}
