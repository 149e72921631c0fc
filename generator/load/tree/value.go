package tree

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	decimalInteger = regexp.MustCompile(`^([-+]?)0*([0-9]+)$`)
	radixInteger   = regexp.MustCompile(`^[-+]?0[xob][0-9a-fA-F]{1,64}$`)
)

// JSONNumber returns a number in any of YAML's spellings as JSON writes it.
// Leading zeros are decimal, as in YAML 1.2.
func JSONNumber(text string) (string, bool) {
	if value := jsontext.Value(text); value.Kind() == '0' && value.IsValid() {
		return strings.TrimSpace(text), true
	}
	text = strings.ReplaceAll(text, "_", "")
	if match := decimalInteger.FindStringSubmatch(text); match != nil {
		return strings.TrimPrefix(match[1], "+") + match[2], true
	}
	if radixInteger.MatchString(text) {
		if integer, ok := new(big.Int).SetString(text, 0); ok {
			return integer.String(), true
		}
	}
	float, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(float, 0) || math.IsNaN(float) {
		return "", false
	}
	return strconv.FormatFloat(float, 'g', -1, 64), true
}

// Float returns a scalar that reads as a finite number.
func (n *Node) Float() (float64, bool) {
	text, ok := JSONNumber(n.Str())
	if !ok {
		return 0, false
	}
	// Beyond its range ParseFloat gives an infinity, which is clamped.
	float, _ := strconv.ParseFloat(text, 64)
	return max(-math.MaxFloat64, min(float, math.MaxFloat64)), true
}

// Any returns n as encoding/json would decode it.
func (n *Node) Any() any {
	switch n.Kind {
	case Null:
		return nil
	case Bool:
		return n.True()
	case Number:
		if float, ok := n.Float(); ok {
			return float
		}
	case List:
		items := make([]any, len(n.Kids))
		for i, kid := range n.Kids {
			items[i] = kid.Any()
		}
		return items
	case Map:
		members := make(map[string]any, len(n.Kids))
		for _, kid := range n.Kids {
			members[kid.Key] = kid.Any()
		}
		return members
	}
	return n.Text
}

// JSON returns n as compact JSON with exact numbers. YAML's .inf and .nan
// become strings.
func (n *Node) JSON() jsontext.Value { return n.appendJSON(nil) }

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool:
		return strconv.AppendBool(out, n.True())
	case Number:
		if text, ok := JSONNumber(n.Text); ok {
			return append(out, text...)
		}
	case List, Map:
		brackets := "[]"
		if n.Kind == Map {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, kid := range n.Kids {
			if i > 0 {
				out = append(out, ',')
			}
			if n.Kind == Map {
				out = append(appendQuoted(out, kid.Key), ':')
			}
			out = kid.appendJSON(out)
		}
		return append(out, brackets[1])
	}
	return appendQuoted(out, n.Text)
}

func appendQuoted(out []byte, text string) []byte {
	// The only failure is invalid UTF-8, which Parse refuses.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}

// Equal reports whether two nodes hold the same value.
func Equal(a, b *Node) bool {
	if b == nil || a.Kind != b.Kind || a.Str() != b.Str() || len(a.Kids) != len(b.Kids) {
		return false
	}
	for i, kid := range a.Kids {
		other := b.Kids[i]
		if a.Kind == Map {
			other = b.Get(kid.Key)
		}
		if !Equal(kid, other) {
			return false
		}
	}
	return true
}
