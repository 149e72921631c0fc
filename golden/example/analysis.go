package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
)

// awaitAnalysis makes one call that starts an analysis and sees its end, though
// the server loses one of the reads.
func awaitAnalysis(ctx context.Context, out io.Writer) error {
	shop := catalogoserver.New()
	var reads atomic.Int32
	shop.InjectFunc(func(r *http.Request) catalogoserver.Fault {
		fmt.Fprintf(out, "server: %s %s\n", r.Method, r.URL.Path)
		if r.Method != http.MethodGet {
			return catalogoserver.NoFault
		}
		switch reads.Add(1) {
		case 2:
			fmt.Fprintln(out, "server: loses the response")
			return catalogoserver.LoseResponse
		case 3:
			fmt.Fprintln(out, "server: finishes the analysis")
			shop.FinishAnalyses()
		}
		return catalogoserver.NoFault
	})
	server := httptest.NewServer(shop)
	defer server.Close()

	client, err := catalogo.New(server.URL, catalogo.WithBearerAuth(catalogoserver.Token))
	if err != nil {
		return err
	}
	analysis, err := client.StartAnalysisWait(ctx, nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "client: analysis %s is %s\n", analysis.Body.ID, analysis.Body.Estado)
	return nil
}
