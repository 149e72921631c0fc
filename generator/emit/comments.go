package emit

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// comment writes paragraphs of untrusted text as comment lines that are nothing
// but comments. It returns "" if all are empty.
func comment(paragraphs ...string) string {
	var out strings.Builder
	for _, paragraph := range paragraphs {
		paragraph = strings.TrimSpace(strings.Map(printable, strings.ReplaceAll(paragraph, "\r\n", "\n")))
		if paragraph == "" {
			continue
		}
		if out.Len() > 0 {
			out.WriteString("//\n")
		}
		// Between two paragraphs, gofmt makes a heading of a line with no full stop.
		first, rest, more := strings.Cut(paragraph, "\n\n")
		if last, _ := utf8.DecodeLastRuneInString(first); out.Len() > 0 && !strings.Contains(first, "\n") && !unicode.IsPunct(last) {
			if paragraph = first + "."; more {
				paragraph += "\n\n" + rest
			}
		}
		for line := range strings.SplitSeq(paragraph, "\n") {
			// gofmt would move this to the top of the file, as a build constraint.
			if strings.HasPrefix(strings.TrimSpace(line), "+build") {
				line = strings.Replace(line, "+", `\+`, 1)
			}
			out.WriteString(strings.TrimRightFunc("// "+line, unicode.IsSpace))
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// printable drops what the compiler refuses or an editor hides.
func printable(r rune) rune {
	switch {
	case r == '\n', r == '\t':
		return r
	case r == '\r', r == '\u2028', r == '\u2029':
		return '\n'
	case unicode.IsControl(r), r == '\uFEFF', unicode.Is(unicode.Bidi_Control, r):
		return -1
	}
	return r
}

func deprecation(deprecated bool) string {
	if deprecated {
		return "Deprecated: the API's document says so."
	}
	return ""
}

// oneLine keeps a name from the document within the line that mentions it.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
