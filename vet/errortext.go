package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

const (
	decidesOnMessage = "this decides on Message, which is for people and may change; use errors.Is with a Code constant, or CodeOf"
	decidesOnText    = "this decides on the text of an error, which may change; use errors.Is with a Code constant, or the Kind, Status and Outcome of the *runtime.Error"
)

func (c *checker) checkErrorText(at cursor) {
	for _, tested := range c.testedTexts(at.Node()) {
		switch {
		case c.derives(tested, c.textParts, func(e ast.Expr) bool { return c.errorField(e) == "Message" }):
			c.report(at.Node(), "error-text", decidesOnMessage)
		case c.derives(tested, c.textParts, c.printsClientError):
			c.report(at.Node(), "error-text", decidesOnText)
		}
	}
}

// testedTexts returns the texts whose wording a node depends on.
func (c *checker) testedTexts(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		// Asking whether there is a message at all is no decision on its wording.
		if (node.Op == token.EQL || node.Op == token.NEQ) && isBasic(c.info.TypeOf(node.X), types.IsString) && !c.isEmpty(node.X) && !c.isEmpty(node.Y) {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.SwitchStmt:
		if node.Tag != nil && isBasic(c.info.TypeOf(node.Tag), types.IsString) {
			return []ast.Expr{node.Tag}
		}
	case *ast.CallExpr:
		_, function := c.callee(node)
		searches := []string{"Contains", "HasPrefix", "HasSuffix", "Equal", "Index", "LastIndex", "Compare", "Count", "Cut"}
		if isIn(function, "strings", searches...) || isIn(function, "bytes", searches...) ||
			isIn(function, "slices", "Contains", "Index") || isIn(function, "regexp", "Match", "Find") {
			return slices.DeleteFunc(slices.Clone(node.Args), func(e ast.Expr) bool { return c.isError(e) })
		}
	case *ast.IndexExpr:
		// Counting or collecting by message writes to the map, and decides nothing.
		if isBasic(c.info.TypeOf(node.Index), types.IsString) && !isAssigned(c.cursor(node)) {
			return []ast.Expr{node.Index}
		}
	}
	return nil
}

func isAssigned(at cursor) bool {
	switch parent := at.Parent().Node().(type) {
	case *ast.IncDecStmt:
		return true
	case *ast.AssignStmt:
		return slices.Contains(parent.Lhs, at.Node().(ast.Expr))
	}
	return false
}

func (c *checker) isEmpty(e ast.Expr) bool {
	text, ok := c.text(e)
	return ok && text == ""
}

func (c *checker) isError(e ast.Expr) bool {
	t := c.info.TypeOf(e)
	return t != nil && !isBasic(t, types.IsString|types.IsUntyped) && types.Implements(t, errorType.Underlying().(*types.Interface))
}

func (c *checker) printsClientError(e ast.Expr) bool {
	call, function := c.callee(e)
	if function == nil || function.Name() != "Error" && !isIn(function, "fmt", "Sprint") {
		return false
	}
	return slices.ContainsFunc(c.operands(call), func(operand ast.Expr) bool {
		return c.isError(operand) && c.derives(operand, c.wrappedErrors, c.isClientError)
	})
}

func (c *checker) wrappedErrors(e ast.Expr) []ast.Expr {
	if call, function := c.callee(e); isIn(function, "fmt", "Errorf") || isIn(function, "errors", "Join", "Unwrap") {
		return slices.DeleteFunc(slices.Clone(call.Args), func(e ast.Expr) bool { return !c.isError(e) })
	}
	return nil
}

func (c *checker) isClientError(e ast.Expr) bool {
	call, function := c.callee(e)
	if c.originOf(function).Part != 0 || c.nameIn(partRuntime, c.info.TypeOf(e)) == "Error" {
		return true
	}
	if call != nil {
		return c.returnsResult(call) || slices.ContainsFunc(c.operands(call), c.isVerifiedStream)
	}
	// A helper that nothing here calls, in a package that deals with a client, is meant for the client's errors.
	v := c.variable(e)
	return v != nil && v.Kind() == types.ParamVar && len(c.assignments[v]) == 0 &&
		slices.ContainsFunc(c.pass.Pkg.Imports(), func(pkg *types.Package) bool {
			client := pkg.Scope().Lookup("Client")
			return client != nil && (c.nameIn(partClient, client.Type()) != "" || isRuntime(pkg))
		})
}

// returnsResult recognises a call of a client through an interface or a function value.
func (c *checker) returnsResult(call *ast.CallExpr) bool {
	results, ok := c.info.TypeOf(call).(*types.Tuple)
	if !ok || results.Len() == 0 || c.nameIn(partClient, results.At(0).Type()) == "" {
		return false
	}
	meta, _, _ := types.LookupFieldOrMethod(results.At(0).Type(), true, nil, "Meta")
	return meta != nil && c.nameIn(partRuntime, meta.Type()) == "Meta"
}
