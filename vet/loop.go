package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/cfg"
)

var retryHelper = regexp.MustCompile(`(?i)retry|backoff`)

// retryLoop returns the loop or function literal that makes a call again after
// it failed with no answer, or nil. A loop that goes on after success works
// through items, and one that goes on only after a refusal sends a new request:
// both need a new key.
func (c *checker) retryLoop(call cursor) ast.Node {
	function := enclosingFunction(call)
	var body *ast.BlockStmt
	switch node := function.Node().(type) {
	case *ast.FuncDecl:
		body = node.Body
	case *ast.FuncLit:
		body = node.Body
	}
	if target := resultTarget(call); target != nil && body != nil && c.variable(target) != nil {
		for loop := range call.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
			if !within(loop.Node(), body) {
				break
			}
			graph := cfg.New(body, c.mayReturn)
			_, method := c.callee(call.Node())
			repeats := func(failed bool) bool {
				return scenario{c, c.variable(target), failed, c.originOf(method).Unkeyed}.comesRound(graph, call.Node(), loop.Node())
			}
			if repeats(true) && !repeats(false) {
				return loop.Node()
			}
		}
	}
	if helper, ok := function.Parent().Node().(*ast.CallExpr); ok && helper.Fun != function.Node() && retryHelper.MatchString(types.ExprString(helper.Fun)) {
		return function.Node()
	}
	return nil
}

// resultTarget returns what the last result of a call is assigned to, or nil.
func resultTarget(call cursor) ast.Expr {
	switch parent := call.Parent().Node().(type) {
	case *ast.AssignStmt:
		if len(parent.Rhs) == 1 {
			return parent.Lhs[len(parent.Lhs)-1]
		}
	case *ast.ValueSpec:
		if len(parent.Values) == 1 {
			return parent.Names[len(parent.Names)-1]
		}
	}
	return nil
}

func (c *checker) mayReturn(call *ast.CallExpr) bool {
	_, function := c.callee(call)
	return types.ExprString(call.Fun) != "panic" && !isIn(function, "os", "Exit") && !isIn(function, "log", "Fatal", "Panic")
}

// A scenario is one end of a call: success, or a failure with no answer.
type scenario struct {
	*checker
	err    *types.Var
	failed bool
	// unkeyed is set where such a failure matches ErrUnsettled.
	unkeyed bool
}

// comesRound reports whether the loop can start another round after the call.
func (s scenario) comesRound(graph *cfg.CFG, call, loop ast.Node) bool {
	start := slices.IndexFunc(graph.Blocks, func(block *cfg.Block) bool {
		return slices.ContainsFunc(block.Nodes, func(node ast.Node) bool { return within(call, node) })
	})
	if start < 0 {
		return false
	}
	seen := map[*cfg.Block]bool{}
	for pending := s.successors(graph.Blocks[start]); len(pending) > 0; pending = pending[1:] {
		block := pending[0]
		switch {
		case block.Stmt == loop && (block.Kind == cfg.KindForBody || block.Kind == cfg.KindRangeBody):
			return true
		case block.Stmt == loop && (block.Kind == cfg.KindForDone || block.Kind == cfg.KindRangeDone):
		case !seen[block] && block.Stmt != nil && within(block.Stmt, loop):
			seen[block] = true
			pending = append(pending, s.successors(block)...)
		}
	}
	return false
}

func (s scenario) successors(block *cfg.Block) []*cfg.Block {
	next := slices.Clone(block.Succs)
	if len(next) != 2 || len(block.Nodes) == 0 {
		return next
	}
	condition, ok := block.Nodes[len(block.Nodes)-1].(ast.Expr)
	if !ok {
		return next
	}
	verdict := s.holds(condition)
	if clause := s.cursor(condition).Parent(); clause.Node() == next[0].Stmt && next[0].Kind == cfg.KindSwitchCaseBody {
		if choice, ok := clause.Parent().Parent().Node().(*ast.SwitchStmt); ok && choice.Tag != nil {
			verdict = s.equals(choice.Tag, condition)
		}
	}
	switch verdict {
	case yes:
		return next[:1]
	case no:
		return next[1:]
	}
	return next
}

// A verdict is ordered so that min is "and", max is "or" and minus is "not".
type verdict int

const (
	no verdict = iota - 1
	maybe
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

func (s scenario) holds(condition ast.Expr) verdict {
	switch e := ast.Unparen(condition).(type) {
	case *ast.UnaryExpr:
		return -s.holds(e.X)
	case *ast.BinaryExpr:
		switch e.Op {
		case token.LAND:
			return min(s.holds(e.X), s.holds(e.Y))
		case token.LOR:
			return max(s.holds(e.X), s.holds(e.Y))
		case token.EQL:
			return s.equals(e.X, e.Y)
		case token.NEQ:
			return -s.equals(e.X, e.Y)
		}
	case *ast.Ident:
		if sources := s.sources(e); len(sources) == 1 && sources[0] != e {
			if _, called := sources[0].(*ast.CallExpr); called {
				return s.holds(sources[0])
			}
		}
	case *ast.CallExpr:
		// A question about an error, such as errors.As or isTemporary, is false of nil.
		_, function := s.callee(e)
		if slices.ContainsFunc(e.Args, s.isErr) &&
			(!s.failed || isIn(function, "errors", "Is") && s.nameIn(partClient, s.info.TypeOf(e.Args[1])) == "Code") {
			return no
		}
		if s.unkeyed && isIn(function, "errors", "Is") && s.isErr(e.Args[0]) && s.isUnsettled(e.Args[1]) {
			return yes
		}
	}
	return maybe
}

func (s scenario) isUnsettled(e ast.Expr) bool {
	name, ok := e.(*ast.SelectorExpr)
	return ok && name.Sel.Name == "ErrUnsettled"
}

func (s scenario) isErr(e ast.Expr) bool { return s.variable(e) == s.err }

func (s scenario) equals(a, b ast.Expr) verdict {
	if s.info.Types[a].IsNil() || s.info.Types[a].Value != nil {
		a, b = b, a
	}
	if s.isErr(a) && s.info.Types[b].IsNil() {
		return verdictOf(!s.failed)
	}
	value := s.info.Types[b].Value
	if value == nil {
		return maybe
	}
	// With no answer there is no code and no status, and the outcome is the zero one.
	unset := slices.ContainsFunc(s.sources(a), func(e ast.Expr) bool {
		_, function := s.callee(e)
		return s.is(function, partClient, "CodeOf") || s.is(function, partRuntime, "CodeOf") ||
			slices.Contains([]string{"Code", "Status", "Outcome"}, s.errorField(e))
	})
	switch {
	case !unset:
		return maybe
	case value.Kind() == constant.String:
		return verdictOf(s.isEmpty(b))
	case s.failed && s.errorField(a) == "Status" && constant.Compare(value, token.GEQ, constant.MakeInt64(500)):
		return maybe // such a status leaves the outcome unknown too
	}
	return verdictOf(constant.Sign(value) == 0)
}
