package catalogoserver

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
)

// reply is a whole response, held so that it can be stored, lost or cut.
type reply struct {
	status   int
	etag     string
	body     []byte
	replayed bool
	resource string // for the ledger
}

func (r reply) send(w http.ResponseWriter) {
	if r.etag != "" {
		w.Header().Set("ETag", r.etag)
	}
	if r.replayed {
		w.Header().Set("Idempotent-Replayed", "true")
	}
	if r.body != nil {
		w.Header().Set("Content-Type", "application/json")
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // a client that has gone needs no answer
}

func answer(status int, resource string, value any) reply {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err) // values are decoded JSON or this package's structs
	}
	return reply{status: status, resource: resource, body: body}
}

func refuseField(status int, code, message, field string) reply {
	detail := object{"codigo": code, "mensagem": message, "request_id": requestID()}
	if field != "" {
		detail["caminho"] = field
	}
	return answer(status, "", object{"erro": detail})
}

func refuse(status int, code, message string) reply { return refuseField(status, code, message, "") }

func conflict(code, message string) reply { return refuse(http.StatusConflict, code, message) }

func invalid(field string) reply {
	return refuseField(http.StatusUnprocessableEntity, "REQUISICAO_INVALIDA", "A value breaks the schema.", field)
}

func notFound() reply { return refuse(http.StatusNotFound, "NAO_ENCONTRADO", "No such resource.") }

func tooLarge() reply {
	return refuse(http.StatusRequestEntityTooLarge, "CORPO_EXCESSIVO", "Send fewer bytes or items.")
}

func requestID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
