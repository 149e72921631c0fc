// Package codec writes and reads the JSON of every body: its settings, the
// fields of models, and the outlines that keep deep values cheap.
package codec

import (
	"bytes"
	"errors"
	"io"
	"math/big"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	// A repeat needs the same bytes, and json/v2 shuffles maps by default.
	deterministic = json.Deterministic(true)
	lenient       = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

// Marshal encodes v so that equal values give equal bytes.
func Marshal(v any, extra ...json.Options) ([]byte, error) {
	if len(extra) == 0 {
		return json.Marshal(v, deterministic)
	}
	return json.Marshal(v, deterministic, json.JoinOptions(extra...))
}

// Unmarshal decodes data into v. It reads 2.0 and 2e3 as integers, which JSON
// Schema says they are.
func Unmarshal(data []byte, v any, extra ...json.Options) error {
	options := lenient
	if len(extra) > 0 {
		options = json.JoinOptions(lenient, json.JoinOptions(extra...))
	}
	err := json.Unmarshal(data, v, options)
	if wrong, ok := errors.AsType[*json.SemanticError](err); !ok || wrong.JSONKind != '0' {
		return err
	}
	plain, changed := plainIntegers(data)
	if !changed {
		return err
	}
	return json.Unmarshal(plain, v, options)
}

// plainIntegers rewrites each whole number that has a fraction or an exponent
// as bare digits.
func plainIntegers(data []byte) (plain []byte, changed bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
	copied := 0
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return append(plain, data[copied:]...), copied > 0 && errors.Is(err, io.EOF)
		}
		if token.Kind() != '0' {
			continue
		}
		text := token.String()
		if digits, ok := wholeNumber(text); ok && digits != text {
			end := int(decoder.InputOffset())
			plain = append(append(plain, data[copied:end-len(text)]...), digits...)
			copied = end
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
