package runtime

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// secrets are the credentials of one attempt, in each form that was sent.
type secrets []string

// Replacing anything shorter would mangle ordinary words and protect nothing.
const shortestSecret = 6

func (s secrets) redact(text string) string {
	for _, secret := range s {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}

// net/http quotes what it could not parse, which can be a body or an echo of
// the request, and a URL's query can be a signature.
var (
	quotedText = regexp.MustCompile(`(?s)(malformed|invalid|unexpected|bad|unsupported|too many|multiple)([^":]*)(: |").*`)
	// The debug text of a GOAWAY is the server's own, and may hold anything.
	goAwayDebug = regexp.MustCompile(`(?s), debug=".*`)
	queryOfURL  = regexp.MustCompile(`(https?://[^\s?"]*)\?[^\s"]*`)
)

// scrub returns a transport's error without what it says of the request.
func (s secrets) scrub(err error) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok && withURL.Err != nil {
		return s.scrub(withURL.Err)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return err
	}
	text := queryOfURL.ReplaceAllString(goAwayDebug.ReplaceAllString(err.Error(), ""), "$1")
	text = s.redact(quotedText.ReplaceAllString(text, "$1$2"))
	if text == err.Error() {
		return err
	}
	return &redactedError{strings.TrimSpace(text), func(target error) bool { return errors.Is(err, target) }}
}

// redactedError stands for an error that errors.Is can match and nothing can print.
type redactedError struct {
	text string
	is   func(error) bool
}

func (e *redactedError) Error() string        { return e.text }
func (e *redactedError) Is(target error) bool { return e.is(target) }

// describeJSON says where a value of the given type failed to encode or
// decode. The errors of json/v2 quote the data, so none of them is kept.
func describeJSON(err error, model reflect.Type) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		place := declaredPart(wrong.JSONPointer, model)
		if wrong.JSONKind == 0 {
			return fmt.Errorf("the %v at %s cannot be converted", typeName(wrong.GoType), place)
		}
		return fmt.Errorf("the JSON %s at %s does not fit the type %v", kindName(wrong.JSONKind), place, typeName(wrong.GoType))
	}
	if broken, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not valid JSON in UTF-8 at %s, byte %d", declaredPart(broken.JSONPointer, model), broken.ByteOffset)
	}
	return errors.New("not valid JSON")
}

// typeName spares the reader the fields of a model, which json/v2 sees as a
// struct with no name.
func typeName(t reflect.Type) string {
	if t != nil && t.Kind() == reflect.Struct && t.Name() == "" {
		return "object"
	}
	return fmt.Sprint(t)
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	}
	return kind.String()
}

// declaredPart keeps the indexes and declared names of a pointer. Any other
// name is the key of a map, which is data.
func declaredPart(pointer jsontext.Pointer, model reflect.Type) string {
	var place strings.Builder
	for token := range pointer.Tokens() {
		var declared bool
		if model, declared = memberType(model, token); !declared {
			token = "*"
		}
		place.WriteString("/" + token)
	}
	if place.Len() == 0 {
		return "the top level"
	}
	return place.String()
}

func memberType(parent reflect.Type, token string) (member reflect.Type, declared bool) {
	if parent == nil {
		return nil, false
	}
	switch parent.Kind() {
	case reflect.Pointer:
		return memberType(parent.Elem(), token)
	case reflect.Slice, reflect.Map:
		return parent.Elem(), parent.Kind() == reflect.Slice && parent != reflect.TypeFor[RawJSON]()
	case reflect.Struct:
		for field := range parent.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name == token {
				return field.Type, true
			}
			if field.Name == "value" { // of a Nullable
				return memberType(field.Type, token)
			}
		}
	}
	return nil, false
}
