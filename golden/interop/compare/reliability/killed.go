package reliability

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"

	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

const jobVariable = "TENAZ_COMPARE_JOB"

// job is the order that a child process makes.
type job struct {
	Rival   string
	Setup   rivals.Setup
	Token   string
	Order   rivals.Order
	Unkeyed bool
}

// ActAsChild makes an order and exits, if this process was started by a
// scenario. A program that runs scenarios must call it first.
func ActAsChild() {
	text, isChild := os.LookupEnv(jobVariable)
	if !isChild {
		return
	}
	var j job
	if err := json.Unmarshal([]byte(text), &j); err != nil {
		log.Fatal(err)
	}
	j.Setup.Token = func() string { return j.Token }
	create := keyed
	if j.Unkeyed {
		create = unkeyed
	}
	all := rivals.All()
	client, err := all[slices.IndexFunc(all, func(r rivals.Rival) bool { return r.Name == j.Rival })].Connect(j.Setup)
	if err == nil {
		err = create(client, context.Background(), j.Order)
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

func (j job) run(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	child := exec.CommandContext(ctx, self)
	child.Env = append(os.Environ(), jobVariable+"="+string(text))
	if output, err := child.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// rerun is how a killed process is run, and run again.
type rerun struct {
	key     string // that the caller derives
	journal bool   // tenaz names the call instead
	unkeyed bool
	renewed bool // the second run has another token, and keys are kept by credential
}

// killed kills a process once the server has applied its order, and then runs
// it again, as a supervisor would.
func killed(how rerun) func(*trial) error {
	return func(t *trial) error {
		firstRun, kill := context.WithCancel(t.ctx)
		defer kill()
		t.wrote, t.shop.byCredential = true, how.renewed
		t.first(afterCommit(func(http.ResponseWriter, *http.Request, http.Handler) {
			kill()
			<-t.ctx.Done()
		}))
		if how.journal {
			t.setup.JournalDir = t.dir
		}
		j := job{t.rival.Name, t.setup, rivals.Secret, rivals.Order{Item: kettle.Item, Key: how.key}, how.unkeyed}
		j.Setup.Log = nil
		run := func(ctx context.Context) (err error) {
			if t.program == "" {
				return j.run(ctx)
			}
			_, err = t.program.Do(ctx, t.setup, rivals.Create, how.key)
			return err
		}
		if err := run(firstRun); firstRun.Err() == nil {
			t.broken = fmt.Errorf("the process ended before it was killed (%w)", err)
		}
		if how.renewed {
			j.Token = newToken
		}
		return run(t.ctx)
	}
}
