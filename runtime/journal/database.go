package journal

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"reflect"
	"strings"
	"sync/atomic"
	"time"
)

// outage is how long a statement is repeated while the server is away: enough
// for a restart.
const outage = 10 * time.Second

// database runs statements through restarts of the server, and through poolers.
type database struct {
	*sql.DB
	// unprepared goes before the arguments once prepared statements have failed.
	unprepared atomic.Value
}

func (d *database) row(ctx context.Context, query string, args []any, columns ...any) error {
	return d.run(ctx, args, func(args []any) error { return d.QueryRowContext(ctx, query, args...).Scan(columns...) })
}

func (d *database) exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	err = d.run(ctx, args, func(args []any) error {
		result, err := d.ExecContext(ctx, statement, args...)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		return err
	})
	return changed, err
}

func (d *database) run(ctx context.Context, args []any, statement func(args []any) error) error {
	return throughOutage(ctx, func() error {
		if d.unprepared.Load() == nil {
			// A pooler in transaction mode changes the session under a connection,
			// and a prepared statement is then there already, or missing.
			err := statement(args)
			if state := sqlState(err); state != "42P05" && state != "26000" {
				return err
			}
			mode := d.pgxExecMode(ctx)
			if mode == nil {
				return fmt.Errorf("behind a pooler, turn off the driver's prepared statements (for pgx, add default_query_exec_mode=exec to the address): %w", err)
			}
			d.unprepared.Store(mode)
		}
		return statement(append([]any{d.unprepared.Load()}, args...))
	})
}

// pgxExecMode returns pgx.QueryExecModeExec, which pgx takes as a first argument
// and then prepares nothing, or nil for another driver. This package may not
// import pgx, so it finds the type at Conn().Config().DefaultQueryExecMode.
func (d *database) pgxExecMode(ctx context.Context) (mode any) {
	conn, err := d.Conn(ctx)
	if err != nil {
		return nil
	}
	defer conn.Close()
	_ = conn.Raw(func(driverConn any) error {
		inner, ok := reflect.TypeOf(driverConn).MethodByName("Conn")
		if !ok || inner.Type.NumOut() != 1 {
			return nil
		}
		config, ok := inner.Type.Out(0).MethodByName("Config")
		if !ok || config.Type.NumOut() != 1 {
			return nil
		}
		pointer := config.Type.Out(0)
		if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
			return nil
		}
		if field, ok := pointer.Elem().FieldByName("DefaultQueryExecMode"); ok && field.Type.Kind() == reflect.Int32 {
			const queryExecModeExec = 4
			if value := reflect.ValueOf(queryExecModeExec).Convert(field.Type).Interface(); fmt.Sprint(value) == "exec" {
				mode = value
			}
		}
		return nil
	})
	return mode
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
	if state := sqlState(err); state != "" {
		// A lost connection, a conflict under a stricter isolation level, a
		// server that is stopping or starting, or too many connections.
		return strings.HasPrefix(state, "08") || strings.HasPrefix(state, "40") ||
			strings.HasPrefix(state, "57P0") || state == "53300"
	}
	var network net.Error
	return errors.As(err, &network) || errors.Is(err, driver.ErrBadConn) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// sqlState returns the server's code for an error, or "".
func sqlState(err error) string {
	var answer interface{ SQLState() string }
	if errors.As(err, &answer) {
		return answer.SQLState()
	}
	return ""
}
