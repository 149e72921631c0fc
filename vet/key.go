package vet

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
)

const (
	constantKey = "this idempotency key is a constant, so the server takes every call for a repeat of the first; leave the key to the client, or store one from NewKey with each request"
	freshKey    = "this key is new in every round of a retry loop, so a repeat can take effect twice; make it once before the loop, or drop the loop and set runtime.WithRetry"
	drawnKey    = "this call draws a new key in every round of a retry loop, so a repeat can take effect twice; pass runtime.WithKey with a key made before the loop, or drop the loop and set runtime.WithRetry"
	noKey       = "this write has no key and is in a retry loop, so a repeat can take effect twice; name it with runtime.Once and let runtime.Confirm look whether it happened, or drop the loop and set Retry.Refused"
)

var (
	keyField       = regexp.MustCompile(`(?i)idempotency_?(key|token|id)$`)
	randomPackages = regexp.MustCompile(`(?i)(^|/)(rand|(go[.-])?(uuid|nanoid)|ulid|ksuid|xid|shortuuid)(/v\d+)?$`)
	randomNames    = regexp.MustCompile(`^(New|Make|Must|Gen|Rand|Read|Text|Int|Uint|Float|N$|ID$)`)
	derivedNames   = regexp.MustCompile(`Parse|SHA|MD5|Hash|V3|V5|From|^Must$`)
)

func (c *checker) checkKey(at cursor) {
	if key, named := c.givenKey(at.Node()); key != nil && !named && c.isConstant(key) {
		c.report(key, "key", constantKey)
	}
	call, _ := at.Node().(*ast.CallExpr)
	if call == nil || !c.returnsResult(call) {
		return
	}
	loop := c.retryLoop(at)
	if loop == nil {
		return
	}
	keys, complete := c.keysOf(call)
	for _, key := range keys {
		if c.isFresh(key, loop) {
			c.report(key, "key", freshKey)
		}
	}
	if len(keys) > 0 || !complete {
		return
	}
	switch _, method := c.callee(call); {
	case c.originOf(method).DrawsKey:
		c.report(call, "key", drawnKey)
	case c.originOf(method).Unkeyed:
		c.report(call, "key", noKey)
	}
}

// givenKey returns the key that a node gives to a call, or the name under which
// the journal keeps one.
func (c *checker) givenKey(node ast.Node) (key ast.Expr, named bool) {
	switch node := node.(type) {
	case *ast.CallExpr:
		if _, function := c.callee(node); c.is(function, partRuntime, "WithKey", "ResumeKey", "Once") {
			return node.Args[0], function.Name() == "Once"
		}
	case *ast.KeyValueExpr:
		if name, ok := node.Key.(*ast.Ident); ok && keyField.MatchString(name.Name) &&
			c.nameIn(partClient, c.info.TypeOf(c.cursor(node).Parent().Node().(ast.Expr))) != "" {
			return node.Value, false
		}
	case *ast.AssignStmt:
		if field, ok := node.Lhs[0].(*ast.SelectorExpr); ok && keyField.MatchString(field.Sel.Name) &&
			c.nameIn(partClient, c.info.TypeOf(field.X)) != "" {
			return node.Rhs[0], false
		}
	}
	return nil, false
}

// isConstant reports whether a key is the same, and not empty, whenever it is computed.
func (c *checker) isConstant(key ast.Expr) bool {
	fixed, filled := true, false
	c.trace(key, func(e ast.Expr, inner []ast.Expr) []ast.Expr {
		if c.info.Types[e].Value != nil {
			filled = filled || !c.isEmpty(e)
			return nil
		}
		inner = append(inner, c.textParts(e)...)
		fixed = fixed && len(inner) > 0 && !c.isOpen(e)
		return inner
	})
	return fixed && filled
}

// keysOf returns the keys among the arguments of a call, and whether all of its
// options could be traced.
func (c *checker) keysOf(call *ast.CallExpr) (keys []ast.Expr, complete bool) {
	complete = true
	for _, argument := range call.Args {
		c.trace(argument, func(e ast.Expr, inner []ast.Expr) []ast.Expr {
			if key, _ := c.givenKey(e); key != nil {
				keys = append(keys, key)
				return nil
			}
			if literal, ok := e.(*ast.CompositeLit); ok {
				return literal.Elts
			}
			if pair, ok := e.(*ast.KeyValueExpr); ok {
				return []ast.Expr{pair.Value}
			}
			option, function := c.callee(e)
			if option != nil && types.ExprString(option.Fun) == "append" {
				return option.Args
			}
			if c.holdsOptions(e) && (len(inner) == 0 || c.isOpen(e)) && c.originOf(function).Part != partRuntime {
				complete = false
			}
			return inner
		})
	}
	return keys, complete
}

func (c *checker) holdsOptions(e ast.Expr) bool {
	t := c.info.TypeOf(e)
	if slice, ok := t.(*types.Slice); ok {
		t = slice.Elem()
	}
	return c.nameIn(partRuntime, t) == "CallOption"
}

// isFresh reports whether a key differs from one round of a loop to the next.
func (c *checker) isFresh(key ast.Expr, loop ast.Node) (fresh bool) {
	if !within(key, loop) {
		return false
	}
	c.trace(key, func(e ast.Expr, inner []ast.Expr) []ast.Expr {
		if v := c.variable(e); v != nil && within(e, loop) {
			inner = nil
			for _, a := range c.reaching(e) {
				fresh = fresh || isCounter(a, loop) && c.isNumber(e)
				if a.value != nil && a.at != loop && c.runsEveryRound(a, v, loop) {
					inner = append(inner, a.value)
				}
			}
			return inner
		}
		if v := c.variable(e); v != nil && v.Kind() != types.LocalVar {
			return nil // what a helper is given counts at its call
		}
		if call, function := c.callee(e); call != nil {
			fresh = fresh || c.isRandom(function)
			return append(inner, c.operands(call)...)
		}
		return append(inner, c.textParts(e)...)
	})
	return fresh
}

func isCounter(a assignment, loop ast.Node) bool {
	_, counts := a.at.(*ast.IncDecStmt)
	return a.at == loop || counts && within(a.at, loop)
}

// runsEveryRound leaves out a key that is made once, when first needed.
func (c *checker) runsEveryRound(a assignment, v *types.Var, loop ast.Node) bool {
	if !within(a.at, loop) {
		return false
	}
	conditions := slices.Collect(c.cursor(a.at).Enclosing((*ast.IfStmt)(nil), (*ast.CaseClause)(nil)))
	return v.Pos() > loop.Pos() || len(conditions) == 0 || !within(conditions[0].Node(), loop)
}

func (c *checker) isRandom(function *types.Func) bool {
	if function == nil || function.Pkg() == nil {
		return false
	}
	return c.is(function, partClient, "NewKey") || isIn(function, "time", "Now") ||
		randomPackages.MatchString(function.Pkg().Path()) && randomNames.MatchString(function.Name()) && !derivedNames.MatchString(function.Name())
}
