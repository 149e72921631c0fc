//go:build unix

package realapis

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/internal/servers"
)

// lake opens, presigns and completes multipart uploads in a bucket, as lakeFS does.
type lake struct {
	t *testing.T
	// The API reaches the bucket directly, and signs links that lead through the proxy.
	direct, proxied   servers.Bucket
	opened, completed atomic.Int32
}

func (l *lake) serve() string {
	const base = " /repositories/lake/branches/main/staging/pmpu"
	mux := http.NewServeMux()
	route := func(pattern string, status int, handle func(*http.Request) (map[string]any, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			value, err := handle(r)
			if err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				l.t.Log(pattern, err) // a killed sender may leave half a request
				return
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(value)
		})
	}
	route("POST"+base, http.StatusCreated, l.open)
	route("PUT"+base+"/{id}/parts/{number}", http.StatusOK, l.sign)
	route("PUT"+base+"/{id}", http.StatusOK, l.complete)
	server := httptest.NewServer(mux)
	l.t.Cleanup(server.Close)
	return server.URL
}

// post makes a request of MinIO, and decodes its XML.
func (l *lake) post(key string, body []byte, into any) error {
	resp, err := http.Post(l.direct.Presign(http.MethodPost, key, nil), "application/xml", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		return errors.Join(err, fmt.Errorf("%s: %s", resp.Status, text))
	}
	return xml.Unmarshal(text, into)
}

func (l *lake) link(key, id, number string) string {
	return l.proxied.Presign(http.MethodPut, key+"?"+url.Values{"uploadId": {id}, "partNumber": {number}}.Encode(), nil)
}

func (l *lake) open(r *http.Request) (map[string]any, error) {
	key := fmt.Sprint("data", l.opened.Add(1))
	var opened struct {
		ID string `xml:"UploadId"`
	}
	err := l.post(key+"?uploads", nil, &opened)
	parts, _ := strconv.Atoi(r.FormValue("parts"))
	links := make([]string, parts)
	for i := range links {
		links[i] = l.link(key, opened.ID, strconv.Itoa(i+1))
	}
	return map[string]any{"upload_id": opened.ID, "physical_address": key, "presigned_urls": links}, err
}

func (l *lake) sign(r *http.Request) (map[string]any, error) {
	var asked struct {
		Key string `json:"physical_address"`
	}
	err := json.NewDecoder(r.Body).Decode(&asked)
	return map[string]any{"presigned_url": l.link(asked.Key, r.PathValue("id"), r.PathValue("number"))}, err
}

func (l *lake) complete(r *http.Request) (map[string]any, error) {
	l.completed.Add(1)
	var asked struct {
		XMLName xml.Name `json:"-" xml:"CompleteMultipartUpload"`
		Key     string   `json:"physical_address" xml:"-"`
		Parts   []struct {
			PartNumber int    `json:"part_number"`
			ETag       string `json:"etag"`
		} `json:"parts" xml:"Part"`
	}
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		return nil, err
	}
	list, err := xml.Marshal(asked)
	if err != nil {
		return nil, err
	}
	var made struct{ ETag string }
	if err := l.post(asked.Key+"?uploadId="+url.QueryEscape(r.PathValue("id")), list, &made); err != nil {
		return nil, err
	}
	resp, err := http.Head(l.direct.Presign(http.MethodHead, asked.Key, nil))
	if err != nil {
		return nil, err
	}
	return map[string]any{"path": r.FormValue("path"), "path_type": "object", "physical_address": asked.Key,
		"checksum": strings.Trim(made.ETag, `"`), "size_bytes": resp.ContentLength, "mtime": 1}, resp.Body.Close()
}

// countParts stands before a store, and counts the parts that it is sent and that it stores.
func countParts(t *testing.T, store string, sent, stored *atomic.Int32) string {
	target, err := url.Parse(store)
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.ModifyResponse = func(resp *http.Response) error {
		if resp.StatusCode == http.StatusOK {
			stored.Add(1)
		}
		return nil
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Add(1)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestKilledUploadByPresignedPartsReachesMinIOOnce(t *testing.T) {
	const size, partSize, parallel, kills = 200 << 20, 8 << 20, 4, 5
	document, bucket := corpusDocument(t, "lakefs"), servers.MinIO(t)
	var sent, stored atomic.Int32
	l := &lake{t: t, direct: bucket, proxied: bucket}
	l.proxied.URL = servers.Toxiproxy(t, countParts(t, bucket.URL, &sent, &stored), servers.CutAfter("upstream", partSize*3/2))
	api := l.serve()

	m := generate(t, "sender", document, "--profile", "lakefs", "--include", "createPresignMultipartUpload")
	build := exec.Command("go", "build", "-C", m.dir, "-o", "sender", ".")
	build.Env = append(os.Environ(), "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	source, err := os.Create(filepath.Join(m.dir, "film"))
	check(t, err)
	_, err = io.Copy(source, artifactsserver.Synthetic(1, size))
	check(t, errors.Join(err, source.Close()))

	// The last run finds the upload finished.
	reached := 0
	for run := 1; run <= kills+2; run++ {
		limit := size + 1
		if run <= kills {
			limit = run * 4 * partSize
		}
		var complaint strings.Builder
		cmd := exec.CommandContext(t.Context(), filepath.Join(m.dir, "sender"), api, filepath.Join(m.dir, "journal"), source.Name(), strconv.Itoa(limit))
		cmd.Stderr = &complaint
		output, err := cmd.Output()
		if killed := err != nil && cmd.ProcessState != nil && !cmd.ProcessState.Exited(); killed != (run <= kills) || !killed && err != nil {
			t.Fatalf("run %d: %v: %s", run, err, &complaint)
		}
		for i, line := range strings.Fields(string(output)) {
			done, _ := strconv.Atoi(line)
			if i == 0 && done < reached-partSize {
				t.Errorf("run %d starts with %d bytes, where %d were stored", run, done, reached)
			}
			reached = done
		}
	}

	t.Logf("for %d parts, %d were sent and %d stored", size/partSize, sent.Load(), stored.Load())
	if stored.Load() > size/partSize+kills*parallel {
		t.Error("the kills cost more than the parts under way")
	}
	if l.opened.Load() != 1 || l.completed.Load() != 1 {
		t.Errorf("%d openings and %d completions", l.opened.Load(), l.completed.Load())
	}
	resp, err := http.Get(bucket.Presign(http.MethodGet, "data1", nil))
	check(t, err)
	defer resp.Body.Close()
	got, want := sha256.New(), sha256.New()
	n, err := io.Copy(got, resp.Body)
	check(t, err)
	_, err = io.Copy(want, artifactsserver.Synthetic(1, size))
	check(t, err)
	if !bytes.Equal(got.Sum(nil), want.Sum(nil)) {
		t.Errorf("the %d bytes in MinIO are not those sent", n)
	}
}
