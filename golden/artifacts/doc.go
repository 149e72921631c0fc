// Package artifacts is the generated client of openapi/artifacts.yaml, a store
// of blobs with verified downloads and resumable uploads. Package
// artifactsserver implements the other side.
package artifacts

//go:generate go run github.com/tenaz-go/tenaz/cmd/tenaz generate ../../openapi/artifacts.yaml
