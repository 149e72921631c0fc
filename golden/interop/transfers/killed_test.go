//go:build unix

package transfers_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/fixtures/transfers"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

const senderVariable = "TENAZ_TEST_SENDER"

// TestMain makes the test binary a program that sends a named upload, for a
// test to kill.
func TestMain(m *testing.M) {
	if os.Getenv(senderVariable) == "" {
		os.Exit(m.Run())
	}
	fmt.Print(">")
	if _, err := sendNamed(context.Background(), os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func sendNamed(ctx context.Context, url, folder, source string) (link string, err error) {
	j, err := journal.Open(folder)
	if err != nil {
		return "", err
	}
	client, err := transfers.New(url, new(repeats).options(transfers.WithAPIKey(credential), runtime.WithJournal(j, "lab"))...)
	if err != nil {
		return "", err
	}
	receipt, err := client.CreateFileResumable(nil).SendFile(ctx, source, runtime.Once("reel"), runtime.BlockSize(16<<10))
	if err != nil {
		return "", err
	}
	return receipt.URL, nil
}

// sendUntilKilled reports whether the sender was killed before it finished.
func sendUntilKilled(t *testing.T, after time.Duration, arguments ...string) bool {
	var complaint strings.Builder
	cmd := exec.CommandContext(t.Context(), os.Args[0], arguments...)
	cmd.Env, cmd.Stderr = append(os.Environ(), senderVariable+"=1"), &complaint
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = output.Read(make([]byte, 1))
	must(t, err)
	defer time.AfterFunc(after, func() { _ = cmd.Process.Kill() }).Stop()
	if err := cmd.Wait(); err != nil && cmd.ProcessState.Exited() {
		t.Fatalf("%v: %s", err, &complaint)
	}
	return !cmd.ProcessState.Exited()
}

func TestKilledNamedUploadToTusdIsStoredOnce(t *testing.T) {
	o, random := newObject(t, 1<<20+1), rand.New(rand.NewPCG(1, 2))
	for kills := 0; kills < 60; {
		url, dir := tusd(t)
		folder := t.TempDir()
		// The span grows, so that a slow machine finishes too.
		for span := 2 * time.Millisecond; sendUntilKilled(t, time.Duration(random.Int64N(int64(span))), url, folder, o.path); span += span / 4 {
			kills++
		}
		link, err := sendNamed(t.Context(), url, folder, o.path)
		must(t, err)
		o.wantAt(t, filepath.Join(dir, path.Base(link)))

		// A kill before the id is stored leaves an upload, but an empty one.
		notes, _ := filepath.Glob(filepath.Join(dir, "*.info"))
		for _, note := range notes {
			if info, err := os.Stat(strings.TrimSuffix(note, ".info")); err == nil && info.Size() > 0 && info.Name() != path.Base(link) {
				t.Errorf("a second upload got %d bytes", info.Size())
			}
		}
	}
}
