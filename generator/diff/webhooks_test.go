package diff_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/diff"
)

const withWebhooks = `
openapi: 3.1.0
info: {title: Shop, version: '1'}
x-tenaz-webhooks: {id: $request.header.X-Id}
webhooks:
  paid: {post: {requestBody: {content: {application/json: {schema: {required: [type], properties: {type: {const: paid}, cents: {type: integer}}}}}}}}
  lost: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Loss'}}}}}}
components:
  schemas:
    Loss: {required: [type], properties: {type: {const: lost}}}
`

func TestChangesOfWebhooks(t *testing.T) {
	read := func(text string) *contract.API {
		path := filepath.Join(t.TempDir(), "api.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		api, _, err := generator.Contract(generator.Source{Document: path, Webhooks: true})
		if err != nil {
			t.Fatal(err)
		}
		return api
	}
	for _, c := range [][3]string{
		{"X-Id", "x-id", ""},
		{"X-Id", "X-Other", "safety NewWebhooks webhook-id-moved"},
		{"title: Shop", "title: Store", "safety NewWebhooks webhook-sender-changed"},
		{"X-Id", "X-Id, payload: data", "deployed NewWebhooks webhook-payload-moved"},
		{"X-Id", "X-Id, event: $request.header.X-Event", "deployed NewWebhooks webhook-event-moved; deployed WebhookHandlers.Lost webhook-marks-changed; deployed WebhookHandlers.Paid webhook-marks-changed"},
		{"  lost:", "  gone:", "callers WebhookHandlers.Lost webhook-removed"},
		{"  lost:", "  #", "deployed WebhookHandlers.Lost webhook-unsent; callers WebhookHandlers.Lost webhook-removed"},
		{"lost: {post", "lost: {put", "deployed WebhookHandlers.Lost webhook-marks-changed"},
		{"cents: {type: integer}", "cents: {type: string}", "deployed PaidBody value-retyped; callers PaidBody field-retyped"},
		{"{application/json: {schema: {$ref", "{text/xml: {schema: {$ref", "safety WebhookHandlers.Lost webhook-unclear; " +
			"deployed WebhookHandlers.Lost webhook-marks-changed; deployed WebhookHandlers.Lost webhook-body-changed; " +
			"deployed WebhookHandlers.Lost value-retyped; callers WebhookHandlers.Lost webhook-retyped"},
		{"components:", "  new: {post: {requestBody: {content: {application/json: {schema: {required: [type], properties: {type: {const: new}}}}}}}}\ncomponents:", ""},
	} {
		report := diff.Compare(read(withWebhooks), read(strings.Replace(withWebhooks, c[0], c[1], 1)))
		if got := summary(report, diff.Safety, diff.Deployed, diff.Callers); got != c[2] {
			t.Errorf("from %q to %q:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}
