package vet

import (
	"go/ast"
	"go/types"
	"path"
	"slices"

	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// part is a sort of package that tenaz supplies.
type part uint8

const (
	partRuntime part = iota + 1
	partDownload
	partClient
)

// origin marks the types and functions of tenaz's packages. Those are known by
// what they declare and not by import path, since a vendored runtime may have any.
type origin struct {
	Part part
	// DrawsKey marks a method that makes a new key unless an option gives one.
	DrawsKey bool
	// Unkeyed marks a method whose write has no key and is not marked safe.
	Unkeyed bool
}

func (*origin) AFact() {}

func isRuntime(pkg *types.Package) bool {
	return pkg.Scope().Lookup("ErrUnsettled") != nil && pkg.Scope().Lookup("ResumeKey") != nil
}

func partOf(pkg *types.Package) part {
	if isRuntime(pkg) {
		return partRuntime
	}
	i := slices.IndexFunc(pkg.Imports(), isRuntime)
	switch {
	case i < 0:
		return 0
	case pkg.Path() == path.Join(pkg.Imports()[i].Path(), "download"):
		return partDownload
	case pkg.Scope().Lookup("apiDescriptor") != nil:
		return partClient
	}
	return 0
}

// exportOrigins marks what the package declares, if it is one of tenaz's.
func (c *checker) exportOrigins() part {
	part := partOf(c.pass.Pkg)
	if part == 0 {
		return 0
	}
	for _, file := range c.pass.Files {
		if part == partClient && !ast.IsGenerated(file) {
			continue
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				c.pass.ExportObjectFact(c.info.Defs[node.Name], &origin{Part: part})
			case *ast.FuncDecl:
				fact := &origin{Part: part}
				if operation := c.operationOf(node); part == partClient && operation != nil {
					fact.DrawsKey, fact.Unkeyed = c.drawsKey(operation), c.isUnkeyedWrite(operation)
				}
				c.pass.ExportObjectFact(c.info.Defs[node.Name], fact)
			}
		}
	}
	return part
}

// operationOf returns the descriptor that a generated method calls, or nil.
func (c *checker) operationOf(method *ast.FuncDecl) ast.Expr {
	if method.Recv == nil || method.Body == nil {
		return nil
	}
	for node := range ast.Preorder(method.Body) {
		if call, function := c.callee(node); function != nil && function.Name() == "Call" && len(call.Args) > 0 {
			return call.Args[0]
		}
	}
	return nil
}

// drawsKey reports whether an operation's key travels outside the body. One in
// the body may have been set by the caller.
func (c *checker) drawsKey(operation ast.Expr) bool {
	place, _ := c.member(c.member(c.member(operation, "Key"), "At"), "In").(*ast.SelectorExpr)
	return place != nil && place.Sel.Name != "InBody"
}

func (c *checker) isUnkeyedWrite(operation ast.Expr) bool {
	method := c.member(operation, "Method")
	if method == nil || c.member(operation, "Key") != nil {
		return false
	}
	name, _ := c.text(method)
	class, _ := c.member(operation, "Retry").(*ast.SelectorExpr)
	return name != "" && !slices.Contains(descriptor.ReadMethods, name) && (class == nil || class.Sel.Name == "RetryNever")
}

// member returns a field of the struct literal that e leads to, or nil.
func (c *checker) member(e ast.Expr, name string) ast.Expr {
	if e == nil {
		return nil
	}
	for _, source := range c.sources(e) {
		if literal, ok := source.(*ast.CompositeLit); ok {
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok && types.ExprString(pair.Key) == name {
					return pair.Value
				}
			}
		}
	}
	return nil
}

func (c *checker) originOf(function *types.Func) (found origin) {
	if function != nil && function.Pkg() != nil {
		c.pass.ImportObjectFact(function, &found)
	}
	return found
}

// is reports whether function is one of those named, of that part of tenaz.
func (c *checker) is(function *types.Func, part part, names ...string) bool {
	return c.originOf(function).Part == part && slices.Contains(names, function.Name())
}

// nameIn returns the name of a type, or of what it points to, if that part of
// tenaz declares it.
func (c *checker) nameIn(part part, t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	var found origin
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil &&
		c.pass.ImportObjectFact(named.Obj(), &found) && found.Part == part {
		return named.Obj().Name()
	}
	return ""
}

// errorField returns the name of the field of a runtime.Error that e reads, or "".
func (c *checker) errorField(e ast.Expr) string {
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok && c.nameIn(partRuntime, c.info.TypeOf(selector.X)) == "Error" {
		return selector.Sel.Name
	}
	return ""
}
