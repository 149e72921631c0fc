// Package vet finds uses of a generated client that compile and yet undo what
// the client promises. Its [Analyzer] is what "tenaz vet" runs.
package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// Analyzer reports misuse of ETags, error texts, idempotency keys and verified
// streams. It passes over generated files and tests, where fixed keys and
// malformed tags are the point, and over a line that has a "//tenaz:ignore"
// comment on it or above it.
var Analyzer = &analysis.Analyzer{
	Name:      "tenaz",
	Doc:       "report misuse of ETags, error texts, idempotency keys and verified streams",
	Requires:  []*analysis.Analyzer{inspect.Analyzer},
	FactTypes: []analysis.Fact{new(origin)},
	Run:       run,
}

const ignoreDirective = "//tenaz:ignore"

type cursor = inspector.Cursor

type checker struct {
	*flow
	pass     *analysis.Pass
	reported map[token.Pos]bool
	silent   map[*token.File][]int // lines
	checked  map[*token.File]bool
}

func run(pass *analysis.Pass) (any, error) {
	if partOf(pass.Pkg) == 0 && len(pass.AllObjectFacts()) == 0 {
		return nil, nil // nothing of tenaz is within this package's reach
	}
	root := pass.ResultOf[inspect.Analyzer].(*inspector.Inspector).Root()
	c := &checker{
		flow: newFlow(root, pass.TypesInfo), pass: pass,
		reported: map[token.Pos]bool{}, silent: map[*token.File][]int{}, checked: map[*token.File]bool{},
	}
	if part := c.exportOrigins(); part == partRuntime || part == partDownload {
		return nil, nil
	}
	var files []cursor
	for file := range root.Children() {
		if c.admit(file.Node().(*ast.File)) {
			files = append(files, file)
		}
	}
	for _, file := range files {
		for at := range file.Preorder() {
			c.checkETag(at)
			c.checkErrorText(at)
			c.checkKey(at)
			c.checkStream(at)
		}
	}
	return nil, nil
}

// admit reports whether a file is to be checked, and notes its ignored lines.
func (c *checker) admit(file *ast.File) bool {
	lines := c.pass.Fset.File(file.FileStart)
	if ast.IsGenerated(file) || strings.HasSuffix(lines.Name(), "_test.go") {
		return false
	}
	c.checked[lines] = true
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if strings.HasPrefix(comment.Text, ignoreDirective) {
				line := lines.Line(comment.Pos())
				c.silent[lines] = append(c.silent[lines], line, line+1)
			}
		}
	}
	return true
}

func (c *checker) report(at ast.Node, category, message string) {
	file := c.pass.Fset.File(at.Pos())
	if !c.checked[file] || c.reported[at.Pos()] || slices.Contains(c.silent[file], file.Line(at.Pos())) {
		return
	}
	c.reported[at.Pos()] = true
	c.pass.Report(analysis.Diagnostic{Pos: at.Pos(), End: at.End(), Category: category, Message: message})
}

// callee returns the function or method that a node calls by name, or nil.
func (f *flow) callee(node ast.Node) (*ast.CallExpr, *types.Func) {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil, nil
	}
	function, _ := typeutil.Callee(f.info, call).(*types.Func)
	if function == nil {
		return call, nil
	}
	return call, function.Origin()
}

// isIn reports whether function belongs to the package and has a name that
// starts with one of the prefixes.
func isIn(function *types.Func, path string, prefixes ...string) bool {
	return function != nil && function.Pkg() != nil && function.Pkg().Path() == path &&
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function.Name(), prefix) })
}

// operands returns the receiver of a call, if it has one, and its arguments.
func (f *flow) operands(call *ast.CallExpr) []ast.Expr {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.info.Selections[selector] != nil {
		return append([]ast.Expr{selector.X}, call.Args...)
	}
	return call.Args
}

var errorType = types.Universe.Lookup("error").Type()
