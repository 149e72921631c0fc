package uploads

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// handle is what later requests need of the opening response. Where that is more
// than the server's id, upload.ID holds all of it, written as a query: so Resume
// and Abort need nothing else, in any process. Later releases must read it.
type handle struct {
	id       string
	partSize int64      // or 0
	carried  url.Values // the JSON of each, by the name of its place
}

const handlePrefix, partSizeName = "id=", "part-size"

func (p inParts) carries() []descriptor.Carry {
	return slices.Concat(p.Part.Carry, p.Describe.Carry, p.Status.Carry, p.Complete.Carry, p.Abort.Carry)
}

// carriesPartSize reports whether Resume needs a size that only the opening tells.
func (p inParts) carriesPartSize() bool {
	return p.PartSize.In != 0 && p.Status.PartSize.In == 0 && p.Describe.Operation == nil && p.keepsReceipts()
}

func (p inParts) identify(opened *response.Response) (string, error) {
	id, _ := opened.Lookup(p.UploadID)
	if id == "" {
		return "", transfer.Unusable(opened, p.UploadID, "upload id")
	}
	more := url.Values{}
	for _, carry := range p.carries() {
		value := valueAt(opened, carry.From)
		if value == nil {
			return "", transfer.Unusable(opened, carry.From, "value to carry")
		}
		more.Set(carriedName(carry.From), string(value))
	}
	if p.carriesPartSize() {
		size, _ := opened.Lookup(p.PartSize)
		more.Set(partSizeName, size)
	}
	if len(more) == 0 {
		return id, nil
	}
	return strings.ReplaceAll(handlePrefix+url.QueryEscape(id)+"&"+more.Encode(), "+", "%20"), nil
}

func carriedName(from descriptor.Place) string {
	if from.In == descriptor.InBody {
		return "body" + from.Name
	}
	return "header." + strings.ToLower(from.Name)
}

func (p inParts) handleOf(id string) handle {
	// The journal puts credentials back as they are, with any plus in them.
	values, err := url.ParseQuery(strings.ReplaceAll(id, "+", "%2B"))
	if err != nil || !strings.HasPrefix(id, handlePrefix) || len(p.carries()) == 0 && !p.carriesPartSize() {
		return handle{id: id}
	}
	size, _ := transfer.Whole(values.Get(partSizeName))
	return handle{values.Get("id"), max(size, 0), values}
}

var errPartOfID = fault.Invalid("this API needs more than the server's id of an upload; give the whole of what upload.ID returns")

// values returns what a step takes from the handle.
func (h handle) values(step descriptor.Step) ([]request.Value, error) {
	values := fill(step.UploadID, h.id)
	for _, carry := range step.Carry {
		value := runtime.RawJSON(h.carried.Get(carriedName(carry.From)))
		switch text, isText := wire.Text(value); {
		case !value.IsValid():
			return nil, errPartOfID
		case isText && !carry.JSON:
			values = append(values, fill(carry.To, text)...)
		default:
			values = append(values, request.Value{At: carry.To.At, Value: value})
		}
	}
	return values, nil
}

// valueAt returns the JSON at a place, a header as a string, or nil for none or null.
func valueAt(answer *response.Response, at descriptor.Place) runtime.RawJSON {
	if at.In == descriptor.InBody {
		return unlessNull(answer.JSON(at.Name))
	}
	text, ok := answer.Lookup(at)
	if value, err := codec.Marshal(text); ok && err == nil {
		return value
	}
	return nil
}

// unlessNull returns a copy, so that the body around the value can be let go.
func unlessNull(value runtime.RawJSON) runtime.RawJSON {
	if value.Kind() == 'n' || !value.IsValid() {
		return nil
	}
	return bytes.Clone(bytes.TrimSpace(value))
}
