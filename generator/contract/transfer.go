package contract

import (
	"fmt"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Download is an operation's x-tenaz-download. The fields from Size on are
// those of download.Binding.
type Download struct {
	Method   string // of the client
	Describe *Step  // or nil

	Size, SHA256 descriptor.Place
	ETag         string
	ETagValue    descriptor.Place
	Never        bool
}

// Upload is an operation's x-tenaz-upload.
type Upload struct {
	Method string // of the client
	Parts  *Parts // nil for tus
}

// Parts is an upload in numbered parts, with the fields of [upload.Parts].
type Parts struct {
	Size, SHA256       descriptor.Slot
	UploadID, PartSize descriptor.Place
	FixedPartSize      int64

	Part       *Step
	Index      descriptor.Slot
	FirstIndex int64
	PartSHA256 descriptor.Slot

	Status   *Status // or nil
	Complete *Step
	Abort    *Step // or nil
}

// Status is the step that lists an upload's parts, with the fields of [upload.Status].
type Status struct {
	Step
	PartSize, Parts       descriptor.Place
	PartIndex, PartSHA256 string
	PublishedAt           descriptor.Place
	PublishedAs           string
}

// Step is a further operation that a transfer calls.
type Step struct {
	Operation *Operation
	// Shared lists the parameters that take the caller's value for the same place.
	Shared   []descriptor.Place
	Never    bool            // it is marked as never to be repeated
	UploadID descriptor.Slot // nowhere in a download
}

// Binding lists a transfer's settings for people: each by the dotted name of
// its field in the extension, with the value as the extension would write it.
type Binding map[string]string

// Binding returns the download's settings, or nil for no download.
func (d *Download) Binding() Binding {
	if d == nil {
		return nil
	}
	b := Binding{"etag": strings.Replace(d.ETag, "{value}", "{"+Expression("response", d.ETagValue)+"}", 1)}
	if d.ETag == "{value}" {
		b.place("etag", "response", d.ETagValue)
	}
	b.step("describe", d.Describe)
	b.place("describe.size", "response", d.Size)
	b.place("describe.sha256", "response", d.SHA256)
	return b
}

// Binding returns the upload's settings, or nil for no upload.
func (u *Upload) Binding() Binding {
	if u == nil {
		return nil
	}
	p := u.Parts
	if p == nil {
		return Binding{"protocol": "tus"}
	}
	b := Binding{"protocol": "parts", "part-size": fmt.Sprint(p.FixedPartSize), "part.first-index": fmt.Sprint(p.FirstIndex)}
	b.place("size", "request", p.Size.At)
	b.place("sha256", "request", p.SHA256.At)
	b.place("upload-id", "response", p.UploadID)
	b.place("part-size", "response", p.PartSize)
	b.step("part", p.Part)
	b.place("part.index", "request", p.Index.At)
	b.place("part.sha256", "request", p.PartSHA256.At)
	b.step("complete", p.Complete)
	b.step("abort", p.Abort)
	if s := p.Status; s != nil {
		b.step("status", &s.Step)
		b.place("status.part-size", "response", s.PartSize)
		b.place("status.parts", "response", s.Parts)
		b.text("status.part-index", s.PartIndex)
		b.text("status.part-sha256", s.PartSHA256)
		b.place("status.published.at", "response", s.PublishedAt)
		b.text("status.published.equals", s.PublishedAs)
	}
	return b
}

func (b Binding) step(name string, step *Step) {
	if step != nil {
		b[name+".operation"] = step.Operation.ID
		b.place(name+".upload-id", "request", step.UploadID.At)
	}
}

func (b Binding) place(name, side string, at descriptor.Place) { b.text(name, Expression(side, at)) }

func (b Binding) text(name, value string) {
	if value != "" {
		b[name] = value
	}
}

// Expression writes a place as a runtime expression, or nowhere as "".
func Expression(side string, at descriptor.Place) string {
	if at.In == descriptor.InBody {
		return "$" + side + ".body#" + at.Name
	}
	for name, in := range Locations {
		if in == at.In {
			return "$" + side + "." + name + "." + at.Name
		}
	}
	return ""
}
