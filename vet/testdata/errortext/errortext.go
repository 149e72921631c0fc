package errortext

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/runtime"
)

func onMessage(e *runtime.Error, known map[string]bool) bool {
	lower := strings.ToLower(e.Message)
	switch e.Message { // want `decides on Message`
	case "gone":
	}
	return e.Message == "conflito" || // want `decides on Message`
		strings.Contains(lower, "mudou") || // want `decides on Message`
		known[e.Message] || // want `decides on Message`
		regexp.MustCompile("lote").MatchString(e.Message) // want `decides on Message`
}

type orders interface {
	GetOrder(context.Context, string, *catalogo.GetOrderParams, ...runtime.CallOption) (*catalogo.GetOrderResult, error)
}

func onText(ctx context.Context, c *catalogo.Client, narrow orders) bool {
	_, err := c.GetOrder(ctx, "7", nil)
	text := fmt.Errorf("reading: %w", err).Error()
	_, other := narrow.GetOrder(ctx, "7", nil)
	return strings.Contains(err.Error(), "404") || // want `decides on the text`
		strings.HasPrefix(text, "reading") || // want `decides on the text`
		fmt.Sprint(other) != "gone" || // want `decides on the text`
		isConflict(err)
}

func isConflict(err error) bool {
	return strings.Contains(err.Error(), "409") // want `decides on the text`
}

func IsGone(err error) bool {
	return strings.Contains(err.Error(), "410") // want `decides on the text`
}

type letter struct{ Message string }

func sound(ctx context.Context, c *catalogo.Client, l letter, counts map[string]int) bool {
	_, err := c.GetOrder(ctx, "7", nil)
	if e, ok := errors.AsType[*runtime.Error](err); ok && e.Message != "" && e.Code == "X" {
		log.Print(e.Message, err.Error())
		counts[e.Message]++
	}
	if errors.Is(err, catalogo.CodeVersaoDivergente) {
		return true
	}
	_, err = os.Open("orders")
	return l.Message == "hello" || strings.Contains(err.Error(), "denied") || isBusy(err)
}

func isBusy(err error) bool { return strings.Contains(err.Error(), "busy") }
