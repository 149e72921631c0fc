package downloads

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
)

// SaveTo stores the object at path.
func (d *Target) SaveTo(ctx context.Context, path string, opts []runtime.CallOption) error {
	ctx, session, err := send.Begin(ctx, d.call, opts)
	if err != nil {
		return err
	}
	err = d.save(ctx, session, path)
	if _, known := errors.AsType[*runtime.Error](err); err != nil && !known {
		err = fault.New(runtime.KindStorage, runtime.Unknown, err)
	}
	return session.End(err)
}

func (d *Target) save(ctx context.Context, session *send.Session, path string) error {
	if path == "" {
		return transfer.Invalidf("the path is empty")
	}
	partial, err := lockPartial(ctx, path)
	if err != nil && ctx.Err() != nil {
		return fault.Cancelled(ctx)
	}
	if err != nil {
		return fault.New(runtime.KindStorage, runtime.NotSent, err)
	}
	defer partial.release()

	object, err := d.describe(ctx, session)
	if err != nil {
		return err
	}
	if partial.mayBePublished(object) && object.isAt(ctx, path) {
		syncFolderOf(path)
		return nil
	}
	kept, err := partial.continueWith(ctx, object)
	if err != nil {
		return err
	}
	for {
		data := &tally{file: partial.data, sum: newSum()}
		err := object.appendTo(ctx, data, kept)
		if err == nil {
			return partial.publish(ctx, data)
		}
		if failure, ok := errors.AsType[*runtime.Error](err); !ok || failure.Kind != runtime.KindIntegrity {
			return err
		}
		// No one can tell which bytes are wrong, so none is worth keeping.
		if cleared := partial.data.Truncate(0); cleared != nil || kept == 0 {
			return err
		}
		kept = 0
	}
}

// appendTo completes a file that holds the object's first kept bytes.
func (o *object) appendTo(ctx context.Context, file *tally, kept int64) error {
	blocks, err := o.blocksAfter(ctx, io.NewSectionReader(file, 0, kept))
	if err != nil {
		return err
	}
	defer blocks.stop()
	for {
		block, err := blocks.next()
		if errors.Is(err, errVerified) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := file.append(block); err != nil {
			return err
		}
		blocks.advance(len(block))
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
	hash := sha256.New()
	return err == nil && info.Size() == o.size &&
		hashAll(ctx, hash, io.NewSectionReader(file, 0, o.size)) == nil && transfer.Digest(hash.Sum(nil)) == o.digest
}
