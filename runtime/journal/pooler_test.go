package journal_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/tenaz-go/tenaz/internal/pgtest"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/tenaztest"
)

func TestSQLConformsThroughPgBouncer(t *testing.T) {
	for _, c := range []struct {
		sessions int
		setting  string
	}{{1, ""}, {3, ""}, {3, "&default_query_exec_mode=exec"}, {3, "&default_query_exec_mode=simple_protocol"}} {
		t.Run(fmt.Sprint(c.sessions, c.setting), func(t *testing.T) {
			tenaztest.TestJournal(t, func(t *testing.T) func() runtime.Journal {
				url := pgtest.PooledURL(t, c.sessions) + c.setting
				return func() runtime.Journal { return must(journal.SQL(t.Context(), pgtest.Open(t, url))) }
			})
		})
	}
}

// wrapping hides pgx's connections, as a driver that adds tracing does.
type wrapping struct{ driver.Connector }

func (w wrapping) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := w.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return struct {
		driver.Conn
		driver.QueryerContext
		driver.ExecerContext
	}{conn, conn.(driver.QueryerContext), conn.(driver.ExecerContext)}, nil
}

func TestAWrappedDriverBehindPgBouncerIsToldItsSetting(t *testing.T) {
	const setting = "default_query_exec_mode=exec"
	url := pgtest.PooledURL(t, 1)
	open := func(url string) error {
		db := sql.OpenDB(wrapping{stdlib.GetConnector(*must(pgx.ParseConfig(url)))})
		defer db.Close()
		_, err := journal.SQL(t.Context(), db)
		return err
	}
	must(0, open(url))
	if err := open(url); err == nil || !strings.Contains(err.Error(), setting) {
		t.Errorf("got %v, want an error that names %s", err, setting)
	}
	must(0, open(url+"&"+setting))
}
