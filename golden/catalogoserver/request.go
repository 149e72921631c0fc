package catalogoserver

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	largestBody = 1 << 20
	keyLifetime = 24 * time.Hour
)

// call is an admitted request. Its handler runs under the server's lock, which
// is what gives racing requests under one key a single effect.
type call struct {
	*http.Request
	*company
	server *Server
	id     string // from the path
	body   object
}

type receipt struct {
	reply
	request [sha256.Size]byte
	stored  time.Time
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request, rt route) reply {
	c := &call{Request: r, server: s, id: r.PathValue("id")}
	if refusal, refused := c.authorise(rt); refused {
		return refusal
	}
	if rt.key == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		return rt.handle(c)
	}

	if refusal, refused := checkHeaders(r.Header, rt); refused {
		return refusal
	}
	var raw []byte
	if rt.takes&jsonBody != 0 {
		var err error
		if raw, err = s.readBody(w, r); err == nil {
			err = decode(raw, &c.body)
		}
		if err != nil {
			return refuseBody(err)
		}
	}
	request := sha256.Sum256(append(fmt.Appendf(nil, "%s %q %q ", r.Method, r.URL.RequestURI(), r.Header.Get("If-Match")), raw...))
	return c.applyOnce(rt, request)
}

func (c *call) authorise(rt route) (refusal reply, refused bool) {
	token, isBearer := strings.CutPrefix(c.Header.Get("Authorization"), "Bearer ")
	c.server.mu.Lock()
	credential := c.server.credentials[token]
	c.company = c.server.companies[credential.Company]
	c.server.mu.Unlock()
	switch {
	case !isBearer, c.company == nil, !credential.Expires.IsZero() && time.Now().After(credential.Expires):
		return refuse(http.StatusUnauthorized, "CREDENCIAL_INVALIDA", "The credential is not accepted."), true
	case credential.ReadOnly && rt.key != nil:
		return refuse(http.StatusForbidden, "ESCOPO_INSUFICIENTE", "The credential may only read."), true
	}
	return reply{}, false
}

func checkHeaders(h http.Header, rt route) (refusal reply, refused bool) {
	keys, tags := h.Values("Idempotency-Key"), h.Values("If-Match")
	media, _, _ := mime.ParseMediaType(h.Get("Content-Type")) // empty if malformed
	switch {
	case len(keys) != 1 || !rt.key.MatchString(keys[0]):
		return refuse(http.StatusBadRequest, "IDEMPOTENCIA_INVALIDA", "Send one well-formed Idempotency-Key."), true
	case rt.takes&ifMatch != 0 && len(tags) == 0:
		return refuse(http.StatusPreconditionRequired, "VERSAO_OBRIGATORIA", "Send If-Match."), true
	case rt.takes&ifMatch != 0 && (len(tags) > 1 || !genuine(tags[0])):
		return refuse(http.StatusBadRequest, "VERSAO_INVALIDA", "If-Match takes one ETag, as it was given."), true
	case rt.takes&jsonBody != 0 && (media != "application/json" || h.Get("Content-Encoding") != ""):
		return refuse(http.StatusUnsupportedMediaType, "TIPO_NAO_ACEITO", "Send uncompressed application/json."), true
	}
	return reply{}, false
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if s.BodyTimeout > 0 {
		// A writer with no connection behind it has no body to wait for.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(s.BodyTimeout))
	}
	return io.ReadAll(http.MaxBytesReader(w, r.Body, largestBody))
}

// decode keeps numbers as text, so that they are returned as they came.
func decode(raw []byte, into *object) error {
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	if err := d.Decode(into); err != nil {
		return err
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) || *into == nil {
		return errors.New("not one JSON object")
	}
	return nil
}

func refuseBody(err error) reply {
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge()
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return refuse(http.StatusRequestTimeout, "CORPO_DEMORADO", "The body took too long.")
	}
	return refuse(http.StatusBadRequest, "JSON_MALFORMADO", "The body is not one JSON object.")
}

func (c *call) applyOnce(rt route, request [sha256.Size]byte) reply {
	key := c.Header.Get("Idempotency-Key")
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if first, used := c.receipts[key]; used && time.Since(first.stored) < keyLifetime {
		if first.request != request {
			return conflict("LOTE_CONFLITANTE", "This key stands for another request.")
		}
		first.replayed = true
		return first.reply
	}
	result := rt.handle(c)
	if result.status < http.StatusBadRequest {
		c.receipts[key] = receipt{result, request, time.Now()}
		c.server.ledger = append(c.server.ledger, Effect{c.Name, key, rt.operation, result.resource})
	}
	return result
}
