package artifacts_test

import (
	"errors"
	"testing"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

func TestConditionalWritesAreNeverRepeated(t *testing.T) {
	r := newRig(t, server.Config{})
	r.blob(1, 1)
	ctx := t.Context()
	for kind, write := range map[string]func(runtime.Precondition) error{
		"PUT metadata": func(tag runtime.Precondition) error {
			_, err := r.ReplaceMetadata(ctx, "b1", &artifacts.ReplaceMetadataParams{Body: artifacts.Metadata{"a": "b"}}, tag)
			return err
		},
		"PUT assets": func(tag runtime.Precondition) error {
			_, err := r.ReplaceAssets(ctx, "b1", &artifacts.ReplaceAssetsParams{Body: []artifacts.Asset{{Role: "preview", Blob: "b1"}}}, tag)
			return err
		},
		"DELETE blobs": func(tag runtime.Precondition) error { _, err := r.TrashBlob(ctx, "b1", nil, tag); return err },
		"POST restore": func(tag runtime.Precondition) error { _, err := r.RestoreBlob(ctx, "b1", nil, tag); return err },
	} {
		read, err := r.DescribeBlob(ctx, "b1", nil)
		must(t, err)
		r.fail(kind, server.LoseResponse, 1)
		if err := write(runtime.IfMatch(read.ETag)); wantKind(t, err, runtime.KindTransport).Outcome != runtime.Unknown {
			t.Error(err)
		}
		r.wantCount(kind, 1)
		if err := write(runtime.IfMatch(read.ETag)); !errors.Is(err, artifacts.CodeVersionMismatch) {
			t.Errorf("%s did not take effect: %v", kind, err)
		}
	}
}
