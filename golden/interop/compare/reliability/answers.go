package reliability

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"github.com/tenaz-go/tenaz/golden/artifactsserver"
)

// answer replies in the server's place. header holds names and values by turns.
func answer(status int, mediaType, body string, header ...string) artifactsserver.Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body) // an unread body could reset the connection
		w.Header().Set("Content-Type", mediaType)
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// refuse answers with an envelope that both vendors' documents describe.
func refuse(status int, code string, header ...string) artifactsserver.Fault {
	kind := "api_error"
	if status >= 400 && status < 500 {
		kind = "invalid_request_error"
	}
	body := fmt.Sprintf(`{"error": {"type": %q, "code": %q, "message": "The request failed.", "param": null}}`, kind, code)
	return answer(status, "application/json", body, header...)
}

func hollow(body string) artifactsserver.Fault {
	return answer(http.StatusOK, "application/json", body)
}

func html(status int) artifactsserver.Fault {
	return answer(status, "text/html", "<html><body><h1>Please try again</h1></body></html>")
}

// redirect leads to the same path on origin, which may be "".
func redirect(status int, origin string) artifactsserver.Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, origin+r.URL.Path, status)
	}
}

// afterCommit lets the request take effect before fault answers it.
func afterCommit(fault artifactsserver.Fault) artifactsserver.Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(httptest.NewRecorder(), r)
		fault(w, r, next)
	}
}
