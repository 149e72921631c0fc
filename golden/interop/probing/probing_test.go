//go:build unix

// Package probing_test has tenaz probe judge servers that are not ours.
package probing_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v3"
	"github.com/gofiber/fiber/v3/middleware/idempotency"

	"github.com/tenaz-go/tenaz/generator"
	"github.com/tenaz-go/tenaz/generator/probe"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
)

const shop = "../../probing/testdata/shop.yaml"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// want runs a probe in which nothing that the client relies on may fail. Each finding is "OPERATION CHECK RESULT".
func want(t *testing.T, source generator.Source, opts probe.Options, findings ...string) *probe.Report {
	t.Helper()
	source.Examples = true
	api, _, err := generator.Contract(source)
	must(t, err)
	plan, err := probe.NewPlan(api, opts)
	must(t, err)
	report, err := plan.Run(t.Context())
	must(t, err)
	t.Log("\n", plan, report.Table())
	got := map[string]bool{}
	for _, f := range report.Findings {
		got[fmt.Sprint(f.Operation, " ", f.Check, " ", f.Result)] = true
	}
	for _, finding := range findings {
		if !got[finding] {
			t.Errorf("want %s", finding)
		}
	}
	if report.Broken() > 0 {
		t.Error("something fails that the client relies on")
	}
	return report
}

func TestGiteaHonoursNoKey(t *testing.T) {
	site, token := servers.Gitea(t)
	resp, err := http.Get(site + "/swagger.v1.json")
	must(t, err)
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	must(t, err)
	document := filepath.Join(t.TempDir(), "swagger.json")
	must(t, os.WriteFile(document, text, 0o600))

	want(t, generator.Source{Document: document}, probe.Options{
		Server:      site + "/api/v1",
		Credentials: map[string][]string{"AuthorizationHeaderToken": {"token " + token}},
		Values:      map[string]string{"owner": servers.GiteaUser, "repo": "probed", "filepath": "README.md"},
		Writes:      []string{"createCurrentUserRepo", "issueCreateIssue"},
		Bodies: map[string][][]byte{
			"createCurrentUserRepo": {[]byte(`{"name": "probed", "auto_init": true, "readme": "Default"}`)},
			"issueCreateIssue":      {[]byte(`{"title": "Probed"}`)},
		},
		// A second repository of one name is refused whatever its key.
	}, "createCurrentUserRepo key-replay unclear", "issueCreateIssue key-replay fails")
}

func TestFiberHonoursAKey(t *testing.T) {
	var effects atomic.Int32
	app := fiber.New()
	app.Use(idempotency.New(idempotency.Config{KeyHeader: "Idempotency-Key"}))
	app.Post("/*", func(c fiber.Ctx) error {
		if !strings.HasPrefix(string(c.Body()), "{") {
			return c.Status(400).JSON(fiber.Map{"code": "MALFORMED"})
		}
		time.Sleep(200 * time.Millisecond) // for twins to meet
		return c.Status(201).JSON(fiber.Map{"id": fmt.Sprint(effects.Add(1))})
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go func() { _ = app.Listener(listener, fiber.ListenConfig{DisableStartupMessage: true}) }()
	t.Cleanup(func() { _ = app.Shutdown() })

	// Fiber compares nothing but the key.
	report := want(t, generator.Source{Document: shop}, probe.Options{
		Server: "http://" + listener.Addr().String(), Writes: []string{"keyed"}, Credentials: map[string][]string{"token": {"first-token", "second-token"}},
	}, "keyed key-replay holds", "keyed key-in-flight holds", "keyed key-scope holds", "keyed key-conflict fails", "keyed error-code holds")
	if made := int(effects.Load()); made < 3 || made > report.Created[0].AtMost {
		t.Errorf("%d effects, and the report has %v", made, report.Created)
	}
}

func TestNginxServesRangesUnlessToldNotTo(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "object"), []byte(strings.Repeat(rand.Text(), 40_001)), 0o600))
	for directives, result := range map[string]string{"": "holds", "gzip on; gzip_types *;": "holds", "max_ranges 0;": "fails"} {
		site := servers.Nginx(t, "", fmt.Sprintf("location /files/ { alias %s/; %s }", dir, directives))
		want(t, generator.Source{Document: shop}, probe.Options{Server: site, Values: map[string]string{"name": "object"}}, "download ranges "+result)
	}
}
