package contract

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// extensions holds the x-tenaz extensions of the document or of one operation.
type extensions struct {
	key     setting[keyExtension]
	ifMatch setting[ifMatchExtension]
	errors  setting[errorsExtension]
	retry   string

	download setting[downloadExtension]
	upload   setting[uploadExtension]
	pages    setting[pagesExtension]
	events   setting[eventsExtension]
}

// setting is an extension that is absent, false or an object.
type setting[T any] struct {
	value   *T
	off     bool
	pointer string
}

// isOff reports whether an operation's extension is false, by itself or by the document's default.
func (s setting[T]) isOff(general setting[T]) bool { return s.off || s.value == nil && general.off }

// site is a set of the places where an extension can stand.
type site uint8

const (
	onDocument site = 1 << iota
	onOperation
	onParameter
)

var extensionSites = map[string]site{
	"x-tenaz-key":      onDocument | onOperation,
	"x-tenaz-if-match": onDocument | onOperation,
	"x-tenaz-errors":   onDocument | onOperation,
	"x-tenaz-pages":    onDocument | onOperation,
	"x-tenaz-events":   onOperation,
	"x-tenaz-retry":    onOperation,
	"x-tenaz-download": onOperation,
	"x-tenaz-upload":   onOperation,
	"x-tenaz-secret":   onParameter,
}

func (b *builder) readDefaults() {
	b.placesFound = map[string]bool{}
	b.defaults = b.readExtensions(b.doc.API.Extensions, "", onDocument)
}

func (b *builder) readExtensions(declared map[string]any, pointer string, here site) (read extensions) {
	for name, value := range declared {
		if !strings.HasPrefix(strings.ToLower(name), "x-tenaz") {
			continue
		}
		at := below(pointer, name)
		if extensionSites[name]&here == 0 {
			known := slices.DeleteFunc(sortedKeys(extensionSites), func(known string) bool { return extensionSites[known]&here == 0 })
			b.fail(at, "extension", "%s is not an extension that can stand here; those are %s", name, strings.Join(known, ", "))
			continue
		}
		switch name {
		case "x-tenaz-key":
			read.key = b.readKeyExtension(value, at)
		case "x-tenaz-if-match":
			read.ifMatch = readSetting[ifMatchExtension](b, value, at)
		case "x-tenaz-errors":
			read.errors = readSetting[errorsExtension](b, value, at)
		case "x-tenaz-download":
			read.download = readSetting[downloadExtension](b, value, at)
		case "x-tenaz-upload":
			read.upload = readSetting[uploadExtension](b, value, at)
		case "x-tenaz-pages":
			read.pages = readSetting[pagesExtension](b, value, at)
		case "x-tenaz-events":
			read.events = readSetting[eventsExtension](b, value, at)
		case "x-tenaz-retry":
			if read.retry, _ = value.(string); read.retry != "safe" && read.retry != "never" {
				b.fail(at, "extension", "x-tenaz-retry must be safe or never")
			}
		case "x-tenaz-secret":
			b.decode(value, at, new(bool))
		}
	}
	return read
}

func readSetting[T any](b *builder, value any, pointer string) setting[T] {
	s := setting[T]{off: value == false, pointer: pointer}
	if into := new(T); !s.off && b.decode(value, pointer, into) {
		s.value = into
	}
	return s
}

// decode reads the value of an extension into a struct. A member that the struct
// lacks, or one of the wrong type, is an error at its place.
func (b *builder) decode(value any, pointer string, into any) bool {
	data, err := json.Marshal(value, json.Deterministic(true))
	if value == nil {
		err = errors.New("the extension is empty")
	}
	if err == nil {
		err = json.Unmarshal(data, into, json.RejectUnknownMembers(true))
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.GoType != nil {
		pointer += string(wrong.JSONPointer)
		err = fmt.Errorf("%s must be %s", refName(pointer), describe(wrong.GoType))
		if errors.Is(wrong, json.ErrUnknownName) {
			err = fmt.Errorf("unknown field %q; this must be %s", refName(pointer), describe(wrong.GoType))
		}
	}
	if err != nil {
		b.fail(pointer, "extension", "%v", err)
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

// texts is one string or number, or a list of them.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	var list []runtime.RawJSON
	if json.Unmarshal(data, &list) != nil {
		list = []runtime.RawJSON{data}
	}
	for _, item := range list {
		if kind := item.Kind(); kind != '"' && kind != '0' {
			return errors.New("not text")
		}
		*t = append(*t, valueText(string(item)))
	}
	return nil
}

// expression reads an OpenAPI runtime expression on a side, "request" or
// "response". It reports false after an error.
func (b *builder) expression(text, side, pointer string) (descriptor.Place, bool) {
	rest, ok := strings.CutPrefix(text, "$"+side+".")
	if within, inBody := strings.CutPrefix(rest, "body#"); ok && (rest == "body" || inBody && (within == "" || within[0] == '/')) {
		return descriptor.Place{In: descriptor.InBody, Name: strings.TrimPrefix(within, "body")}, true
	}
	in, name, _ := strings.Cut(rest, ".")
	if ok && name != "" && (in == "header" || side == "request" && (in == "path" || in == "query")) {
		return descriptor.Place{In: locations[in], Name: name}, true
	}
	b.fail(pointer, "extension", "%q is no place in a %[2]s; write $%[2]s.body#/POINTER or $%[2]s.header.NAME", text, side)
	return descriptor.Place{}, false
}

// notePlace records whether an operation has the place that the extension at
// pointer names. A default on the document needs only one that has it.
func (b *builder) notePlace(pointer string, found bool) {
	b.placesFound[pointer] = b.placesFound[pointer] || found
}

func (b *builder) checkPlacesWereFound() {
	partial := len(b.api.Operations) < len(b.operations)
	for pointer, found := range b.placesFound {
		if isDefault := strings.HasPrefix(pointer, "/x-tenaz"); !found && (!partial || !isDefault) {
			b.fail(pointer, "extension", "the document's schemas have no property at the place that %q names", refName(pointer))
		}
	}
}

// overlayFor shows the action that sets an extension on op.
func overlayFor(op *operation, extension string) string {
	return fmt.Sprintf("{target: %s, update: {%s}}", jsonString(op.target), extension)
}
