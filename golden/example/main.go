// Command example shows generated clients at work against servers that fail on
// purpose. The servers run in the same process, on loopback.
//
//	example                place an order whose response is lost
//	example analysis       start an analysis and wait for its end
//	example webhook        handle once a delivery that comes twice
//	example download FILE  download 256 MiB; interrupt it and run it again
//	example serve          serve the API of openapi/catalogo.yaml, with no faults
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 0:
		err = placeOrder(ctx, os.Stdout)
	case len(args) == 1 && args[0] == "analysis":
		err = awaitAnalysis(ctx, os.Stdout)
	case len(args) == 1 && args[0] == "webhook":
		err = receiveWebhook(ctx, os.Stdout)
	case len(args) == 2 && args[0] == "download":
		err = downloadModel(ctx, os.Stdout, args[1], 256<<20)
	case len(args) == 1 && args[0] == "serve":
		err = serve(ctx, os.Stdout)
	default:
		fmt.Fprintln(os.Stderr, "usage: example [analysis | webhook | download FILE | serve]")
		os.Exit(2)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "example:", err)
		os.Exit(1)
	}
}
