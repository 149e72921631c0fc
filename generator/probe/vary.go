package probe

import (
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
)

// This file makes a body or a tag that differs from a given one, and is as likely to be valid.

var (
	proseName = regexp.MustCompile(`\b(title|name|description|note|comment|message|text|label|memo|subject|summary|body)s?$`)
	// Another value there could mean somebody else's thing.
	referenceName = regexp.MustCompile(`\b(ids?|uuid|key|token|account|customer|user|owner|to|from|source|destination|recipient|phone|currency|country|version)\b`)
)

// varied returns the body with one value moved by step, or nil where none can be. With
// allText each text moves too, since any of them may have to be unique.
func (b *body) varied(step int, allText bool) *body {
	if !hasMembers(b.form) {
		return &body{b.form, append(slices.Clip(b.data), strings.Repeat("\n", step)...)}
	}
	value, _ := decode(b.data)
	var change func()
	best := 0
	walk(value, "", func(changed any) { value = changed }, func(pointer string, leaf any, set func(any)) {
		changed, rank := variedLeaf(pointer, leaf, b.form.Type.At(pointer), step)
		if _, isText := changed.(string); isText && allText {
			set(changed)
			rank = math.MaxInt
		}
		if rank > best {
			change, best = func() { set(changed) }, rank
		}
	})
	if change == nil {
		return nil
	}
	change()
	return &body{b.form, encode(value)}
}

// variedLeaf ranks prose first, then a quantity, then other text. Rank 0 must not change.
func variedLeaf(pointer string, leaf any, t *contract.Type, step int) (changed any, rank int) {
	name := nameAt(pointer)
	if t == nil || referenceName.MatchString(name) || t.IsEnum() {
		return nil, 0
	}
	switch leaf := leaf.(type) {
	case string:
		kind, shifted := t.Plain().Kind, shift(leaf, step)
		if kind == contract.Time || kind == contract.Date || strings.Contains(leaf, "@") || strings.Contains(leaf, "://") || shifted == leaf {
			return nil, 0
		}
		if proseName.MatchString(name) {
			return shifted, 4
		}
		return shifted, 2
	case json.Number:
		if whole, err := leaf.Int64(); err == nil {
			return whole + int64(step), 3
		}
		if !strings.ContainsAny(string(leaf), "eE") {
			return json.Number(shift(string(leaf), step)), 3
		}
	}
	return nil, 0
}

// shift moves the last letter or digit among its like, which keeps a length and most patterns.
func shift(text string, step int) string {
	for i := len(text) - 1; i >= 0; i-- {
		// No digit becomes 0, which some servers take for "any version".
		for _, like := range []string{"123456789", "0123456789", "abcdef", "ABCDEF", "ghijklmnopqrstuvwxyz", "GHIJKLMNOPQRSTUVWXYZ"} {
			if at := strings.IndexByte(like, text[i]); at >= 0 {
				return text[:i] + string(like[(at+step)%len(like)]) + text[i+1:]
			}
		}
	}
	return text
}

// walk visits the scalars of a decoded value in a fixed order.
func walk(value any, pointer string, set func(any), visit func(pointer string, leaf any, set func(any))) {
	if len(pointer) > longestPointer {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			walk(value[name], jsonptr.Below(pointer, name), func(changed any) { value[name] = changed }, visit)
		}
	case []any:
		for i, item := range value {
			walk(item, pointer+"/"+strconv.Itoa(i), func(changed any) { value[i] = changed }, visit)
		}
	default:
		visit(pointer, value, set)
	}
}

// longestPointer keeps the cost of a walk in step with the size of the value.
const longestPointer = 256

var (
	wordBreak  = regexp.MustCompile(`(\p{Ll}|\d)(\p{Lu})|[^\pL\pN]+`)
	arrayIndex = regexp.MustCompile(`(/\d+)+$`)
)

// nameAt returns the name of the member that a pointer leads to or into, as lower-case words.
func nameAt(pointer string) string {
	name := jsonptr.Last(arrayIndex.ReplaceAllString(pointer, ""))
	return strings.ToLower(strings.TrimSpace(wordBreak.ReplaceAllString(name, "$1 $2")))
}
