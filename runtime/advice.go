package runtime

import "net/http"

var adviceByStatus = map[int]string{
	http.StatusNotModified:           "The copy that you hold is current; use it.",
	http.StatusBadRequest:            "Correct the malformed JSON, length, ETag or idempotency key.",
	http.StatusUnauthorized:          "Check that the credential is for this account and neither expired nor revoked; do not retry in a loop.",
	http.StatusForbidden:             "Use a credential that has the scope this operation needs.",
	http.StatusNotFound:              "Check the id and the environment; another account's resources look absent too.",
	http.StatusRequestTimeout:        "The server gave up reading the request; confirm the state before sending it again.",
	http.StatusConflict:              "Decide on the code: the conflict may be of state, capacity, quota or idempotency key.",
	http.StatusPreconditionFailed:    "Read the resource again and review the change before using its new ETag.",
	http.StatusRequestEntityTooLarge: "Reduce the request: send fewer bytes or fewer items.",
	http.StatusUnsupportedMediaType:  "Send the media type that the operation expects, such as application/json, uncompressed.",
	http.StatusUnprocessableEntity:   "Correct the fields and their format; the same request will fail again.",
	http.StatusPreconditionRequired:  "Read the resource and send its ETag in If-Match.",
	http.StatusTooManyRequests:       "Wait for Retry-After and lower the concurrency.",
	http.StatusServiceUnavailable:    "Wait for Retry-After, keep the idempotency key for the next try, and report the failure.",
}

var adviceByKind = map[Kind]string{
	KindInvalid:   "Correct the call; it will fail again as it is.",
	KindSchema:    "The response does not fit the API's document; correct the document and generate the client again.",
	KindProtocol:  "The server, or a proxy on the way, does not behave as declared.",
	KindIntegrity: "The content changed or is damaged; check its source and start again.",
	KindStorage:   "Check the local storage: its space, permissions and health.",
}

func (e *Error) advice() string {
	switch {
	case e.Kind == KindAPI && adviceByStatus[e.Status] != "":
		return adviceByStatus[e.Status]
	case e.Kind == KindAPI && e.Status < http.StatusBadRequest:
		return "The server redirected the request; check the base URL, and the state before sending it again."
	case adviceByKind[e.Kind] != "":
		return adviceByKind[e.Kind]
	case e.Outcome == NotSent:
		return "Nothing was sent; check the address, the network and the credential's source, then try again."
	case e.Outcome == Rejected:
		return "The server refused the request; decide on the status and the code."
	case e.Outcome == Applied:
		return "The call took effect but its response was lost; read the resource instead of making the call anew."
	case e.Key != "":
		return "The call may have taken effect; send it again only with ResumeKey and this error's Key."
	}
	return "The call may have taken effect; confirm the state before sending it again."
}
