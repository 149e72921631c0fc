package soak_test

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// download fetches the round's blob into a file or as a stream. A file continues
// whatever an earlier failure left, in this round or the last.
func (u *user) download(r *round, work string, save func(context.Context, string) error, open func(context.Context) (io.ReadCloser, error)) {
	ctx, cancel := u.context()
	defer cancel()
	if path := filepath.Join(u.dir, work); rand.IntN(2) == 0 {
		defer os.Remove(path)
		open = func(ctx context.Context) (io.ReadCloser, error) {
			if err := save(ctx, path); err != nil {
				return nil, err
			}
			return os.Open(path)
		}
	}
	var got []byte
	stream, err := open(ctx)
	if err == nil {
		defer stream.Close()
		got, err = io.ReadAll(stream)
	}
	if !u.count(work, err) {
		return
	}
	u.tally.add(entry{u.protocol, work, moved}, int64(len(got)))
	if want, _ := io.ReadAll(io.NewSectionReader(r.blob, 0, r.blob.Size())); !bytes.Equal(got, want) {
		u.t.Errorf("%s over %s: one gave wrong bytes", work, u.protocol)
	}
}

func (u *user) verifiedDownload(r *round) {
	blob, opts := u.store.ReadBlobVerified("seed", nil), []runtime.CallOption{runtime.BlockSize(partSize), runtime.Parallel(1 + rand.IntN(3))}
	u.download(r, verifiedDownloads,
		func(ctx context.Context, path string) error { return blob.SaveTo(ctx, path, opts...) },
		func(ctx context.Context) (io.ReadCloser, error) { return blob.Open(ctx, opts...) })
}

// resumableDownload gives the digest, since the store announces none and nothing
// else could show a flipped byte.
func (u *user) resumableDownload(r *round) {
	blob := u.store.ReadBlobResumable("seed", nil)
	if rand.IntN(2) == 0 {
		blob = u.link
	}
	opts := []runtime.CallOption{runtime.Expect(r.blob.Size(), r.digest), runtime.BlockSize(partSize), runtime.Parallel(1 + rand.IntN(3))}
	u.download(r, resumableDownloads,
		func(ctx context.Context, path string) error {
			_, err := blob.SaveTo(ctx, path, opts...)
			return err
		},
		func(ctx context.Context) (io.ReadCloser, error) { return blob.Open(ctx, opts...) })
}

func (u *user) uploaded(r *round, work string, content *io.SectionReader, err error) {
	if r.told(artifactsserver.Digest(content), outcomeOf(err)); u.count(work, err) {
		u.tally.add(entry{u.protocol, work, moved}, content.Size())
	}
}

func (u *user) upload(r *round) {
	ctx, cancel := u.context()
	defer cancel()
	content := artifactsserver.Synthetic(rand.Uint64(), 32+rand.Int64N(largestBlob))
	_, err := u.store.OpenDraftResumable(&artifacts.OpenDraftParams{Body: artifacts.DraftRequest{Name: "soak"}}).Send(ctx, content)
	if u.uploaded(r, uploads, content, err); err != nil {
		r.mayHaveLeftDraft()
	}
}

// signedUpload has up to 16 parts, and a completion that may go only once.
func (u *user) signedUpload(r *round) {
	content := artifactsserver.Synthetic(rand.Uint64(), 32+rand.Int64N(15_000))
	u.uploaded(r, signedUploads, content, u.persist(func(ctx context.Context) error {
		_, err := u.depot.OpenSignedResumable(nil).Send(ctx, content, runtime.Once(artifactsserver.Digest(content)))
		return err
	}))
}
