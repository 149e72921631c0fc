package uploads

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
)

const (
	tusVersion      = "1.0.0"
	tusMedia        = "application/offset+octet-stream"
	defaultTusBlock = 8 << 20
	// tus cannot show what it has stored, so the source's digest goes into the
	// upload's metadata, for Resume to compare. Later releases must read it.
	digestMetadata = "tenaz-sha256"

	statusChecksumMismatch = 460
)

// tusChecksums are in order of preference.
var tusChecksums = []string{"sha256", "sha512", "sha1", "md5"}

// tus is the protocol tus 1.0, with its extensions creation, termination and
// checksum.
type tus struct{}

func header(name string, value any) request.Value {
	return request.Value{At: transfer.Header(name), Value: value}
}

// withheld keeps out of a request what the document may declare for the opening one.
func withheld(names ...string) []request.Value {
	var values []request.Value
	for _, name := range append(names, "Upload-Defer-Length", "Upload-Offset", "Upload-Checksum", "Content-Length", "Content-Type") {
		values = append(values, header(name, nil))
	}
	return values
}

func (tus) opening(j *job) send.Step {
	metadata := digestMetadata + " " + base64.StdEncoding.EncodeToString([]byte(j.source.identity()))
	if given, _ := j.session.Argument(transfer.Header("Upload-Metadata")).(string); given != "" {
		metadata = given + "," + metadata
	}
	return send.Step{
		Values: append(withheld(),
			header("Tus-Resumable", tusVersion), header("Upload-Length", j.source.size), header("Upload-Metadata", metadata)),
		// What WithHeader gives is no value, as values reach the journal.
		Adjust: func(header http.Header, _ *url.URL, _ bool) {
			if extra := j.session.ExtraHeader("Upload-Metadata"); extra != "" {
				header.Set("Upload-Metadata", extra+","+metadata)
			}
		},
	}
}

func (tus) algorithms() []string { return []string{ownAlgorithm} }

// An upload of no bytes is complete as soon as it exists.
func (tus) publishesOnOpening(j *job) bool { return j.source.size == 0 }

func (tus) identify(opened *response.Response) (string, error) {
	location := opened.Header.Get("Location")
	link, err := opened.URL.Parse(location)
	if location == "" || err != nil {
		return "", transfer.Unusable(opened, transfer.Header("Location"), "URL")
	}
	return link.String(), nil
}

func (tus) deletion(j *job) (send.Step, error) {
	t, err := newTusUpload(j)
	if err != nil {
		return send.Step{}, err
	}
	return t.step(http.MethodDelete, nil), nil
}

func (tus) finish(ctx context.Context, j *job, opened *response.Response, result any) error {
	t, err := newTusUpload(j)
	if err != nil {
		return err
	}
	if opened != nil {
		t.last = *opened
	} else if err := t.locate(ctx, j.source.size); err != nil {
		return err
	} else if t.isWhole() && j.named != nil && j.named.Spoilt {
		return transfer.Errorf(runtime.KindAPI, "%w", errSpoilt)
	}
	j.advance(t.offset)
	if t.offset < j.source.size {
		if err := t.chooseChecksum(ctx); err != nil {
			return err
		}
	}
	for !t.isWhole() {
		if err := t.patch(ctx); err != nil {
			return err
		}
		if gained := t.offset - j.done; gained > 0 {
			j.session.Transferred(gained)
			j.advance(gained)
		}
	}
	t.last.Key, t.last.Body = j.key, nil
	j.last = t.last
	setReceipt(result, t.last.Meta, t.link.String())
	return nil
}

// tusUpload is the conversation about one open upload.
type tusUpload struct {
	*job
	endpoint, link *url.URL
	checksum       string // empty for none
	offset         int64  // as the server last said
	sent           int64  // the furthest that this call has gone
	resumed        bool   // an earlier call has worked on the upload
	deferred       bool   // the server has still to be told the length
	last           response.Response
}

func (t *tusUpload) isWhole() bool { return t.offset == t.source.size && !t.deferred }

var errUnchecked = errors.New("the last bytes were answered with an error, so that a full offset would prove no success")

var errSpoilt = fmt.Errorf("the server has all the bytes, but answered the last with an error: %w", runtime.ErrUnsettled)

func newTusUpload(j *job) (*tusUpload, error) {
	endpoint, err := j.session.URL()
	if err != nil {
		return nil, err
	}
	// A bare id is the last segment of a URL beneath the endpoint.
	link, err := endpoint.JoinPath("/").Parse(j.id)
	if err != nil {
		return nil, fault.Invalid("the id of a tus upload is its URL")
	}
	return &tusUpload{job: j, endpoint: endpoint, link: link}, nil
}

// step makes a request that the document need not declare. It has the opening
// operation's server, credentials, headers and error envelope.
func (t *tusUpload) step(method string, headers map[string]string) send.Step {
	own, params := t.session.Operation()
	return send.Step{
		Operation: &descriptor.Operation{
			ID: own.ID, Method: method, Servers: own.Servers, Security: own.Security, Errors: own.Errors, Repeats: own.Repeats, Retry: descriptor.RetrySafe,
		},
		Params: params,
		Values: withheld("Tus-Resumable", "Upload-Length", "Upload-Metadata", "Upload-Concat"),
		URL:    t.link,
		Adjust: func(header http.Header, _ *url.URL, _ bool) {
			header.Set("Tus-Resumable", tusVersion)
			for name, value := range headers {
				header.Set(name, value)
			}
		},
		// The server may still be busy with a request that was cut.
		Busy: []int{http.StatusLocked},
	}
}

// locate asks how far the upload is, which cannot be past limit.
func (t *tusUpload) locate(ctx context.Context, limit int64) error {
	answer, err := t.session.Run(ctx, t.step(http.MethodHead, nil))
	if err != nil {
		return err
	}
	length, digest := answer.Header.Get("Upload-Length"), metadataValue(answer.Header, digestMetadata)
	if length != "" && length != decimal(t.source.size) || digest != "" && digest != t.source.identity() {
		return transfer.Errorf(runtime.KindIntegrity, "the upload was opened for other content than the source")
	}
	// tus has HEAD give the length wherever the server knows it. Without one, no offset is the end.
	t.deferred = length == "" && answer.Header.Get("Upload-Defer-Length") == "1"
	if length == "" && !t.deferred && digest == "" && !t.opened {
		return transfer.Unusable(&answer, transfer.Header("Upload-Length"), "length")
	}
	if err := t.moveTo(&answer, 0, limit); err != nil {
		return err
	}
	t.resumed, t.unseen = t.resumed || t.unseen, t.unseen && t.isWhole()
	return nil
}

func (t *tusUpload) moveTo(answer *response.Response, least, most int64) error {
	at := transfer.Header("Upload-Offset")
	offset, err := transfer.Count(answer, at, least, "possible offset")
	if err != nil || offset > most {
		return transfer.Unusable(answer, at, "possible offset")
	}
	t.offset, t.sent, t.last = offset, max(t.sent, offset), *answer
	return nil
}

func (t *tusUpload) chooseChecksum(ctx context.Context) error {
	offered := t.last.Header
	if offered.Get("Tus-Checksum-Algorithm") == "" {
		step := t.step(http.MethodOptions, nil)
		step.URL, step.Adjust = t.endpoint, nil
		answer, err := t.session.Run(ctx, step)
		// A server or proxy need not know OPTIONS.
		if failure, ok := errors.AsType[*runtime.Error](err); ok && failure.Kind != runtime.KindAPI {
			return err
		}
		offered = answer.Header
	}
	algorithms := listIn(offered, "Tus-Checksum-Algorithm")
	if i := slices.IndexFunc(tusChecksums, func(name string) bool { return slices.Contains(algorithms, name) }); i >= 0 {
		t.checksum = tusChecksums[i]
	}
	return nil
}

// patch sends the block at the offset, and moves the offset to where the server is.
func (t *tusUpload) patch(ctx context.Context) error {
	start := t.offset
	end := start + min(cmp.Or(t.session.Transfer().BlockSize, defaultTusBlock), t.source.size-start)
	// The last byte completes the upload, so this is the last chance.
	if end == t.source.size && t.sent < end {
		if err := t.source.checkUnchanged(ctx); err != nil {
			return err
		}
	}
	headers := map[string]string{"Upload-Offset": decimal(start)}
	if t.deferred {
		headers["Upload-Length"] = decimal(t.source.size)
	}
	if t.checksum != "" {
		sum, err := t.source.digestOf(ctx, t.checksum, start, end)
		if err != nil {
			return err
		}
		headers["Upload-Checksum"] = t.checksum + " " + base64.StdEncoding.EncodeToString(sum)
	}
	t.sent = max(t.sent, end)

	step := t.step(http.MethodPatch, headers)
	step.Body, step.Repeat = t.source.body(start, end, tusMedia), verdict.RepeatPart
	// In tus a conflict says only that the offset has moved.
	step.Busy = append(step.Busy, http.StatusConflict)
	answer, err := t.run(ctx, step, end == t.source.size)
	if failure, ok := errors.AsType[*runtime.Error](err); ok && failure.Status == statusChecksumMismatch {
		failure = fault.Because(failure, errors.New("the block was damaged on its way"))
		failure.Kind = runtime.KindIntegrity
		return failure
	}
	if err != nil || answer.Status == 0 {
		return err
	}
	t.deferred = false
	return t.moveTo(&answer, min(start+1, end), end)
}

// run sends a block, and after a failure goes on from where the server is. An
// answer with no status says that the offset has moved.
func (t *tusUpload) run(ctx context.Context, step send.Step, isLast bool) (response.Response, error) {
	start, deferred := t.offset, t.deferred
	// A server stores the bytes first, and can fail in what it then does with them.
	var spoilt *runtime.Error
	asked := false // the failure is that of asking for the offset
	note := func(failure *runtime.Error) error {
		// A request of an earlier call is still at work, and may be the last.
		t.mayHavePublished = t.mayHavePublished || t.resumed && slices.Contains(step.Busy, failure.Status)
		if !isLast || failure.Status < http.StatusBadRequest || slices.Contains(step.Busy, failure.Status) {
			return nil
		}
		if spoilt = failure; t.named == nil || isOfGateway(failure) {
			return nil
		}
		return t.named.Spoil(ctx)
	}
	step.BeforeRepeat = func(ctx context.Context, last *runtime.Error) (bool, error) {
		limit := t.sent
		if t.named != nil {
			limit = t.source.size // another process may be sending it too
		}
		t.mayHavePublished = t.mayHavePublished || isLast && last.Outcome == runtime.Unknown
		if err := note(last); err != nil {
			return false, err
		}
		err := t.locate(ctx, limit)
		switch asked = err != nil; {
		case spoilt != nil && isOfGateway(spoilt) && (err != nil || t.isWhole()):
			return false, spoilt
		case err != nil && spoilt != nil:
			return false, fault.Because(spoilt, errUnchecked)
		case err != nil:
			return false, err
		case spoilt != nil && t.isWhole():
			t.mayHavePublished = true
			return false, fault.Because(spoilt, errSpoilt)
		case spoilt != nil && t.named != nil:
			if err := t.named.Conclude(ctx); err != nil {
				return false, err
			}
		}
		spoilt = nil
		return t.offset != start || t.deferred != deferred, nil
	}
	run := t.session.Run
	if isLast {
		run = t.publish
	}
	answer, err := run(ctx, step)
	if failure, ok := errors.AsType[*runtime.Error](err); ok && spoilt == nil && !asked {
		if note(failure) != nil || spoilt != nil && failure.Outcome == runtime.Unknown && t.named == nil && !isOfGateway(failure) {
			return answer, fault.Because(failure, errUnchecked)
		}
	}
	return answer, err
}

// isOfGateway reports whether a status stands for the server's answer rather than
// being it. A later call may then go by the offset, as after a lost response.
func isOfGateway(failure *runtime.Error) bool {
	return failure.Status >= http.StatusBadGateway && failure.Status <= http.StatusGatewayTimeout
}

func listIn(header http.Header, name string) []string {
	members := strings.Split(strings.Join(header.Values(name), ","), ",")
	for i, member := range members {
		members[i] = strings.TrimSpace(member)
	}
	return members
}

func metadataValue(header http.Header, key string) string {
	for _, pair := range listIn(header, "Upload-Metadata") {
		if encoded, ok := strings.CutPrefix(pair, key+" "); ok {
			value, _ := base64.StdEncoding.DecodeString(encoded)
			return string(value)
		}
	}
	return ""
}

// setReceipt fills an upload.Receipt.
func setReceipt(result any, meta runtime.Meta, link string) {
	response.SetMeta(result, meta)
	response.SetField(result, "URL", link)
}
