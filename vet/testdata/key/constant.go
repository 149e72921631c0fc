package key

import (
	"flag"
	"fmt"

	"github.com/tenaz-go/tenaz/golden/catalogo"
	"github.com/tenaz-go/tenaz/golden/fixtures/journal"
	"github.com/tenaz-go/tenaz/runtime"
)

const prefix = "order-"

var (
	shared   = "0123456789abcdef"
	fromFlag = "0123456789abcdef"
)

func constant(payment *journal.Payment) {
	runtime.WithKey("0123456789abcdef") // want `key is a constant`
	runtime.ResumeKey(shared)           // want `key is a constant`
	key := fmt.Sprintf("%s%d", prefix, 42)
	runtime.WithKey(key + "-a") // want `key is a constant`

	_ = journal.Payment{IdempotencyKey: key} // want `key is a constant`
	payment.IdempotencyKey = "again"         // want `key is a constant`
}

type row struct{ IdempotencyKey string }

func varying(id string, stored row, scan func(...any)) {
	runtime.WithKey(prefix + id)
	runtime.WithKey(stored.IdempotencyKey)
	runtime.WithKey(catalogo.NewKey("createOrder"))
	runtime.Once("seed the catalogue")
	_ = row{IdempotencyKey: "not a request"}
	_ = journal.Payment{IdempotencyKey: ""}

	key := "placeholder"
	if id != "" {
		key = id
	}
	runtime.WithKey(key)

	scanned := "placeholder"
	scan(&scanned)
	runtime.WithKey(scanned)

	flag.StringVar(&fromFlag, "key", fromFlag, "")
	runtime.WithKey(fromFlag)

	for _, each := range []string{"0123456789abcdef", "fedcba9876543210"} {
		runtime.WithKey(each)
	}
	for i := range 3 {
		runtime.WithKey(fmt.Sprint(prefix, i))
	}
}
