package pile

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"testing/iotest"
)

func TestAPileHoldsWhatWasReadUpToItsLimit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	source := make([]byte, 1<<18)
	_, _ = rand.NewChaCha8([32]byte{}).Read(source)
	var p Pile
	var taken, want []byte
	for range 300 {
		content, limit := source[random.IntN(len(source)):], random.Int64N(1<<18)
		if err := p.Fill(iotest.HalfReader(bytes.NewReader(content)), random.Int64N(1<<18)-1<<17, limit); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(taken, want) {
			t.Fatal("bytes that were taken have changed")
		}
		want = content[:min(int64(len(content)), limit)]
		if taken = p.Take(); !bytes.Equal(taken, want) || p.Len() != 0 {
			t.Fatalf("got %d bytes, want %d", len(taken), len(want))
		}
	}
}
