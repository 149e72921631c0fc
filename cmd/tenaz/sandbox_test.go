package main

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tenaz-go/tenaz/golden/simulation"
)

// serve NAME honouring|ignoring|down|gone starts a server of the simulation's family, and
// sets $NAME to its URL. It refuses the token "revoked", and /effects counts a deed's.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	traits, mishap := simulation.Traits{Lifetime: time.Hour, Twin: simulation.TwinConflict, AccountScope: true}, simulation.Mishap{}
	switch args[1] {
	case "ignoring":
		traits.Flaw = simulation.IgnoresKeys
	case "down":
		mishap.Status = http.StatusBadGateway
	}
	family, routes := simulation.NewServer(traits, func(*http.Request) simulation.Mishap { return mishap }), http.NewServeMux()
	family.Revoke("revoked")
	routes.Handle("/", family)
	routes.HandleFunc("/effects/{deed}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Effects", strconv.Itoa(len(family.Effects(r.PathValue("deed")))))
	})
	server := httptest.NewUnstartedServer(routes)
	if args[1] == "gone" {
		// It keeps its port, which another test's server could otherwise get.
		server.Config.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	}
	server.Start()
	ts.Defer(server.Close)
	ts.Setenv(args[0], server.URL)
}

// effects URL DEED COUNT checks the ledger of such a server.
func effects(ts *testscript.TestScript, _ bool, args []string) {
	resp, err := http.Get(args[0] + "/effects/" + args[1])
	ts.Check(err)
	defer resp.Body.Close()
	if got := resp.Header.Get("Effects"); got != args[2] {
		ts.Fatalf("%s has %s effects, want %s", args[1], got, args[2])
	}
}
