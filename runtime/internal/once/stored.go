package once

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/detail"
	"github.com/tenaz-go/tenaz/runtime/internal/entry"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/secrets"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/servers"
	"github.com/tenaz-go/tenaz/runtime/internal/settings"
)

// This file turns requests and responses into what the journal keeps, and back.

const largestNamedBody = 256 << 20

// prepareWhole is Session.Prepare with the body in memory, as the journal needs it.
func prepareWhole(ctx context.Context, s *send.Session, step *send.Step, key settings.Key) (*request.Request, *runtime.Error) {
	req, failure := s.Prepare(step, key)
	if failure != nil {
		return nil, failure
	}
	defer req.Close()
	if req.Stream == nil {
		return req, nil
	}
	var body bytes.Buffer
	var err error
	if req.Stream.Len() <= largestNamedBody {
		reader := req.Stream.NewReader()
		stop := context.AfterFunc(ctx, func() { reader.Close() })
		body.Grow(max(int(req.Stream.Len()), 0) + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(reader, largestNamedBody+1))
		stop()
		reader.Close()
	}
	if req.Stream.Len() > largestNamedBody || body.Len() > largestNamedBody {
		return nil, fault.Invalid("Once keeps the request's body, which may have at most 256 MiB")
	}
	if err == nil {
		err = req.Stream.Rewind(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return nil, fault.CancelledUnsent(ctx)
	case err != nil:
		return nil, fault.Invalid("Once needs a body that can be read twice: %w", err)
	}
	req.Close()
	req.Body, req.Stream = body.Bytes(), nil
	return req, nil
}

// inFirstForm returns the request as format 1 wrote it, if that is the one of e.
// Those bytes are what the server may have seen under the key.
func inFirstForm(ctx context.Context, s *send.Session, step send.Step, key settings.Key, e *entry.Entry, content string) *request.Request {
	step.FirstForm = true
	req, failure := prepareWhole(ctx, s, &step, key)
	if failure != nil || req.Key != key.Kept || digest(req, content) != e.Digest {
		return nil
	}
	return req
}

// digest identifies a request, with the content of the upload that it opens, if
// any. Entries hold it, so it is part of their format.
func digest(r *request.Request, content string) string {
	sum := sha256.New()
	for _, text := range [...]string{
		r.Server.Base, r.Op.Method, r.Path, r.Query, r.IfMatch,
		r.HeaderValue("If-None-Match"), r.HeaderValue("If-Unmodified-Since"), r.Op.ID, content,
	} {
		fmt.Fprintf(sum, "%d:%s", len(text), text)
	}
	body := r.Body
	if _, boundary, ok := strings.Cut(r.HeaderValue("Content-Type"), "; boundary="); ok && r.Key == "" {
		body = bytes.ReplaceAll(body, []byte(boundary), nil) // without a key it is random
	}
	sum.Write(body)
	return hex.EncodeToString(sum.Sum(nil))
}

func stored(r *request.Request) *entry.Request {
	header := make(entry.Header, len(r.Header))
	for _, field := range r.Header {
		header[field.Name] = []entry.Text{entry.Text(field.Value)}
	}
	return &entry.Request{
		Method: r.Op.Method, Path: entry.Text(r.Path), Query: entry.Text(r.Query),
		Header: header, IfMatch: entry.Text(r.IfMatch), Body: r.Body, Withheld: len(r.Secrets) > 0,
	}
}

func restoredRequest(op *descriptor.Operation, server *servers.Endpoint, e *entry.Entry) *request.Request {
	kept := e.Request
	req := &request.Request{
		Op: op, Server: server, Path: string(kept.Path), Query: string(kept.Query),
		Header: headerFields(kept.Header), IfMatch: string(kept.IfMatch), Body: kept.Body,
		Key: string(e.Key), Before: runtime.NotSent,
	}
	if op.Retry != descriptor.RetrySafe {
		req.Guard.Op = op
	}
	return req
}

func headerFields(stored entry.Header) []request.HeaderField {
	header := stored.HTTP()
	var fields []request.HeaderField
	for _, name := range slices.Sorted(maps.Keys(header)) {
		fields = append(fields, request.HeaderField{Name: name, Value: response.First(header[name])})
	}
	return fields
}

var credentialHeaders = []string{
	"Set-Cookie", "Set-Cookie2", "Cookie",
	"Authorization", "Proxy-Authorization", "Authentication-Info", "Proxy-Authentication-Info",
}

// receiptOf returns what is kept of a response that took effect, or nil where
// it did not arrive whole.
func receiptOf(answer response.Response, failure *runtime.Error) *entry.Receipt {
	if answer.Status == 0 || failure != nil && failure.Kind != runtime.KindSchema {
		return nil
	}
	header, sessions := answer.Header.Clone(), secrets.SessionParametersOf(answer.Secrets)
	for _, values := range header {
		for i, value := range values {
			values[i] = sessions.OutOfURL(value)
		}
	}
	harmless := func(name string) bool {
		values := strings.Join(header[name], "\n")
		if link, err := url.Parse(values); name == "Location" && err == nil && link.User != nil {
			return false
		}
		return !slices.Contains(credentialHeaders, http.CanonicalHeaderKey(name)) && !slices.ContainsFunc(answer.Secrets, func(s secrets.Secret) bool {
			// A server may renew a credential in its own header, or echo it in another.
			return s.At.In == descriptor.InHeader && strings.EqualFold(s.At.Name, name) || s.StandsIn(values)
		})
	}
	if answer.Original != nil {
		answer.Body = answer.Original // its Content-Type is kept too
	}
	return &entry.Receipt{Status: answer.Status, Header: entry.NewHeader(header, harmless), Body: sessions.OutOfBody(answer.Body)}
}

// keep records that the call of e took effect, and reports whether the entry has a receipt.
// That of a secret answer is left out: a later run asks for it again, as for one that broke off.
func (l *ledger) keep(ctx context.Context, e *entry.Entry, answer response.Response, receipt *entry.Receipt) bool {
	switch {
	case receipt == nil, l.client.IsSecret == nil: // only a client with job URLs follows a link in a receipt
	case l.client.IsSecret(string(e.Operation), string(e.Server), answer):
		receipt = nil
	case len(answer.Redirects) > 0 && !secrets.AnyIn(answer.URL.EscapedPath(), answer.Secrets):
		link := answer.URL.Scheme + "://" + answer.URL.Host + answer.URL.EscapedPath()
		receipt.URL = entry.Text(secrets.SessionParametersOf(answer.Secrets).OutOfURL(link))
	}
	l.succeed(ctx, e, receipt)
	return l.hasReceiptFor(e)
}

// isStandIn reports whether what is kept as a receipt is none.
func isStandIn(op *descriptor.Operation, r *entry.Receipt) bool {
	if r == nil || r.Confirmed {
		return false
	}
	answer := response.Response{Meta: runtime.Meta{Status: r.Status, Header: r.Header.HTTP()}, Body: r.Body}
	reply := response.ReplyFor(op, answer.Status, answer.Header.Get("Content-Type"))
	_ = answer.ToUTF8(reply) // a receipt that reads badly is still one
	return reply == nil || answer.StandIn(op, reply) != nil
}

// receipt answers from an Applied entry, and fills result unless that is nil.
func (l *ledger) receipt(op *descriptor.Operation, result any) (response.Response, *runtime.Error) {
	key, kept := string(l.entry.Key), l.entry.Receipt
	if kept == nil {
		return response.Response{}, fault.Because(&runtime.Error{Kind: runtime.KindInvalid, Outcome: runtime.Applied, Key: key}, errNoReceipt)
	}
	if isStandIn(op, kept) {
		return response.Response{}, fault.Because(&runtime.Error{Kind: runtime.KindSchema, Outcome: runtime.Unknown, Status: kept.Status, Key: key}, runtime.ErrUnsettled)
	}
	answer := response.Response{Meta: runtime.Meta{Status: kept.Status, Header: kept.Header.HTTP(), Key: key, Replayed: true}, Body: kept.Body}
	if answer.Stored, answer.Confirmed = true, kept.Confirmed; kept.URL != "" {
		answer.URL, _ = url.Parse(string(kept.URL)) // keep wrote it from a URL
	}
	answer.ETag = runtime.ETag(answer.Header.Get("Etag"))
	answer.NotModified = kept.Status == http.StatusNotModified
	misfit := answer.ToUTF8(response.ReplyFor(op, kept.Status, answer.Header.Get("Content-Type")))
	answer.TakeETag(op)
	if err := cmp.Or(answer.Decode(op, result), misfit); err != nil {
		failure := fault.Because(&runtime.Error{Kind: runtime.KindSchema, Outcome: runtime.Applied, Status: kept.Status, Key: key}, err)
		detail.Of(failure).Body = func() []byte { return kept.Body }
		return answer, failure
	}
	return answer, nil
}
