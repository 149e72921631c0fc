package driver

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"io"
	"net/http"
	"testing"

	"driver/openai"
)

type openAIUpload struct {
	Filename, Purpose string
	MimeType          string `json:"mime_type"`
	Bytes             *int

	id, status string
	parts      map[string][]byte
}

func (u *openAIUpload) view() object {
	return object{"id": u.id, "object": "upload", "bytes": u.Bytes, "created_at": 1, "expires_at": 3601,
		"filename": u.Filename, "purpose": u.Purpose, "status": u.status}
}

// startOpenAI serves OpenAI's Uploads. A part has no place until the completion lists it.
func startOpenAI(t *testing.T) (*site, func(folder string) sender) {
	s, mux, uploads := newSite(t), http.NewServeMux(), map[string]*openAIUpload{}
	mux.Handle("POST /v1/uploads", s.step("open", "Bearer "+token, func(_ http.Header, r *http.Request, body []byte) (int, any) {
		u := &openAIUpload{id: fmt.Sprint("upload_", len(uploads)), status: "pending", parts: map[string][]byte{}}
		if !decode(r, body, u) || u.Filename != "set.jsonl" || u.Purpose != "batch" || u.MimeType != "text/jsonl" || u.Bytes == nil {
			return s.wrong("opened with %s", body)
		}
		uploads[u.id] = u
		return 200, u.view()
	}))
	route := func(step, path string, handle func(*openAIUpload, *http.Request, []byte) (int, any)) {
		mux.Handle("POST /v1/uploads/{id}/"+path, s.step(step, "Bearer "+token, func(_ http.Header, r *http.Request, body []byte) (int, any) {
			u := uploads[r.PathValue("id")]
			if u == nil || u.status == "cancelled" {
				return s.wrong("%s of no open upload", step)
			}
			return handle(u, r, body)
		}))
	}
	route("part", "parts", func(u *openAIUpload, r *http.Request, body []byte) (int, any) {
		r.Body = io.NopCloser(bytes.NewReader(body))
		form, err := r.MultipartReader()
		if err != nil || u.status != "pending" {
			return s.wrong("a part of a %s upload: %v", u.status, err)
		}
		field, err := form.NextPart()
		if err != nil || field.FormName() != "data" || field.FileName() == "" {
			return s.wrong("the form has no file named data: %v", err)
		}
		data, err := io.ReadAll(field)
		if _, end := form.NextPart(); err != nil || end != io.EOF || len(data) > 64e6 {
			return s.wrong("a part of %d bytes: %v, then %v", len(data), err, end)
		}
		id := fmt.Sprint("part_", len(u.parts))
		u.parts[id] = data
		return 200, object{"id": id, "object": "upload.part", "created_at": 2, "upload_id": u.id}
	})
	route("complete", "complete", func(u *openAIUpload, r *http.Request, body []byte) (int, any) {
		var asked struct {
			PartIDs []string `json:"part_ids"`
			MD5     string
		}
		if !decode(r, body, &asked) || asked.PartIDs == nil {
			return s.wrong("completed with %s", body)
		}
		var whole []byte
		for _, id := range asked.PartIDs {
			data, ok := u.parts[id]
			if !ok {
				return s.wrong("there is no %s", id)
			}
			whole = append(whole, data...)
		}
		if len(whole) != *u.Bytes || asked.MD5 != fmt.Sprintf("%x", md5.Sum(whole)) {
			return s.wrong("%s makes %d bytes of %d, or has another MD5", body, len(whole), *u.Bytes)
		}
		u.status, s.published = "completed", append(s.published, whole)
		view := u.view()
		view["file"] = object{"id": "file-1", "object": "file", "bytes": len(whole), "created_at": 3,
			"filename": u.Filename, "purpose": u.Purpose, "status": "processed"}
		return 200, view
	})
	route("abort", "cancel", func(u *openAIUpload, _ *http.Request, _ []byte) (int, any) {
		u.status = "cancelled"
		s.aborted++
		return 200, u.view()
	})
	url := s.serve(mux)
	return s, func(folder string) sender {
		client, err := openai.New(url+"/v1", s.options(folder, openai.WithAPIKeyAuth(token))...)
		check(t, err)
		params := &openai.CreateUploadParams{Body: openai.CreateUploadRequest{Filename: "set.jsonl", Purpose: "batch", MimeType: "text/jsonl"}}
		return senderOf(t, client.CreateUploadResumable(params), func(r *openai.CompleteUploadResult) int64 { return r.Body.Bytes })
	}
}
