package catalogoserver_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenaz-go/tenaz/golden/catalogoserver"
)

const (
	order = `{"cliente":"c","itens":[{"sku":"s","quantidade":1}]}`
	key   = "0123456789abcdef"
)

// request is well formed but for the header pairs given. An empty value removes
// the header.
func request(method, url, body string, headers ...string) *http.Request {
	r := httptest.NewRequest(method, url, strings.NewReader(body))
	r.RequestURI = ""
	r.Header.Set("Authorization", "Bearer "+catalogoserver.Token)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Idempotency-Key", key)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i+1] == "" {
			r.Header.Del(headers[i])
		}
	}
	return r
}

func send(s http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

// Most of these are requests that a generated client refuses to send.
func TestMalformedRequestsAreRefusedWithoutEffect(t *testing.T) {
	s := catalogoserver.New()
	etag := send(s, request("POST", "/pedidos", order, "Idempotency-Key", key+"-setup")).Header().Get("ETag")
	for name, c := range map[string]struct {
		request *http.Request
		want    string
	}{
		"no credential":  {request("GET", "/pedidos", "", "Authorization", ""), "401 CREDENCIAL_INVALIDA"},
		"no key":         {request("POST", "/pedidos", order, "Idempotency-Key", ""), "400 IDEMPOTENCIA_INVALIDA"},
		"short key":      {request("POST", "/pedidos", order, "Idempotency-Key", key[1:]), "400 IDEMPOTENCIA_INVALIDA"},
		"long key":       {request("POST", "/pedidos", order, "Idempotency-Key", strings.Repeat("k", 129)), "400 IDEMPOTENCIA_INVALIDA"},
		"slash in key":   {request("POST", "/pedidos", order, "Idempotency-Key", key+"/"), "400 IDEMPOTENCIA_INVALIDA"},
		"space in key":   {request("POST", "/ingestoes", "{}", "Idempotency-Key", key+" x"), "400 IDEMPOTENCIA_INVALIDA"},
		"no If-Match":    {request("PUT", "/pedidos/1", order), "428 VERSAO_OBRIGATORIA"},
		"weak tag":       {request("PUT", "/pedidos/1", order, "If-Match", "W/"+etag), "400 VERSAO_INVALIDA"},
		"star":           {request("PUT", "/pedidos/1", order, "If-Match", "*"), "400 VERSAO_INVALIDA"},
		"list":           {request("PUT", "/pedidos/1", order, "If-Match", etag+", "+etag), "400 VERSAO_INVALIDA"},
		"unquoted tag":   {request("PUT", "/pedidos/1", order, "If-Match", strings.Trim(etag, `"`)), "400 VERSAO_INVALIDA"},
		"broken JSON":    {request("POST", "/pedidos", order+"}"), "400 JSON_MALFORMADO"},
		"null":           {request("POST", "/ingestoes", "null"), "400 JSON_MALFORMADO"},
		"other media":    {request("POST", "/pedidos", order, "Content-Type", "text/plain"), "415 TIPO_NAO_ACEITO"},
		"compressed":     {request("POST", "/pedidos", order, "Content-Encoding", "gzip"), "415 TIPO_NAO_ACEITO"},
		"oversized":      {request("POST", "/pedidos", order+strings.Repeat(" ", 1<<20)), "413 CORPO_EXCESSIVO"},
		"made-up cursor": {request("GET", "/pedidos?cursor=x", ""), "422 REQUISICAO_INVALIDA"},
		"unknown route":  {request("GET", "/outros", ""), "404 NAO_ENCONTRADO"},
	} {
		w := send(s, c.request)
		var envelope struct{ Erro struct{ Codigo string } }
		if err := json.Unmarshal(w.Body.Bytes(), &envelope); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := fmt.Sprint(w.Code, " ", envelope.Erro.Codigo); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	if ledger := s.Ledger(); len(ledger) != 1 {
		t.Errorf("ledger = %v, want only the first order", ledger)
	}
}

func TestRacingRequestsUnderOneKeyHaveOneEffect(t *testing.T) {
	s := catalogoserver.New()
	var wg sync.WaitGroup
	for range 32 {
		wg.Go(func() {
			if w := send(s, request("POST", "/pedidos", order)); w.Code != http.StatusCreated {
				t.Errorf("status = %d", w.Code)
			}
		})
	}
	wg.Wait()
	want := catalogoserver.Effect{Company: catalogoserver.DefaultCompany, Key: key, Operation: "createOrder", Resource: "1"}
	if ledger := s.Ledger(); len(ledger) != 1 || ledger[0] != want {
		t.Errorf("ledger = %v", ledger)
	}
}

func TestKeyIsForgottenAfterADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := catalogoserver.New()
		for _, step := range []struct {
			wait    time.Duration
			effects int
		}{{0, 1}, {23 * time.Hour, 1}, {2 * time.Hour, 2}} {
			time.Sleep(step.wait)
			send(s, request("POST", "/pedidos", order))
			if got := len(s.Ledger()); got != step.effects {
				t.Fatalf("%d effects after a further %v, want %d", got, step.wait, step.effects)
			}
		}
	})
}

func TestFaultsComeBeforeOrAfterTheEffect(t *testing.T) {
	for fault, want := range map[catalogoserver.Fault]string{
		catalogoserver.NoFault:          "201 whole, 1 applied",
		catalogoserver.CutBefore:        "nothing, 0 applied",
		catalogoserver.TooManyRequests:  "429 whole, 0 applied",
		catalogoserver.Unavailable:      "503 whole, 0 applied",
		catalogoserver.LoseResponse:     "nothing, 1 applied",
		catalogoserver.CutMidBody:       "201 cut, 1 applied",
		catalogoserver.UnavailableAfter: "503 whole, 1 applied",
	} {
		s := catalogoserver.New()
		s.Inject(fault)
		listening := httptest.NewServer(s)
		seen := "nothing"
		if resp, err := listening.Client().Do(request("POST", listening.URL+"/pedidos", order)); err == nil {
			seen = fmt.Sprint(resp.StatusCode, " whole")
			if _, err := io.ReadAll(resp.Body); err != nil {
				seen = fmt.Sprint(resp.StatusCode, " cut")
			}
			resp.Body.Close()
		}
		listening.Close()
		if got := fmt.Sprintf("%s, %d applied", seen, len(s.Ledger())); got != want {
			t.Errorf("fault %d: got %s, want %s", fault, got, want)
		}
	}
}

func TestBodyThatNeverEndsGets408(t *testing.T) {
	s := catalogoserver.New()
	s.BodyTimeout = time.Millisecond
	listening := httptest.NewServer(s)
	defer listening.Close()
	conn, err := net.Dial("tcp", listening.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	var whole strings.Builder
	if err := request("POST", "/pedidos", order).Write(&whole); err != nil {
		t.Fatal(err)
	}
	fmt.Fprint(conn, strings.TrimSuffix(whole.String(), "}"))
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusRequestTimeout {
		t.Errorf("status = %d", resp.StatusCode)
	}
}
