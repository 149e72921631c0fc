// The tasks of rivals.Program, with openai-go.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
)

type iterator interface {
	Next() bool
	Err() error
}

func drain(items iterator) error {
	for items.Next() {
		fmt.Println("item")
	}
	return items.Err()
}

func run(ctx context.Context, task, url, token string) (err error) {
	c := openai.NewClient(option.WithBaseURL(url+"/v1"), option.WithAPIKey(token))
	switch task {
	case "create":
		_, err = c.Batches.New(ctx, openai.BatchNewParams{InputFileID: "kettle", Endpoint: "/v1/responses", CompletionWindow: "24h"})
	case "get":
		_, err = c.Batches.Get(ctx, "7")
	case "list":
		return drain(c.Batches.ListAutoPaging(ctx, openai.BatchListParams{}))
	case "chat":
		return drain(c.Chat.Completions.NewStreaming(ctx, openai.ChatCompletionNewParams{}))
	case "response":
		return drain(c.Responses.NewStreaming(ctx, responses.ResponseNewParams{}))
	}
	return err
}

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}
