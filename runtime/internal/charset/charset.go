// Package charset turns text between UTF-8 and the charset that a Content-Type names.
package charset

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

var (
	// ErrMisfit stands in place of the U+FFFD that a decoder would write.
	ErrMisfit = errors.New("the body has bytes that are no text in its charset")

	errUnknown     = errors.New("the body is in a charset that is not known")
	errUnwriteable = errors.New("the text has a character that the declared charset lacks")
)

// Other returns the charset of a Content-Type, or "" where that is UTF-8 or a part of it.
func Other(contentType string) string {
	if !strings.Contains(contentType, "=") {
		return ""
	}
	for parameter := range strings.SplitSeq(contentType, ";") {
		if name, value, _ := strings.Cut(parameter, "="); strings.EqualFold(strings.TrimSpace(name), "charset") {
			value = strings.Trim(value, " \t\"'")
			for _, plain := range [...]string{"utf-8", "utf8", "us-ascii", "ascii"} {
				if strings.EqualFold(value, plain) {
					return ""
				}
			}
			return strings.ToLower(value)
		}
	}
	return ""
}

// aliases are names that servers use and the IANA index has no decoder for.
var aliases = map[string]string{
	"cp1250": "windows-1250", "cp1251": "windows-1251", "cp1252": "windows-1252", "iso8859-1": "iso-8859-1", "latin-1": "iso-8859-1",
	"gb2312": "gbk", "sjis": "shift_jis", "windows-31j": "shift_jis", "ks_c_5601-1987": "euc-kr", "tis-620": "windows-874",
}

func named(name string) encoding.Encoding {
	if alias := aliases[name]; alias != "" {
		name = alias
	}
	known, _ := ianaindex.IANA.Encoding(name)
	return known
}

// Decode returns data, in the charset that Other gave, as UTF-8. Beside an error
// it returns what can be made of it.
func Decode(name string, data []byte) ([]byte, error) {
	known := named(name)
	if known == nil {
		// Servers write such things as "binary" and "none" beside UTF-8.
		if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
			return data, nil
		}
		return data, errUnknown
	}
	text, err := known.NewDecoder().Bytes(data)
	if err != nil {
		return data, ErrMisfit
	}
	// Only the way back tells a U+FFFD that was sent from one that the decoder wrote.
	if bytes.ContainsRune(text, utf8.RuneError) {
		if again, err := known.NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, data) {
			return text, ErrMisfit
		}
	}
	return text, nil
}

// Encode returns text in the charset of a Content-Type, if it names a known one.
func Encode(contentType string, text []byte) ([]byte, error) {
	name := Other(contentType)
	if name == "" || named(name) == nil {
		return text, nil
	}
	data, err := named(name).NewEncoder().Bytes(text)
	if err != nil {
		return nil, errUnwriteable
	}
	return data, nil
}
