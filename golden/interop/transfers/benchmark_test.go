package transfers_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	goruntime "runtime"
	"testing"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifacts"
	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/download"
)

const gib = 1 << 30

// compare runs a baseline and tenaz in turn, and reports the speed of each, their
// ratio, and what one run of tenaz allocates together with a server in this process.
func compare(b *testing.B, size int64, baseline, tenaz func() error) {
	var baselineTime, tenazTime time.Duration
	var allocated uint64
	timed := func(run func() error) time.Duration {
		start := time.Now()
		must(b, run())
		return time.Since(start)
	}
	for b.Loop() {
		baselineTime += timed(baseline)
		var before, after goruntime.MemStats
		goruntime.ReadMemStats(&before)
		tenazTime += timed(tenaz)
		goruntime.ReadMemStats(&after)
		allocated = max(allocated, after.TotalAlloc-before.TotalAlloc)
	}
	mebibytes := float64(size>>20) * float64(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(mebibytes/baselineTime.Seconds(), "baseline-MiB/s")
	b.ReportMetric(mebibytes/tenazTime.Seconds(), "tenaz-MiB/s")
	b.ReportMetric(baselineTime.Seconds()/tenazTime.Seconds(), "x-baseline")
	b.ReportMetric(float64(allocated)/(1<<20), "MiB-allocated")
}

func drain(b *testing.B, d *download.Download, opts ...runtime.CallOption) func() error {
	return func() error {
		stream, err := d.Open(b.Context(), opts...)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, stream)
		return errors.Join(err, stream.Close())
	}
}

func hashOneGET(url string) func() error {
	return func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if n, err := io.Copy(sha256.New(), resp.Body); n != gib {
			return errors.Join(err, fmt.Errorf("%s with %d bytes", resp.Status, n))
		}
		return nil
	}
}

func artifactsAt(b *testing.B, handler http.Handler) (client *artifacts.Client, url string) {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	client, err := artifacts.New(server.URL)
	must(b, err)
	return client, server.URL
}

// The baseline is io.Copy of one GET into SHA-256.
func BenchmarkVerifiedDownload(b *testing.B) {
	b.Run("nginx", func(b *testing.B) {
		url := newObject(b, gib).inNginx(b, "")
		compare(b, gib, hashOneGET(url+"/object"), drain(b, reel(new(repeats).vault(b, url))))
	})
	store := artifactsserver.New(artifactsserver.Config{})
	store.Put("b1", artifactsserver.Synthetic(1, gib))
	client, url := artifactsAt(b, store)
	b.Run("go", func(b *testing.B) {
		compare(b, gib, hashOneGET(url+"/blobs/b1/content"), drain(b, client.ReadBlobVerified("b1", nil)))
	})
	// No download that is verified can be faster than its hash.
	b.Run("ceiling", func(b *testing.B) {
		block := make([]byte, 1<<20)
		compare(b, gib, func() error {
			sum := sha256.New()
			for range gib / len(block) {
				sum.Write(block)
			}
			return nil
		}, drain(b, client.ReadBlobVerified("b1", nil)))
	})
}

// The baseline is the same download without Parallel.
func BenchmarkParallelDownloadWithLatency(b *testing.B) {
	store := artifactsserver.New(artifactsserver.Config{})
	store.Put("b1", artifactsserver.Synthetic(1, gib))
	client, _ := artifactsAt(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(20 * time.Millisecond)
		store.ServeHTTP(w, r)
	}))
	blob := client.ReadBlobVerified("b1", nil)
	compare(b, gib, drain(b, blob), drain(b, blob, runtime.Parallel(4)))
}

// sink takes any upload and keeps nothing, so that only the client is measured.
func sink(w http.ResponseWriter, r *http.Request) {
	if _, err := io.Copy(io.Discard, r.Body); err != nil {
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Location", "/files/1")
	var offset int64
	_, _ = fmt.Sscan(r.Header.Get("Upload-Offset"), &offset)
	w.Header().Set("Upload-Offset", fmt.Sprint(offset+r.ContentLength))
	// One body has a property of the answer to each step.
	fmt.Fprint(w, `{"ref": "d1", "slice_length": 8388608, "n": 0, "id": "b1"}`)
}

func hashAndPUT(url string, o object) func() error {
	return func() error {
		file, err := os.Open(o.path)
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := io.Copy(sha256.New(), io.NewSectionReader(file, 0, o.size)); err != nil {
			return err
		}
		put, err := http.NewRequest(http.MethodPut, url, file)
		if err != nil {
			return err
		}
		put.ContentLength = o.size
		resp, err := http.DefaultClient.Do(put)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	}
}

// The baseline hashes the file and sends it in one PUT.
func BenchmarkResumableUpload(b *testing.B) {
	o := newObject(b, gib)
	client, url := artifactsAt(b, http.HandlerFunc(sink))
	b.Run("parts", func(b *testing.B) {
		compare(b, gib, hashAndPUT(url, o), func() error {
			_, err := client.OpenDraftResumable(nil).SendFile(b.Context(), o.path)
			return err
		})
	})
	b.Run("tus", func(b *testing.B) {
		files := new(repeats).vault(b, url).CreateFileResumable(nil)
		compare(b, gib, hashAndPUT(url, o), func() error {
			_, err := files.SendFile(b.Context(), o.path)
			return err
		})
	})
}
