package response

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/codec"
	"github.com/tenaz-go/tenaz/runtime/internal/structs"
)

// Encode returns a response that decodes into the result that it is given, which
// it marks as replayed. A stream in the result is read, and replaced.
func Encode(op *descriptor.Operation, result any) (Response, error) {
	fields := reflect.ValueOf(result).Elem()
	meta := structs.Field(fields, "Meta").Addr().Interface().(*runtime.Meta)
	reply := replyOf(op, fields, meta.Status)
	// The result is often that of a read, with a status that the write does not have.
	if statusRank(reply.Status, meta.Status) < 2 {
		declared, _ := strconv.Atoi(strings.ReplaceAll(reply.Status, "X", "0")) // 0 for none, and for the default
		meta.Status = cmp.Or(declared, http.StatusOK)
	}
	meta.Replayed = true
	encoded := Response{Meta: runtime.Meta{Status: meta.Status, Header: http.Header{}}}
	if typed := structs.Field(fields, headersField); typed.IsValid() {
		writeHeaders(encoded.Header, typed)
	}
	if meta.ETag != "" {
		encoded.Header.Set("Etag", string(meta.ETag))
	}
	if reply.Media != "" {
		encoded.Header.Set("Content-Type", reply.Media)
	}
	var err error
	switch field := structs.Field(fields, reply.Field); {
	case !field.IsValid():
	case reply.As == descriptor.AsJSON:
		if encoded.Body, err = codec.Marshal(field.Addr().Interface()); err != nil {
			err = codec.Describe(err, field.Type())
		}
	case field.IsZero():
		// A result's stream is never nil, and the receipt gives an empty one.
		if field.Type() == reflect.TypeFor[io.ReadCloser]() {
			SetField(result, reply.Field, io.ReadCloser(http.NoBody))
		}
	case reply.As == descriptor.AsText:
		encoded.Body = []byte(reflect.Indirect(field).String())
	default:
		stream := field.Interface().(io.ReadCloser)
		defer stream.Close()
		encoded.Body, err = io.ReadAll(stream)
		SetField(result, reply.Field, io.NopCloser(bytes.NewReader(encoded.Body)))
	}
	return encoded, err
}

// replyOf returns the reply that has the field which is set, under status if several do.
func replyOf(op *descriptor.Operation, fields reflect.Value, status int) (best descriptor.Reply) {
	bestRank := -1
	for _, reply := range op.Replies {
		rank := statusRank(reply.Status, status)
		if field := structs.Field(fields, reply.Field); field.IsValid() && !field.IsZero() {
			rank += 4
		}
		if rank > bestRank {
			best, bestRank = reply, rank
		}
	}
	return best
}
