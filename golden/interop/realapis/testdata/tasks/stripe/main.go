// Five tasks with a client of Stripe's document.
package main

import (
	"context"
	"errors"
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
	customer, err := c.PostCustomers(ctx, &api.PostCustomersParams{Body: &api.PostCustomersBody{
		Email:    new("new@example.com"),
		Metadata: runtime.Some(map[string]string{"plan": "basic"}),
	}})
	if err != nil {
		return err
	}
	fmt.Println("created", customer.Body.ID)
	return nil
}

func listAll(ctx context.Context, c *api.Client) error {
	for customer, err := range c.GetCustomersAll(ctx, &api.GetCustomersParams{Limit: new(int64(2))}) {
		if err != nil {
			return err
		}
		fmt.Println("listed", customer.ID, customer.Email.Or(""))
	}
	return nil
}

func modify(ctx context.Context, c *api.Client) error {
	found, err := c.GetCustomersCustomer(ctx, "cus_1", nil)
	if err != nil {
		return err
	}
	customer, err := found.Body.AsCustomer()
	if err != nil {
		return err
	}
	updated, err := c.PostCustomersCustomer(ctx, customer.ID, &api.PostCustomersCustomerParams{Body: &api.PostCustomersCustomerBody{
		Metadata: runtime.Some(map[string]string{"plan": customer.Metadata["plan"] + "-plus"}),
	}})
	if err != nil {
		return err
	}
	fmt.Println("updated", updated.Body.Metadata["plan"])
	return nil
}

func typedError(ctx context.Context, c *api.Client) error {
	_, err := c.PostPaymentIntents(ctx, &api.PostPaymentIntentsParams{Body: api.PostPaymentIntentsBody{
		Amount:        2000,
		Currency:      "eur",
		PaymentMethod: new("pm_1"),
		Confirm:       new(true),
	}})
	if failure, ok := errors.AsType[*runtime.Error](err); ok && errors.Is(err, api.CodeCardError) {
		fmt.Println("declined", failure.Code, failure.Message)
		return nil
	}
	return err
}

func union(ctx context.Context, c *api.Client) error {
	for _, id := range []string{"card_1", "ba_1"} {
		source, err := c.GetCustomersCustomerSourcesID(ctx, "cus_1", id, nil)
		if err != nil {
			return err
		}
		switch v := source.Body.Value().(type) {
		case api.Card:
			fmt.Println("card", v.Brand, v.Last4)
		case api.BankAccount:
			fmt.Println("account", v.Currency, v.Last4)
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
