//go:build unix

package realapis

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// reply is what a vendor's stand-in says to one request.
type reply struct {
	status int
	body   string
	next   string // the path and query of a Link header
}

// script maps "METHOD path query body" to its reply. Any other request fails
// the test, so two programs that pass have sent the same values.
type script map[string]reply

func (s script) serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := strings.Join(strings.Fields(r.Method+" "+r.URL.Path+" "+r.URL.Query().Encode()+" "+sortedBody(t, r)), " ")
		answer, ok := s[request]
		if !ok || r.Header.Get("Authorization") != "Bearer token" {
			t.Errorf("unexpected request, or no token: %s", request)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		if answer.next != "" {
			w.Header().Set("Link", fmt.Sprintf(`<http://%s%s>; rel="next"`, r.Host, answer.next))
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(answer.status)
		fmt.Fprint(w, answer.body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// sortedBody returns a JSON or form body with its members in order of name.
func sortedBody(t *testing.T, r *http.Request) string {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		t.Error(err)
	}
	var value any
	if json.Unmarshal(body, &value) == nil {
		sorted, _ := json.Marshal(value)
		return string(sorted)
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		t.Error(err)
	}
	return form.Encode()
}

// sameTasks runs a program of tenaz's and one of the vendor's SDK, which is a
// module of its own, and requires that both print want.
func sameTasks(t *testing.T, vendor, sdk string, operations []string, s script, want string) {
	var flags []string
	for _, operation := range operations {
		flags = append(flags, "--include", operation)
	}
	ours := generate(t, filepath.Join("tasks", vendor), corpusDocument(t, vendor), flags...)
	for name, dir := range map[string]string{"tenaz": ours.dir, sdk: filepath.Join("testdata", "tasks", sdk)} {
		t.Run(name, func(t *testing.T) {
			var problems strings.Builder
			cmd := exec.Command("go", "run", "-C", dir, ".", s.serve(t))
			cmd.Env, cmd.Stderr = append(os.Environ(), "GOWORK=off"), &problems
			if got, err := cmd.Output(); err != nil || string(got) != want {
				t.Errorf("%v\n%s\ngot:\n%s\nwant:\n%s", err, &problems, got, want)
			}
		})
	}
}

func TestFiveTasksMatchStripeGo(t *testing.T) {
	customer := func(n int, plan string) string {
		return fmt.Sprintf(`{"id":"cus_%d","object":"customer","created":1,"livemode":false,"email":"%[1]d@example.com","metadata":{"plan":%q}}`, n, plan)
	}
	page := func(more bool, customers ...string) reply {
		return reply{status: 200, body: fmt.Sprintf(`{"object":"list","url":"/v1/customers","has_more":%t,"data":[%s]}`, more, strings.Join(customers, ","))}
	}
	operations := []string{"PostCustomers", "GetCustomers", "GetCustomersCustomer", "PostCustomersCustomer", "PostPaymentIntents", "GetCustomersCustomerSourcesId"}
	sameTasks(t, "stripe", "stripe-go", operations, script{
		"POST /v1/customers email=new%40example.com&metadata%5Bplan%5D=basic": {status: 200, body: customer(3, "basic")},

		"GET /v1/customers limit=2":                      page(true, customer(3, "basic"), customer(2, "basic")),
		"GET /v1/customers limit=2&starting_after=cus_2": page(false, customer(1, "team")),

		"GET /v1/customers/cus_1":                               {status: 200, body: customer(1, "team")},
		"POST /v1/customers/cus_1 metadata%5Bplan%5D=team-plus": {status: 200, body: customer(1, "team-plus")},

		"POST /v1/payment_intents amount=2000&confirm=true&currency=eur&payment_method=pm_1": {
			status: 402,
			body:   `{"error":{"type":"card_error","code":"card_declined","decline_code":"insufficient_funds","message":"No funds."}}`,
		},

		"GET /v1/customers/cus_1/sources/card_1": {status: 200, body: `{"id":"card_1","object":"card","brand":"Visa","exp_month":1,"exp_year":2040,"funding":"credit","last4":"4242"}`},
		"GET /v1/customers/cus_1/sources/ba_1":   {status: 200, body: `{"id":"ba_1","object":"bank_account","country":"DE","currency":"eur","last4":"3000","status":"new"}`},
	}, `created cus_3
listed cus_3 3@example.com
listed cus_2 2@example.com
listed cus_1 1@example.com
updated team-plus
declined card_declined No funds.
card Visa 4242
account eur 3000
`)
}

func TestFiveTasksMatchGoGitHub(t *testing.T) {
	issue := func(n int, title, body string) string {
		return fmt.Sprintf(`{"id":10%d,"number":%[1]d,"state":"open","title":%q,"body":%q}`, n, title, body)
	}
	const file = `{"type":"file","name":"guide.md","path":"docs/guide.md","size":3,"encoding":"base64","content":"SGkK"}`
	operations := []string{"issues/create", "issues/list-for-repo", "issues/get", "issues/update", "repos/get-content"}
	sameTasks(t, "github", "go-github", operations, script{
		`POST /repos/acme/shop/issues {"labels":["bug"],"title":"Cart is slow"}`: {status: 201, body: issue(2, "Cart is slow", "")},

		"GET /repos/acme/shop/issues state=open":        {status: 200, body: "[" + issue(2, "Cart is slow", "") + "]", next: "/repos/acme/shop/issues?state=open&page=2"},
		"GET /repos/acme/shop/issues page=2&state=open": {status: 200, body: "[" + issue(1, "No logo", "It is gone.") + "]"},

		"GET /repos/acme/shop/issues/1":                                      {status: 200, body: issue(1, "No logo", "It is gone.")},
		`PATCH /repos/acme/shop/issues/1 {"body":"It is gone. Seen again."}`: {status: 200, body: issue(1, "No logo", "It is gone. Seen again.")},

		`POST /repos/acme/shop/issues {"title":""}`: {
			status: 422,
			body:   `{"message":"Validation Failed","documentation_url":"","errors":[{"resource":"Issue","field":"title","code":"missing_field"}]}`,
		},

		"GET /repos/acme/shop/contents/docs/guide.md": {status: 200, body: file},
		"GET /repos/acme/shop/contents/docs":          {status: 200, body: "[" + file + "]"},
	}, `created 2
listed 2 Cart is slow
listed 1 No logo
updated It is gone. Seen again.
invalid title missing_field
file guide.md 3
folder 1
`)
}

func TestBenchmarksPageHasTheSizesOfTheTasks(t *testing.T) {
	page := string(read(t, filepath.Join(repository, "docs", "benchmarks.md")))
	for task, title := range map[string]string{
		"create": "Create", "listAll": "List all", "modify": "Read, modify, write", "typedError": "Handle a typed error", "union": "Switch on a union",
	} {
		row := "| " + title + " |"
		for _, program := range []string{"stripe", "stripe-go", "github", "go-github"} {
			_, body, _ := strings.Cut(string(read(t, filepath.Join("testdata", "tasks", program, "main.go"))), "\nfunc "+task+"(")
			_, body, _ = strings.Cut(body, "\n")
			body, _, _ = strings.Cut(body, "\n}\n")
			row += fmt.Sprintf(" %d (%d) |", strings.Count(body, "\n")+1, utf8.RuneCountInString(strings.Join(strings.Fields(body), "")))
		}
		if !strings.Contains(page, row) {
			t.Errorf("the page lacks %s", row)
		}
	}
}
