// Package journaltest opens the journals that earlier releases have written.
package journaltest

import (
	"os"
	"testing"
	"testing/synctest"

	"github.com/tenaz-go/tenaz/internal/pgtest"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

// OnStored runs test on a copy of the folder at path, and on the table that the
// dump path.sql makes. It runs in a synctest bubble, whose clock starts at the
// time at which they were written. The package's TestMain calls [pgtest.Stop].
func OnStored(t *testing.T, path string, test func(*testing.T, runtime.Journal)) {
	t.Run("folder", func(t *testing.T) {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(path)))
		j, err := journal.Open(dir)
		must(t, err)
		synctest.Test(t, func(t *testing.T) { test(t, j) })
	})
	t.Run("sql", func(t *testing.T) {
		url := pgtest.URL(t)
		dump, err := os.ReadFile(path + ".sql")
		must(t, err)
		synctest.Test(t, func(t *testing.T) {
			db := pgtest.Open(t, url)
			_, err := db.ExecContext(t.Context(), string(dump))
			must(t, err)
			j, err := journal.SQL(t.Context(), db)
			must(t, err)
			test(t, j)
		})
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
