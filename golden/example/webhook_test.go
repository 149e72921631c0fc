package main

import (
	"strings"
	"testing"
)

func TestARepeatedDeliveryIsHandledOnce(t *testing.T) {
	var out strings.Builder
	if err := receiveWebhook(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	const story = `receiver: handles analise.concluida of analysis 2
server: delivery 1, acknowledged: false
server: delivery 2, acknowledged: true
`
	if out.String() != story {
		t.Errorf("output:\n%s", &out)
	}
}
