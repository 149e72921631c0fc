package schemas

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
)

var (
	goTypePattern   = regexp.MustCompile(`^((?:\[\]|\*)*)(?:([\pL_][\pL\d_]*)\.)?([\pL_][\pL\d_]*)$`)
	goImportPattern = regexp.MustCompile(`^[\w.~+-]+(/[\w.~+-]+)*$`)
)

// externalType reads x-go-type, which the loader keeps only where an overlay set it.
func (r *Reader) externalType(w *Written) *contract.Type {
	value, ok := w.Schema.Extensions["x-go-type"]
	if !ok {
		return nil
	}
	text, _ := value.(string)
	match := goTypePattern.FindStringSubmatch(text)
	if match == nil {
		r.doc.Fail(w.Pointer+"/x-go-type", "extension", "x-go-type must name a type, such as int32 or decimal.Decimal")
		return nil
	}
	t := &contract.Type{Kind: contract.External, Name: match[3]}
	if match[2] != "" {
		imported, _ := w.Schema.Extensions["x-go-type-import"].(map[string]any)
		path, _ := imported["path"].(string)
		t.Import = cmp.Or(path, map[string]string{"time": "time", "json": "encoding/json"}[match[2]])
		if !goImportPattern.MatchString(t.Import) {
			r.doc.Fail(w.Pointer+"/x-go-type", "extension", "%s needs x-go-type-import: {path: IMPORT-PATH} beside it", text)
			return nil
		}
	}
	for _, mark := range slices.Backward([]byte(match[1])) {
		switch mark {
		case '*':
			t = &contract.Type{Kind: contract.Pointer, Elem: t}
		case '[':
			t = &contract.Type{Kind: contract.Slice, Elem: t}
		}
	}
	return t
}
