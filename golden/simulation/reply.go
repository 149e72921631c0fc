package simulation

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
)

// reply is a response as a value, so that it can be stored and replaced.
type reply struct {
	status int
	header [][2]string
	body   string
}

func jsonReply(status int, body any) reply {
	text, err := json.Marshal(body)
	if err != nil {
		panic(err)
	}
	return reply{status: status, body: string(text)}.with("Content-Type", "application/json")
}

func failure(status int, code string) reply {
	return jsonReply(status, map[string]any{"error": map[string]string{"code": code}})
}

func page(status int) reply {
	return reply{status: status, body: "<html><body>Sign in</body></html>"}.with("Content-Type", "text/html")
}

func (r reply) with(name, value string) reply {
	r.header = append(slices.Clip(r.header), [2]string{name, value})
	return r
}

// amended returns a reply whose body, an object of strings, has a member set.
func (r reply) amended(name, value string) reply {
	var members map[string]string
	if err := json.Unmarshal([]byte(r.body), &members); err != nil {
		panic(err)
	}
	members[name] = value
	r.body = jsonReply(r.status, members).body
	return r
}

func (r reply) write(w http.ResponseWriter) {
	for _, field := range r.header {
		w.Header().Set(field[0], field[1])
	}
	w.WriteHeader(r.status)
	_, _ = io.WriteString(w, r.body) // The sender may be gone.
}
