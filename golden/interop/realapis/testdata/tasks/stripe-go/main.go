// Five tasks with stripe-go.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/stripe/stripe-go/v85"
)

func connect(url string) (*stripe.Client, error) {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{URL: &url, EnableTelemetry: new(false)})
	return stripe.NewClient("token", stripe.WithBackends(backends)), nil
}

func create(ctx context.Context, c *stripe.Client) error {
	customer, err := c.V1Customers.Create(ctx, &stripe.CustomerCreateParams{
		Email:    new("new@example.com"),
		Metadata: map[string]string{"plan": "basic"},
	})
	if err != nil {
		return err
	}
	fmt.Println("created", customer.ID)
	return nil
}

func listAll(ctx context.Context, c *stripe.Client) error {
	for customer, err := range c.V1Customers.List(ctx, &stripe.CustomerListParams{ListParams: stripe.ListParams{Limit: new(int64(2))}}).All(ctx) {
		if err != nil {
			return err
		}
		fmt.Println("listed", customer.ID, customer.Email)
	}
	return nil
}

func modify(ctx context.Context, c *stripe.Client) error {
	customer, err := c.V1Customers.Retrieve(ctx, "cus_1", nil)
	if err != nil {
		return err
	}
	updated, err := c.V1Customers.Update(ctx, customer.ID, &stripe.CustomerUpdateParams{
		Metadata: map[string]string{"plan": customer.Metadata["plan"] + "-plus"},
	})
	if err != nil {
		return err
	}
	fmt.Println("updated", updated.Metadata["plan"])
	return nil
}

func typedError(ctx context.Context, c *stripe.Client) error {
	_, err := c.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
		Amount:        new(int64(2000)),
		Currency:      new("eur"),
		PaymentMethod: new("pm_1"),
		Confirm:       new(true),
	})
	if failure, ok := errors.AsType[*stripe.Error](err); ok && failure.Type == stripe.ErrorTypeCard {
		fmt.Println("declined", failure.Code, failure.Msg)
		return nil
	}
	return err
}

func union(ctx context.Context, c *stripe.Client) error {
	for _, id := range []string{"card_1", "ba_1"} {
		source, err := c.V1PaymentSources.Retrieve(ctx, id, &stripe.PaymentSourceRetrieveParams{Customer: new("cus_1")})
		if err != nil {
			return err
		}
		switch source.Type {
		case stripe.PaymentSourceTypeCard:
			fmt.Println("card", source.Card.Brand, source.Card.Last4)
		case stripe.PaymentSourceTypeBankAccount:
			fmt.Println("account", source.BankAccount.Currency, source.BankAccount.Last4)
		}
	}
	return nil
}

func main() {
	c, err := connect(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range []func(context.Context, *stripe.Client) error{create, listAll, modify, typedError, union} {
		if err := task(context.Background(), c); err != nil {
			log.Fatal(err)
		}
	}
}
