// Package oapiapi is the client that oapi-codegen generates for the comparison.
package oapiapi

//go:generate go tool oapi-codegen -config ../oapi-codegen.yaml -package oapiapi -o client.gen.go ../openapi.yaml
