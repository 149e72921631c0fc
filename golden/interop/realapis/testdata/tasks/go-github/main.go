// Five tasks with go-github.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/google/go-github/v93/github"
)

func connect(url string) (*github.Client, error) {
	return github.NewClient(github.WithURLs(&url, &url), github.WithAuthToken("token"))
}

func create(ctx context.Context, c *github.Client) error {
	issue, _, err := c.Issues.Create(ctx, "acme", "shop", github.CreateIssueRequest{
		Title:  "Cart is slow",
		Labels: []string{"bug"},
	})
	if err != nil {
		return err
	}
	fmt.Println("created", issue.GetNumber())
	return nil
}

func listAll(ctx context.Context, c *github.Client) error {
	for issue, err := range c.Issues.ListByRepoIter(ctx, "acme", "shop", &github.IssueListByRepoOptions{State: "open"}) {
		if err != nil {
			return err
		}
		fmt.Println("listed", issue.GetNumber(), issue.GetTitle())
	}
	return nil
}

func modify(ctx context.Context, c *github.Client) error {
	issue, _, err := c.Issues.Get(ctx, "acme", "shop", 1)
	if err != nil {
		return err
	}
	updated, _, err := c.Issues.Update(ctx, "acme", "shop", 1, github.UpdateIssueRequest{
		Body: new(issue.GetBody() + " Seen again."),
	})
	if err != nil {
		return err
	}
	fmt.Println("updated", updated.GetBody())
	return nil
}

func typedError(ctx context.Context, c *github.Client) error {
	_, _, err := c.Issues.Create(ctx, "acme", "shop", github.CreateIssueRequest{Title: ""})
	if failure, ok := errors.AsType[*github.ErrorResponse](err); ok && len(failure.Errors) > 0 {
		for _, problem := range failure.Errors {
			fmt.Println("invalid", problem.Field, problem.Code)
		}
		return nil
	}
	return err
}

func union(ctx context.Context, c *github.Client) error {
	for _, path := range []string{"docs/guide.md", "docs"} {
		file, folder, _, err := c.Repositories.GetContents(ctx, "acme", "shop", path, nil)
		if err != nil {
			return err
		}
		switch {
		case file.GetType() == "file":
			fmt.Println("file", file.GetName(), file.GetSize())
		case folder != nil:
			fmt.Println("folder", len(folder))
		}
	}
	return nil
}

func main() {
	c, err := connect(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range []func(context.Context, *github.Client) error{create, listAll, modify, typedError, union} {
		if err := task(context.Background(), c); err != nil {
			log.Fatal(err)
		}
	}
}
