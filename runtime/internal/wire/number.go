package wire

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// widestExponent covers every float64. Beyond it, digits would dwarf their source.
const widestExponent = 400

// DropExponents writes out the numbers that travel as text, since many servers
// read 1e-7 only in JSON.
func (n *Node) DropExponents() {
	if n.Kind == Scalar && jsontext.Value(n.JSON).Kind() == '0' {
		n.Text = withoutExponent(n.Text)
	}
	for i := range n.Items {
		n.Items[i].DropExponents()
	}
}

func withoutExponent(number string) string {
	mantissa, exponent, found := strings.Cut(strings.ToLower(number), "e")
	if !found {
		return number
	}
	shift, err := strconv.Atoi(exponent)
	if err != nil || shift > widestExponent || shift < -widestExponent {
		return number
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, point := whole+fraction, len(whole)+shift
	digits = strings.Repeat("0", max(0, -point)) + digits + strings.Repeat("0", max(0, point-len(digits)))
	point = max(0, point)
	text := strings.TrimLeft(digits[:point], "0")
	if text == "" {
		text = "0"
	}
	if point < len(digits) {
		text += "." + digits[point:]
	}
	if negative {
		return "-" + text
	}
	return text
}
