package runtime

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// This file turns requests and responses into what the journal keeps, and back.

const largestNamedBody = 256 << 20

// prepareWhole is prepare with the body in memory, as the journal needs it.
func (s *Session) prepareWhole(ctx context.Context, step *Step, key givenKey) (*request, *Error) {
	req, failure := s.prepare(step, key)
	if failure != nil {
		return nil, failure
	}
	defer req.close()
	if req.stream == nil {
		return req, nil
	}
	var body bytes.Buffer
	var err error
	if req.stream.Len() <= largestNamedBody {
		reader := req.stream.NewReader()
		stop := context.AfterFunc(ctx, func() { reader.Close() })
		body.Grow(max(int(req.stream.Len()), 0) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(reader, largestNamedBody+1))
		stop()
		reader.Close()
	}
	if req.stream.Len() > largestNamedBody || body.Len() > largestNamedBody {
		return nil, invalid("Once keeps the request's body, which may have at most 256 MiB")
	}
	if err == nil {
		err = req.stream.Rewind(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return nil, NewError(KindTransport, NotSent, contextError(ctx))
	case err != nil:
		return nil, invalid("Once needs a body that can be read twice: %w", err)
	}
	req.close()
	req.body, req.stream = body.Bytes(), nil
	return req, nil
}

// digest identifies a request, with the content of the upload that it opens, if
// any. Entries hold it, so it is part of their format.
func (r *request) digest(content string) string {
	sum := sha256.New()
	for _, text := range [...]string{
		r.server.base, r.op.Method, r.path, r.query, r.ifMatch,
		r.headerValue("If-None-Match"), r.headerValue("If-Unmodified-Since"), r.op.ID, content,
	} {
		fmt.Fprintf(sum, "%d:%s", len(text), text)
	}
	body := r.body
	if _, boundary, ok := strings.Cut(r.headerValue("Content-Type"), "; boundary="); ok && r.key == "" {
		body = bytes.ReplaceAll(body, []byte(boundary), nil) // without a key it is random
	}
	sum.Write(body)
	return hex.EncodeToString(sum.Sum(nil))
}

func (r *request) headerValue(name string) string {
	if i := r.headerIndex(name); i >= 0 {
		return r.header[i].value
	}
	return ""
}

func (r *request) stored() *entry.Request {
	header := make(entry.Header, len(r.header))
	for _, field := range r.header {
		header[field.name] = []entry.Text{entry.Text(field.value)}
	}
	return &entry.Request{
		Method: r.op.Method, Path: entry.Text(r.path), Query: entry.Text(r.query),
		Header: header, IfMatch: entry.Text(r.ifMatch), Body: r.body, Withheld: len(r.secrets) > 0,
	}
}

func restoredRequest(op *Operation, server *endpoint, e *entry.Entry) *request {
	kept := e.Request
	req := &request{
		op: op, server: server, path: string(kept.Path), query: string(kept.Query),
		header: headerFields(kept.Header), ifMatch: string(kept.IfMatch), body: kept.Body,
		key: string(e.Key), before: NotSent,
	}
	if op.Retry != RetrySafe {
		req.guard.op = op
	}
	return req
}

func headerFields(stored entry.Header) []headerField {
	header := stored.HTTP()
	var fields []headerField
	for _, name := range slices.Sorted(maps.Keys(header)) {
		fields = append(fields, headerField{name, first(header[name])})
	}
	return fields
}

var credentialHeaders = []string{
	"Set-Cookie", "Set-Cookie2", "Cookie",
	"Authorization", "Proxy-Authorization", "Authentication-Info", "Proxy-Authentication-Info",
}

// receiptOf returns what is kept of a response that took effect, or nil where
// it did not arrive whole.
func receiptOf(answer Answer, failure *Error) *entry.Receipt {
	if answer.Status == 0 || failure != nil && failure.Kind != KindSchema {
		return nil
	}
	harmless := func(name string) bool {
		values := strings.Join(answer.Header[name], "\n")
		return !slices.Contains(credentialHeaders, http.CanonicalHeaderKey(name)) && !slices.ContainsFunc(answer.secrets, func(s secret) bool {
			// A server may renew a credential in its own header, or echo it in another.
			return s.at.In == InHeader && strings.EqualFold(s.at.Name, name) ||
				secrets{s.token, wire.Escape(s.token)}.redact(values) != values
		})
	}
	return &entry.Receipt{Status: answer.Status, Header: entry.NewHeader(answer.Header, harmless), Body: answer.Body}
}

// hasStandIn reports whether what e keeps as a receipt is none.
func hasStandIn(op *Operation, e *entry.Entry) bool {
	if e.Receipt == nil {
		return false
	}
	answer := Answer{Meta: Meta{Status: e.Receipt.Status, Header: e.Receipt.Header.HTTP()}, Body: e.Receipt.Body}
	reply := op.replyFor(answer.Status, answer.Header.Get("Content-Type"))
	return reply == nil || answer.standIn(op, reply) != nil
}

// receipt answers from an Applied entry, and fills result unless that is nil.
func (l *ledger) receipt(op *Operation, result any) (Answer, *Error) {
	key, kept := string(l.entry.Key), l.entry.Receipt
	if kept == nil {
		return Answer{}, &Error{Kind: KindInvalid, Outcome: Applied, Key: key, cause: errNoReceipt}
	}
	if hasStandIn(op, l.entry) {
		return Answer{}, &Error{Kind: KindSchema, Outcome: Unknown, Status: kept.Status, Key: key, cause: errOtherBody, unsettled: true}
	}
	answer := Answer{Meta: Meta{Status: kept.Status, Header: kept.Header.HTTP(), Key: key, Replayed: true}, Body: kept.Body}
	answer.ETag = ETag(answer.Header.Get("Etag"))
	answer.takeETag(op)
	if err := answer.decode(op, result); err != nil {
		return Answer{}, &Error{Kind: KindSchema, Outcome: Applied, Status: kept.Status, Key: key, cause: err}
	}
	return answer, nil
}
