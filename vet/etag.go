package vet

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

const (
	builtETag    = "this ETag is built from a number; an ETag is opaque, so keep the ETag of the result that you read and pass that to IfMatch"
	strippedETag = "this strips an ETag of its quotes or its W/; store it and send it whole, as the server gave it"
)

var numericTag = regexp.MustCompile(`^(W/)?"?v?[0-9]+"?$`)

func (c *checker) checkETag(at cursor) {
	e, ok := at.Node().(ast.Expr)
	if !ok {
		return
	}
	// The stripped tag is usually stored, and comes back where no analysis can follow.
	if whole := c.stripped(e); whole != nil && c.derives(whole, c.textParts, c.isETag) {
		c.report(e, "etag", strippedETag)
	}
	call, function := c.callee(e)
	if call == nil || len(call.Args) != 1 {
		return
	}
	if c.is(function, partRuntime, "IfMatch") {
		for _, source := range c.sources(call.Args[0]) {
			if text, _ := c.text(source); numericTag.MatchString(text) {
				c.report(call, "etag", builtETag)
			}
		}
	}
	if c.info.Types[call.Fun].IsType() && c.isETag(call) {
		c.checkConversionToETag(call)
	}
}

func (c *checker) checkConversionToETag(conversion *ast.CallExpr) {
	c.derives(conversion.Args[0], c.textParts, func(e ast.Expr) bool {
		switch {
		case c.stripped(e) != nil:
			c.report(e, "etag", strippedETag)
		case c.formatsNumber(e), e == conversion.Args[0] && c.isNumber(e):
			c.report(conversion, "etag", builtETag)
		default:
			return false
		}
		return true
	})
}

func (c *checker) isETag(e ast.Expr) bool {
	if call, function := c.callee(e); isIn(function, "net/http", "Get") && len(call.Args) == 1 {
		header, _ := c.operands(call)[0].(*ast.SelectorExpr)
		name, _ := c.text(call.Args[0])
		return header != nil && strings.EqualFold(name, "ETag") && c.fieldOfRuntime(header)
	}
	return c.nameIn(partRuntime, c.info.TypeOf(e)) == "ETag"
}

func (c *checker) fieldOfRuntime(selector *ast.SelectorExpr) bool {
	owner := c.info.TypeOf(selector.X)
	return c.nameIn(partRuntime, owner) != "" || c.nameIn(partClient, owner) != ""
}

// stripped returns the text from which e takes the quotes or the mark of weakness, or nil.
func (c *checker) stripped(e ast.Expr) ast.Expr {
	if slice, ok := e.(*ast.SliceExpr); ok && slice.Low != nil && slice.High != nil && types.ExprString(slice.Low) == "1" {
		return slice.X
	}
	call, function := c.callee(e)
	if isIn(function, "strconv", "Unquote") {
		return call.Args[0]
	}
	if isIn(function, "strings", "Trim", "Replace", "Cut", "Split") && function.Signature().Recv() == nil && len(call.Args) > 1 {
		cut, _ := c.text(call.Args[1])
		if c.stripped(ast.Unparen(call.Args[0])) == nil && (strings.Contains(cut, `"`) || cut == "W/") {
			return call.Args[0]
		}
	}
	return nil
}

func (c *checker) formatsNumber(e ast.Expr) bool {
	call, function := c.callee(e)
	switch {
	case isIn(function, "fmt", "Sprint", "Append"):
		return slices.ContainsFunc(call.Args, c.isNumber)
	case isIn(function, "encoding/json", "String"), isIn(function, "math/big", "String", "Text"):
		return true
	}
	return isIn(function, "strconv", "Itoa", "FormatInt", "FormatUint", "FormatFloat", "AppendInt", "AppendUint")
}

func (c *checker) isNumber(e ast.Expr) bool { return isBasic(c.info.TypeOf(e), types.IsNumeric) }
