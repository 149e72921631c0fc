package safety

import (
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// PendingAnswers reads the answers by which a request says "not yet".
func PendingAnswers(doc *document.Document, ext *extension.Reader, raw runtime.RawJSON, pointer string) []descriptor.Answer {
	return answerReader{doc, ext}.list(raw, pointer, statuses{least: 200, most: 599, because: "a final response has one from 200 to 599"})
}
