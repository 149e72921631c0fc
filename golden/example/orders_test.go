package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestLostResponseIsRepeatedUnderOneKeyWithOneEffect(t *testing.T) {
	var out strings.Builder
	if err := placeOrder(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	story := regexp.MustCompile(`^server: POST /pedidos, Idempotency-Key (\S+)
server: stores the order, then loses the response
server: POST /pedidos, Idempotency-Key (\S+)
client: order 1 after 2 attempts, replayed: true
orders on the server: 1
$`)
	if keys := story.FindStringSubmatch(out.String()); keys == nil || keys[1] != keys[2] {
		t.Errorf("output:\n%s", &out)
	}
}
