package transfers

import (
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// uploadExtension is x-tenaz-upload.
type uploadExtension struct {
	Protocol string          `json:"protocol"`
	Size     string          `json:"size"`
	SHA256   string          `json:"sha256"`
	UploadID string          `json:"upload-id"`
	PartSize runtime.RawJSON `json:"part-size"` // an expression or a number
	Part     *struct {
		Operation  string `json:"operation"`
		UploadID   string `json:"upload-id"`
		Index      string `json:"index"`
		FirstIndex uint32 `json:"first-index"`
		SHA256     string `json:"sha256"`
	} `json:"part"`
	Status   *statusExtension `json:"status"`
	Complete *stepExtension   `json:"complete"`
	Abort    *stepExtension   `json:"abort"`
}

type stepExtension struct {
	Operation string `json:"operation"`
	UploadID  string `json:"upload-id"`
}

type statusExtension struct {
	Operation  string `json:"operation"`
	UploadID   string `json:"upload-id"`
	PartSize   string `json:"part-size"`
	Parts      string `json:"parts"`
	PartIndex  string `json:"part-index"`
	PartSHA256 string `json:"part-sha256"`
	Published  *struct {
		At     string          `json:"at"`
		Equals runtime.RawJSON `json:"equals"`
	} `json:"published"`
}

func (d *Decider) decideUpload(op *operations.Operation) {
	own := extension.Read[uploadExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-upload")
	ext, bind := own.Value, binder{d, op, own.Pointer}
	if ext == nil {
		return
	}
	op.Record("upload", "x-tenaz-upload", own.Pointer)
	op.Upload = &contract.Upload{}
	d.methods.Add(goname.Claim{Name: &op.Upload.Method, Want: op.Name + "Resumable"})
	switch {
	case !op.IsWrite(), ext.Protocol == "tus" && op.Method != http.MethodPost:
		bind.failAt("", "x-tenaz-upload belongs on the operation that opens the upload, and this is a %s", op.Method)
	case ext.Protocol == "tus":
		if !reflect.DeepEqual(ext, &uploadExtension{Protocol: "tus"}) {
			bind.failAt("", "tus fixes every place, so protocol must be the only field")
		}
	case ext.Protocol != "" && ext.Protocol != "parts":
		bind.failAt("/protocol", "protocol must be tus, or be left out for numbered parts")
	case ext.Part == nil || ext.Complete == nil:
		bind.failAt("", "x-tenaz-upload needs part and complete, or protocol: tus")
	default:
		op.Upload.Parts = bind.parts(ext)
	}
}

func (b binder) parts(ext *uploadExtension) *contract.Parts {
	partSize := document.ValueText(string(ext.PartSize))
	b.needs("", map[string]string{"upload-id": ext.UploadID, "part-size": partSize})
	p := &contract.Parts{
		Size:       b.slot(b.owner, ext.Size, "/size"),
		SHA256:     b.slot(b.owner, ext.SHA256, "/sha256"),
		UploadID:   b.reading(b.owner, ext.UploadID, "/upload-id"),
		FirstIndex: int64(ext.Part.FirstIndex),
	}
	if fixed, err := strconv.ParseInt(partSize, 10, 64); err != nil {
		p.PartSize = b.reading(b.owner, partSize, "/part-size")
	} else if p.FixedPartSize = fixed; fixed < 1 {
		b.failAt("/part-size", "part-size must be at least 1")
	}

	part := b.operation(ext.Part.Operation, "/part")
	b.needs("/part", map[string]string{"index": ext.Part.Index})
	p.Index, p.PartSHA256 = b.slot(part, ext.Part.Index, "/part/index"), b.slot(part, ext.Part.SHA256, "/part/sha256")
	p.Part = b.uploadStep(part, ext.Part.UploadID, "/part", p.Index, p.PartSHA256)
	p.Complete = b.uploadStep(b.operation(ext.Complete.Operation, "/complete"), ext.Complete.UploadID, "/complete")
	if ext.Abort != nil {
		p.Abort = b.uploadStep(b.operation(ext.Abort.Operation, "/abort"), ext.Abort.UploadID, "/abort")
	}
	if ext.Status != nil {
		if p.FixedPartSize == 0 {
			b.needs("/status", map[string]string{"part-size": ext.Status.PartSize})
		}
		p.Status = b.status(ext.Status)
	}
	return p
}

func (b binder) uploadStep(op *operations.Operation, uploadID, field string, filled ...descriptor.Slot) *contract.Step {
	b.needs(field, map[string]string{"upload-id": uploadID})
	id := b.slot(op, uploadID, field+"/upload-id")
	filled = append(filled, id)
	for i, slot := range filled {
		if slot.At.In != 0 && slices.ContainsFunc(filled[:i], func(other descriptor.Slot) bool { return other.At == slot.At }) {
			b.failAt(field, "%s puts two values at %s", jsonptr.Last(field), contract.Expression("request", slot.At))
		}
	}
	step := b.step(op, field, field == "/part", filled...)
	step.UploadID = id
	return step
}

func (b binder) status(ext *statusExtension) *contract.Status {
	op := b.operation(ext.Operation, "/status")
	b.needs("/status", map[string]string{"parts": ext.Parts})
	s := &contract.Status{
		Step:      *b.uploadStep(op, ext.UploadID, "/status"),
		PartSize:  b.reading(op, ext.PartSize, "/status/part-size"),
		PartIndex: ext.PartIndex, PartSHA256: ext.PartSHA256,
	}
	if op == nil {
		return s
	}
	if ext.Parts != "" {
		b.partList(op, ext, s)
	}
	if published := ext.Published; published != nil {
		s.PublishedAt, s.PublishedAs = b.reading(op, published.At, "/status/published/at"), document.ValueText(string(published.Equals))
		b.needs("/status/published", map[string]string{"at": published.At, "equals": s.PublishedAs})
		if s.PublishedAt.In == descriptor.InBody && s.PublishedAs != "" && !admits(op.ResultAt(s.PublishedAt.Name), s.PublishedAs) {
			b.failAt("/status/published/equals", "%q is not among the values of %s", s.PublishedAs, published.At)
		}
	}
	return s
}

// partList checks the array of stored parts, and the pointers into its items.
func (b binder) partList(op *operations.Operation, ext *statusExtension, s *contract.Status) {
	var ok bool
	if s.Parts, ok = b.ext.Expression(ext.Parts, "response", b.pointer+"/status/parts"); !ok {
		return
	}
	var item *contract.Type
	if s.Parts.In == descriptor.InBody {
		item = op.ResultAt(s.Parts.Name + "/0")
	}
	if item == nil || op.ResultAt(s.Parts.Name).Plain().Kind == contract.Map {
		b.failAt("/status/parts", "the response of %s has no array at %s", op.ID, ext.Parts)
		return
	}
	if kind := valueKind(item); kind == contract.Named || kind == contract.Map || ext.PartSHA256 != "" {
		b.needs("/status", map[string]string{"part-index": ext.PartIndex})
	}
	for field, pointer := range map[string]string{"/status/part-index": ext.PartIndex, "/status/part-sha256": ext.PartSHA256} {
		if strings.HasPrefix(pointer, "/") {
			b.holdsScalar(item.At(pointer), field, "an item of "+ext.Parts, pointer)
		} else if pointer != "" {
			b.failAt(field, "%s must be a JSON pointer into an item of parts, such as /n", jsonptr.Last(field))
		}
	}
}

// admits reports false only for an enum that lacks the value.
func admits(t *contract.Type, value string) bool {
	if t == nil || t.Plain().Kind != contract.Named || t.Plain().Model.Kind != contract.Enum {
		return true
	}
	return slices.ContainsFunc(t.Plain().Model.Values, func(c *contract.Constant) bool { return document.ValueText(c.Literal) == value })
}
