package catalogoserver

import "net/http"

func paid(handle func(*call) reply) func(*call) reply {
	return func(c *call) reply {
		if !c.Paid {
			return conflict("ASSINATURA_INATIVA", "Webhooks need a paid plan.")
		}
		return handle(c)
	}
}

func createWebhook(c *call) reply {
	if wrong := webhookSchema("", c.body); wrong != "" {
		return invalid(wrong)
	}
	id := c.server.newID()
	c.webhooks[id], c.body["id"] = c.body, id
	return answer(http.StatusCreated, id, c.body)
}

func testWebhook(c *call) reply {
	if c.webhooks[c.id] == nil {
		return notFound()
	}
	return c.queueDelivery(newMessage(c.webhooks[c.id], "webhook.testado", object{"webhook_id": c.id}))
}

func resendDelivery(c *call) reply {
	m, ok := c.deliveries[c.id]
	if !ok {
		return notFound()
	}
	return c.queueDelivery(m)
}

func (c *call) queueDelivery(m message) reply {
	id := c.server.newID()
	c.deliveries[id], c.server.outbox = m, append(c.server.outbox, m)
	return answer(http.StatusAccepted, id, object{"id": id, "webhook_id": m.webhook["id"]})
}
