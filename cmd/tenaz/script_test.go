package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const modulePath = "github.com/tenaz-go/tenaz"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tenaz": main})
}

// TestScripts runs testdata/*.txtar. In a script, $CHECKOUT is this repository.
func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// The scripts run offline, and a pattern with ... needs modules that no build here has fetched.
	if output, err := exec.Command("go", "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "CHECKOUT="+checkout, "GOCACHE="+buildCache, "GOMODCACHE="+moduleCache,
				"GOFLAGS=-mod=mod -buildvcs=false", "GOPROXY=off", "GOTOOLCHAIN=local")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "module": module, "replace": replace, "age": age, "aged": aged,
			"serve": serve, "effects": effects,
		},
	})
}

// exits STATUS PROGRAM ARG... runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// module [-alone] makes the folder the module example.com/shop, which requires
// the checkout unless it is to stand alone. It has the checkout's own
// requirements, so that building it downloads nothing.
func module(ts *testscript.TestScript, _ bool, args []string) {
	checkout := ts.Getenv("CHECKOUT")
	goMod := strings.Replace(ts.ReadFile(filepath.Join(checkout, "go.mod")), modulePath, "example.com/shop", 1)
	if len(args) == 0 {
		goMod += "require " + modulePath + " v0.0.0\nreplace " + modulePath + " => " + strconv.Quote(checkout) + "\n"
	}
	ts.Check(os.WriteFile(ts.MkAbs("go.mod"), []byte(goMod), 0o666))
	ts.Check(os.WriteFile(ts.MkAbs("go.sum"), []byte(ts.ReadFile(filepath.Join(checkout, "go.sum"))), 0o666))
}

// replace FILE OLD NEW edits a file, which must hold OLD.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o666))
}

var longAgo = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

// age FILE... dates files back, so that aged can tell whether they were written since.
func age(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		ts.Check(os.Chtimes(ts.MkAbs(name), longAgo, longAgo))
	}
}

func aged(ts *testscript.TestScript, negated bool, args []string) {
	for _, name := range args {
		info, err := os.Stat(ts.MkAbs(name))
		ts.Check(err)
		if info.ModTime().Equal(longAgo) == negated {
			ts.Fatalf("%s was last written at %v", name, info.ModTime())
		}
	}
}
