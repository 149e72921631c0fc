// Package templates holds the text templates with which oapi-codegen renders models.
package templates

import _ "embed"

// Typedef replaces oapi-codegen's typedef.tmpl. It reads the flat document that
// package emit makes, and starts each declaration with a form feed.
//
//go:embed typedef.tmpl
var Typedef string
