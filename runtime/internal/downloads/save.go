package downloads

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// saveTo is the frame of a call that stores an object at path. work gets the
// partial files, locked.
func saveTo(ctx context.Context, call send.Call, path string, opts []runtime.CallOption, work func(context.Context, *send.Session, *partial) error) error {
	ctx, session, err := send.Begin(ctx, call, opts)
	if err != nil {
		return err
	}
	if path == "" {
		return session.End(fault.Invalid("the path is empty"))
	}
	partial, err := lockPartial(ctx, path)
	if err != nil && ctx.Err() != nil {
		return session.End(fault.Cancelled(ctx))
	}
	if err != nil {
		return session.End(fault.New(runtime.KindStorage, runtime.NotSent, err))
	}
	defer partial.release()
	if err = work(ctx, session, partial); err != nil {
		err = fault.From(err, runtime.KindStorage)
	}
	return session.End(err)
}

// SaveTo stores the object at path.
func (d *Verified) SaveTo(ctx context.Context, path string, opts []runtime.CallOption) error {
	return saveTo(ctx, d.call, path, opts, func(ctx context.Context, session *send.Session, partial *partial) error {
		object, err := d.describe(ctx, session)
		if err != nil {
			return err
		}
		if partial.mayBePublished(object) && object.isAt(ctx, path) {
			syncFolderOf(path)
			return nil
		}
		kept, err := partial.open(ctx)
		if err != nil {
			return err
		}
		if partial.stored != object.state || kept > object.size {
			kept = 0
		}
		if _, err = partial.complete(ctx, object, kept); kept > 0 && isIntegrity(err) {
			_, err = partial.complete(ctx, object, 0)
		}
		return err
	})
}

func isIntegrity(err error) bool {
	failure, ok := errors.AsType[*runtime.Error](err)
	return ok && failure.Kind == runtime.KindIntegrity
}

// complete adds the rest of an object to its first kept bytes, and publishes the file.
func (p *partial) complete(ctx context.Context, o *object, kept int64) (Receipt, error) {
	if kept == 0 {
		if err := p.startOver(o); err != nil {
			return Receipt{}, err
		}
	}
	file := &tally{file: p.data, sum: transfer.NewCRC32C()}
	blocks, err := o.blocksAfter(ctx, io.NewSectionReader(file, 0, kept))
	if err == nil {
		err = blocks.appendTo(file)
	}
	if err == nil {
		receipt := Receipt{Size: blocks.done, SHA256: blocks.sums.hex("sha256"), Verified: len(o.claims) > 0}
		return receipt, p.publish(ctx, file)
	}
	// No one can tell which bytes are wrong, or whether they are the start of a later response.
	if isIntegrity(err) || o.state.SHA256 == "" && o.state.Validator == "" {
		_ = p.data.Truncate(0)
	}
	return Receipt{}, err
}

// Receipt is download.Receipt.
type Receipt struct {
	Size     int64
	SHA256   string
	Verified bool
}

func (b *blocks) appendTo(file *tally) error {
	defer b.stop()
	for {
		block, err := b.next()
		if errors.Is(err, errVerified) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := file.append(block); err != nil {
			return err
		}
		b.advance(len(block))
	}
}

// isAt reports whether the file at path is the object.
func (o *object) isAt(ctx context.Context, path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	sums := o.claims.sums()
	return err == nil && info.Size() == o.size && hashAll(ctx, sums, io.NewSectionReader(file, 0, o.size)) == nil && o.claims.check(sums) == nil
}
