package driver

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"driver/lakefs"
)

const lakePath = "raw data/2+2&more.bin"

type lakeUpload struct {
	id, address string
	parts       map[int][]byte
}

// lakeSite serves lakeFS's presigned multipart uploads, and on another origin their store.
type lakeSite struct {
	*site
	url, store string
	uploads    map[string]*lakeUpload

	signed  int // how many URLs there are
	expired int // how many of the first are no longer good
}

func startLakeFS(t *testing.T) *lakeSite {
	l, api, store := &lakeSite{site: newSite(t), uploads: map[string]*lakeUpload{}}, http.NewServeMux(), http.NewServeMux()
	basic := "Basic " + base64.StdEncoding.EncodeToString([]byte("AKIA:"+token))
	const base = " /api/v1/repositories/lake/branches/main/staging/pmpu"
	api.Handle("POST"+base, l.step("open", basic, l.open))

	type request struct {
		Address string `json:"physical_address"`
		Parts   []struct {
			Number int `json:"part_number"`
			ETag   string
		}
	}
	route := func(step, pattern string, handle func(*lakeUpload, *http.Request, request) (int, any)) {
		api.Handle(pattern, l.step(step, basic, func(_ http.Header, r *http.Request, body []byte) (int, any) {
			var asked request
			u := l.uploads[r.PathValue("id")]
			if u == nil || r.FormValue("path") != lakePath || !decode(r, body, &asked) || asked.Address != u.address {
				return l.wrong("%s %s with %s", r.Method, r.URL, body)
			}
			return handle(u, r, asked)
		}))
	}
	route("sign", "PUT"+base+"/{id}/parts/{number}", func(u *lakeUpload, r *http.Request, _ request) (int, any) {
		number, _ := strconv.Atoi(r.PathValue("number"))
		if number < 1 || number > 10000 {
			return l.wrong("there is no part %s", r.PathValue("number"))
		}
		return 200, object{"presigned_url": l.sign(u, number)}
	})
	route("complete", "PUT"+base+"/{id}", func(u *lakeUpload, _ *http.Request, asked request) (int, any) {
		var whole []byte
		for i, part := range asked.Parts {
			data, ok := u.parts[part.Number]
			if !ok || part.Number != i+1 || strings.Trim(part.ETag, `"`) != fmt.Sprintf("%x", md5.Sum(data)) || i < len(asked.Parts)-1 && len(data) < 5<<20 {
				return l.wrong("item %d of %v is wrong, or its %d bytes are too few", i, asked.Parts, len(data))
			}
			whole = append(whole, data...)
		}
		if len(asked.Parts) == 0 {
			return l.wrong("completed with no parts")
		}
		l.published = append(l.published, whole)
		return 200, object{"path": lakePath, "path_type": "object", "physical_address": u.address,
			"checksum": fmt.Sprint("0f343b0931126a20f133d67c2b018a3b-", len(asked.Parts)), "size_bytes": len(whole), "mtime": 1}
	})
	route("abort", "DELETE"+base+"/{id}", func(u *lakeUpload, _ *http.Request, _ request) (int, any) {
		delete(l.uploads, u.id)
		l.aborted++
		return 204, nil
	})
	store.Handle("PUT /bucket/data", l.step("part", "", l.put))
	l.url, l.store = l.serve(api)+"/api/v1", l.serve(store)
	return l
}

func (l *lakeSite) sign(u *lakeUpload, number int) string {
	l.signed++
	return fmt.Sprintf("%s/bucket/data?partNumber=%d&uploadId=%s&X-Amz-Signature=%d", l.store, number, u.id, l.signed)
}

func (l *lakeSite) open(_ http.Header, r *http.Request, _ []byte) (int, any) {
	parts, _ := strconv.Atoi(r.FormValue("parts"))
	if r.FormValue("path") != lakePath || parts < 0 || parts > 10000 {
		return l.wrong("opened with %s", r.URL.RawQuery)
	}
	n := l.requests["open"]
	u := &lakeUpload{fmt.Sprint("2~iCw.lD_-", n), fmt.Sprint("s3://bucket/data/", n), map[int][]byte{}}
	l.uploads[u.id] = u
	var links []string
	for i := range parts {
		links = append(links, l.sign(u, i+1))
	}
	return 201, object{"upload_id": u.id, "physical_address": u.address, "presigned_urls": links}
}

func (l *lakeSite) put(header http.Header, r *http.Request, body []byte) (int, any) {
	query := r.URL.Query()
	u := l.uploads[query.Get("uploadId")]
	number, _ := strconv.Atoi(query.Get("partNumber"))
	if u == nil || r.ContentLength < 0 {
		return l.wrong("PUT %s with the length %d", r.URL, r.ContentLength)
	}
	if signature, _ := strconv.Atoi(query.Get("X-Amz-Signature")); signature <= l.expired {
		return 403, nil
	}
	u.parts[number] = body
	header.Set("ETag", fmt.Sprintf(`"%x"`, md5.Sum(body)))
	return 200, nil
}

func (l *lakeSite) object(folder string) sender {
	client, err := lakefs.New(l.url, l.options(folder, lakefs.WithBasicAuth("AKIA", token))...)
	check(l.t, err)
	u := client.CreatePresignMultipartUploadResumable("lake", "main", &lakefs.CreatePresignMultipartUploadParams{Path: lakePath})
	return senderOf(l.t, u, func(r *lakefs.CompletePresignMultipartUploadResult) int64 { return *r.Body.SizeBytes })
}

func TestLakeFSURLsThatHaveExpiredAreRenewed(t *testing.T) {
	l := startLakeFS(t)
	l.locked(func() { l.expired = 2 })
	_, err := l.object(t.TempDir()).send(twoParts)
	check(t, err)
	l.wantPublished(1, twoParts)
}
