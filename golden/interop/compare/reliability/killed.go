package reliability

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"

	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

const jobVariable = "TENAZ_COMPARE_JOB"

// job is the order that a child process makes.
type job struct {
	Rival string
	Setup rivals.Setup
	Order rivals.Order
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
	all := rivals.All()
	client, err := all[slices.IndexFunc(all, func(r rivals.Rival) bool { return r.Name == j.Rival })].Connect(j.Setup)
	if err == nil {
		err = client.CreateOrder(context.Background(), j.Order)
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

// killed kills a process once the server has applied its order, and then runs
// it again, as a supervisor would.
func killed(key string) func(*trial) error {
	return func(t *trial) error {
		firstRun, kill := context.WithCancel(t.ctx)
		defer kill()
		t.wrote = true
		t.first(func(_ http.ResponseWriter, r *http.Request, next http.Handler) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			kill()
			<-t.ctx.Done()
		})
		j := job{t.rival.Name, t.setup, rivals.Order{Item: kettle.Item, Key: key}}
		j.Setup.Log, j.Setup.JournalDir = nil, t.dir
		if err := j.run(firstRun); firstRun.Err() == nil {
			t.broken = fmt.Errorf("the process ended before it was killed (%w)", err)
		}
		return j.run(t.ctx)
	}
}
