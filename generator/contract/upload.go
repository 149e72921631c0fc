package contract

import (
	"fmt"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Upload is an operation's x-tenaz-upload.
type Upload struct {
	Method string // of the client
	Parts  *Parts // nil for tus
}

// Parts is an upload in parts.
type Parts struct {
	// Places is the whole binding but for the Request of each step.
	Places descriptor.Parts
	// Those are here. All but Complete may be nil.
	Part, Describe, Status, Complete, Abort *Step
}

// Binding returns the upload's settings, or nil for no upload.
func (u *Upload) Binding() Binding {
	if u == nil {
		return nil
	}
	if u.Parts == nil {
		return Binding{"protocol": "tus"}
	}
	p := &u.Parts.Places
	b := Binding{"protocol": "parts", "part.first-index": fmt.Sprint(p.Part.FirstIndex)}
	b.count("part-size", p.FixedPartSize)
	b.count("max-parts", p.MaxParts)
	b.place("size", "request", p.Size.At)
	b.digest("", p.Digest, Expression("request", p.Digest.At))
	b.place("part-count", "request", p.PartCount.At)
	b.place("upload-id", "response", p.UploadID)
	b.place("part-size", "response", p.PartSize)

	b.uploadStep("part", u.Parts.Part, p.Part.Step)
	b.part(&p.Part)
	b.uploadStep("describe", u.Parts.Describe, p.Describe.Step)
	b.place("describe.part-size", "response", p.Describe.PartSize)
	b.uploadStep("status", u.Parts.Status, p.Status.Step)
	b.status(&p.Status)
	b.uploadStep("complete", u.Parts.Complete, p.Complete.Step)
	b.complete(&p.Complete)
	b.uploadStep("abort", u.Parts.Abort, p.Abort)
	return b
}

func (b Binding) part(p *descriptor.Part) {
	b.place("part.index", "request", p.Index.At)
	b.place("part.offset", "request", p.Offset.At)
	b.place("part.range", "request", p.Range.At)
	b.place("part.content", "request", p.Content)
	b.digest("part.", p.Digest, Expression("request", p.Digest.At))
	b.place("part.receipt", "response", p.Receipt)
	b.place("part.urls", "response", p.URLs)
	b.place("part.url", "response", p.URL)
	b.text("part.url", p.URLInItem)
}

func (b Binding) status(s *descriptor.Status) {
	b.place("status.part-size", "response", s.PartSize)
	b.place("status.parts", "response", s.Parts)
	b.text("status.part-index", s.PartIndex.Name)
	b.text("status.part-offset", s.PartOffset.Name)
	b.digest("status.part-", s.PartDigest, s.PartDigest.At.Name)
	if s.PartReceipt.In != 0 {
		b["status.part-receipt"] = s.PartReceipt.Name
	}
	b.state("status.published", s.Published)
}

func (b Binding) complete(c *descriptor.Complete) {
	b.place("complete.parts", "request", c.Parts)
	b.text("complete.part-index", c.PartIndex.At.Name)
	b.text("complete.part-receipt", c.PartReceipt.Name)
	b.digest("complete.", c.Digest, Expression("request", c.Digest.At))
	for i, answer := range c.Pending {
		name := fmt.Sprint("complete.pending.", i)
		b.count(name+".status", int64(answer.Status))
		b.text(name+".code", answer.Code)
		b.text(name+".header", strings.TrimSuffix(answer.Header+": "+answer.Value, ": "))
	}
	if c.Once {
		b["complete.once"] = "true"
	}
	b.state("complete.published", c.Published)
	b.place("complete.result.size", "response", c.ResultSize)
	b.digest("complete.result.", c.ResultDigest, Expression("response", c.ResultDigest.At))
}

func (b Binding) uploadStep(name string, call *Step, step descriptor.Step) {
	b.step(name, call)
	b.place(name+".upload-id", "request", step.UploadID.At)
	for _, carry := range step.Carry {
		b.place(name+".carry."+Expression("request", carry.To.At), "response", carry.From)
	}
}

// digest writes one that stands at a place, in its short form where it has one.
func (b Binding) digest(prefix string, d descriptor.Digest, at string) {
	if d.Algorithm == "sha256" && d.Form == "{hex}" {
		b.text(prefix+"sha256", at)
		return
	}
	b.text(prefix+"digest.at", at)
	b.text(prefix+"digest.algorithm", d.Algorithm)
	b.text(prefix+"digest.form", d.Form)
}

func (b Binding) state(name string, s descriptor.State) {
	b.place(name+".at", "response", s.At)
	b.text(name+".equals", s.Equals)
}

func (b Binding) count(name string, n int64) {
	if n != 0 {
		b[name] = fmt.Sprint(n)
	}
}
