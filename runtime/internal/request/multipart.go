package request

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"mime"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

func (r *Request) setMultipart(d *bodyDraft, members wire.Node) error {
	parts, err := wire.Parts(members, d.member, func(text string) bool { _, ok := d.files[text]; return ok })
	if err != nil {
		return err
	}
	for i, part := range parts {
		if part.Holds == wire.HoldsFile {
			file := d.files[part.Text]
			parts[i].FileName = cmp.Or(file.Name, part.Name)
			if r.firstForm || !yields(file, part) {
				parts[i].ContentType = cmp.Or(file.ContentType, part.ContentType, octetStream)
			}
		} else if !r.firstForm {
			if parts[i], err = labelled(part); err != nil {
				return err
			}
		}
	}
	if !r.firstForm {
		// A server that streams a file may ignore the fields that follow it.
		isFile := func(part wire.Part) bool { return part.Holds == wire.HoldsFile }
		files := slices.DeleteFunc(slices.Clone(parts), func(part wire.Part) bool { return !isFile(part) })
		parts = append(slices.DeleteFunc(parts, isFile), files...)
	}
	media := wire.MediaType(mediaOr(d.form, "multipart/form-data"))
	if media == "multipart/related" && len(parts) > 0 {
		media = rootFirst(parts, d.form.Media)
	}
	boundary := boundaryFor(r.Key)
	r.SetHeader("Content-Type", media+"; boundary="+boundary)
	return r.setParts(parts, d, boundary)
}

// yields reports whether a file's type is a guess that the part's declared type rules out.
func yields(file runtime.File, part wire.Part) bool {
	guessed := replay.IsAtPath(file.Open) && file.ContentType == mime.TypeByExtension(filepath.Ext(file.Name))
	return guessed && part.ContentType != "" && !wire.MediaFits(part.Declared, file.ContentType)
}

// labelled makes the type and the bytes of a part that is no file agree.
func labelled(part wire.Part) (wire.Part, error) {
	switch part.Holds {
	case wire.HoldsStyled:
		part.ContentType = "" // OpenAPI has a style overrule it
	case wire.HoldsJSON:
		for media := range strings.SplitSeq(part.Declared, ",") {
			if wire.IsJSON(media) && !wire.IsJSON(part.ContentType) && !strings.Contains(media, "*") {
				part.ContentType = strings.TrimSpace(media)
			}
		}
	}
	text, err := charset.Encode(part.ContentType, []byte(part.Text))
	part.Text = string(text)
	return part, err
}

// rootFirst moves the root of a multipart/related body to its start, and returns the
// media type that announces it (RFC 2387). The root has the declared type, or is JSON.
func rootFirst(parts []wire.Part, declared string) string {
	_, parameters, err := mime.ParseMediaType(declared)
	if err != nil {
		parameters = map[string]string{}
	}
	typeOf := func(part wire.Part) string { return wire.MediaType(cmp.Or(part.ContentType, "text/plain")) }
	at := slices.IndexFunc(parts, func(part wire.Part) bool { return typeOf(part) == wire.MediaType(parameters["type"]) })
	if at < 0 {
		at = max(0, slices.IndexFunc(parts, func(part wire.Part) bool { return part.Holds == wire.HoldsJSON }))
	}
	root := parts[at]
	copy(parts[1:], parts[:at])
	parts[0], parameters["type"] = root, typeOf(root)
	delete(parameters, "boundary")
	delete(parameters, "start")
	return mime.FormatMediaType("multipart/related", parameters)
}

// boundaryFor derives the boundary from the key, so that the same call makes
// the same bytes in any process.
func boundaryFor(key string) string {
	if key == "" {
		key = rand.Text()
	}
	sum := sha256.Sum256([]byte("tenaz boundary " + key))
	return hex.EncodeToString(sum[:20])
}

func (r *Request) setParts(parts []wire.Part, d *bodyDraft, boundary string) (err error) {
	if len(d.files) > 0 {
		r.Stream = &replay.Body{}
	}
	var pending []byte
	for _, part := range parts {
		file, isFile := d.files[part.Text]
		if !isFile && strings.Contains(part.Text, "--"+boundary) {
			return errBoundaryInText
		}
		if pending, err = part.AppendHead(pending, boundary); err != nil {
			return err
		}
		if isFile {
			r.Stream.AddBytes(pending)
			if d.part != nil {
				r.Stream.AddTrusted(d.part.Open, d.part.Length)
			} else if err := addFile(r.Stream, file); err != nil {
				return err
			}
			pending, part.Text = nil, ""
		}
		pending = append(append(pending, part.Text...), "\r\n"...)
	}
	pending = append(pending, "--"+boundary+"--\r\n"...)
	if r.Stream != nil {
		r.Stream.AddBytes(pending)
	} else {
		r.Body = pending
	}
	return nil
}

var errBoundaryInText = errors.New("a value holds the multipart boundary; use another key")
