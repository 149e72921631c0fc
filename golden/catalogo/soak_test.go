package catalogo_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/catalogoserver"
	"github.com/tenaz-go/tenaz/runtime"
)

const (
	defaultAttempts = 4
	writeHeader     = "X-Write"
)

type writeKind int

const (
	creation    writeKind = iota
	replacement           // conditional
	bodiless              // which net/http likes to send again by itself
	mistake               // refused with 422
)

// write is one logical call, what befalls its attempts, and what came of it.
type write struct {
	kind   writeKind
	faults []catalogoserver.Fault
	err    error

	mu   sync.Mutex
	keys []string // one for each request that arrived
}

type writeNumber struct{}

func planWrites(count int) []*write {
	random := rand.New(rand.NewPCG(20, 26))
	faults := []catalogoserver.Fault{
		catalogoserver.LoseResponse, catalogoserver.CutBefore, catalogoserver.CutMidBody,
		catalogoserver.TooManyRequests, catalogoserver.Unavailable, catalogoserver.UnavailableAfter,
	}
	writes := make([]*write, count)
	for i := range writes {
		w := &write{kind: writeKind(random.IntN(int(mistake)))}
		if random.IntN(40) == 0 {
			w.kind = mistake
		}
		for random.IntN(100) < 40 {
			w.faults = append(w.faults, faults[random.IntN(len(faults))])
		}
		writes[i] = w
	}
	return writes
}

func (w *write) arrive(r *http.Request) catalogoserver.Fault {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.keys = append(w.keys, r.Header.Get("Idempotency-Key"))
	if len(w.keys) > len(w.faults) {
		return catalogoserver.NoFault
	}
	return w.faults[len(w.keys)-1]
}

func (w *write) send(ctx context.Context, s shop, webhookID string) error {
	switch w.kind {
	case creation:
		return errorOf(s.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: orderOf("a")}))
	case replacement:
		own := must(s.order("a")) // outside ctx, so without faults
		return errorOf(s.ReplaceOrder(ctx, *own.Body.ID, &catalogo.ReplaceOrderParams{Body: orderOf("b")}, runtime.IfMatch(own.ETag)))
	case bodiless:
		return errorOf(s.TestWebhook(ctx, webhookID, nil))
	}
	return errorOf(s.CreateOrder(ctx, &catalogo.CreateOrderParams{Body: orderOf("")}))
}

func (w *write) shouldSucceed() bool { return w.kind != mistake && len(w.faults) < defaultAttempts }

// audit compares what the caller was told with what the server did.
func (w *write) audit(effectsByKey map[string]int) (verdict string, err error) {
	if len(w.keys) == 0 || len(w.keys) > defaultAttempts {
		return "", fmt.Errorf("%d requests", len(w.keys))
	}
	for _, key := range w.keys {
		if key != w.keys[0] {
			return "", fmt.Errorf("keys %v", w.keys)
		}
	}
	effects := effectsByKey[w.keys[0]]
	e, failed := errors.AsType[*runtime.Error](w.err)
	switch {
	case effects > 1, w.err == nil && effects != 1:
		return "", fmt.Errorf("%d effects", effects)
	case w.err == nil:
		return "succeeded", nil
	case !failed, w.shouldSucceed():
		return "", errors.New("it should not fail so")
	case e.Key != w.keys[0] || e.Attempts != len(w.keys):
		return "", fmt.Errorf("the server saw %v", w.keys)
	case e.Outcome != runtime.Unknown && (e.Outcome == runtime.Applied) != (effects == 1):
		return "", fmt.Errorf("outcome %v with %d effects", e.Outcome, effects)
	}
	return fmt.Sprintf("%v with %d effects", e.Outcome, effects), nil
}

func TestTenThousandFaultyWritesAgreeWithTheLedger(t *testing.T) {
	writes := planWrites(10_000)
	s := openShop(t).behindProxy(func(r *http.Request) {
		if i, numbered := r.Context().Value(writeNumber{}).(int); numbered {
			r.Header.Set(writeHeader, strconv.Itoa(i))
		}
	})
	s.server.InjectFunc(func(r *http.Request) catalogoserver.Fault {
		i, err := strconv.Atoi(r.Header.Get(writeHeader))
		if err != nil {
			return catalogoserver.NoFault
		}
		return writes[i].arrive(r)
	})
	webhookID := *must(s.CreateWebhook(t.Context(), webhook)).Body.ID

	const callers = 16
	var wg sync.WaitGroup
	for caller := range callers {
		wg.Go(func() {
			for i := caller; i < len(writes); i += callers {
				writes[i].err = writes[i].send(context.WithValue(t.Context(), writeNumber{}, i), s, webhookID)
			}
		})
	}
	wg.Wait()

	effectsByKey := map[string]int{}
	for _, effect := range s.server.Ledger() {
		effectsByKey[effect.Key]++
	}
	verdicts, owners := map[string]int{}, map[string]bool{}
	for i, w := range writes {
		verdict, err := w.audit(effectsByKey)
		if err != nil {
			t.Fatalf("write %d of kind %d with faults %v ended in %v: %v", i, w.kind, w.faults, w.err, err)
		}
		verdicts[verdict]++
		owners[w.keys[0]] = true
	}
	t.Log(verdicts)
	if len(owners) != len(writes) {
		t.Errorf("%d keys for %d writes", len(owners), len(writes))
	}
	if verdicts["succeeded"] < len(writes)*9/10 {
		t.Error("fewer than 90% succeeded")
	}
}
