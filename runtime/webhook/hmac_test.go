package webhook_test

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenaz-go/tenaz/runtime/webhook"
)

// The secret is text, hex and base64 at once. The time is that at which a bubble starts.
const (
	secret = "c0ffee00c0ffee00"
	body   = `{"id":"evt_1"}`
	stamp  = "946684800"
)

func mac(key, message string) []byte {
	sum := hmac.New(sha256.New, []byte(key))
	sum.Write([]byte(message))
	return sum.Sum(nil)
}

type vendor struct {
	scheme webhook.Scheme
	id     string
	header []string // names and values
}

func (v vendor) request() *http.Request {
	r := &http.Request{Header: http.Header{}}
	for i := 0; i < len(v.header); i += 2 {
		r.Header.Add(v.header[i], v.header[i+1])
	}
	return r
}

// vendors has the schemes of docs/webhooks.md, with headers made as each vendor describes.
func vendors() map[string]vendor {
	s := []string{"00000000", secret}
	inHex, in64 := hex.EncodeToString, base64.StdEncoding.EncodeToString
	hexKey, _ := hex.DecodeString(secret)
	key64, _ := base64.StdEncoding.DecodeString(secret)
	plain, timed := mac(secret, body), inHex(mac(secret, stamp+"."+body))
	standard := "v1a,AAAA v1,AAAA v1," + in64(mac(string(key64), "msg_1."+stamp+"."+body))
	recurly := webhook.HMAC{Secrets: s, Header: "Recurly-Signature", Form: "{time},{hex}", Separator: ",", Signed: "{time}.{body}", IDHeader: "Recurly-Notification-Id"}
	old := hmac.New(sha1.New, []byte(secret))
	old.Write([]byte(body))
	const url = "https://shop.example/hooks?a=1"
	return map[string]vendor{
		"standard": {webhook.Standard("AAAA", "whsec_"+secret), "msg_1", []string{"webhook-signature", standard, "webhook-id", "msg_1", "webhook-timestamp", stamp}},
		"svix":     {webhook.Standard(s...), "msg_1", []string{"svix-signature", standard, "svix-id", "msg_1", "svix-timestamp", stamp}},
		"github":   {webhook.GitHub(s...), "7", []string{"X-Hub-Signature-256", "sha256=" + inHex(plain), "X-GitHub-Delivery", "7"}},
		"stripe":   {webhook.Stripe(s...), "evt_1", []string{"Stripe-Signature", "t=" + stamp + ",v1=zz,v1=00,v1=" + timed + ",v0=00"}},
		"adyen":    {webhook.HMAC{Secrets: s, SecretForm: "{hex}", Header: "HmacSignature", Form: "{base64}"}, "", []string{"HmacSignature", in64(mac(string(hexKey), body))}},
		"square": {
			webhook.HMAC{Secrets: s, Header: "X-Square-HmacSha256-Signature", Form: "{base64}", Signed: url + "{body}", IDPointer: "/id"},
			"evt_1", []string{"x-square-hmacsha256-signature", in64(mac(secret, url+body))},
		},
		"mollie":     {webhook.HMAC{Secrets: s, Header: "X-Mollie-Signature", Form: "sha256={hex}", Separator: ","}, "", []string{"X-Mollie-Signature", "sha256=00", "X-Mollie-Signature", "sha256=00, sha256=" + inHex(plain)}},
		"line":       {webhook.HMAC{Secrets: s, Header: "X-Line-Signature", Form: "{base64}"}, "", []string{"x-line-signature", in64(plain)}},
		"xero":       {webhook.HMAC{Secrets: s, Header: "X-Xero-Signature", Form: "{base64}"}, "", []string{"x-xero-signature", in64(plain)}},
		"dwolla":     {webhook.HMAC{Secrets: s, Header: "X-Request-Signature-SHA-256", Form: "{hex}"}, "", []string{"X-Request-Signature-SHA-256", inHex(plain)}},
		"recurly":    {recurly, "n1", []string{"recurly-signature", stamp + ",00," + timed, "recurly-notification-id", "n1"}},
		"recurly ms": {recurly, "", []string{"recurly-signature", stamp + "000," + inHex(mac(secret, stamp+"000."+body))}},
		"sha1":       {webhook.HMAC{Secrets: s, Hash: sha1.New, Header: "X-Sig", Form: "{hex}"}, "", []string{"X-Sig", inHex(old.Sum(nil))}},
	}
}

func TestVendorsVerify(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, v := range vendors() {
			if id, err := v.scheme.Verify(v.request(), []byte(body)); err != nil || id != v.id {
				t.Errorf("%s: id %q, %v", name, id, err)
			}
			if id, err := v.scheme.Verify(v.request(), []byte(body+" ")); err == nil || id != "" {
				t.Errorf("%s: another body passes, or gives the id %q", name, id)
			}
			if _, err := v.scheme.Verify(vendor{}.request(), []byte(body)); err == nil {
				t.Errorf("%s: no signature passes", name)
			}
		}
	})
}

func TestASignedTimeMayBeFiveMinutesOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 5 * time.Minute
		for _, name := range []string{"standard", "stripe", "recurly"} {
			scheme := vendors()[name].scheme
			for off, want := range map[time.Duration]bool{0: true, limit: true, -limit: true, limit + time.Second: false, -limit - time.Second: false} {
				header, _ := scheme.Sign("a", time.Now().Add(off), []byte(body))
				if _, err := scheme.Verify(&http.Request{Header: header}, []byte(body)); (err == nil) != want {
					t.Errorf("%s, %v off: %v", name, off, err)
				}
			}
		}
	})
}

func TestAFreshTimeBesideAStaleSignatureIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Hour)
		v, fresh := vendors()["stripe"], "t=946688400"
		for _, value := range []string{fresh + "," + v.header[1], v.header[1] + "," + fresh} {
			if _, err := v.scheme.Verify(&http.Request{Header: http.Header{v.header[0]: {value}}}, []byte(body)); err == nil {
				t.Errorf("%s passes", value)
			}
		}
	})
}

func TestAnUnsoundSchemeVerifiesNothing(t *testing.T) {
	with := func(form, signed string) webhook.HMAC {
		return webhook.HMAC{Secrets: []string{"hunter2"}, Header: "X-Sig", Form: form, Separator: ",", Signed: signed}
	}
	for i, scheme := range []webhook.Scheme{
		webhook.GitHub(), webhook.GitHub(""), webhook.GitHub(" \n"), webhook.Stripe("a", ""), webhook.Standard("whsec_"), webhook.Standard("=="),
		webhook.Standard("hunter2!"), webhook.HMAC{}, webhook.HMAC{Secrets: []string{"a"}, Form: "{hex}"},
		with("", ""), with("{hex}{hex}", ""), with("{hex},{base64}", ""), with("{sha}", ""), with("{hex}", "{id}"), with("{hex}", "{url}{body}"),
		with("{time},{hex}", ""), with("{hex}", "{time}{body}"), with("{hex}", "{id}{body}"),
	} {
		err := scheme.Check()
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%d: %v", i, err)
		}
		header := http.Header{"X-Hub-Signature-256": {"sha256=" + hex.EncodeToString(mac("", body))}}
		if _, err := scheme.Verify(&http.Request{Header: header}, []byte(body)); err == nil {
			t.Errorf("%d verifies", i)
		}
	}
}

// No header passes for a body that nobody signed.
func FuzzSignatureHeaders(f *testing.F) {
	all := vendors()
	for _, v := range all {
		f.Add(v.header[1], "msg_1", stamp)
	}
	f.Add("t=,v1=,,=, v1,", "", "-1")
	f.Fuzz(func(t *testing.T, signature, id, at string) {
		for name, v := range all {
			v.header = []string{v.header[0], signature, "webhook-id", id, "svix-id", id, "webhook-timestamp", at, "svix-timestamp", at}
			if _, err := v.scheme.Verify(v.request(), []byte("unsigned")); err == nil || strings.Contains(err.Error(), "five minutes") {
				t.Errorf("%s takes the signature", name)
			}
		}
	})
}

// Whatever a template is, what it signs it verifies or refuses without a panic.
func FuzzTemplates(f *testing.F) {
	f.Add("t={time},v1={hex}", ",", "{time}.{body}")
	f.Add("{{base64}}", "{", "}{body}{")
	f.Fuzz(func(t *testing.T, form, separator, signed string) {
		scheme := webhook.HMAC{Secrets: []string{secret}, Header: "X-Sig", Form: form, Separator: separator, Signed: signed}
		header, err := scheme.Sign("", time.Now(), []byte(body))
		if (err == nil) != (scheme.Check() == nil) {
			t.Fatal("Sign and Check disagree")
		}
		if _, err := scheme.Verify(&http.Request{Header: header}, []byte("unsigned")); err == nil {
			t.Error("another body passes")
		}
	})
}

func TestHeadersThatAProxyHasJoinedVerify(t *testing.T) {
	for _, scheme := range []webhook.Scheme{webhook.GitHub("a"), webhook.Standard("AAAA"), webhook.Stripe("a")} {
		body := []byte(`{"id":"m1"}`)
		header, err := scheme.Sign("m1", time.Now(), body)
		if err != nil {
			t.Fatal(err)
		}
		for name, lines := range header {
			header.Set(name, lines[0]+", "+lines[0])
		}
		if id, err := scheme.Verify(&http.Request{Header: header}, body); id != "m1" || err != nil {
			t.Errorf("%v: id %q, error %v", scheme, id, err)
		}
	}
}

func TestASecretMayEndInTheLineBreakOfItsFile(t *testing.T) {
	for _, signedWith := range []string{secret, secret + "\r\n"} {
		signed := vendor{header: []string{"X-Hub-Signature-256", "sha256=" + hex.EncodeToString(mac(signedWith, body))}}
		if _, err := webhook.GitHub(secret+"\r\n").Verify(signed.request(), []byte(body)); err != nil {
			t.Errorf("%q: %v", signedWith, err)
		}
	}
	if err := (webhook.HMAC{Secrets: []string{secret + "\n"}, SecretForm: "{hex}", Header: "S", Form: "{hex}"}).Check(); err != nil {
		t.Error(err)
	}
}

func TestASchemePrintsNoSecret(t *testing.T) {
	for _, scheme := range []webhook.Scheme{webhook.GitHub("hunter22"), webhook.Standard("hunter22")} {
		var out strings.Builder
		fmt.Fprintf(&out, "%v %+v %#v %s", scheme, scheme, scheme, scheme)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("starting", "verifier", scheme)
		if strings.Contains(out.String(), "hunter22") {
			t.Error(out.String())
		}
	}
}
