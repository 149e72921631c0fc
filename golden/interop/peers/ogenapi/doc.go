// Package ogenapi is the client that ogen generates for the comparison.
package ogenapi

//go:generate go tool ogen -config ../ogen.yaml -package ogenapi -target . -clean ../openapi.yaml
