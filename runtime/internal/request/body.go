package request

import (
	"cmp"
	"crypto/rand"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/charset"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/replay"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

const octetStream = "application/octet-stream"

// bodyDraft is a request body before its final encoding. A model is held as
// JSON, so that values can be put in without touching the caller's.
type bodyDraft struct {
	form  *descriptor.BodyForm // nil where there is no body
	data  []byte               // JSON, or the text of a text body
	files map[string]runtime.File
	file  runtime.File // of a stream
	given *Body        // replaces all else
	part  *Body        // is the one file of a multipart body

	firstForm bool // as in Input
}

func hasMembers(e descriptor.Encoding) bool {
	return e == descriptor.AsJSON || e == descriptor.AsForm || e == descriptor.AsMultipart
}

func draftBody(op *descriptor.Operation, fields reflect.Value, in *Input) (bodyDraft, *runtime.Error) {
	draft := bodyDraft{given: in.Body, firstForm: in.FirstForm}
	if in.Body != nil && in.Body.Member != "" {
		return draftAround(op, in)
	}
	if in.Body != nil {
		return draft, nil
	}
	var value reflect.Value
	for i := range op.Bodies {
		form := &op.Bodies[i]
		if field := structs.Field(fields, form.Field); !structs.IsUnset(field) {
			// A required Body is no pointer, so only its zero value can leave it out.
			if draft.form != nil && !value.IsZero() {
				return draft, fault.Invalid("%s and %s are both set, and a request has one body", draft.form.Field, form.Field)
			}
			draft.form, value = form, field
		}
	}
	if draft.form != nil {
		if err := draft.encode(value); err != nil {
			return draft, err
		}
	}
	if err := draft.remove(op, fields, value); err != nil {
		return draft, err
	}
	for _, v := range in.Values {
		if v.At.In == descriptor.InBody {
			if err := draft.put(op, v.At.Name, v.Value); err != nil {
				return draft, err
			}
		}
	}
	if draft.form == nil && op.BodyRequired && fields.IsValid() {
		return draft, fault.Invalid("the operation needs a body")
	}
	return draft, nil
}

// draftAround makes a multipart body of the given values and, after them, the given file.
func draftAround(op *descriptor.Operation, in *Input) (bodyDraft, *runtime.Error) {
	standIn := rand.Text()
	draft := bodyDraft{part: in.Body, files: map[string]runtime.File{standIn: {}}}
	if i := slices.IndexFunc(op.Bodies, func(f descriptor.BodyForm) bool { return f.As == descriptor.AsMultipart }); i >= 0 {
		draft.form = &op.Bodies[i]
	}
	for _, v := range in.Values {
		if v.At.In == descriptor.InBody {
			if err := draft.put(op, v.At.Name, v.Value); err != nil {
				return draft, err
			}
		}
	}
	err := draft.put(op, in.Body.Member, standIn)
	return draft, err
}

func (d *bodyDraft) encode(value reflect.Value) *runtime.Error {
	var err error
	switch d.form.As {
	case descriptor.AsText:
		d.data = []byte(reflect.Indirect(value).String())
	case descriptor.AsStream:
		d.file, _ = reflect.TypeAssert[runtime.File](reflect.Indirect(value))
	case descriptor.AsMultipart:
		d.files = map[string]runtime.File{}
		d.data, err = codec.Marshal(value.Addr().Interface(), standInForFiles(d.files))
	default:
		d.data, err = codec.Marshal(value.Addr().Interface())
	}
	if err != nil {
		return fault.Invalid("%s cannot be encoded: %w", d.form.Field, codec.Describe(err, value.Type()))
	}
	return nil
}

// standInForFiles writes each File as a string that no value can equal by
// chance or by design, and collects the files under those strings.
func standInForFiles(files map[string]runtime.File) json.Options {
	nonce := rand.Text()
	return json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, file runtime.File) error {
		standIn := nonce + strconv.Itoa(len(files))
		files[standIn] = file
		return encoder.WriteToken(jsontext.String(standIn))
	}))
}

// memberForm returns the form that values can be put in, or nil.
func (d *bodyDraft) memberForm(op *descriptor.Operation) *descriptor.BodyForm {
	form := d.form
	if i := slices.IndexFunc(op.Bodies, func(f descriptor.BodyForm) bool { return hasMembers(f.As) }); form == nil && i >= 0 {
		form = &op.Bodies[i]
	}
	if d.given != nil || form == nil || !hasMembers(form.As) {
		return nil
	}
	return form
}

func (d *bodyDraft) hasMembers(op *descriptor.Operation) bool {
	form := d.memberForm(op)
	return form != nil && !form.Keyless
}

// put sets a value at a JSON pointer, in a new body if there was none.
func (d *bodyDraft) put(op *descriptor.Operation, pointer string, value any) *runtime.Error {
	if d.form = d.memberForm(op); d.form == nil {
		return fault.Invalid("the body has no place for %s", pointer)
	}
	encoded, err := codec.Marshal(value)
	if err == nil {
		d.data, err = wire.Put(d.data, pointer, encoded)
	}
	if err != nil {
		return fault.Invalid("the body has no place for %s", pointer)
	}
	return nil
}

func (d *bodyDraft) member(name string) wire.Member {
	for _, part := range d.form.Parts {
		if part.Name != name {
			continue
		}
		how := wire.Member{ContentType: part.ContentType, Style: part.Style, ByItem: part.ByItem && !d.firstForm}
		if d.firstForm && d.form.As == descriptor.AsForm && part.Style == "form" || !d.firstForm && part.ByType {
			how.Style = ""
		}
		return how
	}
	return wire.Member{}
}

// mediaOr returns the declared media type, unless that is a range.
func mediaOr(f *descriptor.BodyForm, fallback string) string {
	if f.Media == "" || strings.Contains(f.Media, "*") {
		return fallback
	}
	return f.Media
}

func (r *Request) setBody(d *bodyDraft) *runtime.Error {
	var err error
	switch {
	case d.given != nil:
		r.Stream = &replay.Body{}
		r.Stream.AddTrusted(d.given.Open, d.given.Length)
		media := octetStream
		if i := slices.IndexFunc(r.Op.Bodies, func(f descriptor.BodyForm) bool { return f.As == descriptor.AsStream }); i >= 0 {
			media = mediaOr(&r.Op.Bodies[i], media)
		}
		r.setDefaultHeader("Content-Type", cmp.Or(d.given.ContentType, media))
	case d.form == nil:
	case d.form.As == descriptor.AsJSON:
		r.Body, r.Claims = d.data, wire.MediaType(d.form.Media) == "application/jwt"
		r.setDefaultHeader("Content-Type", mediaOr(d.form, "application/json"))
	case d.form.As == descriptor.AsText:
		r.Body = d.data
		r.setDefaultHeader("Content-Type", mediaOr(d.form, "text/plain; charset=utf-8"))
	case d.form.As == descriptor.AsStream:
		if !wire.ValidHeaderValue(d.file.ContentType) {
			return fault.Invalid("the file's ContentType holds a control character")
		}
		r.Stream = &replay.Body{}
		err = addFile(r.Stream, d.file)
		r.setDefaultHeader("Content-Type", cmp.Or(d.file.ContentType, mediaOr(d.form, octetStream)))
	default:
		err = r.setForm(d)
	}
	if d.form != nil && (d.form.As == descriptor.AsJSON || d.form.As == descriptor.AsText) && !r.firstForm {
		r.Body, err = charset.Encode(d.form.Media, r.Body)
	}
	if err != nil {
		return fault.Invalid("%s: %w", d.form.Field, err)
	}
	return nil
}

func (r *Request) setForm(d *bodyDraft) error {
	members, err := wire.Parse(d.data)
	if err != nil {
		return codec.Describe(err, nil)
	}
	r.spellNumbers(&members)
	if d.form.As == descriptor.AsForm {
		if r.Body, err = wire.Form(members, d.member); err == nil && !r.firstForm {
			r.Body, err = wire.InCharset(d.form.Media, r.Body)
		}
		r.setDefaultHeader("Content-Type", mediaOr(d.form, "application/x-www-form-urlencoded"))
		return err
	}
	return r.setMultipart(d, members)
}

func addFile(body *replay.Body, file runtime.File) error {
	if file.Open == nil {
		return errors.New("a File has no Open")
	}
	return body.AddFile(file.Open)
}

// InBody returns the JSON that params have at a pointer into their body, or nil.
func InBody(op *descriptor.Operation, params any, pointer string) []byte {
	draft, _ := draftBody(op, structs.Of(params), &Input{}) // sending reports a bad body
	return wire.Find(draft.data, pointer)
}
