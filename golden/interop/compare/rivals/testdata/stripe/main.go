// The tasks of rivals.Program, with a client of Stripe's document.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"

	"scratch/stripe/api"
)

func run(ctx context.Context, task, url, token, key, folder string) error {
	opts, named := []runtime.ClientOption{api.WithBearerAuth(token)}, []runtime.CallOption{}
	if folder != "" {
		entries, err := journal.Open(folder)
		if err != nil {
			return err
		}
		opts, named = append(opts, runtime.WithJournal(entries, "shop")), append(named, runtime.Once("kettle"))
	} else if key != "" {
		named = append(named, runtime.WithKey(key))
	}
	c, err := api.New(url, opts...)
	if err != nil {
		return err
	}
	switch task {
	case "create":
		_, err = c.PostCustomers(ctx, &api.PostCustomersParams{Body: &api.PostCustomersBody{Name: new("kettle")}}, named...)
	case "get":
		_, err = c.GetCustomersCustomer(ctx, "7", nil)
	case "list":
		for customer, err := range c.GetCustomersAll(ctx, nil) {
			if err != nil {
				return err
			}
			fmt.Println(customer.ID)
		}
	}
	return err
}

func main() {
	if err := run(context.Background(), os.Args[1], os.Args[2], os.Args[3], os.Args[4], os.Args[5]); err != nil {
		log.Fatal(err)
	}
}
