// The tasks of rivals.Program, with a client of OpenAI's document.
package main

import (
	"context"
	"fmt"
	"iter"
	"log"
	"os"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"

	"scratch/openai/api"
)

func drain[T any](items iter.Seq2[T, error]) error {
	for _, err := range items {
		if err != nil {
			return err
		}
		fmt.Println("item")
	}
	return nil
}

func run(ctx context.Context, task, url, token, folder string) error {
	opts, named := []runtime.ClientOption{api.WithAPIKeyAuth(token)}, []runtime.CallOption{}
	if folder != "" {
		entries, err := journal.Open(folder)
		if err != nil {
			return err
		}
		opts, named = append(opts, runtime.WithJournal(entries, "shop")), append(named, runtime.Once("kettle"))
	}
	c, err := api.New(url+"/v1", opts...)
	if err != nil {
		return err
	}
	switch task {
	case "create":
		body := api.CreateBatchRequest{InputFileID: "kettle", Endpoint: "/v1/responses", CompletionWindow: "24h"}
		_, err = c.CreateBatch(ctx, &api.CreateBatchParams{Body: body}, named...)
	case "get":
		_, err = c.RetrieveBatch(ctx, "7", nil)
	case "list":
		return drain(c.ListBatchesAll(ctx, nil))
	case "chat":
		return drain(c.CreateChatCompletionEvents(ctx, nil))
	case "response":
		return drain(c.CreateResponseEvents(ctx, nil))
	}
	return err
}

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3], os.Args[5]); err != nil {
		log.Fatal(err)
	}
}
