// Package driver calls each method named in calls.json, by reflection, against
// Prism.
package driver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"driver/api"

	"github.com/tenaz-go/tenaz/runtime"
)

var (
	prism       = os.Getenv("PRISM_URL")
	credentials []runtime.ClientOption

	// The client sets these itself, so params may have no field for them.
	managed = regexp.MustCompile(`(?i)^header:(accept|content-type|if-match|.*idempotency.*|.*-retry-key|paypal-request-id)$`)

	file = runtime.FileOf("a.txt", []byte("content"))
)

type call struct {
	Method     string
	Path       []json.RawMessage
	Parameters map[string]json.RawMessage
	Body       json.RawMessage
	Servers    []string
}

// wire keeps the last exchange, and lets requests reach nothing but Prism.
type wire struct {
	request *http.Request
	sent    []byte
	status  int
	answer  []byte
}

func (w *wire) RoundTrip(r *http.Request) (_ *http.Response, err error) {
	if r.URL.Scheme+"://"+r.URL.Host != prism {
		return nil, errors.New("not addressed to Prism")
	}
	w.request = r.Clone(r.Context())
	if r.Body != nil && r.Body != http.NoBody {
		defer r.Body.Close()
		if w.sent, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
		w.request.Body = io.NopCloser(bytes.NewReader(w.sent))
	}
	resp, err := http.DefaultTransport.RoundTrip(w.request)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	w.status = resp.StatusCode
	w.answer, err = io.ReadAll(resp.Body)
	resp.Body = io.NopCloser(bytes.NewReader(w.answer))
	return resp, err
}

func TestEveryOperation(t *testing.T) {
	var calls []call
	text, err := os.ReadFile("calls.json")
	if err = errors.Join(err, json.Unmarshal(text, &calls)); err != nil {
		t.Fatal(err)
	}
	accepted := 0
	for _, c := range calls {
		if err := c.try(t); err != nil {
			t.Errorf("%s: %.900v", c.Method, err)
		} else {
			accepted++
		}
	}
	t.Logf("%d of %d operations accepted", accepted, len(calls))
}

func (c call) try(t *testing.T) error {
	var w wire
	options := append([]runtime.ClientOption{runtime.WithHTTPClient(&http.Client{Transport: &w})}, credentials...)
	for _, server := range c.Servers {
		options = append(options, runtime.WithServer(server, prism))
	}
	client, err := api.New(prism, options...)
	if err != nil {
		return err
	}
	method := reflect.ValueOf(client).MethodByName(c.Method)
	args := []reflect.Value{reflect.ValueOf(t.Context())}
	for _, value := range c.Path {
		arg := reflect.New(method.Type().In(len(args))).Elem()
		if err := fill(arg, value); err != nil {
			return err
		}
		args = append(args, arg)
	}
	params := reflect.New(method.Type().In(len(args)).Elem())
	if err := c.fillParams(params.Elem()); err != nil {
		return err
	}
	if args = append(args, params); len(args) < method.Type().NumIn()-1 {
		args = append(args, reflect.ValueOf(runtime.IfMatch(`"1"`)))
	}

	// The empty 204 may not be the result that the client expects, so its error
	// counts only where nothing was sent.
	failure := method.Call(args)[1]
	switch {
	case w.status == 0:
		return fmt.Errorf("no exchange: %v", failure)
	case w.status != http.StatusNoContent:
		return fmt.Errorf("%d %s\nfor %s %s", w.status, w.answer, w.request.URL.RequestURI(), w.sent)
	case strings.HasSuffix(w.request.Header.Get("Content-Type"), "json"):
		// A validator is content with a body that has lost its optional members.
		var given, sent any
		return errors.Join(json.Unmarshal(c.Body, &given), json.Unmarshal(w.sent, &sent), lost("body", given, sent))
	}
	return nil
}

func (c call) fillParams(params reflect.Value) error {
	fields := map[string]reflect.Value{}
	for field, value := range params.Fields() {
		for _, in := range []string{"query", "header", "cookie"} {
			if name, tagged := field.Tag.Lookup(in); tagged {
				fields[in+":"+name] = value
			}
		}
	}
	var problems []error
	for name, value := range c.Parameters {
		if field, exists := fields[name]; exists {
			problems = append(problems, fill(field, value))
		} else if !managed.MatchString(name) {
			problems = append(problems, fmt.Errorf("no field for %s", name))
		}
	}
	if string(c.Body) == "null" {
		return errors.Join(problems...)
	}
	for _, name := range []string{"Body", "BodyForm", "BodyMultipart", "BodyRaw"} {
		if body := params.FieldByName(name); body.IsValid() {
			return errors.Join(append(problems, fillBody(body, c.Body))...)
		}
	}
	return errors.New("no field for the body")
}

func fill(into reflect.Value, value json.RawMessage) error {
	return json.Unmarshal(value, into.Addr().Interface())
}

func fillBody(body reflect.Value, value json.RawMessage) error {
	if setFile(body) {
		return nil
	}
	if err := fill(body, value); err != nil {
		return err
	}
	if model := reflect.Indirect(body); model.Kind() == reflect.Struct {
		for _, member := range model.Fields() {
			setFile(member)
		}
	}
	return nil
}

func setFile(into reflect.Value) bool {
	for _, form := range []any{file, &file, []runtime.File{file}} {
		if reflect.TypeOf(form) == into.Type() {
			into.Set(reflect.ValueOf(form))
			return true
		}
	}
	return false
}

// lost names a part of given that sent lacks.
func lost(path string, given, sent any) error {
	switch given := given.(type) {
	case map[string]any:
		members, _ := sent.(map[string]any)
		for name, member := range given {
			if err := lost(path+"/"+name, member, members[name]); err != nil {
				return err
			}
		}
		if members != nil {
			return nil
		}
	case []any:
		if items, ok := sent.([]any); ok && len(items) == len(given) {
			for i, item := range given {
				if err := lost(fmt.Sprint(path, "/", i), item, items[i]); err != nil {
					return err
				}
			}
			return nil
		}
	default:
		if given == sent {
			return nil
		}
	}
	return fmt.Errorf("%s was given as %v and sent as %v", path, given, sent)
}
