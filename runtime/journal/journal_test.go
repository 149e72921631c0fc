package journal_test

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"os"
	"testing"

	"github.com/tenaz-go/tenaz/internal/pgtest"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/journal"
	"github.com/tenaz-go/tenaz/runtime/tenaztest"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func gcm(key byte) cipher.AEAD {
	return must(cipher.NewGCM(must(aes.NewCipher(bytes.Repeat([]byte{key}, 32)))))
}

func TestFolderConforms(t *testing.T) {
	tenaztest.TestJournal(t, func(t *testing.T) func() runtime.Journal {
		dir := t.TempDir()
		return func() runtime.Journal { return must(journal.Open(dir)) }
	})
}

func TestSQLConforms(t *testing.T) {
	for _, isolation := range []string{"read%20committed", "serializable"} {
		t.Run(isolation, func(t *testing.T) {
			tenaztest.TestJournal(t, func(t *testing.T) func() runtime.Journal {
				url := pgtest.URL(t) + "&default_transaction_isolation=" + isolation
				return func() runtime.Journal {
					db := pgtest.Open(t, url)
					db.SetMaxOpenConns(1)
					return must(journal.SQL(t.Context(), db))
				}
			})
		})
	}
}

func TestSealedConforms(t *testing.T) {
	tenaztest.TestJournal(t, func(t *testing.T) func() runtime.Journal {
		dir := t.TempDir()
		aead := must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(make([]byte, 32)))))
		return func() runtime.Journal { return journal.Sealed(must(journal.Open(dir)), aead) }
	})
}

func TestSealedOpensOnlyWhatItSealedUnderThatID(t *testing.T) {
	ctx := t.Context()
	plain := must(journal.Open(t.TempDir()))
	sealed := journal.Sealed(plain, gcm(1))
	must(sealed.Swap(ctx, "a", "", []byte("4111111111111111")))
	box := must(plain.Load(ctx, "a")).Data
	if bytes.Contains(box, []byte("4111")) {
		t.Errorf("the record is in the clear: %q", box)
	}
	must(plain.Swap(ctx, "b", "", box))
	must(plain.Swap(ctx, "c", "", []byte("in the clear")))
	must(journal.Sealed(plain, gcm(2)).Swap(ctx, "d", "", []byte("under another key")))
	must(plain.Swap(ctx, "e", "", nil))

	for _, id := range []string{"b", "c", "d", "e"} {
		if record, err := sealed.Load(ctx, id); err == nil || record.Data != nil {
			t.Errorf("Load(%q) = %q, %v; want an error", id, record.Data, err)
		}
	}
	for record, err := range sealed.Scan(ctx, "") {
		if (err == nil) != (record.ID == "a") {
			t.Errorf("Scan gives %q with error %v", record.ID, err)
		}
	}
}

func TestFolderStaysPutWhenTheWorkingFolderChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	j := must(journal.Open("deep/journal/"))
	version := must(j.Swap(t.Context(), "a", "", []byte("kept")))
	t.Chdir(t.TempDir())
	if got := must(j.Load(t.Context(), "a")); got.Version != version {
		t.Errorf("the record is gone: %+v", got)
	}
}

func TestOpenRefusesWhatIsNoFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("file", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"", "file", "file/below"} {
		if j, err := journal.Open(path); err == nil || j != nil {
			t.Errorf("Open(%q) = %v, %v", path, j, err)
		}
	}
}

func TestFolderRefusesAnIDThatIsAPath(t *testing.T) {
	j := must(journal.Open(t.TempDir()))
	for _, id := range []string{"", "../a", "a/../b"} {
		if _, err := j.Swap(t.Context(), id, "", nil); err == nil {
			t.Errorf("Swap(%q) succeeded", id)
		}
	}
}
