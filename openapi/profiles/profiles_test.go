package profiles_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/explain"
	"github.com/tenaz-go/tenaz/generator/load/tree"
	"github.com/tenaz-go/tenaz/openapi/profiles"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(t *testing.T, name string) *tree.Node {
	t.Helper()
	path, text, _ := profiles.Read(name)
	file, warnings, err := tree.Parse(path, text)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return file.Root
}

func items(n *tree.Node) []*tree.Node {
	if n.Is(tree.List) {
		return n.Kids
	}
	return []*tree.Node{n}
}

// build decides, under --strict, a document that is given from its third line on, with overlay actions if there are any.
func build(t *testing.T, profile, text string, actions ...string) *contract.API {
	t.Helper()
	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "api.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if !strings.HasPrefix(text, "swagger") {
		text = "openapi: 3.1.0\n" + text
	}
	source := generator.Source{Document: write(text + "\ninfo: {title: T, version: '1'}"), Profile: profile, Strict: true}
	if actions != nil {
		source.Overlays = []string{write("overlay: 1.0.0\nactions: [" + strings.Join(actions, ", ") + "]")}
	}
	api, _, err := generator.Contract(source)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return api
}

const (
	created  = "responses: {'201': {description: d}}"
	declared = "parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}], "
)

// one writes a document with one operation, such as "post /a".
func one(server, request, members string) string {
	method, path, _ := strings.Cut(request, " ")
	return fmt.Sprintf("servers: [{url: 'https://%s'}]\npaths: {%s: {%s: {%s%s}}}", server, path, method, members, created)
}

func conduct(op *contract.Operation) string {
	text := explain.Retry(op.Retry)
	if key := op.Key; key != nil {
		text += fmt.Sprint(" ", key.At.Name, " ", key.Max, " ", explain.Duration(key.Lifetime), " ", explain.Scope(key), " ", explain.Answers(slices.Concat(key.InFlight, key.Applied)))
	}
	return text
}

func TestEveryProfileHasHostsAndSources(t *testing.T) {
	host := regexp.MustCompile(`^(\*?[a-z0-9-]*\.)?([a-z0-9-]+\.)+[a-z]+$`)
	manual, owners := string(must(os.ReadFile("../../docs/profiles.md"))), map[string]string{}
	for _, name := range profiles.Names() {
		root := parse(t, name)
		if name == profiles.None || !strings.Contains(manual, "\n| `"+name+"`") {
			t.Errorf("%s: the name is taken, or has no row in the manual", name)
		}
		for _, h := range items(root.Get("x-hosts")) {
			if h == nil {
				continue // the API is self-hosted
			}
			if !host.MatchString(h.Str()) || owners[h.Str()] != "" {
				t.Errorf("%s: %q is no host, or is another profile's", name, h.Str())
			}
			owners[h.Str()] = name
		}
		for _, action := range items(root.Get("actions")) {
			if action.Get("description").Str() == "" || slices.ContainsFunc(items(action.Get("x-source")), func(n *tree.Node) bool { return !strings.HasPrefix(n.Str(), "https://") }) {
				t.Errorf("%s: an action needs a description and a source", action.Place())
			}
			if key := action.Get("update").Get("x-tenaz-key"); key != nil && action.Get("target").Str() == "$" || key.Get("conclusive") != nil {
				t.Errorf("%s: a key stands on operations, and no source supports conclusive", action.Place())
			}
		}
	}
}

// The document has each path that the profile names, so that every action is read.
func TestNoProfileFailsOrWarnsOnAnotherDocument(t *testing.T) {
	for _, name := range profiles.Names() {
		paths := []string{"/other"}
		for _, action := range items(parse(t, name).Get("actions")) {
			for _, path := range items(action.Get("x-paths")) {
				if text := strings.Replace(path.Str(), "*", "rest", 1); text != "" && !slices.Contains(paths, text) {
					paths = append(paths, text)
				}
			}
		}
		for _, op := range []string{
			created,
			"security: [{oauth: []}], " + created,
			declared + created,
			"parameters: [{name: Idempotency-Key, in: header, schema: {type: string, minLength: 300, pattern: '^[0-9]+$'}}], " + created,
			"responses: {'201': {description: d}, '400': {description: d, content: {application/json: {schema: {properties: {oops: {type: string}}}}}}}",
		} {
			text := "components: {securitySchemes: {oauth: {type: oauth2, flows: {}}}, schemas: {Whole: {$ref: '#'}}}\npaths:"
			if !strings.HasPrefix(op, "security") {
				text = "paths:"
			}
			for _, path := range paths {
				text += fmt.Sprintf("\n  %s: {get: {%s}, post: {%[2]s}, put: {%[2]s}, patch: {%[2]s}, delete: {%[2]s}}", path, op)
			}
			build(t, name, text)
		}
		build(t, name, "paths: {}")
	}
}

func TestAProfileIsChosenByHost(t *testing.T) {
	const paths = "\npaths: {/a: {post: {" + created + "}}}"
	for text, want := range map[string]string{
		"servers: [{url: 'https://API.Stripe.com:443/v1'}]" + paths:                                              "stripe",
		"servers: [{url: 'http://localhost'}, {url: 'https://api.stripe.com'}]" + paths:                          "stripe",
		"servers: [{url: 'https://{h}.stripe.com', variables: {h: {default: api}}}]" + paths:                     "stripe",
		"servers: [{url: 'https://api.{r}.svix.com', variables: {r: {default: x, enum: [x, eu]}}}]" + paths:      "svix",
		"servers: [{url: 'https://{p}-checkout-live.adyenpayments.com', variables: {p: {default: a1}}}]" + paths: "adyen",
		"paths: {/a: {servers: [{url: 'https://api.stripe.com'}], post: {" + created + "}}}":                     "stripe",
		"paths: {/a: {post: {servers: [{url: 'https://files.stripe.com'}], " + created + "}}}":                   "stripe",
		"swagger: '2.0'\nhost: api.stripe.com" + paths:                                                           "stripe",
		"servers: [{url: 'https://api.stripe.com.example.com'}]" + paths:                                         "",
		"servers: [{url: 'https://notapi.stripe.com'}]" + paths:                                                  "",
		"servers: [{url: 'https://api.stripe.com@example.com'}]" + paths:                                         "",
		"servers: [{url: 'https://example.com/api.stripe.com'}]" + paths:                                         "",
		"servers: [{url: 'https://example.com/a-checkout-live.adyenpayments.com'}]" + paths:                      "",
		"servers: [{url: /api.stripe.com}]" + paths:                                                              "",
	} {
		if got := build(t, "", text).Profile; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAProfileSaysNothingOfOperationsOnOtherHosts(t *testing.T) {
	api := build(t, "", `servers: [{url: 'https://example.com'}]
paths:
  /a: {post: {operationId: a, `+created+`}, get: {operationId: b, `+created+`}}
  /c: {post: {operationId: c, servers: [{url: 'https://api.stripe.com'}], `+created+`}}`)
	for _, op := range api.Operations {
		if stripes := op.ID == "c"; (op.Key != nil) != stripes || (op.Repeats != nil) != stripes {
			t.Errorf("%s: %s, %+v", op.ID, conduct(op), op.Repeats)
		}
	}
}

func TestWhichOperationsAProfileKeys(t *testing.T) {
	payPal := strings.Replace(declared, "Idempotency-Key", "PayPal-Request-Id", 1)
	for _, c := range [][4]string{
		{"api.stripe.com", "post /v1/charges", "", "keyed Idempotency-Key 255 24h account [status 409]"},
		{"api.stripe.com/v2", "delete /things", "", "keyed Idempotency-Key 255 720h account [status 409]"},
		{"api.stripe.com", "delete /v1/things", "", "safe"},
		{"api.stripe.com", "post /v1/a", "parameters: [{name: idempotency-key, in: header, schema: {maxLength: 40}}], ", "keyed idempotency-key 40 24h account [status 409]"},
		{"api.mollie.com/v2", "post /payments", "", "keyed Idempotency-Key 0 1h credential [status 409]"},
		{"api.mollie.com", "post /oauth2/tokens", "", "never"},
		{"api.mollie.com/v2", "patch /payments", declared, "never"},
		{"api-m.paypal.com", "post /v2/checkout/orders", payPal, "keyed PayPal-Request-Id 0 6h credential []"},
		{"api-m.paypal.com", "post /v2/checkout/orders", "", "never"},
		{"api-m.paypal.com", "post /v3/vault/setup-tokens", payPal, "keyed PayPal-Request-Id 0 3h credential []"},
		{"api-m.paypal.com", "post /v2/payments/a", strings.Replace(payPal, "in:", "description: Keys expire after 4 hours., in:", 1), "keyed PayPal-Request-Id 0 4h credential []"},
		{"api.line.me/v2/bot", "post /message/push", "", "keyed X-Line-Retry-Key 0 24h credential [status 409 with header X-Line-Accepted-Request-Id]"},
		{"api.line.me", "post /v2/bot/message/reply", strings.Replace(declared, "Idempotency-Key", "X-Line-Retry-Key", 1), "never"},
		{"api.lob.com/v1", "post /booklets", declared, "never"},
		{"api.resend.com", "post /domains", "", "never"},
		{"api.dwolla.com", "post /customers", "", "keyed Idempotency-Key 0 24h credential [status 409]"},
		{"api.github.com", "post /issues", "", "never"},
	} {
		if got := conduct(build(t, "", one(c[0], c[1], c[2])).Operations[0]); got != c[3] {
			t.Errorf("%s %s: got %s, want %s", c[0], c[1], got, c[3])
		}
	}
}

func TestTheUsersWordWins(t *testing.T) {
	const root, path, post, patch = "$", "$.paths.*", "$.paths.*.post", "$.paths.*.patch"
	set := func(target, extension string) string {
		return "{target: '" + target + "', update: {" + extension + "}}"
	}
	charge := one("api.stripe.com", "post /v1/charges", "requestBody: {content: {application/json: {schema: {properties: {token: {type: string}}}}}}, ")
	update := one("api.mollie.com", "patch /v2/payments", declared)
	check := func(want, text string, actions ...string) {
		t.Helper()
		if got := conduct(build(t, "", text, actions...).Operations[0]); got != want {
			t.Errorf("%s: got %s, want %s", actions, got, want)
		}
	}
	for _, target := range []string{root, path, post} {
		check("never", charge, set(target, "x-tenaz-key: false"))
		check("keyed Idempotency-Key 300 48h credential [status 423]", charge, set(target, "x-tenaz-key: {maxLength: 300, lifetime: 48h, scope: credential, in-flight: [{status: 423}]}"))
		check("keyed Idempotency-Key 255 24h account []", charge, set(target, "x-tenaz-key: {in-flight: []}"))
		check("keyed /token 255 24h account [status 409]", charge, set(target, "x-tenaz-key: {body: /token}"))
		check("keyed Idempotency-Key 0 5m credential []", update, set(strings.Replace(target, post, patch, 1), "x-tenaz-key: {header: Idempotency-Key}"))

		repeats := build(t, "", one("checkout-test.adyen.com", "post /a", ""), set(target, "x-tenaz-retry: {final: [{status: 503}]}")).Operations[0].Repeats
		if got := fmt.Sprint(explain.Answers(repeats.Again), explain.Answers(repeats.Final)); got != "[header transient-error: true] [status 503]" {
			t.Errorf("%s: %s", target, got)
		}
		if op := build(t, "", charge, set(target, "x-tenaz-retry: false")).Operations[0]; op.Repeats != nil {
			t.Errorf("%s: %+v", target, op.Repeats)
		}
		op := build(t, "", one("api.resend.com", "post /emails", ""), set(target, "x-tenaz-errors: {code: $response.body#/kind}")).Operations[0]
		if len(op.Errors.Codes) != 1 || op.Errors.Codes[0].Name != "/kind" || len(op.Errors.Message) != 1 {
			t.Errorf("%s: %+v", target, op.Errors)
		}
	}
	check("never", charge, `{target: "$.paths.*.post['x-tenaz-key']", remove: true}`)
	check("never", update, set(root, "x-tenaz-key: {scope: account}"))
	check("never", one("api.stripe.com", "delete /v1/a", ""), set(path, "x-tenaz-retry: never"))
	check("never", one("api.stripe.com", "delete /v1/a", "x-tenaz-retry: never, "))
	check("never", one("api.stripe.com", "post /v1/a", "x-tenaz-key: false, "))
	check("never", "x-tenaz-key: false\n"+charge)
}

func TestTheUsersSchemeWins(t *testing.T) {
	text := one("api.eu.svix.com", "post /api/v1/app", "") +
		"\ncomponents: {securitySchemes: {HTTPBearer: {type: http, scheme: bearer}, Gateway: {type: http, scheme: basic}}}"
	for want, actions := range map[string][]string{"HTTPBearer": nil, "Gateway": {"{target: $, update: {security: [{Gateway: []}]}}"}} {
		if got := build(t, "", text, actions...).Operations[0].Security; len(got) != 1 || got[0][0].Name != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// TestCorpusShareOfWritesThatRepeat prints the figures of docs/benchmarks.md.
func TestCorpusShareOfWritesThatRepeat(t *testing.T) {
	corpus := os.Getenv("TENAZ_CORPUS")
	if corpus == "" {
		t.Skip("TENAZ_CORPUS is not set")
	}
	type count struct{ writes, keyed, safe, warnings int }
	var without, with count
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile(filepath.Join(corpus, "manifest.tsv"))))), "\n")[1:]
	for _, row := range rows {
		columns := strings.Split(row, "\t")
		measure := func(profile string, total *count) (own count, applied string) {
			api, warnings, err := generator.Contract(generator.Source{Document: filepath.Join(corpus, columns[1]), Root: filepath.Join(corpus, "specs", columns[0]), Profile: profile})
			if err != nil {
				t.Fatal(err)
			}
			classes := map[string]int{}
			for _, op := range api.Operations {
				if op.IsWrite() {
					own.writes++
					classes[explain.Retry(op.Retry)]++
				}
			}
			own.keyed, own.safe, own.warnings = classes["keyed"], classes["safe"], len(warnings)
			*total = count{total.writes + own.writes, total.keyed + own.keyed, total.safe + own.safe, total.warnings + own.warnings}
			return own, api.Profile
		}
		before, _ := measure(profiles.None, &without)
		if after, applied := measure("", &with); after.warnings > before.warnings {
			t.Errorf("%s: the profile %s adds warnings", columns[0], applied)
		} else if applied != "" {
			t.Logf("%s: %+v, and with %s %+v", columns[0], before, applied, after)
		}
	}
	t.Logf("%d documents: %+v, and with profiles %+v", len(rows), without, with)
}
