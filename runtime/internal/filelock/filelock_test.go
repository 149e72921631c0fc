package filelock_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tenaz-go/tenaz/runtime/internal/filelock"
)

func TestSecondHolderWaitsUntilItsContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "lock")
		first, err := filelock.Open(t.Context(), path, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		defer first.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := filelock.Open(ctx, path, 0o600); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("second Open: %v, want the deadline", err)
		}
	})
}

func TestWaiterGetsANewFileAfterTheHolderRenamedIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "lock")
		first, err := filelock.Open(t.Context(), path, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(time.Second, func() {
			_, err := first.WriteString("finished")
			if err := errors.Join(err, os.Rename(path, path+".done"), first.Close()); err != nil {
				t.Error(err)
			}
		})
		second, err := filelock.Open(t.Context(), path, 0o600)
		if err != nil {
			t.Fatal(err)
		}
		defer second.Close()
		if info, err := second.Stat(); err != nil || info.Size() != 0 {
			t.Fatalf("the waiter holds the renamed file: %v, %v", info, err)
		}
	})
}
