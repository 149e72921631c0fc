package runtime

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const octetStream = "application/octet-stream"

// bodyDraft is a request body before its final encoding. A model is held as
// JSON, so that values can be put in without touching the caller's.
type bodyDraft struct {
	form  *BodyForm // nil where there is no body
	data  []byte    // JSON, or the text of a text body
	files map[string]File
	file  File      // of a stream
	step  *StepBody // replaces all else
}

func (e Encoding) hasMembers() bool { return e == AsJSON || e == AsForm || e == AsMultipart }

func draftBody(op *Operation, fields reflect.Value, step *Step) (bodyDraft, *Error) {
	draft := bodyDraft{step: step.Body}
	if step.Body != nil {
		return draft, nil
	}
	var value reflect.Value
	for i := range op.Bodies {
		form := &op.Bodies[i]
		if field := fieldOf(fields, form.Field); !isUnset(field) {
			if draft.form != nil {
				return draft, invalid("%s and %s are both set, and a request has one body", draft.form.Field, form.Field)
			}
			draft.form, value = form, field
		}
	}
	if draft.form != nil {
		if err := draft.encode(value); err != nil {
			return draft, err
		}
	}
	for _, v := range step.Values {
		if v.At.In == InBody {
			if err := draft.put(op, v.At.Name, v.Value); err != nil {
				return draft, err
			}
		}
	}
	if draft.form == nil && op.BodyRequired && fields.IsValid() {
		return draft, invalid("the operation needs a body")
	}
	return draft, nil
}

func (d *bodyDraft) encode(value reflect.Value) *Error {
	var err error
	switch d.form.As {
	case AsText:
		d.data = []byte(reflect.Indirect(value).String())
	case AsStream:
		d.file, _ = reflect.TypeAssert[File](reflect.Indirect(value))
	case AsMultipart:
		d.files = map[string]File{}
		d.data, err = codec.Marshal(value.Addr().Interface(), standInForFiles(d.files))
	default:
		d.data, err = codec.Marshal(value.Addr().Interface())
	}
	if err != nil {
		return invalid("%s cannot be encoded: %w", d.form.Field, describeJSON(err, value.Type()))
	}
	return nil
}

// standInForFiles writes each File as a string that no value can equal by
// chance or by design, and collects the files under those strings.
func standInForFiles(files map[string]File) json.Options {
	nonce := rand.Text()
	return json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, file File) error {
		standIn := nonce + strconv.Itoa(len(files))
		files[standIn] = file
		return encoder.WriteToken(jsontext.String(standIn))
	}))
}

// memberForm returns the form that values can be put in, or nil.
func (d *bodyDraft) memberForm(op *Operation) *BodyForm {
	form := d.form
	if i := slices.IndexFunc(op.Bodies, func(f BodyForm) bool { return f.As.hasMembers() }); form == nil && i >= 0 {
		form = &op.Bodies[i]
	}
	if d.step != nil || form == nil || !form.As.hasMembers() {
		return nil
	}
	return form
}

func (d *bodyDraft) hasMembers(op *Operation) bool { return d.memberForm(op) != nil }

// put sets a value at a JSON pointer, in a new body if there was none.
func (d *bodyDraft) put(op *Operation, pointer string, value any) *Error {
	if d.form = d.memberForm(op); d.form == nil {
		return invalid("the body has no place for %s", pointer)
	}
	encoded, err := codec.Marshal(value)
	if err == nil {
		d.data, err = wire.Put(d.data, pointer, encoded)
	}
	if err != nil {
		return invalid("the body has no place for %s", pointer)
	}
	return nil
}

func (f *BodyForm) member(name string) wire.Member {
	for _, part := range f.Parts {
		if part.Name == name {
			return wire.Member{ContentType: part.ContentType, Style: part.Style}
		}
	}
	return wire.Member{}
}

// mediaOr returns the declared media type, unless that is a range.
func (f *BodyForm) mediaOr(fallback string) string {
	if f.Media == "" || strings.Contains(f.Media, "*") {
		return fallback
	}
	return f.Media
}

func (r *request) setBody(d *bodyDraft) *Error {
	var err error
	switch {
	case d.step != nil:
		r.stream = &replay.Body{}
		r.stream.AddTrusted(d.step.Open, d.step.Length)
		media := octetStream
		if i := slices.IndexFunc(r.op.Bodies, func(f BodyForm) bool { return f.As == AsStream }); i >= 0 {
			media = r.op.Bodies[i].mediaOr(media)
		}
		r.setDefaultHeader("Content-Type", cmp.Or(d.step.ContentType, media))
	case d.form == nil:
	case d.form.As == AsJSON:
		r.body = d.data
		r.setDefaultHeader("Content-Type", d.form.mediaOr("application/json"))
	case d.form.As == AsText:
		r.body = d.data
		r.setDefaultHeader("Content-Type", d.form.mediaOr("text/plain; charset=utf-8"))
	case d.form.As == AsStream:
		if !wire.ValidHeaderValue(d.file.ContentType) {
			return invalid("the file's ContentType holds a control character")
		}
		r.stream = &replay.Body{}
		err = addFile(r.stream, d.file)
		r.setDefaultHeader("Content-Type", cmp.Or(d.file.ContentType, d.form.mediaOr(octetStream)))
	default:
		err = r.setForm(d)
	}
	if err != nil {
		return invalid("%s: %w", d.form.Field, err)
	}
	return nil
}

func (r *request) setForm(d *bodyDraft) error {
	members, err := wire.Parse(d.data)
	if err != nil {
		return describeJSON(err, nil)
	}
	if d.form.As == AsForm {
		r.body, err = wire.Form(members, d.form.member)
		r.setDefaultHeader("Content-Type", d.form.mediaOr("application/x-www-form-urlencoded"))
		return err
	}
	parts, err := wire.Parts(members, d.form.member, func(text string) bool { _, ok := d.files[text]; return ok })
	if err != nil {
		return err
	}
	boundary := boundaryFor(r.key)
	r.setHeader("Content-Type", wire.MediaType(d.form.mediaOr("multipart/form-data"))+"; boundary="+boundary)
	return r.setParts(parts, d.files, boundary)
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

func (r *request) setParts(parts []wire.Part, files map[string]File, boundary string) (err error) {
	if len(files) > 0 {
		r.stream = &replay.Body{}
	}
	var pending []byte
	for _, part := range parts {
		file, isFile := files[part.Text]
		if isFile {
			part.FileName = cmp.Or(file.Name, part.Name)
			part.ContentType = cmp.Or(file.ContentType, part.ContentType, octetStream)
		} else if strings.Contains(part.Text, "--"+boundary) {
			return errBoundaryInText
		}
		if pending, err = part.AppendHead(pending, boundary); err != nil {
			return err
		}
		if isFile {
			r.stream.AddBytes(pending)
			if err := addFile(r.stream, file); err != nil {
				return err
			}
			pending, part.Text = nil, ""
		}
		pending = append(append(pending, part.Text...), "\r\n"...)
	}
	pending = append(pending, "--"+boundary+"--\r\n"...)
	if r.stream != nil {
		r.stream.AddBytes(pending)
	} else {
		r.body = pending
	}
	return nil
}

var (
	errBoundaryInText = errors.New("a value holds the multipart boundary; use another key")
	errNoOpen         = errors.New("a File has no Open")
)

func addFile(body *replay.Body, file File) error {
	if file.Open == nil {
		return errNoOpen
	}
	return body.AddFile(file.Open)
}
