package diff_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/diff"
)

func contractOf(t *testing.T, path string, edits ...string) *contract.API {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := string(content)
	for edit := range slices.Chunk(edits, 2) {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("the document does not hold %q", edit[0])
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	edited := filepath.Join(t.TempDir(), "api.yaml")
	if err := os.WriteFile(edited, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	api, _, err := generator.Contract(generator.Source{Document: edited})
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func summary(report diff.Report, impacts ...diff.Impact) string {
	var lines []string
	for _, change := range report.Changes {
		if slices.Contains(impacts, change.Impact) {
			lines = append(lines, fmt.Sprint(change.Impact, " ", change.Subject, " ", change.Kind))
		}
	}
	return strings.Join(lines, "; ")
}

const shop = "testdata/shop.yaml"

func TestChangesOfRepeats(t *testing.T) {
	with := func(extension string) *contract.API {
		return contractOf(t, shop, "\npaths:", "\nx-tenaz-retry: {"+extension+"}\npaths:")
	}
	for _, c := range [][3]string{
		{"refused: true", "", "safety CreateOrder refused-removed"},
		{"", "refused: true", "compatible CreateOrder refused-added"},
		{"again: [A]", "again: [B]", "safety CreateOrder again-removed; compatible CreateOrder again-added"},
		{"final: [{header: A}]", "final: [{without: A}]", "safety CreateOrder final-removed; safety CreateOrder final-added"},
		{"throttled: [{message: a, wait: 1m}]", "throttled: [{message: a, wait: 2m}]", "safety CreateOrder throttled-removed; compatible CreateOrder throttled-added"},
		{"throttled: [{message: a}, B]", "throttled: [B, {message: A}]", ""},
	} {
		report := diff.Compare(with(c[0]), with(c[1]))
		report.Changes = slices.DeleteFunc(report.Changes, func(change diff.Change) bool { return change.Subject != "CreateOrder" })
		if got := summary(report, diff.Safety, diff.Callers, diff.Compatible); got != c[2] {
			t.Errorf("from %q to %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestBreaks(t *testing.T) {
	before := contractOf(t, shop)
	for _, c := range [][]string{
		{"safety CreateOrder key-tightened", "maxLength: 128", "maxLength: 127"},
		{"safety CreateOrder key-tightened", "minLength: 16", "minLength: 17"},
		{"safety CreateOrder key-tightened", "a-z0-9-", "a-f0-9-"},
		{"safety CreateOrder key-tightened", "minLength: 16", "format: uuid"},
		{"safety CreateOrder key-moved", "Idempotency-Key", "X-Idempotency-Key"},
		{"safety CreateOrder key-quoting-changed", "lifetime: 24h", "lifetime: 24h, quoted: true"},
		{"safety CreateOrder lifetime-shortened", "24h", "1h"},
		{"safety CreateOrder in-flight-removed", "in-flight: [BUSY]", "in-flight: []"},
		{"safety CreateOrder in-flight-removed", "in-flight: [BUSY]", "in-flight: [{status: 409, code: BUSY}]"},
		{"safety CreateOrder retry-changed; safety CreateOrder key-removed", "{lifetime: 24h, in-flight: [BUSY]}", "false"},
		{"safety DropOrder retry-changed; safety DropOrder key-added", "dropOrder", "dropOrder\n      x-tenaz-key: {header: Idempotency-Key}"},
		{"safety DropOrder retry-changed", "dropOrder", "dropOrder\n      x-tenaz-retry: safe"},
		{"safety CreateOrder id-changed", "createOrder", "create_order"},
		{"safety CreateOrder route-changed", "  /orders:", "  /v2/orders:"},
		{"safety DropOrder if-match-required", "header, required: false", "header, required: true"},
		{"safety DropOrder if-match-removed", "name: If-Match", "name: X-Reason"},
		{"safety CreateOrder code-removed; callers CodeSoldOut constant-removed; callers ProblemCode constant-removed", "[BUSY, SOLD_OUT]", "[BUSY]"},
		{"safety ExportVerified transfer-changed", `'"{sha256}"'`, `'"sha256:{sha256}"'`},

		{"callers ExportVerified method-removed", "x-tenaz-download", "x-other"},
		{"callers DropOrder operation-renamed", "dropOrder", "deleteOrder"},
		{"callers DropOrder operation-removed", "    delete:", "    x-delete:"},
		{"callers DropOrder arguments-changed", "/shops/{shop}/orders/{order}", "/orders/{order}/shops/{shop}"},
		{"callers DropOrder arguments-changed", "order, in: path, required: true, schema: {type: string", "order, in: path, required: true, schema: {type: integer"},
		{"callers DropOrder credential-required", "dropOrder", "dropOrder\n      security: [{token: [], admin: []}]"},
		{"callers DropOrder server-moved", "dropOrder", "dropOrder\n      servers: [{url: 'https://admin.example'}]"},
		{"callers New default-server-removed", `servers: [{url: "https://shop.example"}]`, ""},
		{"callers WithAdmin option-retyped", "{type: apiKey, in: header, name: X-Admin}", "{type: http, scheme: basic}"},
		{"callers ListOrders parameter-required", "name: ids,", "name: ids, required: true,"},
		{"callers ListOrders parameter-removed; callers ListOrders parameter-required", "name: size,", "name: shop, required: true,"},
		{"callers ListOrders parameter-retyped", "query, schema: {type: integer}", "query, schema: {type: string}"},
		{"callers CreateOrder body-required; callers CreateOrder body-retyped", "{required: false, content", "{required: true, content"},
		{"callers CreateOrder result-retyped; callers Receipt type-removed", "Receipt", "Bill"},
		{"callers CreateOrder result-removed", `made, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}`, "made"},
		{"callers ListOrdersAll method-retyped; callers Page field-retyped", `items: {$ref: "#/components/schemas/Order"}`, "items: {type: string}"},
		{"callers Order field-required", "    Order:\n", "    Order:\n      required: [tags]\n"},
		{"callers Order field-removed", "tags:", "labels:"},
		{"callers Order field-retyped", "tags: {type: array, items: {type: string}}", "tags: {type: array, items: {type: integer}}"},
		{"callers Receipt field-retyped", "{type: number}", "{type: number, nullable: true}"},
		{"callers Receipt type-retyped", "properties: {total: {type: number}}", "{type: string, enum: [ok]}"},
		{"callers OrderState constant-removed", "[open, paid]", "[open, sent]"},
		{"callers Payment variant-removed", ", {type: boolean}", ""},
	} {
		report := diff.Compare(before, contractOf(t, shop, c[1:]...))
		if got := summary(report, diff.Safety, diff.Callers); got != c[0] || !report.Breaking {
			t.Errorf("%q:\n got %s\nwant %s", c[1:], got, c[0])
		}
	}
}

func TestAdditionsBreakNothing(t *testing.T) {
	before := contractOf(t, shop)
	for _, c := range [][]string{
		{"", "description: made", "description: created"},
		{"", "https://shop.example", "https://shop.example:443"},
		{"", "Idempotency-Key", "idempotency-key"},
		{"", "a-z0-9-", `\\da-z-`},
		{"", "{order}", "{id}", "name: order,", "name: id,"},
		{"CreateOrder key-loosened", "maxLength: 128", "maxLength: 200"},
		{"CreateOrder lifetime-lengthened", "24h", "48h"},
		{"Ping operation-added", "paths:\n", "paths:\n  /ping: {get: {operationId: ping, responses: {'204': {description: here}}}}\n"},
		{"ListOrders parameter-added", "        - {name: size", "        - {name: q, in: query, schema: {type: string}}\n        - {name: size"},
		{"Export if-match-optional", "operationId: export", "operationId: export\n      x-tenaz-if-match: {required: false}"},
		{"Order field-added", "        tags:", "        note: {type: string}\n        tags:"},
		{"Receipt field-added", "properties: {total:", "required: [id]\n      properties: {id: {type: string}, total:"},
		{"OrderState constant-added", "[open, paid]", "[new, open, paid]"},
		{"CodeLate constant-added; CreateOrder code-added; ProblemCode constant-added", "SOLD_OUT", "SOLD_OUT, LATE"},
		{"Bill type-added", "    Receipt:\n", "    Receipt: {$ref: '#/components/schemas/Bill'}\n    Bill:\n"},
	} {
		report := diff.Compare(before, contractOf(t, shop, c[1:]...))
		if got := strings.ReplaceAll(summary(report, diff.Compatible), "compatible ", ""); got != c[0] || report.Breaking {
			t.Errorf("%q: want only %q, got %s\n%s", c[1:], c[0], got, report)
		}
	}
}

func TestAPropertyThatNoLongerComesBreaksReaders(t *testing.T) {
	report := diff.Compare(contractOf(t, shop), contractOf(t, shop, "{type: number}", "{type: number, writeOnly: true}"))
	if got := summary(report, diff.Deployed); got != "deployed Receipt property-write-only" {
		t.Errorf("got %q", got)
	}
}

func TestScopesThatATokenNeeds(t *testing.T) {
	with := func(security string) *contract.API {
		return contractOf(t, shop, "operationId: dropOrder", "operationId: dropOrder\n      security: ["+security+"]",
			"token: {type: http, scheme: bearer}", "token: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {a: A, b: B}}}}")
	}
	const breaks = "deployed DropOrder scope-required"
	for _, c := range [][3]string{
		{"{token: []}", "{token: [a]}", breaks},
		{"{token: [a]}", "{token: [b]}", breaks},
		{"{token: [a]}", "{token: [a, b]}", breaks},
		{"{token: [a]}, {token: [b]}", "{token: [a]}", breaks},
		{"{token: [a]}, {admin: []}", "{admin: []}, {token: [b]}", breaks},
		{"{token: [a], admin: []}", "{token: [b], admin: []}", breaks},
		{"{token: [a, b]}", "{token: [b, a]}", ""},
		{"{token: [a, b]}", "{token: [b]}", ""},
		{"{token: [a]}", "{token: [b]}, {token: [a]}", ""},
		{"{token: [a]}, {}", "{}, {token: []}", ""},
		{"{token: [a]}", "{admin: []}", "deployed DropOrder credential-changed"},
	} {
		if got := summary(diff.Compare(with(c[0]), with(c[1])), diff.Deployed); got != c[2] {
			t.Errorf("from %s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestBoundsAndFormats(t *testing.T) {
	const tightened, changed = "bound-tightened", "format-changed"
	// What was, what is, and what that means to a sender and to a reader.
	for _, c := range [][4]string{
		{"type: integer", "type: integer, maximum: 9", tightened},
		{"type: integer, minimum: 0", "type: integer, minimum: 1", tightened},
		{"type: integer, minimum: 1, maximum: 9", "type: integer, minimum: 0"},
		{"type: integer, minimum: 1", "type: integer, minimum: 0, exclusiveMinimum: true"},
		{"type: number, minimum: 0", "type: number, minimum: 0, exclusiveMinimum: true", tightened},
		{"type: number, maximum: 1, exclusiveMaximum: true", "type: number, exclusiveMaximum: 1"},
		{"type: integer, minimum: 0, format: int64", "type: integer, minimum: 0, format: int32", tightened},
		{"type: integer, minimum: 0, maximum: 9", "type: integer, format: int32"},
		{"type: integer", "type: integer, maxLength: 3, format: uuid"},
		{"type: string, maxLength: 9", "allOf: [{type: string, maxLength: 8}, {maxLength: 20}]", tightened},
		{"type: string, nullable: true", "anyOf: [{type: string, minLength: 1}, {type: 'null'}]", tightened},
		{"type: string", "type: string, minLength: 0, format: password"},
		{"type: string, enum: [a, b]", "type: string, enum: [a, b], maxLength: 1"},
		{"type: array, items: {type: string}", "type: array, items: {type: string}, maxItems: 3", tightened},
		{"type: string", "type: string, format: uuid", changed},
		{"type: string, format: uuid", "type: string"},
		{"type: string, format: url", "type: string, format: uri"},
		{"type: string, format: byte", "type: string, format: base64url", changed, changed},
	} {
		for _, place := range [][4]string{
			{"ListOrders", "size, in: query, schema: {type: integer}", "size, in: query, schema: {%s}", c[2]},
			{"Order", "        tags:", "        it: {%s}\n        tags:", c[2]},
			{"Receipt", "{total: {type: number}}", "{total: {%s}}", c[3]},
		} {
			with := func(schema string) *contract.API { return contractOf(t, shop, place[1], fmt.Sprintf(place[2], schema)) }
			// An Order is also read.
			report := diff.Compare(with(c[0]), with(c[1]))
			report.Changes = slices.DeleteFunc(report.Changes, func(change diff.Change) bool {
				return change.Subject == "Order" && strings.HasPrefix(change.Message, "programs read")
			})
			if got := strings.TrimPrefix(summary(report, diff.Deployed), "deployed "+place[0]+" "); got != place[3] {
				t.Errorf("%s, from {%s} to {%s}: got %q, want %q", place[0], c[0], c[1], got, place[3])
			}
		}
	}
}

func TestEnvelopeAndUploadMoves(t *testing.T) {
	for _, c := range [][]string{
		{shop, "safety CreateOrder envelope-moved", "        code:", "        error_code:"},
		{"../../openapi/artifacts.yaml", "safety OpenDraftResumable transfer-changed", "first-index: 1", "first-index: 0"},
	} {
		report := diff.Compare(contractOf(t, c[0]), contractOf(t, c[0], c[2:]...))
		if got := summary(report, diff.Safety); !strings.Contains(got, c[1]) {
			t.Errorf("%q: got %s, want %s", c[2:], got, c[1])
		}
	}
}

func TestScopeAndAnswersAreCompared(t *testing.T) {
	with := func(fields string) *contract.API {
		return contractOf(t, shop, "lifetime: 24h", "lifetime: 24h, "+fields)
	}
	plain, full := contractOf(t, shop), with("scope: account, applied: [{status: 409, header: X-Accepted}], conclusive: [{status: 412}]")
	for _, c := range []struct {
		before, after *contract.API
		want          string
	}{
		{full, plain, "safety CreateOrder applied-removed; safety CreateOrder conclusive-removed; safety CreateOrder scope-narrowed"},
		{plain, full, "compatible CreateOrder applied-added; compatible CreateOrder conclusive-added; compatible CreateOrder scope-widened"},
		{full, with("scope: account, applied: {header: x-accepted, status: 409}, conclusive: [{status: 412}]"), ""},
	} {
		got := strings.Split(summary(diff.Compare(c.before, c.after), diff.Safety, diff.Compatible), "; ")
		if slices.Sort(got); strings.Join(got, "; ") != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAKeysCopyInTheBodyIsCompared(t *testing.T) {
	before, after := contractOf(t, shop), contractOf(t, shop)
	for _, op := range after.Operations {
		if op.Key != nil {
			op.Key.CopyTo = "/idempotency_key"
		}
	}
	if got := summary(diff.Compare(before, after), diff.Safety); got != "safety CreateOrder key-copy-changed" {
		t.Errorf("got %q", got)
	}
}

func TestRenamingAPathsVariableChangesNoTransfer(t *testing.T) {
	const path = "testdata/upload.yaml"
	report := diff.Compare(contractOf(t, path), contractOf(t, path, "{upload}", "{id}", "name: upload,", "name: id,", "path.upload", "path.id", "Part-Number", "part-number"))
	if len(report.Changes) > 0 {
		t.Error(report)
	}
}
