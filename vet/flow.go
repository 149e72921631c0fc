package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// flow follows values back through the variables, parameters and results of
// one package.
type flow struct {
	root        cursor
	info        *types.Info
	assignments map[*types.Var][]assignment
	reads       map[*types.Var][]*ast.Ident
	results     map[*types.Func][]ast.Expr // all that each function returns
}

// An assignment gives a variable a value.
type assignment struct {
	at    ast.Node // the statement, or the call that passes an argument
	value ast.Expr // a call for each of its results; nil where unknown
	// settles is the block for the rest of which earlier values are gone.
	settles ast.Node
}

func newFlow(root cursor, info *types.Info) *flow {
	f := &flow{
		root: root, info: info, assignments: map[*types.Var][]assignment{},
		reads: map[*types.Var][]*ast.Ident{}, results: map[*types.Func][]ast.Expr{},
	}
	targets := map[ast.Expr]bool{}
	assign := func(at cursor, left, right []ast.Expr, settles ast.Node) {
		for i, target := range left {
			targets[target] = true
			var value ast.Expr
			if len(right) > 0 {
				value = right[min(i, len(right)-1)]
			}
			if v := f.variable(target); v != nil {
				f.assignments[v] = append(f.assignments[v], assignment{at.Node(), value, settles})
			}
		}
	}
	for at := range root.Preorder() {
		switch node := at.Node().(type) {
		case *ast.AssignStmt:
			if node.Tok == token.ASSIGN || node.Tok == token.DEFINE {
				assign(at, node.Lhs, node.Rhs, at.Parent().Node())
			} else {
				assign(at, node.Lhs, node.Rhs, nil)
			}
		case *ast.ValueSpec:
			for i, name := range node.Names {
				assign(at, []ast.Expr{name}, node.Values[min(i, max(len(node.Values)-1, 0)):], nil)
			}
		case *ast.RangeStmt:
			assign(at, []ast.Expr{node.Key, node.Value}, []ast.Expr{node.X}, nil)
		case *ast.IncDecStmt:
			assign(at, []ast.Expr{node.X}, nil, nil)
		case *ast.ReturnStmt:
			if declaration, ok := enclosingFunction(at).Node().(*ast.FuncDecl); ok && len(node.Results) > 0 {
				function := info.Defs[declaration.Name].(*types.Func)
				f.results[function] = append(f.results[function], node.Results...)
			}
		case *ast.CallExpr:
			f.noteCall(node)
		case *ast.Ident:
			if v := f.variable(node); v != nil && !targets[node] && info.Defs[node] == nil {
				f.reads[v] = append(f.reads[v], node)
			}
		}
	}
	return f
}

// noteCall records the arguments of a call as values of its parameters, and that
// the callee may set what it gets the address of.
func (f *flow) noteCall(call *ast.CallExpr) {
	_, function := f.callee(call)
	for i, argument := range call.Args {
		if function != nil && i < function.Signature().Params().Len() {
			parameter := function.Signature().Params().At(i)
			f.assignments[parameter] = append(f.assignments[parameter], assignment{at: call, value: argument})
		}
		if address, ok := argument.(*ast.UnaryExpr); ok && address.Op == token.AND {
			if v := f.variable(address.X); v != nil && isBasic(v.Type(), types.IsString|types.IsNumeric) {
				f.assignments[v] = append(f.assignments[v], assignment{at: call})
			}
		}
	}
}

// variable returns the variable that e names, or nil.
func (f *flow) variable(e ast.Expr) *types.Var {
	if name, ok := ast.Unparen(e).(*ast.Ident); ok {
		if v, ok := f.info.ObjectOf(name).(*types.Var); ok && !v.IsField() {
			return v
		}
	}
	return nil
}

// reaching returns the assignments whose value a variable may have where it is read.
func (f *flow) reaching(read ast.Expr) []assignment {
	all := f.assignments[f.variable(read)]
	var last assignment
	for _, a := range all {
		if a.settles != nil && a.at.End() <= read.Pos() && within(read, a.settles) {
			last = a
		}
	}
	// A later assignment comes round through a loop or a closure, unless the last one runs again first.
	repeats := []ast.Node{}
	for outer := range f.cursor(read).Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.FuncLit)(nil)) {
		if last.at == nil || !within(last.at, outer.Node()) {
			repeats = append(repeats, outer.Node())
		}
	}
	local := f.variable(read).Kind() == types.LocalVar || f.variable(read).Kind() == types.ResultVar
	return slices.DeleteFunc(slices.Clone(all), func(a assignment) bool {
		if last.at == nil && !local {
			return false
		}
		if _, ranges := a.at.(*ast.RangeStmt); a.at.End() <= read.Pos() || ranges && within(read, a.at) {
			return last.at != nil && a.at.Pos() < last.at.Pos()
		}
		return !slices.ContainsFunc(repeats, func(outer ast.Node) bool {
			_, closure := outer.(*ast.FuncLit)
			return closure || within(a.at, outer)
		})
	})
}

// sources returns the expressions that e may have its value from, looking
// through variables, conversions, pointers and calls within the package. A
// variable whose value may come from elsewhere stands for itself.
func (f *flow) sources(e ast.Expr) (found []ast.Expr) {
	f.trace(e, func(e ast.Expr, inner []ast.Expr) []ast.Expr {
		if len(inner) == 0 || f.isOpen(e) {
			found = append(found, e)
		}
		return inner
	})
	return found
}

// trace visits e and what it leads to, each once. The visitor is given the
// expressions that hand their value on unchanged, and returns those to go on with.
func (f *flow) trace(e ast.Expr, visit func(e ast.Expr, inner []ast.Expr) []ast.Expr) {
	seen := map[ast.Expr]bool{}
	for pending := []ast.Expr{e}; len(pending) > 0; pending = pending[1:] {
		if e := ast.Unparen(pending[0]); !seen[e] {
			seen[e] = true
			pending = append(pending, visit(e, f.inner(e))...)
		}
	}
}

// derives reports whether test holds of e or of anything that it is made from.
// The operands of a step count too where through returns them.
func (f *flow) derives(e ast.Expr, through func(ast.Expr) []ast.Expr, test func(ast.Expr) bool) (holds bool) {
	f.trace(e, func(e ast.Expr, inner []ast.Expr) []ast.Expr {
		if holds = holds || test(e); holds {
			return nil
		}
		return append(inner, through(e)...)
	})
	return holds
}

func (f *flow) inner(e ast.Expr) (inner []ast.Expr) {
	if f.info.Types[e].Value != nil {
		return nil
	}
	switch e := e.(type) {
	case *ast.Ident:
		if f.variable(e) != nil {
			for _, a := range f.reaching(e) {
				if a.value != nil {
					inner = append(inner, a.value)
				}
			}
		}
	case *ast.StarExpr:
		return []ast.Expr{e.X}
	case *ast.TypeAssertExpr:
		return []ast.Expr{e.X}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return []ast.Expr{e.X}
		}
	case *ast.CallExpr:
		if f.info.Types[e.Fun].IsType() || f.info.Types[e.Fun].IsBuiltin() && types.ExprString(e.Fun) == "new" {
			return slices.Clone(e.Args)
		}
		_, function := f.callee(e)
		return slices.Clone(f.results[function])
	}
	return inner
}

// isOpen reports whether e is a variable that may get its value out of sight.
func (f *flow) isOpen(e ast.Expr) bool {
	v := f.variable(e)
	return v != nil && (v.Kind() == types.ParamVar || v.Kind() == types.PackageVar && v.Exported() ||
		slices.ContainsFunc(f.reaching(e), func(a assignment) bool {
			_, declares := a.at.(*ast.ValueSpec)
			_, ranges := a.at.(*ast.RangeStmt)
			return a.value == nil && !declares || ranges
		}))
}

// text returns the value of a constant string.
func (f *flow) text(e ast.Expr) (text string, ok bool) {
	if value := f.info.Types[e].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value), true
	}
	return "", false
}

func (f *flow) cursor(node ast.Node) cursor {
	at, _ := f.root.FindNode(node)
	return at
}

func enclosingFunction(at cursor) cursor {
	for outer := range at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return outer
	}
	return at
}

func within(inner, outer ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// textParts returns what a piece of text is put together or cut from.
func (f *flow) textParts(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.BinaryExpr:
		return []ast.Expr{e.X, e.Y}
	case *ast.SliceExpr:
		return []ast.Expr{e.X}
	case *ast.IndexExpr:
		return []ast.Expr{e.X}
	}
	call, function := f.callee(e)
	if isIn(function, "strings", "") || isIn(function, "bytes", "") || isIn(function, "strconv", "") || isIn(function, "fmt", "Sprint", "Append") {
		return f.operands(call)
	}
	return nil
}
