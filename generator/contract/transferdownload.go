package contract

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/tenaz-go/tenaz/generator/goname"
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

func (b *builder) decideDownload(op *operation) {
	ext, bind := op.extensions.download.value, binder{b, op, op.extensions.download.pointer}
	if ext == nil {
		return
	}
	if op.Method != http.MethodGet {
		bind.failAt("", "x-tenaz-download belongs on the GET that returns the bytes, and this is a %s", op.Method)
	}
	d := &Download{Never: op.extensions.retry == "never"}
	op.Download = d
	b.methods.Add(goname.Claim{Name: &d.Method, Want: op.Name + "Verified"})

	var describe *operation
	if declared := ext.Describe; declared != nil {
		describe = bind.operation(declared.Operation, "/describe")
		bind.needs("/describe", map[string]string{"size": declared.Size, "sha256": declared.SHA256})
		d.Size = bind.reading(describe, declared.Size, "/describe/size")
		d.SHA256 = bind.reading(describe, declared.SHA256, "/describe/sha256")
		d.Describe = bind.step(describe, "/describe", false)
	}

	d.ETag = cmp.Or(ext.ETag, `"{sha256}"`)
	if strings.HasPrefix(d.ETag, "$") {
		d.ETag, d.ETagValue = "{value}", bind.reading(describe, d.ETag, "/etag")
	} else if embedded := embeddedExpression.FindString(d.ETag); embedded != "" {
		d.ETag, d.ETagValue = strings.Replace(d.ETag, embedded, "{value}", 1), bind.reading(describe, strings.Trim(embedded, "{}"), "/etag")
	}
	if !etagTemplate.MatchString(d.ETag) || strings.Contains(ext.ETag, "{value}") {
		bind.failAt("/etag", `etag must be a strong tag such as '"sha256:{sha256}"', or an expression such as $response.header.ETag`)
	}
}
