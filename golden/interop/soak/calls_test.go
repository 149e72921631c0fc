package soak_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/golden/interop/peers/tenazapi"
	"github.com/tenaz-go/tenaz/runtime"
)

// write makes a call, and books what its caller was told.
func (u *user) write(r *round, call func(context.Context) (*runtime.Meta, error)) bool {
	ctx, cancel := u.context()
	defer cancel()
	meta, err := call(ctx)
	if failure, failed := errors.AsType[*runtime.Error](err); failed {
		r.told(failure.Key, failure.Outcome)
	} else if err == nil {
		r.told(meta.Key, runtime.Applied)
	}
	return u.count(writes, err)
}

// order creates an order, reads it, and replaces it.
func (u *user) order(r *round) {
	order := catalogo.Order{Cliente: rand.Text(), Itens: []catalogo.OrderItem{{SKU: "cafe", Quantidade: 1}}}
	var id string
	if !u.write(r, func(ctx context.Context) (*runtime.Meta, error) {
		created, err := u.shop.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: order}, sometimes(0.2, runtime.Once(order.Cliente)))
		if err != nil {
			return nil, err
		}
		id = *created.Body.ID
		return &created.Meta, nil
	}) {
		return
	}

	ctx, cancel := u.context()
	defer cancel()
	got, err := u.shop.GetOrder(ctx, id, nil)
	if !u.count(reads, err) {
		return
	}
	if got.Body.Cliente != order.Cliente {
		u.t.Errorf("the order %s is of %s, want %s", id, got.Body.Cliente, order.Cliente)
	}
	u.write(r, func(ctx context.Context) (*runtime.Meta, error) {
		replaced, err := u.shop.ReplaceOrder(ctx, id, &catalogo.ReplaceOrderParams{Body: order}, runtime.IfMatch(got.ETag))
		if err != nil {
			return nil, err
		}
		return &replaced.Meta, nil
	})
}

// gift makes a write that takes no key, and then asks for its receipt again.
func (u *user) gift(r *round) {
	name := rand.Text()
	find := runtime.Confirm(func(ctx context.Context) (*tenazapi.CreateGiftResult, error) {
		found, err := u.gifts.GetOrder(ctx, name, nil)
		if failure, failed := errors.AsType[*runtime.Error](err); failed && failure.Status == http.StatusNotFound {
			u.note(denied)
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		u.note(confirmed)
		return &tenazapi.CreateGiftResult{Body: found.Body}, nil
	})
	create := func(ctx context.Context) error {
		made, err := u.gifts.CreateGift(ctx, &tenazapi.CreateGiftParams{Body: tenazapi.Order{Item: name, Quantity: 1}}, runtime.Once(name), find)
		if err == nil && made.Body.Item != name {
			u.t.Errorf("the gift %s has the receipt of %s", name, made.Body.Item)
		}
		return err
	}
	err := u.persist(create)
	if r.told(name, outcomeOf(err)); u.count(unkeyedWrites, err) {
		if err := create(u.t.Context()); err != nil {
			u.t.Errorf("the gift %s lost its receipt: %v", name, err)
		}
	}
}

// job starts an analysis and waits for it. Its name is its key too, so that the
// ledger shows which analysis that is.
func (u *user) job(r *round) {
	name := rand.Text()
	err := u.persist(func(ctx context.Context) error {
		ended, err := u.shop.StartAnalysisWait(ctx, nil, runtime.Once(name), runtime.WithKey(name))
		if err != nil {
			return err
		}
		own := func(e catalogoserver.Effect) bool { return e.Key == name && e.Resource == ended.Body.ID }
		if ended.Body.Estado != catalogo.AnalysisStateConcluida || !slices.ContainsFunc(r.shop.Ledger(), own) {
			u.t.Errorf("the wait for %s ended with %+v", name, ended.Body)
		}
		return nil
	})
	r.told(name, outcomeOf(err))
	u.count(waits, err)
}
