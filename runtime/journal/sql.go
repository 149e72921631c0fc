package journal

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"iter"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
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

	// A table that is dropped and made anew has another OID.
	tableOID    = `'tenaz_journal'::regclass::oid::text`
	selectTable = `SELECT ` + tableOID + `, (SELECT min(id) FROM tenaz_journal WHERE id NOT LIKE 'd-%')`

	// $2 is the witness, here and in insertRecord.
	hasWitness   = `($2::text = '' OR EXISTS (SELECT FROM tenaz_journal WHERE id = $2))`
	selectRecord = `SELECT coalesce(version, ''), data, ` + tableOID + `, version IS NOT NULL OR ` + hasWitness + `
		FROM (SELECT) AS always LEFT JOIN tenaz_journal ON id = $1`
	// A page leaves out large records, so that its size has a bound.
	selectPage = `SELECT id, version, CASE WHEN octet_length(data) <= 65536 THEN data END
		FROM tenaz_journal WHERE id > $1 AND id < $2 ORDER BY id LIMIT 256`

	// Both writes also accept the version that they set, so that one whose
	// acknowledgement was lost can be run again.
	insertRecord = `INSERT INTO tenaz_journal AS j (id, version, data)
		SELECT $1::text, $3::text, $4::bytea WHERE ` + tableOID + ` = $5 AND ` + hasWitness + `
		ON CONFLICT (id) DO UPDATE SET version = j.version WHERE j.version = $3` + durably
	updateRecord = `UPDATE tenaz_journal SET version = $2, data = $3
		WHERE id = $1 AND version IN ($2, $4)` + durably
	deleteRecord = `DELETE FROM tenaz_journal WHERE id = $1 AND version = $2`
	// A server may be set to acknowledge commits before they are on disk.
	durably = ` RETURNING CASE current_setting('synchronous_commit')
		WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END`
)

var errOtherTable = errors.New("the table tenaz_journal has been replaced since it was opened")

type table struct {
	db      *database
	oid     string
	witness witness
}

// SQL returns the journal in the PostgreSQL table tenaz_journal, which is
// created in the connection's default schema if it is absent. The caller
// imports a driver, such as github.com/jackc/pgx/v5/stdlib, and closes db.
//
// While the server cannot be reached, each step is repeated for ten seconds. If
// the table is dropped, replaced or emptied, the journal fails and calls no entry
// absent. A pooler such as PgBouncer may stand in between, in transaction mode.
func SQL(ctx context.Context, db *sql.DB) (runtime.Journal, error) {
	if db == nil {
		return nil, errors.New("journal: the database is nil")
	}
	t := &table{db: &database{DB: db}}
	var first sql.NullString
	// Asking first lets a role without CREATE use a table made for it.
	var exists bool
	err := t.db.row(ctx, tableExists, nil, &exists)
	if err == nil && !exists {
		_, err = t.db.exec(ctx, createTable)
	}
	if err == nil {
		err = t.db.row(ctx, selectTable, nil, &t.oid, &first)
	}
	if err != nil {
		return nil, fmt.Errorf("journal: open the table tenaz_journal: %w", err)
	}
	if first.Valid {
		t.witness.found(first.String)
	}
	return t, nil
}

func (t *table) Load(ctx context.Context, id string) (runtime.Record, error) {
	record, witness := runtime.Record{ID: id}, t.witness.id()
	var oid string
	var intact bool
	err := t.db.row(ctx, selectRecord, []any{id, witness}, &record.Version, &record.Data, &oid, &intact)
	switch {
	case err != nil:
		return runtime.Record{ID: id}, err
	case oid != t.oid:
		return runtime.Record{ID: id}, errOtherTable
	case !intact:
		return record, lost(witness)
	case record.Version != "":
		t.witness.found(id)
	}
	return record, nil
}

func (t *table) Swap(ctx context.Context, id, version string, data []byte) (string, error) {
	if data == nil {
		data = []byte{} // nil would be NULL
	}
	next := rand.Text()
	statement, args := insertRecord, []any{id, t.witness.id(), next, data, t.oid}
	if version != "" {
		statement, args = updateRecord, []any{id, next, data, version}
	}
	changed, err := t.db.exec(ctx, statement, args...)
	switch {
	case err != nil:
		return "", err
	case changed == 0:
		return "", runtime.ErrStale
	case version == "":
		t.witness.made(id)
	}
	return next, nil
}

func (t *table) Remove(ctx context.Context, id, version string) error {
	if !entry.IsDelivery(id) {
		return errNoDelivery
	}
	changed, err := t.db.exec(ctx, deleteRecord, id, version)
	if err == nil && changed == 0 {
		return runtime.ErrStale
	}
	return err
}

// Scan reads by pages, and holds no connection while the loop's body runs.
func (t *table) Scan(ctx context.Context, prefix string) iter.Seq2[runtime.Record, error] {
	return func(yield func(runtime.Record, error) bool) {
		for after := justBefore(prefix); ; {
			page, err := t.page(ctx, after, prefix+"~")
			if err == nil && len(page) == 0 {
				// The scan has missed nothing only if an entry can be called absent.
				_, err = t.Load(ctx, "")
			}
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

func (t *table) page(ctx context.Context, after, before string) (page []runtime.Record, err error) {
	err = t.db.run(ctx, []any{after, before}, func(args []any) error {
		rows, err := t.db.QueryContext(ctx, selectPage, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for page = nil; rows.Next(); {
			var record runtime.Record
			if err := rows.Scan(&record.ID, &record.Version, &record.Data); err != nil {
				return err
			}
			page = append(page, record)
		}
		return rows.Err()
	})
	return page, err
}
