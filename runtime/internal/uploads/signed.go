package uploads

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/internal/fault"
	"github.com/tenaz-go/tenaz/runtime/internal/request"
	"github.com/tenaz-go/tenaz/runtime/internal/response"
	"github.com/tenaz-go/tenaz/runtime/internal/send"
	"github.com/tenaz-go/tenaz/runtime/internal/transfer"
	"github.com/tenaz-go/tenaz/runtime/internal/verdict"
	"github.com/tenaz-go/tenaz/runtime/internal/wire"
)

// ErrURLRefused is upload.ErrURLRefused.
var ErrURLRefused = errors.New("the signed URL of a part was refused, and may have expired")

var errNoURLs = errors.New("only the opening of an upload gives signed URLs")

// signedURLs are those of the opening response. They live only as long as the call.
type signedURLs struct {
	given []*url.URL
	stale atomic.Bool // one has been refused, and all are of one age
}

// refusalsOfAURL are how stores answer a signature that has expired.
var refusalsOfAURL = []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}

// gatherURLs fails unless each missing part has a URL, or can be given one.
func (u *partsUpload) gatherURLs() error {
	at, count := u.Part.URLs, u.division.count()
	if at.In == 0 || int64(len(u.receipts.all)) == count {
		return nil
	}
	if u.answer != nil {
		list := valueAt(u.answer, at)
		items := slices.Collect(wire.Items(list))
		if list != nil && list.Kind() != '[' {
			items = [][]byte{list}
		}
		for _, item := range items {
			text, _ := wire.Text(wire.Find(item, u.Part.URLInItem))
			link, err := linkIn(u.answer, at, text)
			if err != nil {
				return err
			}
			u.urls.given = append(u.urls.given, link)
		}
	}
	switch given := int64(len(u.urls.given)); {
	case given >= count, u.Part.URL.In != 0:
		return nil
	case u.answer == nil:
		return fault.Invalid("the upload cannot be resumed: %w", errNoURLs)
	default:
		return transfer.Errorf(runtime.KindProtocol, "the source has %d parts, and the server gave %d URLs: %w", count, given, errNoURLs)
	}
}

// linkIn never quotes the text, as the error of url.Parse does.
func linkIn(answer *response.Response, at descriptor.Place, text string) (*url.URL, error) {
	link, err := answer.URL.Parse(text)
	if text == "" || err != nil {
		return nil, transfer.Unusable(answer, at, "URL for a part")
	}
	return link, nil
}

// putToURL sends a part to its signed URL, and to a new one if that is refused.
func (u *partsUpload) putToURL(ctx context.Context, p *part) (response.Response, error) {
	inHeader := func(v request.Value) bool { return v.At.In == descriptor.InHeader }
	headers := slices.DeleteFunc(u.valuesOf(p), func(v request.Value) bool { return !inHeader(v) })
	renewable := u.Part.URL.In != 0
	for asked := 0; ; {
		var link *url.URL
		giver := u.answer
		if p.n < int64(len(u.urls.given)) && (!renewable || !u.urls.stale.Load()) {
			link = u.urls.given[p.n]
		} else {
			asked++
			var err error
			if giver, err = u.run(ctx, u.Part.Step, verdict.RepeatPart, slices.DeleteFunc(u.valuesOf(p), inHeader)...); err != nil {
				return response.Response{}, err
			}
			text, _ := giver.Lookup(u.Part.URL)
			if link, err = linkIn(giver, u.Part.URL, text); err != nil {
				return response.Response{}, err
			}
		}
		step := u.putStep(p, link, headers)
		step.Earlier = giver.Secrets
		answer, err := u.store(ctx, p, step)
		failure, ok := errors.AsType[*runtime.Error](err)
		if !ok || failure.Kind != runtime.KindAPI || !slices.Contains(refusalsOfAURL, failure.Status) {
			return answer, err
		}
		u.urls.stale.Store(true)
		switch failure = fault.Because(failure, ErrURLRefused); {
		case !renewable:
			return answer, fault.Because(failure, errNoURLs)
		case asked > 1 || !u.session.SpendRepeat():
			return answer, failure
		}
		u.session.LogRepeat(ctx, failure, 0)
	}
}

func (u *partsUpload) putStep(p *part, link *url.URL, headers []request.Value) send.Step {
	own, _ := u.session.Operation()
	return send.Step{
		Operation: &descriptor.Operation{ID: own.ID, Method: http.MethodPut, Servers: own.Servers, Retry: descriptor.RetrySafe},
		URL:       link, Signed: true, Values: headers,
		Body: u.source.body(p.offset, p.end, ""), Repeat: verdict.RepeatPart,
		// Some kinds of signature cover the type, and the signer was told none.
		Adjust: func(header http.Header, _ *url.URL, _ bool) { header.Del("Content-Type") },
	}
}
