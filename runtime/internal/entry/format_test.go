package entry

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"
)

func sample() *Entry {
	at := time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC)
	return &Entry{
		Account: "acme", Name: "checkout/\xff\x00\n", Operation: "createOrder", Key: "key", State: Unknown,
		FirstSent: at, Senders: []Sender{{ID: "a", Since: at}},
		Request: &Request{
			Method: "POST", Path: "/orders", Query: "a=%20",
			Header: Header{"X-Latin": {"caf\xe9", ""}}, Body: []byte("line\n\x00\xff"),
		},
	}
}

func encoded(t testing.TB, e *Entry) (id string, data []byte) {
	t.Helper()
	data, err := e.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return ID(string(e.Account), string(e.Name)), data
}

func TestAnyBytesSurviveStorage(t *testing.T) {
	got, err := Decode(encoded(t, sample()))
	if err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryCutGapAndFlipIsNoticed(t *testing.T) {
	id, data := encoded(t, sample())
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{data[:i], data[i+1:], slices.Concat(data[:i], data[i+1:]), flipped} {
			if _, err := Decode(id, damaged); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%q gives %v", damaged, err)
			}
		}
	}
}

func TestAnEntryOpensOnlyUnderItsOwnName(t *testing.T) {
	_, data := encoded(t, sample())
	if _, err := Decode(ID("acme", "another"), data); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestALaterFormatIsNotTakenForDamage(t *testing.T) {
	id, data := encoded(t, sample())
	if _, err := Decode(id, bytes.Replace(data, []byte(" 1 "), []byte(" 3 "), 1)); !errors.Is(err, errNewer) {
		t.Errorf("got %v", err)
	}
}

func TestCrashingInALoopKeepsTheEntrySmallAndUnknown(t *testing.T) {
	e := sample()
	for i := range 10 * maxSenders {
		e.Begin(Sender{ID: strconv.Itoa(i)})
	}
	if len(e.Senders) > maxSenders {
		t.Errorf("%d senders are kept", len(e.Senders))
	}
	for _, sender := range slices.Clone(e.Senders) {
		e.End(sender.ID, Rejected, time.Time{})
	}
	if e.State != Unknown {
		t.Errorf("the entry is %s, though the dropped senders never ended", e.State)
	}
}

func FuzzDecode(f *testing.F) {
	id, data := encoded(f, sample())
	_, content, _ := bytes.Cut(data, []byte{'\n'})
	f.Add(data)
	f.Add(content)
	f.Fuzz(func(t *testing.T, input []byte) {
		// The second form gets past the checksum, which a fuzzer never would.
		for _, data := range [][]byte{input, fmt.Appendf(nil, "%s1 %x\n%s", magic, sha256.Sum256(input), input)} {
			e, err := Decode(id, data)
			if err != nil {
				continue
			}
			_, first := encoded(t, e)
			if e, err = Decode(id, first); err != nil {
				t.Fatalf("%q does not open: %v", first, err)
			}
			if _, second := encoded(t, e); !bytes.Equal(first, second) {
				t.Fatalf("%q became %q", first, second)
			}
		}
	})
}
