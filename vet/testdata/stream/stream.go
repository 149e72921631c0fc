package stream

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"

	"github.com/tenaz-go/tenaz/golden/artifacts"
)

func dropped(ctx context.Context, c *artifacts.Client, file *os.File) error {
	blob := c.ReadBlobVerified("b1", nil)
	blob.SaveTo(ctx, "model.bin") // want `error of SaveTo is dropped`
	stream, err := blob.Open(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	io.Copy(file, stream)            // want `error of this read is dropped`
	content, _ := io.ReadAll(stream) // want `error of this read is dropped`
	buffered := bufio.NewReader(io.TeeReader(stream, file))
	_, _ = buffered.WriteTo(file)            // want `error of this read is dropped`
	go file.ReadFrom(stream)                 // want `error of this read is dropped`
	json.NewDecoder(stream).Decode(&content) // want `error of this read is dropped`
	drain(stream)

	for {
		n, err := stream.Read(content) // want `every error ends this loop`
		file.Write(content[:n])
		if err != nil {
			break
		}
	}
	lines := bufio.NewScanner(stream) // want `nothing asks this scanner`
	for lines.Scan() {
	}

	_, err = io.Copy(file, stream) // want `error of this read is dropped`
	err = file.Close()
	return err
}

func drain(r io.Reader) {
	_, err := io.Copy(io.Discard, r) // want `error of this read is dropped`
	_ = err
}

func sound(ctx context.Context, c *artifacts.Client, file *os.File, buffer []byte) (err error) {
	if err := c.ReadBlobVerified("b1", nil).SaveTo(ctx, "model.bin"); err != nil {
		return err
	}
	stream, err := c.ReadBlobVerified("b1", nil).Resume(ctx, nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	io.Copy(io.Discard, file)
	for {
		_, err := stream.Read(buffer)
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
	}
	var last error
	for last == nil {
		_, last = stream.Read(buffer)
	}
	lines := bufio.NewScanner(stream)
	for lines.Scan() {
	}
	if lines.Err() != nil {
		return last
	}
	_, err = io.Copy(file, stream)
	return
}
