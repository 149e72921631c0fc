package catalogoserver

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// WebhookSecret signs every delivery, as Standard Webhooks has it.
const WebhookSecret = "whsec_c2VncmVkby1kYS1sb2ph"

const webhookKey = "segredo-da-loja" // what WebhookSecret encodes

// A message is one event for one webhook. Every delivery of it has its id.
type message struct {
	id      string
	webhook object
	body    []byte
}

func newMessage(webhook object, event string, body object) message {
	body["tipo"] = event
	data, _ := json.Marshal(body) // strings and structs of them
	return message{"msg_" + rand.Text(), webhook, data}
}

// announce queues an event for each webhook of a company that wants it.
func (s *Server) announce(c *company, event string, body object) {
	for _, webhook := range c.webhooks {
		if wanted, listed := webhook["eventos"].([]any); c.Paid && (!listed || slices.Contains(wanted, any(event))) {
			s.outbox = append(s.outbox, newMessage(webhook, event, body))
		}
	}
}

// SendWebhooks tries each queued delivery once, and returns how many stay queued
// for want of a 2xx. Until it is called, the server calls no one.
func (s *Server) SendWebhooks(ctx context.Context, client *http.Client) (queued int) {
	s.mu.Lock()
	due := s.outbox
	s.outbox = nil
	s.mu.Unlock()
	due = slices.DeleteFunc(due, func(m message) bool { return m.deliver(ctx, client) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outbox = append(s.outbox, due...)
	return len(s.outbox)
}

func (m message) deliver(ctx context.Context, client *http.Client) (acknowledged bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, fmt.Sprint(m.webhook["url"]), bytes.NewReader(m.body))
	if err != nil {
		return false
	}
	now, mac := strconv.FormatInt(time.Now().Unix(), 10), hmac.New(sha256.New, []byte(webhookKey))
	fmt.Fprintf(mac, "%s.%s.%s", m.id, now, m.body)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Webhook-Id": {m.id}, "Webhook-Timestamp": {now},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode/100 == 2
}
