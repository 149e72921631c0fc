// The tasks of rivals.Program, with stripe-go.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/stripe/stripe-go/v85"
)

func run(ctx context.Context, task, url, token, key string) (err error) {
	c := stripe.NewClient(token, stripe.WithBackends(stripe.NewBackendsWithConfig(&stripe.BackendConfig{URL: &url})))
	switch task {
	case "create":
		params := &stripe.CustomerCreateParams{Name: new("kettle")}
		if key != "" {
			params.SetIdempotencyKey(key)
		}
		_, err = c.V1Customers.Create(ctx, params)
	case "get":
		_, err = c.V1Customers.Retrieve(ctx, "7", nil)
	case "list":
		for customer, err := range c.V1Customers.List(ctx, &stripe.CustomerListParams{}).All(ctx) {
			if err != nil {
				return err
			}
			fmt.Println(customer.ID)
		}
	}
	return err
}

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3], os.Args[4]); err != nil {
		log.Fatal(err)
	}
}
