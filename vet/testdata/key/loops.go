package key

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/runtime"
)

var (
	ctx    context.Context
	c      *catalogo.Client
	params *catalogo.CreateOrderParams
)

func breaksOnSuccess() {
	for range 3 {
		key := catalogo.NewKey("createOrder")
		if _, err := c.CreateOrder(ctx, params, runtime.WithKey(key)); err == nil { // want `new in every round`
			break
		}
	}
}

func continuesOnFailure(delays []time.Duration) {
	for _, delay := range delays {
		opts := []runtime.CallOption{runtime.WithKey("order-" + newID())} // want `new in every round`
		_, err := c.CreateOrder(ctx, params, opts...)
		if err != nil {
			time.Sleep(delay)
			continue
		}
		return
	}
}

func newID() string { return rand.Text() }

func countsAttempts(id string) {
	err := errors.New("not yet")
	for attempt := 0; attempt < 3 && err != nil; attempt++ {
		_, err = c.CreateOrder(ctx, params, runtime.Once(fmt.Sprint(id, attempt))) // want `new in every round`
	}
}

func leavesTheKeyToTheClient(all []*catalogo.CreateOrderParams) {
	for _, one := range all {
		for {
			_, err := c.CreateOrder(ctx, one) // want `draws a new key in every round`
			if !temporary(err) {
				break
			}
		}
	}
}

func onUnknownOutcome() error {
	for {
		_, err := c.CreateOrder(ctx, params) // want `draws a new key in every round`
		if e, ok := errors.AsType[*runtime.Error](err); ok && e.Outcome == runtime.Unknown {
			continue
		}
		return err
	}
}

func temporary(error) bool         { return true }
func withRetry(func() error) error { return nil }

func throughAHelper() error {
	return withRetry(func() error {
		_, err := c.CreateOrder(ctx, params, runtime.WithKey(time.Now().String())) // want `new in every round`
		return err
	})
}

func keyBeforeTheLoop(opts ...runtime.CallOption) {
	key := catalogo.NewKey("createOrder")
	for range 3 {
		if _, err := c.CreateOrder(ctx, params, runtime.WithKey(key)); err == nil {
			break
		}
	}
	var lazy string
	for range 3 {
		if lazy == "" {
			lazy = catalogo.NewKey("createOrder")
		}
		if _, err := c.CreateOrder(ctx, params, runtime.WithKey(lazy)); err == nil {
			break
		}
	}
	for range 3 {
		if _, err := c.CreateOrder(ctx, params, opts...); err == nil {
			break
		}
	}
	for range 3 {
		if _, err := c.GetOrder(ctx, "7", nil); err == nil {
			break
		}
	}
}

func overItems(all []*catalogo.CreateOrderParams) error {
	for _, one := range all {
		if _, err := c.CreateOrder(ctx, one, runtime.WithKey(newID())); err != nil {
			log.Print(err)
			continue
		}
		if _, err := c.CreateOrder(ctx, one); err != nil {
			return err
		}
	}
	for _, one := range all {
		key := newID()
		for range 3 {
			if _, err := c.CreateOrder(ctx, one, runtime.WithKey(key)); err == nil {
				break
			}
		}
	}
	return nil
}

// After a refusal the next round is a new request, which needs a new key.
func readsAgain(got *catalogo.GetOrderResult) error {
	for range 3 {
		_, err := c.DeleteOrder(ctx, "7", nil, runtime.IfMatch(got.ETag), runtime.WithKey(newID()))
		if !errors.Is(err, catalogo.CodeVersaoDivergente) {
			return err
		}
	}
	for range 3 {
		_, err := c.DeleteOrder(ctx, "7", nil, runtime.IfMatch(got.ETag))
		switch catalogo.CodeOf(err) {
		case catalogo.CodeVersaoDivergente:
		default:
			return err
		}
	}
	for {
		_, err := c.DeleteOrder(ctx, "7", nil, runtime.IfMatch(got.ETag))
		var e *runtime.Error
		if errors.As(err, &e) && e.Status == 412 {
			continue
		}
		return err
	}
}
