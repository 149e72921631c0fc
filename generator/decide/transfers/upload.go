package transfers

import (
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/document"
	"github.com/tenaz-go/tenaz/generator/decide/extension"
	"github.com/tenaz-go/tenaz/generator/decide/operations"
	"github.com/tenaz-go/tenaz/generator/goname"
	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/problem"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func (d *Decider) decideUpload(op *operations.Operation) {
	own := extension.Read[uploadExtension](d.ext, op.Spec.Extensions, op.Pointer, "x-tenaz-upload")
	ext, bind := own.Value, binder{d, op, own.Pointer}
	if ext == nil {
		return
	}
	upload, failed, warned := &contract.Upload{}, len(d.doc.Failed), len(d.doc.Warned)
	switch {
	case !op.IsWrite(), ext.Protocol == "tus" && op.Method != http.MethodPost:
		bind.failAt("", "x-tenaz-upload belongs on the operation that opens the upload, and this is a %s", op.Method)
	case ext.Protocol == "tus":
		if !reflect.DeepEqual(ext, &uploadExtension{Protocol: "tus"}) {
			bind.failAt("", "tus fixes every place, so protocol must be the only field")
		}
	case ext.Protocol != "" && ext.Protocol != "parts":
		bind.failAt("/protocol", "protocol must be tus, or be left out for parts")
	case ext.Part == nil || ext.Complete == nil:
		bind.failAt("", "x-tenaz-upload needs part and complete, or protocol: tus")
	default:
		upload.Parts = bind.parts(ext)
	}
	// A profile's binding is of one version of a document, and is left out of any that it does not fit.
	if d.ext.IsAllOfProfile(op.Spec.Extensions["x-tenaz-upload"], own.Pointer) {
		ofProfile := func(p problem.Problem) bool { return p.Place.File == d.doc.Locate(own.Pointer).File }
		if slices.ContainsFunc(d.doc.Failed[failed:], ofProfile) {
			d.doc.Failed = append(d.doc.Failed[:failed], slices.DeleteFunc(d.doc.Failed[failed:], ofProfile)...)
			d.doc.Warned = append(d.doc.Warned[:warned], slices.DeleteFunc(d.doc.Warned[warned:], ofProfile)...)
			return
		}
	}
	op.Record("upload", "x-tenaz-upload", own.Pointer)
	op.Upload = upload
	d.methods.Add(goname.Claim{Name: &upload.Method, Want: op.Name + "Resumable"})
}

// partsBinder binds an upload in parts, one step after another.
type partsBinder struct {
	binder
	contract.Parts
	onePart     bool           // one signed URL takes the whole source
	receiptType *contract.Type // or nil where it is unknown
}

func (b binder) parts(ext *uploadExtension) *contract.Parts {
	pb := &partsBinder{binder: b}
	pb.part(ext.Part)
	pb.opening(ext)
	pb.complete(ext.Complete)
	if ext.Abort != nil {
		pb.Abort, pb.Places.Abort = pb.uploadStep(b.operation(ext.Abort.Operation, "/abort"), *ext.Abort, "/abort", false)
	}
	if ext.Describe != nil {
		pb.describe(ext.Describe)
	}
	if ext.Status != nil {
		pb.status(ext.Status)
	}
	// Parts travel at once and again, so the server must be told the place of each.
	part := ext.Part
	placed := part.Index != "" || part.Offset != "" || part.Range != ""
	if !placed && (part.Operation != "" && part.URL != "" && !pb.onePart || part.URLs == "" && ext.Complete.Parts == "") {
		b.failAt("/part", "part needs index, offset or range, unless it is an operation whose receipts complete lists in order")
	}
	return &pb.Parts
}

func (b *partsBinder) opening(ext *uploadExtension) {
	p, partSize := &b.Places, document.ValueText(string(ext.PartSize))
	b.needs("", map[string]string{"upload-id": ext.UploadID})
	p.Size, p.PartCount = b.slot(b.owner, ext.Size, "/size"), b.slot(b.owner, ext.PartCount, "/part-count")
	p.Digest = b.digest(ext.SHA256, ext.Digest, "/", func(text, field string) descriptor.Place { return b.slot(b.owner, text, field).At })
	b.distinct("", p.Size, p.PartCount, descriptor.Slot{At: p.Digest.At})
	if p.UploadID = b.reading(b.owner, ext.UploadID, "/upload-id"); b.overlapsURLs(p.UploadID) {
		b.failAt("/upload-id", "an upload's id is stored, and a signed URL must not be")
	}
	if b.onePart {
		return
	}
	b.needs("", map[string]string{"part-size": partSize})
	p.MaxParts = int64(ext.MaxParts)
	if fixed, err := strconv.ParseInt(partSize, 10, 64); err != nil {
		p.PartSize = b.reading(b.owner, partSize, "/part-size")
	} else if p.FixedPartSize = fixed; fixed < 1 {
		b.failAt("/part-size", "part-size must be at least 1")
	}
	if p.PartSize.In != 0 && ext.PartCount != "" {
		b.failAt("/part-count", "the parts cannot be counted before the server gives their size; make part-size a number")
	}
	if p.PartSize.In != 0 && ext.MaxParts != 0 {
		b.failAt("/max-parts", "max-parts makes parts larger, which needs a part-size that is a number")
	}
}

// uploadStep binds a request about an open upload. filled are its other places.
func (b *partsBinder) uploadStep(op *operations.Operation, ext stepExtension, field string, sendsBytes bool, filled ...descriptor.Slot) (*contract.Step, descriptor.Step) {
	if len(ext.Carry) == 0 {
		b.needs(field, map[string]string{"upload-id": ext.UploadID})
	}
	step := descriptor.Step{UploadID: b.slot(op, ext.UploadID, field+"/upload-id"), Carry: b.carry(op, ext.Carry, field)}
	filled = append(slices.Clip(filled), step.UploadID)
	for _, carry := range step.Carry {
		filled = append(filled, carry.To)
	}
	b.distinct(field, filled...)
	return b.step(op, field, sendsBytes, filled...), step
}

func (b binder) distinct(field string, filled ...descriptor.Slot) {
	for i, slot := range filled {
		overlaps := func(other descriptor.Slot) bool {
			x, y := slot.At, other.At
			return x == y || x.In == descriptor.InBody && y.In == descriptor.InBody && (jsonptr.Holds(x.Name, y.Name) || jsonptr.Holds(y.Name, x.Name))
		}
		if slot.At.In != 0 && slices.ContainsFunc(filled[:i], overlaps) {
			b.failAt(field, "%s puts two values at %s", jsonptr.Last(b.pointer+field), contract.Expression("request", slot.At))
		}
	}
}
