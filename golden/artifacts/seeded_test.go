package artifacts_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	server "github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/runtime"
)

// weather decides the faults of one transfer. In fair weather they are cuts and
// losses within the default limits, and the transfer must succeed.
type weather struct {
	fair bool

	mu     sync.Mutex
	random *rand.Rand
	faults int
	each   map[string]int // by request
}

func (w *weather) choose(kind string, _ int, r *http.Request) server.Fault {
	w.mu.Lock()
	defer w.mu.Unlock()
	request, at := kind+r.URL.Path+r.Header.Get("Range"), w.random.IntN(block)
	if w.random.IntN(3) > 0 || w.fair && (w.faults == 20 || w.each[request] == 3) {
		return nil
	}
	w.faults++
	w.each[request]++
	faults := []server.Fault{
		server.LoseRequest, server.LoseResponse, server.CutRequest(int64(at)), server.CutResponse(at), server.Refuse(http.StatusBadGateway),
	}
	if !w.fair {
		faults = append(faults, server.FlipByte(at), server.ShiftRange(int64(at)+1), server.IgnoreRange,
			// The right headers on the wrong bytes.
			func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				server.SetHeader("Content-Range", honestRange(r, next))(w, r, server.Faulty(next, func(*http.Request) server.Fault { return server.ShiftRange(1) }))
			})
	}
	return faults[w.random.IntN(len(faults))]
}

func honestRange(r *http.Request, next http.Handler) string {
	if r.Header.Get("Range") == "" {
		return ""
	}
	response, _ := inProcess{next}.RoundTrip(r.Clone(r.Context()))
	return response.Header.Get("Content-Range")
}

func TestThousandTransfersEndWithTheExactBytesOrAnError(t *testing.T) {
	outcomes := map[string]int{}
	for seed := range uint64(1000) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 7))
			r := newRig(t, server.Config{})
			size := max(0, random.Int64N(8*block)-block/4)
			data, lanes := r.blob(seed, size), runtime.Parallel(random.IntN(4))
			prefix := data[:random.Int64N(size+1)*random.Int64N(2)]
			w := &weather{fair: seed%2 == 0, random: random, each: map[string]int{}}
			r.inject(w.choose)

			var err error
			switch seed % 3 {
			case 0:
				err = streamExactly(r, data, prefix, lanes)
			case 1:
				err = saveExactly(r, data, lanes)
			default:
				err = uploadExactly(r, data, lanes)
			}
			failure, failed := errors.AsType[*runtime.Error](err)
			switch {
			case err == nil:
				outcomes["exact"]++
			case w.fair || !failed:
				t.Fatal(err)
			default:
				outcomes[failure.Kind.String()]++
			}
		})
	}
	t.Log(outcomes)
	if outcomes["integrity"] == 0 || outcomes["protocol"] == 0 {
		t.Error("the faults did not bite")
	}
}

func streamExactly(r *rig, data, prefix []byte, lanes runtime.CallOption) error {
	got, err := r.download(prefix, lanes)
	if rest := data[len(prefix):]; err == nil && !bytes.Equal(got, rest) || err != nil && len(got) > 0 && len(got) >= len(rest) {
		r.t.Fatalf("%d of %d bytes, ending in %v", len(got), len(rest), err)
	}
	return err
}

func saveExactly(r *rig, data []byte, lanes runtime.CallOption) error {
	path := filepath.Join(r.t.TempDir(), target)
	err := r.ReadBlobVerified("b1", nil).SaveTo(r.t.Context(), path, smallBlocks, lanes)
	if err != nil {
		if _, missing := os.Stat(path); missing == nil {
			r.t.Fatalf("the target exists after %v", err)
		}
		r.inject(nil)
		must(r.t, r.save(filepath.Dir(path)))
	}
	wantFile(r.t, path, data)
	wantFolder(r.t, filepath.Dir(path), target)
	return err
}

func uploadExactly(r *rig, data []byte, lanes runtime.CallOption) error {
	_, err := r.send(data, lanes)
	blobs := r.store.Digests()
	for id, digest := range blobs {
		if digest != blobs["b1"] {
			r.t.Fatalf("%s was published with other bytes", id)
		}
	}
	if len(blobs) > 2 || err == nil && len(blobs) != 2 {
		r.t.Fatalf("%d blobs were published, ending in %v", len(blobs)-1, err)
	}
	return err
}
