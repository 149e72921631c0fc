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
	c.webhooks[id], c.body["id"] = true, id
	return answer(http.StatusCreated, id, c.body)
}

func testWebhook(c *call) reply { return c.queueDelivery(c.id) }

func resendDelivery(c *call) reply { return c.queueDelivery(c.deliveries[c.id]) }

// queueDelivery only records the delivery: this server calls no one.
func (c *call) queueDelivery(webhook string) reply {
	if !c.webhooks[webhook] {
		return notFound()
	}
	id := c.server.newID()
	c.deliveries[id] = webhook
	return answer(http.StatusAccepted, id, object{"id": id, "webhook_id": webhook})
}
