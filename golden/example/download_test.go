package main

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
)

// interrupter cancels once the bar shows a text.
type interrupter struct {
	at     string
	cancel context.CancelFunc
}

func (i interrupter) Write(p []byte) (int, error) {
	if strings.Contains(string(p), i.at) {
		i.cancel()
	}
	return len(p), nil
}

func TestInterruptedDownloadGoesOnInTheNextRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.bin")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := downloadModel(ctx, interrupter{"50%", cancel}, path, 16<<20); err == nil {
		t.Fatal("the download was not interrupted")
	}
	var out strings.Builder
	if err := downloadModel(t.Context(), &out, path, 16<<20); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(out.String(), "8 of 16 MiB are there already") || !strings.Contains(out.String(), "is verified") {
		t.Errorf("output:\n%s", &out)
	}
}
