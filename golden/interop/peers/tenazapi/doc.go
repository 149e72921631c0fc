// Package tenazapi is the client that tenaz generates for the comparison.
package tenazapi

//go:generate go run github.com/tenaz-go/tenaz/cmd/tenaz generate ../openapi.yaml
