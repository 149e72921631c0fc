package reliability

import (
	"net/http"
	"time"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
	"github.com/tenaz-go/tenaz/golden/interop/compare/rivals"
)

const (
	withKeys    = Shop | Stripe
	withoutKeys = Shop | OpenAI
	everywhere  = Shop | Stripe | OpenAI
)

// Scenarios are the rows of the tables. A call is a POST, with a key where the
// API takes one, and its fault strikes once, unless the name says otherwise.
var Scenarios = []Scenario{
	{"Response lost after commit", withKeys, post(keyed, artifactsserver.LoseResponse)},
	{"Response lost after commit, POST with no key", withoutKeys, post(unkeyed, artifactsserver.LoseResponse)},
	{"Response stalls in its body", Shop, stalledBody},
	{"429 with `Retry-After: 2`", withKeys, busyFor(keyed, http.StatusTooManyRequests, 2*time.Second)},
	{"429 with `Retry-After: 2`, POST with no key", withoutKeys, busyFor(unkeyed, http.StatusTooManyRequests, 2*time.Second)},
	{"429 with `Retry-After: 3600`", everywhere, longWait},
	{"429 for a lock that timed out", Stripe, post(keyed, refuse(http.StatusTooManyRequests, "lock_timeout", "Stripe-Should-Retry", "true"))},
	{"503 with `Retry-After: 2`", everywhere, busyFor(keyed, http.StatusServiceUnavailable, 2*time.Second)},
	{"503 on a GET", everywhere, func(t *trial) error { return t.first(refuse(http.StatusServiceUnavailable, "overloaded")).getOrder() }},
	{"500 before commit", withoutKeys, post(keyed, refuse(http.StatusInternalServerError, "server_error"))},
	{"500 after commit, and no key is kept", withoutKeys, failedAfterCommit},
	{"412 on a PUT", Shop, staleWrite},
	{"401 to an expired token", Shop, expiredToken},

	{"Response lost, then 409 while the first try runs", withKeys,
		post(keyed, artifactsserver.LoseResponse, refuse(http.StatusConflict, "idempotency_key_in_use"))},
	{"Response lost, and the replay is a 409", Shop, replayedAsConflict},
	{"503 after commit, and the key expires during `Retry-After`", Shop, expiringKey},
	{"Response lost, token renewed, keys kept by credential", Shop, renewedToken(rivals.Bearer)},
	{"The same, with the token added by `oauth2.Transport`", Shop, renewedToken(rivals.OAuthTransport)},
	{"402 stored under the key, and the call made again", withKeys, storedRefusal("")},
	{"402 stored, and a key that the caller derives", withKeys, storedRefusal(derivedKey)},

	{"Process killed in mid-call and run again", withKeys, killed(rerun{journal: true})},
	{"Killed, with a key that the caller derives", withKeys, killed(rerun{key: derivedKey})},
	{"Killed, and run again with a new token, keys kept by credential", Shop, killed(rerun{journal: true, key: derivedKey, renewed: true})},
	{"Killed, POST with no key", withoutKeys, killed(rerun{journal: true, unkeyed: true})},

	{"HTTP/2 stream refused, POST with no key", Shop, overHTTP2(refuseStream)},
	{"HTTP/2 GOAWAY before the stream, POST with no key", Shop, overHTTP2(goAway)},
	{"HTTP/2 stream reset after commit, POST with no key", Shop, overHTTP2(resetAfterCommit)},

	{"HTML from a proxy, with 502", everywhere, post(keyed, html(http.StatusBadGateway))},
	{"HTML from a proxy, with 200", everywhere, post(keyed, html(http.StatusOK))},
	{"`{}` from a gateway, with 200", everywhere, post(keyed, hollow("{}"))},
	{"An error envelope, with 200", everywhere, post(keyed, refuse(http.StatusOK, "server_error"))},
	{"POST redirected with 307", everywhere, post(keyed, redirect(http.StatusTemporaryRedirect, ""))},
	{"POST redirected with 301", Shop, movedWrite},

	{"GET redirected to another host, bearer token", everywhere, elsewhere("localhost", rivals.Bearer)},
	{"GET redirected to another port, bearer token", everywhere, elsewhere("127.0.0.1", rivals.Bearer)},
	{"GET redirected to another host, key in a header", Shop, elsewhere("localhost", rivals.HeaderKey)},
	{"GET redirected to another host, token added by `oauth2.Transport`", Shop, elsewhere("localhost", rivals.OAuthTransport)},
	{"Every connection lost, key in the query", Shop, func(t *trial) error {
		t.setup.Scheme = rivals.QueryKey
		return t.every(artifactsserver.LoseRequest).getOrder()
	}},

	{"A list's second page is cut", everywhere, list(artifactsserver.CutResponse(40))},
	{"A list's second page is `{}`, with 200", everywhere, list(hollow("{}"))},
	{"A chat stream closes before `[DONE]`", OpenAI, closedEarly(rivals.StreamChat, chatEvents)},
	{"A response's stream closes before its last event", OpenAI, closedEarly(rivals.StreamResponse, responseEvents)},

	{"Download cut", Shop, download(artifactsserver.CutResponse(blobSize / 2))},
	{"Download corrupted", Shop, download(artifactsserver.FlipByte(blobSize / 2))},
	{"Download with no digest, cut", Shop, undescribed(1)},
	{"The same, and replaced, on a store that ignores `If-Range`", Shop, undescribed(2)},
}
