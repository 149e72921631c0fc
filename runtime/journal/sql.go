package journal

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"iter"
	"net"
	"strings"
	"time"

	"github.com/tenaz-go/tenaz/runtime"
)

const (
	tableExists = `SELECT to_regclass('tenaz_journal') IS NOT NULL`
	// IF NOT EXISTS alone fails where two sessions create the table at once.
	createTable = `DO $$ BEGIN
		PERFORM pg_advisory_xact_lock(hashtext('tenaz_journal'));
		CREATE TABLE IF NOT EXISTS tenaz_journal (
			id      text COLLATE "C" PRIMARY KEY,
			version text NOT NULL CHECK (version <> ''),
			data    bytea NOT NULL);
	END $$`

	selectRecord = `SELECT version, data FROM tenaz_journal WHERE id = $1`
	// A page leaves out large records, so that its size has a bound.
	selectPage = `SELECT id, version, CASE WHEN octet_length(data) <= 65536 THEN data END
		FROM tenaz_journal WHERE id > $1 AND id < $2 ORDER BY id LIMIT 256`

	// Both writes also accept the version that they set, so that one whose
	// acknowledgement was lost can be run again.
	insertRecord = `INSERT INTO tenaz_journal AS j (id, version, data) VALUES ($1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET version = j.version WHERE j.version = $2` + durably
	updateRecord = `UPDATE tenaz_journal SET version = $2, data = $3
		WHERE id = $1 AND version IN ($2, $4)` + durably
	// A server may be set to acknowledge commits before they are on disk.
	durably = ` RETURNING CASE current_setting('synchronous_commit')
		WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`
)

// outage is how long a statement is repeated while the server is away: enough
// for a restart.
const outage = 10 * time.Second

type table struct{ db *sql.DB }

// SQL returns the journal in the PostgreSQL table tenaz_journal, which is
// created in the connection's default schema if it is absent. The caller
// imports a driver, such as github.com/jackc/pgx/v5/stdlib, and closes db.
//
// While the server cannot be reached, each step is repeated for ten seconds.
func SQL(ctx context.Context, db *sql.DB) (runtime.Journal, error) {
	if db == nil {
		return nil, errors.New("journal: the database is nil")
	}
	err := throughOutage(ctx, func() error {
		// Asking first lets a role without CREATE use a table made for it.
		var exists bool
		if err := db.QueryRowContext(ctx, tableExists).Scan(&exists); err != nil || exists {
			return err
		}
		_, err := db.ExecContext(ctx, createTable)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("journal: create the table tenaz_journal: %w", err)
	}
	return table{db}, nil
}

func (t table) Load(ctx context.Context, id string) (runtime.Record, error) {
	record := runtime.Record{ID: id}
	err := throughOutage(ctx, func() error {
		return t.db.QueryRowContext(ctx, selectRecord, id).Scan(&record.Version, &record.Data)
	})
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return record, err
}

func (t table) Swap(ctx context.Context, id, version string, data []byte) (string, error) {
	if data == nil {
		data = []byte{} // nil would be NULL
	}
	next := rand.Text()
	statement, args := insertRecord, []any{id, next, data}
	if version != "" {
		statement, args = updateRecord, append(args, version)
	}
	var changed int64
	err := throughOutage(ctx, func() error {
		result, err := t.db.ExecContext(ctx, statement, args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	switch {
	case err != nil:
		return "", err
	case changed == 0:
		return "", runtime.ErrStale
	}
	return next, nil
}

// Scan reads by pages, and holds no connection while the loop's body runs.
func (t table) Scan(ctx context.Context, prefix string) iter.Seq2[runtime.Record, error] {
	return func(yield func(runtime.Record, error) bool) {
		for after := justBefore(prefix); ; {
			var page []runtime.Record
			err := throughOutage(ctx, func() (err error) {
				page, err = t.page(ctx, after, prefix+"~")
				return err
			})
			if err != nil {
				yield(runtime.Record{}, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, record := range page {
				after, err = record.ID, nil
				if record.Data == nil {
					record, err = t.Load(ctx, record.ID)
				}
				if (err != nil || record.Version != "") && !yield(record, err) {
					return
				}
			}
		}
	}
}

// justBefore sorts below prefix and above every id that does.
func justBefore(prefix string) string {
	if prefix == "" {
		return ""
	}
	last := len(prefix) - 1
	return prefix[:last] + string(rune(prefix[last]-1)) + "~"
}

func (t table) page(ctx context.Context, after, before string) ([]runtime.Record, error) {
	rows, err := t.db.QueryContext(ctx, selectPage, after, before)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var page []runtime.Record
	for rows.Next() {
		var record runtime.Record
		if err := rows.Scan(&record.ID, &record.Version, &record.Data); err != nil {
			return nil, err
		}
		page = append(page, record)
	}
	return page, rows.Err()
}

func throughOutage(ctx context.Context, statement func() error) error {
	start := time.Now()
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 250*time.Millisecond) {
		err := statement()
		if err == nil || !passing(err) || time.Since(start) > outage {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		case <-time.After(pause):
		}
	}
}

// passing reports whether a failure may be gone at the next try.
func passing(err error) bool {
	var answer interface{ SQLState() string }
	if errors.As(err, &answer) {
		// A lost connection, a conflict under a stricter isolation level, a
		// server that is stopping or starting, or too many connections.
		state := answer.SQLState()
		return strings.HasPrefix(state, "08") || strings.HasPrefix(state, "40") ||
			strings.HasPrefix(state, "57P0") || state == "53300"
	}
	var network net.Error
	return errors.As(err, &network) || errors.Is(err, driver.ErrBadConn) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
