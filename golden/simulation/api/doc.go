// Package api is the generated client that the simulation drives.
package api

//go:generate go run github.com/tenaz-go/tenaz/cmd/tenaz generate openapi.yaml
