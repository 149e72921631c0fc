package artifactsserver

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
)

// Fault stands between a client and the handler next, for one request.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Faulty passes each request to next through the fault that choose returns for
// it, or directly where that is nil. Requests may call choose concurrently.
func Faulty(next http.Handler, choose func(*http.Request) Fault) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := choose(r); fault != nil {
			fault(w, r, next)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// LoseResponse lets the request take effect and closes the connection unanswered.
func LoseResponse(_ http.ResponseWriter, r *http.Request, next http.Handler) {
	discarded := httptest.NewRecorder()
	discarded.Body = nil
	next.ServeHTTP(discarded, r)
	panic(http.ErrAbortHandler)
}

// LoseRequest closes the connection before the request has any effect.
func LoseRequest(http.ResponseWriter, *http.Request, http.Handler) {
	panic(http.ErrAbortHandler)
}

// IgnoreRange hides the Range header, as some proxies do.
func IgnoreRange(w http.ResponseWriter, r *http.Request, next http.Handler) {
	r.Header.Del("Range")
	next.ServeHTTP(w, r)
}

// Refuse answers with status and the API's envelope.
func Refuse(status int) Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body) // an unread body could reset the connection
		refusal{status, "UNAVAILABLE", "The request was refused on the way."}.write(w)
	}
}

// CutRequest breaks the connection after n bytes of the request's body.
func CutRequest(n int64) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Body = &cutBody{r.Body, n}
		LoseResponse(w, r, next)
	}
}

type cutBody struct {
	io.ReadCloser
	left int64
}

func (b *cutBody) Read(p []byte) (int, error) {
	if b.left == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	n, err := b.ReadCloser.Read(p[:min(int64(len(p)), b.left)])
	b.left -= int64(n)
	return n, err
}

// Rewrite lets change alter the whole response before it is sent. Content-Length
// stays as the handler set it.
func Rewrite(change func(*httptest.ResponseRecorder)) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		response := httptest.NewRecorder()
		next.ServeHTTP(response, r)
		change(response)
		for name, values := range response.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(response.Code)
		_, _ = response.Body.WriteTo(w) // fails only when the client has gone
	}
}

// CutResponse breaks the connection after n bytes of the response's body, and
// always before its end.
func CutResponse(n int) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		empty := false
		Rewrite(func(response *httptest.ResponseRecorder) {
			empty = response.Body.Len() == 0
			response.Body.Truncate(max(0, min(n, response.Body.Len()-1)))
		})(w, r, next)
		if !empty {
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}
}

// FlipByte inverts the byte of the response's body at n, modulo its length.
func FlipByte(n int) Fault {
	return Rewrite(func(response *httptest.ResponseRecorder) {
		if body := response.Body.Bytes(); len(body) > 0 {
			body[n%len(body)] ^= 0xff
		}
	})
}

// SetHeader replaces a header of the response, or removes it if value is empty.
func SetHeader(name, value string) Fault {
	return Rewrite(func(response *httptest.ResponseRecorder) {
		response.Header().Del(name)
		if value != "" {
			response.Header().Set(name, value)
		}
	})
}

// ShiftRange answers for a range that starts n bytes after the one requested,
// and says so in Content-Range.
func ShiftRange(n int64) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		var first, last int64
		if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &first, &last); err == nil {
			r.Header.Set("Range", fmt.Sprintf("bytes=%d-%d", first+n, last+n))
		}
		next.ServeHTTP(w, r)
	}
}
