package send

import (
	"net/url"

	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

func callInfo(op *descriptor.Operation) runtime.CallInfo {
	return runtime.CallInfo{Operation: op.ID, Method: op.Method, Path: op.Path}
}

func (a *attempt) info() runtime.AttemptInfo {
	req := a.req
	shown, err := url.Parse(req.Server.Base + req.Path)
	if req.Link != nil {
		shown = &url.URL{Scheme: req.Link.Scheme, Host: req.Link.Host}
	} else if err != nil {
		shown = &url.URL{}
	}
	return runtime.AttemptInfo{CallInfo: callInfo(req.Op), URL: shown, Number: a.Number, Header: a.observed}
}
