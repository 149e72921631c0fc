package stream

import (
	"bufio"
	"context"
	"io"
	"os"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/runtime/download"
)

func droppedResumable(ctx context.Context, c *artifacts.Client, link string, file *os.File) bool {
	blob := c.ReadBlobResumable("b1", nil)
	blob.SaveTo(ctx, "model.bin")                            // want `error of SaveTo is dropped`
	receipt, _ := blob.SaveTo(ctx, "model.bin")              // want `error of SaveTo is dropped`
	var other, _ = download.URL(link).SaveTo(ctx, "out.bin") // want `error of SaveTo is dropped`

	stream, err := blob.Open(ctx)
	if err != nil {
		return false
	}
	io.Copy(file, stream) // want `error of this read is dropped`
	linked, err := download.URL(link).Open(ctx)
	if err != nil {
		return false
	}
	for {
		if _, err := linked.Read(nil); err != nil { // want `every error ends this loop`
			break
		}
	}
	lines := bufio.NewScanner(linked) // want `nothing asks this scanner`
	for lines.Scan() {
	}
	receipt, err = blob.SaveTo(ctx, "model.bin") // want `error of SaveTo is dropped`
	return receipt == other
}

func soundResumable(ctx context.Context, link string, file *os.File) (download.Receipt, error) {
	_, err := download.URL(link).SaveTo(ctx, "model.bin")
	if err != nil {
		return download.Receipt{}, err
	}
	stream, err := download.URL(link).Open(ctx)
	if err != nil {
		return download.Receipt{}, err
	}
	defer stream.Close()
	if _, err := io.Copy(file, stream); err != nil {
		return download.Receipt{}, err
	}
	return download.URL(link).SaveTo(ctx, "model.bin")
}
