package transfers

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// downloadExtension is x-tenaz-download.
type downloadExtension struct {
	Describe *struct {
		Operation string `json:"operation"`
		Size      string `json:"size"`
		SHA256    string `json:"sha256"`
	} `json:"describe"`
	ETag string `json:"etag"`
}

var (
	embeddedExpression = regexp.MustCompile(`\{\$[^{}]*\}`)
	// etagTemplate is a strong tag, with or without its quotes.
	etagTemplate = regexp.MustCompile(`^("([!#-z|~]|\{sha256\}|\{value\})*"|([!#-z|~]|\{sha256\}|\{value\})+)$`)
)

// returnsFile reports whether the success of a GET is a raw stream, other than of events.
func returnsFile(op *operations.Operation) bool {
	i := slices.IndexFunc(op.Replies, func(r descriptor.Reply) bool { return r.Field != "" })
	if op.Method != http.MethodGet || i < 0 || op.Replies[i].As != descriptor.AsStream || op.Replies[i].Status[0] != '2' {
		return false
	}
	expected := op.Replies[i].Expect
	return expected == nil || !slices.Equal(expected.Media, []string{"text/event-stream"})
}

func (d *Decider) decideDownload(op *operations.Operation) {
	if returnsFile(op) {
		op.Record("resumable", "get-returns-stream", op.Pointer)
		d.methods.Add(goname.Claim{Name: &op.Resumable, Want: op.Name + "Resumable"})
	}
	own := extension.Read[downloadExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-download")
	ext, bind := own.Value, binder{d, op, own.Pointer}
	if ext == nil {
		return
	}
	op.Record("download", "x-tenaz-download", own.Pointer)
	if op.Method != http.MethodGet {
		bind.failAt("", "x-tenaz-download belongs on the GET that returns the bytes, and this is a %s", op.Method)
	}
	out := &contract.Download{Never: op.Never}
	op.Download = out
	d.methods.Add(goname.Claim{Name: &out.Method, Want: op.Name + "Verified"})

	var describe *operations.Operation
	if declared := ext.Describe; declared != nil {
		describe = bind.operation(declared.Operation, "/describe")
		bind.needs("/describe", map[string]string{"size": declared.Size, "sha256": declared.SHA256})
		out.Size = bind.reading(describe, declared.Size, "/describe/size")
		out.SHA256 = bind.reading(describe, declared.SHA256, "/describe/sha256")
		out.Describe = bind.step(describe, "/describe", false)
	}

	out.ETag = cmp.Or(ext.ETag, `"{sha256}"`)
	if strings.HasPrefix(out.ETag, "$") {
		out.ETag, out.ETagValue = "{value}", bind.reading(describe, out.ETag, "/etag")
	} else if embedded := embeddedExpression.FindString(out.ETag); embedded != "" {
		out.ETag, out.ETagValue = strings.Replace(out.ETag, embedded, "{value}", 1), bind.reading(describe, strings.Trim(embedded, "{}"), "/etag")
	}
	if !etagTemplate.MatchString(out.ETag) || strings.Contains(ext.ETag, "{value}") {
		bind.failAt("/etag", `etag must be a strong tag such as '"sha256:{sha256}"', or an expression such as $response.header.ETag`)
	}
}
