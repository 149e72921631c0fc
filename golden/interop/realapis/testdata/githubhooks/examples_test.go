package driver

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"driver/api"

	"github.com/tenaz-go/tenaz/runtime/tenaztest"
	"github.com/tenaz-go/tenaz/runtime/webhook"
)

func letters(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(name))
}

func TestExamples(t *testing.T) {
	var events []struct {
		Name     string
		Examples []json.RawMessage
	}
	data, err := os.ReadFile(os.Getenv("EXAMPLES"))
	if err == nil {
		err = json.Unmarshal(data, &events)
	}
	if err != nil {
		t.Fatal(err)
	}
	var handlers api.WebhookHandlers
	var reached string
	fields := map[string]bool{}
	for field, value := range reflect.ValueOf(&handlers).Elem().Fields() {
		fields[letters(field.Name)] = true
		value.Set(reflect.MakeFunc(field.Type, func([]reflect.Value) []reflect.Value {
			reached = letters(field.Name)
			return []reflect.Value{reflect.Zero(field.Type.Out(0))}
		}))
	}
	var log strings.Builder
	scheme := webhook.GitHub("secret")
	handler, err := api.NewWebhooks(scheme, handlers, webhook.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	if err != nil {
		t.Fatal(err)
	}
	right, all := 0, 0
	for _, event := range events {
		for i, example := range event.Examples {
			var body struct{ Action string }
			_ = json.Unmarshal(example, &body)
			want := letters(event.Name + body.Action)
			if event.Name == "repository_dispatch" {
				want = "repositorydispatchsamplecollected" // its action is the caller's own
			}
			reached = ""
			log.Reset()
			status := tenaztest.Deliver(t, handler, tenaztest.Webhook{Signer: scheme, Header: http.Header{"X-GitHub-Event": {event.Name}}, Body: []byte(example)})[0]
			name := fmt.Sprintf("%s %d (%s)", event.Name, i, body.Action)
			switch all++; {
			case reached == want && status == http.StatusOK:
				right++
			case reached == "other" && !fields[want]:
				t.Logf("%s: the document has no such event", name)
			case reached == "" && status == http.StatusInternalServerError:
				_, cause, _ := strings.Cut(log.String(), "error=")
				t.Logf("%s: %s", name, cause)
			default:
				t.Errorf("%s: reached %q with status %d", name, reached, status)
			}
		}
	}
	t.Logf("%d of %d reach their typed handler", right, all)
	if right < 321 { // eight have a number for installation.created_at, which the document says is a string
		t.Error("too few")
	}
}
