package journal_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/tenaz-go/tenaz/internal/pgtest"
	"github.com/tenaz-go/tenaz/runtime/journal"
)

func TestWorkersCreateTheTableAtOnce(t *testing.T) {
	for range 3 {
		db := pgtest.Open(t, pgtest.URL(t))
		var workers sync.WaitGroup
		for range 8 {
			workers.Go(func() {
				if _, err := journal.SQL(t.Context(), db); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
	}
}

func TestARoleThatCannotCreateUsesAnExistingTable(t *testing.T) {
	url := pgtest.URL(t)
	owner := pgtest.Open(t, url)
	must(journal.SQL(t.Context(), owner))
	var schema string
	if err := owner.QueryRow("SELECT current_schema").Scan(&schema); err != nil {
		t.Fatal(err)
	}
	must(owner.Exec("CREATE ROLE " + schema + "; GRANT USAGE ON SCHEMA " + schema + " TO " + schema +
		"; GRANT SELECT, INSERT, UPDATE ON tenaz_journal TO " + schema))
	j, err := journal.SQL(t.Context(), pgtest.Open(t, url+"&role="+schema))
	if err == nil {
		_, err = j.Swap(t.Context(), "a", "", []byte("kept"))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestAcknowledgedWritesSurviveACrashOfALaxServer(t *testing.T) {
	j := must(journal.SQL(t.Context(), pgtest.Open(t, pgtest.URL(t)+"&synchronous_commit=off")))
	var acknowledged atomic.Int32
	var crashed atomic.Bool
	var writer sync.WaitGroup
	underWay := make(chan struct{})
	writer.Go(func() {
		for i := 0; !crashed.Load(); i++ {
			if i == 20 {
				close(underWay)
			}
			if _, err := j.Swap(t.Context(), strconv.Itoa(i), "", []byte("kept")); err != nil {
				t.Errorf("write %d: %v", i, err)
			}
			acknowledged.Add(1)
		}
	})
	<-underWay
	pgtest.Crash(t)
	crashed.Store(true)
	writer.Wait()

	var stored int32
	for record, err := range j.Scan(t.Context(), "") {
		must(record, err)
		stored++
	}
	if stored != acknowledged.Load() {
		t.Errorf("%d of %d acknowledged writes are stored", stored, acknowledged.Load())
	}
}

// deafConn loses the next acknowledgement of a write.
type deafConn struct {
	net.Conn
	armed *atomic.Bool
}

func (c deafConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	wrote := bytes.Contains(p[:n], []byte("INSERT 0 1")) || bytes.Contains(p[:n], []byte("UPDATE 1"))
	if wrote && c.armed.CompareAndSwap(true, false) {
		c.Close()
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

func TestACommitWhoseAcknowledgementIsLostSucceeds(t *testing.T) {
	var armed atomic.Bool
	config := must(pgx.ParseConfig(pgtest.URL(t)))
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		return deafConn{conn, &armed}, err
	}
	db := stdlib.OpenDB(*config)
	defer db.Close()
	j := must(journal.SQL(t.Context(), db))

	version := ""
	for _, data := range []string{"inserted", "updated"} {
		armed.Store(true)
		var err error
		if version, err = j.Swap(t.Context(), "a", version, []byte(data)); err != nil || armed.Load() {
			t.Fatalf("Swap: %v; an acknowledgement was lost: %v", err, !armed.Load())
		}
		if got := must(j.Load(t.Context(), "a")); got.Version != version || string(got.Data) != data {
			t.Errorf("stored %+v, want %q at version %q", got, data, version)
		}
	}
}
