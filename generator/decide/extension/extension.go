// Package extension reads x-tenaz extensions. It knows where each may stand and
// how values and places are written. What one means is for the package of its
// subject, which gives [Read] the struct to fill.
package extension

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Reader reads the extensions of one document.
type Reader struct {
	doc *document.Document
	// placesFound says, for each place that an extension names, whether some operation has it.
	placesFound map[string]bool
}

// NewReader checks the names of the extensions at the top of doc.
func NewReader(doc *document.Document) *Reader {
	r := &Reader{doc, map[string]bool{}}
	r.CheckNames(doc.API.Extensions, "", onDocument)
	return r
}

// Setting is an extension that is absent, false or an object.
type Setting[T any] struct {
	Value   *T
	Off     bool
	Pointer string
}

// IsOff reports whether an operation's extension is false, by itself or by the document's default.
func (s Setting[T]) IsOff(general Setting[T]) bool { return s.Off || s.Value == nil && general.Off }

// Site is a set of the places where an extension can stand.
type Site uint8

const (
	onDocument Site = 1 << iota
	OnOperation
	OnParameter
	OnWebhook
)

var extensionSites = map[string]Site{
	"x-tenaz-key":      onDocument | OnOperation,
	"x-tenaz-if-match": onDocument | OnOperation,
	"x-tenaz-errors":   onDocument | OnOperation,
	"x-tenaz-pages":    onDocument | OnOperation,
	"x-tenaz-events":   OnOperation,
	"x-tenaz-retry":    onDocument | OnOperation,
	"x-tenaz-download": OnOperation,
	"x-tenaz-upload":   OnOperation,
	"x-tenaz-wait":     OnOperation,
	"x-tenaz-webhooks": onDocument | OnWebhook,
	"x-tenaz-secret":   OnParameter,
}

// CheckNames refuses the extensions that cannot stand here, and checks those that are a single word.
func (r *Reader) CheckNames(declared map[string]any, pointer string, here Site) {
	for name, value := range declared {
		if !strings.HasPrefix(strings.ToLower(name), "x-tenaz") {
			continue
		}
		at := jsonptr.Below(pointer, name)
		if extensionSites[name]&here == 0 {
			known := slices.DeleteFunc(ordered.Keys(extensionSites), func(known string) bool { return extensionSites[known]&here == 0 })
			r.doc.Fail(at, "extension", "%s is not an extension that can stand here; those are %s", name, strings.Join(known, ", "))
			continue
		}
		if name == "x-tenaz-secret" {
			r.Decode(value, at, new(bool))
		}
	}
}

// Read reads the extension of that name among those of the object at pointer.
func Read[T any](r *Reader, declared map[string]any, pointer, name string) Setting[T] {
	value, present := declared[name]
	if !present {
		return Setting[T]{}
	}
	s := Setting[T]{Off: value == false, Pointer: jsonptr.Below(pointer, name)}
	if into := new(T); !s.Off && r.Decode(value, s.Pointer, into) {
		s.Value = into
	}
	return s
}

// Decode reads the value of an extension into a struct. A member that the struct
// lacks, or one of the wrong type, is an error at its place.
func (r *Reader) Decode(value any, pointer string, into any) bool {
	data, err := json.Marshal(value, json.Deterministic(true))
	if value == nil {
		err = errors.New("the extension is empty")
	}
	if err == nil {
		err = json.Unmarshal(data, into, json.RejectUnknownMembers(true))
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.GoType != nil {
		pointer += string(wrong.JSONPointer)
		err = fmt.Errorf("%s must be %s", jsonptr.Last(pointer), describe(wrong.GoType))
		if errors.Is(wrong, json.ErrUnknownName) {
			err = fmt.Errorf("unknown field %q; this must be %s", jsonptr.Last(pointer), describe(wrong.GoType))
		}
	}
	if err != nil {
		r.doc.Fail(pointer, "extension", "%v", err)
	}
	return err == nil
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct:
		var names []string
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				names = append(names, name)
			}
		}
		return "an object with some of " + strings.Join(names, ", ")
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	}
	return "a whole number"
}

// IsAllOfProfile reports whether the profile gave the whole of the value at pointer.
func (r *Reader) IsAllOfProfile(value any, pointer string) bool {
	members, _ := value.(map[string]any)
	for name, member := range members {
		if !r.IsAllOfProfile(member, jsonptr.Below(pointer, name)) {
			return false
		}
	}
	return r.doc.FromProfile(pointer)
}

// Texts is one string or number, or a list of them.
type Texts []string

func (t *Texts) UnmarshalJSON(data []byte) error {
	var list []runtime.RawJSON
	if json.Unmarshal(data, &list) != nil {
		list = []runtime.RawJSON{data}
	}
	for _, item := range list {
		if kind := item.Kind(); kind != '"' && kind != '0' {
			return errors.New("not text")
		}
		*t = append(*t, document.ValueText(string(item)))
	}
	return nil
}

// Expression reads an OpenAPI runtime expression on a side, "request" or
// "response". It reports false after an error.
func (r *Reader) Expression(text, side, pointer string) (descriptor.Place, bool) {
	rest, ok := strings.CutPrefix(text, "$"+side+".")
	if within, inBody := strings.CutPrefix(rest, "body#"); ok && (rest == "body" || inBody && (within == "" || within[0] == '/')) {
		return descriptor.Place{In: descriptor.InBody, Name: strings.TrimPrefix(within, "body")}, true
	}
	in, name, _ := strings.Cut(rest, ".")
	if ok && name != "" && (in == "header" || side == "request" && (in == "path" || in == "query")) {
		return descriptor.Place{In: contract.Locations[in], Name: name}, true
	}
	r.doc.Fail(pointer, "extension", "%q is no place in a %[2]s; write $%[2]s.body#/POINTER or $%[2]s.header.NAME", text, side)
	return descriptor.Place{}, false
}

// NotePlace records whether an operation has the place that the extension at
// pointer names. A default on the document needs only one that has it.
func (r *Reader) NotePlace(pointer string, found bool) {
	r.placesFound[pointer] = r.placesFound[pointer] || found
}

// CheckPlacesWereFound refuses a place that no operation has. A default is spared if only some operations were read,
// and so is a profile, which serves many documents.
func (r *Reader) CheckPlacesWereFound(partial bool) {
	for pointer, found := range r.placesFound {
		if isDefault := strings.HasPrefix(pointer, "/x-tenaz"); !found && (!partial || !isDefault) && !r.doc.FromProfile(pointer) {
			r.doc.Fail(pointer, "extension", "the document's schemas have no property at the place that %q names", jsonptr.Last(pointer))
		}
	}
}
