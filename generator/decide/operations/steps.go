package operations

import (
	"regexp"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

var aboutOneMessage = regexp.MustCompile(descriptor.AboutOneMessage)

// PassesOn reports whether a call of op has a value for a place in its further
// requests, such as the parts of an upload or the reads of a job.
func (op *Operation) PassesOn(at descriptor.Place) bool {
	return op.ParamAt(at) != nil && (at.In != descriptor.InHeader || !aboutOneMessage.MatchString(at.Name))
}
