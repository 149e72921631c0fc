// Package catalogo is the generated client of openapi/catalogo.yaml, a product
// catalogue whose writes all take an idempotency key. Package catalogoserver
// implements the other side.
package catalogo

//go:generate go run github.com/tenaz-go/tenaz/cmd/tenaz generate --webhooks ../../openapi/catalogo.yaml
