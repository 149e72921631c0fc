// Five tasks with a client of GitHub's document.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"

	"driver/api"
	"github.com/tenaz-go/tenaz/runtime"
)

func connect(url string) (*api.Client, error) {
	return api.New(url, api.WithBearerAuth("token"))
}

func create(ctx context.Context, c *api.Client) error {
	issue, err := c.IssuesCreate(ctx, "acme", "shop", &api.IssuesCreateParams{Body: api.IssuesCreateBody{
		Title:  api.IssuesCreateBodyTitleOf("Cart is slow"),
		Labels: []api.IssuesCreateBodyLabelsItem{api.IssuesCreateBodyLabelsItemOf("bug")},
	}})
	if err != nil {
		return err
	}
	fmt.Println("created", issue.Body.Number)
	return nil
}

func listAll(ctx context.Context, c *api.Client) error {
	for issue, err := range c.IssuesListForRepoAll(ctx, "acme", "shop", &api.IssuesListForRepoParams{State: new(api.IssuesListForRepoStateOpen)}) {
		if err != nil {
			return err
		}
		fmt.Println("listed", issue.Number, issue.Title)
	}
	return nil
}

func modify(ctx context.Context, c *api.Client) error {
	issue, err := c.IssuesGet(ctx, "acme", "shop", 1, nil)
	if err != nil {
		return err
	}
	updated, err := c.IssuesUpdate(ctx, "acme", "shop", 1, &api.IssuesUpdateParams{Body: &api.IssuesUpdateBody{
		Body: runtime.Some(issue.Body.Body.Or("") + " Seen again."),
	}})
	if err != nil {
		return err
	}
	fmt.Println("updated", updated.Body.Body.Or(""))
	return nil
}

func typedError(ctx context.Context, c *api.Client) error {
	_, err := c.IssuesCreate(ctx, "acme", "shop", &api.IssuesCreateParams{Body: api.IssuesCreateBody{Title: api.IssuesCreateBodyTitleOf("")}})
	if invalid, ok := runtime.BodyOf[api.ValidationError](err); ok {
		for _, problem := range invalid.Errors {
			fmt.Println("invalid", *cmp.Or(problem.Field, new("")), problem.Code)
		}
		return nil
	}
	return err
}

func union(ctx context.Context, c *api.Client) error {
	for _, path := range []string{"docs/guide.md", "docs"} {
		content, err := c.ReposGetContent(ctx, "acme", "shop", path, nil)
		if err != nil {
			return err
		}
		switch v := content.Body.Value().(type) {
		case api.ContentFile:
			fmt.Println("file", v.Name, v.Size)
		case api.ContentDirectory:
			fmt.Println("folder", len(v))
		}
	}
	return nil
}

func main() {
	c, err := connect(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range []func(context.Context, *api.Client) error{create, listAll, modify, typedError, union} {
		if err := task(context.Background(), c); err != nil {
			log.Fatal(err)
		}
	}
}
