// Package keys_test makes keyed calls to a server whose keys are enforced by code that is not ours.
package keys_test

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"

	"github.com/tenaz-go/tenaz/golden/fixtures/foreign"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/tenaztest"
)

// shop is Fiber behind a client that loses its first response.
type shop struct {
	*foreign.Client
	requests, effects atomic.Int32
}

func openShop(t *testing.T, lifetime time.Duration) *shop {
	s, app := new(shop), fiber.New()
	app.Use(func(c fiber.Ctx) error {
		s.requests.Add(1)
		return c.Next()
	})
	app.Use(idempotency.New(idempotency.Config{KeyHeader: "Idempotency-Key", Lifetime: lifetime}))
	app.Post("/*", func(c fiber.Ctx) error {
		return c.Status(201).JSON(fiber.Map{"id": fmt.Sprint(s.effects.Add(1))})
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true}) }()
	t.Cleanup(func() { _ = app.Shutdown() })
	s.Client, err = foreign.New("http://"+listener.Addr().String(),
		runtime.WithHTTPClient(tenaztest.NewTransport(nil, tenaztest.LoseResponse()).Client()),
		runtime.WithRetry(runtime.Retry{BaseDelay: -1}), runtime.WithLogger(slog.New(slog.DiscardHandler)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *shop) want(t *testing.T, requests, effects int32) {
	t.Helper()
	if s.requests.Load() != requests || s.effects.Load() != effects {
		t.Errorf("%d requests made %d effects, want %d and %d", s.requests.Load(), s.effects.Load(), requests, effects)
	}
}

func TestLostResponseMakesOneEffectAtFiber(t *testing.T) {
	s := openShop(t, time.Hour)
	for _, want := range []string{"1", "2"} {
		if got, err := s.Charge(t.Context(), nil); err != nil || got.Body.ID != want {
			t.Fatalf("got %+v, %v; want charge %s", got, err, want)
		}
	}
	s.want(t, 3, 2)
}

func TestKeyThatFiberHasForgottenIsNotSent(t *testing.T) {
	const lifetime = time.Second // as the document says of hold
	s := openShop(t, lifetime)
	_, err := s.Hold(t.Context(), nil, runtime.WithRetry(runtime.Retry{Attempts: 1}))
	lost, ok := errors.AsType[*runtime.Error](err)
	if !ok {
		t.Fatalf("got %v, want a lost response", err)
	}
	time.Sleep(lifetime)
	if _, err := s.Hold(t.Context(), nil, runtime.ResumeKey(lost.Key)); !errors.Is(err, runtime.ErrUnsettled) {
		t.Errorf("got %v, want ErrUnsettled", err)
	}
	s.want(t, 1, 1)
}
