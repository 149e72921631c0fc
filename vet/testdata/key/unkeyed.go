package key

import (
	"context"
	"errors"

	"github.com/tenaz-go/tenaz/golden/fixtures/calls"
	"github.com/tenaz-go/tenaz/runtime"
)

var shop *calls.Client

func rung(context.Context) (*calls.RingResult, error) { return nil, nil }

func unkeyedWrites() error {
	for range 3 {
		if _, err := shop.Ring(ctx, nil); err == nil { // want `no key.*runtime.Once.*runtime.Confirm.*Retry.Refused`
			break
		}
	}
	// Confirm alone does not know of the round before.
	for range 3 {
		if _, err := shop.Ring(ctx, nil, runtime.Confirm(rung)); err == nil { // want `has no key`
			break
		}
	}
	for range 3 {
		if _, err := shop.Ring(ctx, nil, runtime.Once(newID())); err == nil { // want `new in every round`
			break
		}
	}
	for range 3 {
		if _, err := shop.PurgeRings(ctx, nil); err == nil { // want `has no key`
			break
		}
	}
	return withRetry(func() error {
		_, err := shop.AmendOrder(ctx, "7", nil) // want `has no key`
		return err
	})
}

func harmlessRepeats(id string, opts []runtime.CallOption) {
	for range 3 {
		if _, err := shop.Ring(ctx, nil, runtime.Once("ring/"+id), runtime.Confirm(rung)); err == nil {
			break
		}
	}
	for range 3 {
		if _, err := shop.Ring(ctx, nil, opts...); err == nil {
			break
		}
	}
	for range 3 {
		if _, err := shop.Reindex(ctx, nil); err == nil {
			break
		}
	}
	for range 3 {
		if _, err := shop.GetOrder(ctx, id, nil); err == nil {
			break
		}
	}
}

func unkeyedOverItems(ids []string) error {
	for _, id := range ids {
		if _, err := shop.AmendOrder(ctx, id, nil); err != nil {
			continue
		}
		if _, err := shop.Ring(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}

func onlyAfterNoEffect() error {
	for {
		_, err := shop.Ring(ctx, nil)
		if e, ok := errors.AsType[*runtime.Error](err); ok && (e.Outcome == runtime.NotSent || e.Status == 429) {
			continue
		}
		return err
	}
}

func untilItMayHaveHappened() error {
	for {
		_, err := shop.Ring(ctx, nil)
		if err == nil || errors.Is(err, runtime.ErrUnsettled) {
			return err
		}
	}
}
