// Package codec writes and reads the JSON of every body: its settings, the
// fields of models, and the outlines that keep deep values cheap.
package codec

import (
	"bytes"
	"errors"
	"io"
	"math/big"
	"reflect"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	// A repeat needs the same bytes, and json/v2 shuffles maps by default.
	deterministic = json.Deterministic(true)
	checked       = jsontext.AllowDuplicateNames(false)
	lenient       = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

// What a plan writes has no name twice, and the encoder's check would double the time.
// It stays on where it cannot be put back for raw JSON, as in Go 1.26's own json/v2.
var unchecked = sync.OnceValue(func() json.Options {
	encoder := jsontext.NewEncoder(io.Discard, jsontext.AllowDuplicateNames(true))
	refused := json.MarshalEncode(encoder, jsontext.Value(`{"":0,"":0}`), checked) != nil
	return json.JoinOptions(deterministic, jsontext.AllowDuplicateNames(refused))
})

// writer is an encoder with its output.
type writer struct {
	encoder jsontext.Encoder
	out     bytes.Buffer
}

var writers = sync.Pool{New: func() any { return new(writer) }}

// Room above this size is given away with what was written in it.
const largestKept = 4 << 20

// Marshal encodes v so that equal values give equal bytes.
func Marshal(v any, extra ...json.Options) ([]byte, error) {
	options, p := deterministic, ownPlan(v)
	if p != nil {
		options = unchecked()
	}
	if len(extra) > 0 {
		options = json.JoinOptions(json.JoinOptions(extra...), options)
	}
	if p == nil {
		return json.Marshal(v, options)
	}
	w := writers.Get().(*writer)
	w.out.Reset()
	w.encoder.Reset(&w.out, options)
	if err := p.encode(&w.encoder, reflect.ValueOf(v)); err != nil {
		return nil, err
	}
	data := bytes.TrimSuffix(w.out.Bytes(), []byte("\n")) // an encoder ends each value with it
	// The options of an encoder at work mark this one too, which then cannot be reset.
	if len(extra) == 0 && w.out.Cap() <= largestKept {
		data = bytes.Clone(data)
		writers.Put(w)
	}
	return data, nil
}

// ownPlan returns the plan of v, or nil if v is for json/v2.
func ownPlan(v any) *plan {
	if v == nil {
		return nil
	}
	if p := planOf(reflect.TypeOf(v)); p.way != byLibrary || p.hides {
		return p
	}
	return nil
}

// root takes json/v2 to the plan of the outermost value that it reads.
type root struct {
	plan  *plan
	value reflect.Value
}

var roots = sync.Pool{New: func() any { return new(root) }}

func (r *root) release() {
	*r = root{}
	roots.Put(r)
}

func (r *root) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return r.plan.decode(decoder, decoder.PeekKind(), r.value)
}

// Unmarshal decodes data into v. It reads 2.0 and 2e3 as integers, which JSON
// Schema says they are.
func Unmarshal(data []byte, v any, extra ...json.Options) error {
	options := lenient
	if len(extra) > 0 {
		options = withUnmarshalers(json.JoinOptions(lenient, json.JoinOptions(extra...)), nil)
	}
	if p, pointer := ownPlan(v), reflect.ValueOf(v); p != nil && pointer.Kind() == reflect.Pointer && !pointer.IsNil() {
		r := roots.Get().(*root)
		defer r.release()
		r.plan, r.value, v = p.elem(), pointer.Elem(), r
	}
	err := json.Unmarshal(data, v, options)
	if wrong, ok := errors.AsType[*json.SemanticError](err); !ok || wrong.JSONKind != '0' {
		return err
	}
	plain, written := plainIntegers(data)
	if len(written) == 0 {
		return err
	}
	return json.Unmarshal(plain, v, withUnmarshalers(options, json.UnmarshalFromFunc(written.restore)))
}

// withUnmarshalers adds to those of the options, and puts readBack before them all.
func withUnmarshalers(options json.Options, more *json.Unmarshalers) json.Options {
	given, _ := json.GetOption(options, json.WithUnmarshalers)
	return json.JoinOptions(options, json.WithUnmarshalers(json.JoinUnmarshalers(readBack, given, more)))
}

// spellings holds how each rewritten number was written, by the offset of its new end.
type spellings map[int64]string

// restore gives a Decimal, the string that reads a number, the 10.00 that was sent.
func (s spellings) restore(decoder *jsontext.Decoder, into json.UnmarshalerFrom) error {
	err := into.UnmarshalJSONFrom(decoder)
	if text, value := s[decoder.InputOffset()], reflect.ValueOf(into).Elem(); err == nil && text != "" && value.Kind() == reflect.String {
		value.SetString(text)
	}
	return err
}

// plainIntegers rewrites each whole number that has a fraction or an exponent
// as bare digits.
func plainIntegers(data []byte) (plain []byte, written spellings) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
	copied, written := 0, spellings{}
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return append(plain, data[copied:]...), written
		} else if err != nil {
			return nil, nil
		}
		if token.Kind() != '0' {
			continue
		}
		text := token.String()
		if digits, ok := wholeNumber(text); ok && digits != text {
			end := int(decoder.InputOffset())
			plain = append(append(plain, data[copied:end-len(text)]...), digits...)
			copied, written[int64(len(plain))] = end, text
		}
	}
}

func wholeNumber(text string) (digits string, ok bool) {
	// Exact arithmetic on 1e999999 is slow, so it is kept to what 64 bits hold.
	rough, err := strconv.ParseFloat(text, 64)
	if size := max(rough, -rough); err != nil || len(text) > 64 || size > 1<<64 {
		return "", false
	} else if size < 1 {
		mantissa, _, _ := bytes.Cut(bytes.ToLower([]byte(text)), []byte("e"))
		return "0", len(bytes.Trim(mantissa, "-0.")) == 0
	}
	exact, ok := new(big.Rat).SetString(text)
	if !ok || !exact.IsInt() {
		return "", false
	}
	return exact.Num().String(), true
}
