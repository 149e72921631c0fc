package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

const (
	droppedRead = "the error of this read is dropped, and it alone tells a whole download from a broken or corrupt one; check it, and keep the bytes only after io.EOF"
	endsLoop    = "every error ends this loop as if the download were whole; stop on io.EOF, and treat any other error as a failed download"
	droppedScan = "nothing asks this scanner for its Err, which alone tells a whole download from a broken or corrupt one; check Err after the loop"
	droppedSave = "the error of SaveTo is dropped; check it, since after a failure the file is missing or still the old one"
)

func (c *checker) checkStream(at cursor) {
	call, function := c.callee(at.Node())
	switch {
	case call == nil:
	case c.is(function, partDownload, "SaveTo"):
		if c.dropsError(at) {
			c.report(call, "stream", droppedSave)
		}
	case isIn(function, "bufio", "NewScanner"):
		if c.isVerifiedStream(call.Args[0]) && !c.asksScanner(at) {
			c.report(call, "stream", droppedScan)
		}
	case !c.endsInError(call) || function != nil && function.Name() == "Close" || !slices.ContainsFunc(c.operands(call), c.isVerifiedStream):
	case c.dropsError(at):
		c.report(call, "stream", droppedRead)
	case c.takesErrorForEnd(at):
		c.report(call, "stream", endsLoop)
	}
}

func (c *checker) isVerifiedStream(e ast.Expr) bool {
	return c.isReader(e) && c.derives(e, c.wrappedReaders, func(e ast.Expr) bool {
		_, function := c.callee(e)
		return c.is(function, partDownload, "Open", "Resume")
	})
}

// isReader reports whether e is a reader, or a decoder that takes from one.
func (c *checker) isReader(e ast.Expr) bool {
	t := c.info.TypeOf(e)
	return t != nil && slices.ContainsFunc([]string{"Read", "Decode"}, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return method != nil
	})
}

func (c *checker) wrappedReaders(e ast.Expr) []ast.Expr {
	if call, ok := e.(*ast.CallExpr); ok {
		return slices.DeleteFunc(slices.Clone(call.Args), func(e ast.Expr) bool { return !c.isReader(e) })
	}
	return nil
}

func (c *checker) endsInError(call *ast.CallExpr) bool {
	last := c.info.TypeOf(call)
	if results, ok := last.(*types.Tuple); ok && results.Len() > 0 {
		last = results.At(results.Len() - 1).Type()
	}
	return last == errorType
}

// readsOfResult returns where the last result of a call is read, if it goes into a variable.
func (c *checker) readsOfResult(call cursor) (reads []cursor, followed bool) {
	target := resultTarget(call)
	if target == nil {
		return nil, false
	}
	if types.ExprString(target) == "_" {
		return nil, true
	}
	v := c.variable(target)
	// A variable of an outer function may be read at any time.
	if v == nil || v.Kind() != types.LocalVar || v.Pos() < enclosingFunction(call).Node().Pos() {
		return nil, false
	}
	for _, read := range c.reads[v] {
		reached := slices.ContainsFunc(c.reaching(read), func(a assignment) bool { return a.at == call.Parent().Node() })
		if at := c.cursor(read); reached && (resultTarget(at) == nil || types.ExprString(resultTarget(at)) != "_") {
			reads = append(reads, at)
		}
	}
	return reads, true
}

func (c *checker) dropsError(call cursor) bool {
	switch call.Parent().Node().(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	}
	reads, followed := c.readsOfResult(call)
	return followed && len(reads) == 0
}

// takesErrorForEnd reports whether all that is done with the error is to leave
// a loop, or to notice io.EOF.
func (c *checker) takesErrorForEnd(call cursor) bool {
	reads, followed := c.readsOfResult(call)
	return followed && !slices.ContainsFunc(reads, func(read cursor) bool {
		comparison, _ := read.Parent().Node().(*ast.BinaryExpr)
		branch, _ := read.Parent().Parent().Node().(*ast.IfStmt)
		if comparison == nil || branch == nil || branch.Else != nil || len(branch.Body.List) != 1 {
			return true
		}
		jump, _ := branch.Body.List[0].(*ast.BranchStmt)
		return jump == nil || jump.Tok != token.BREAK
	})
}

// asksScanner reports whether a new scanner's Err is read, or the scanner is handed on.
func (c *checker) asksScanner(creation cursor) bool {
	reads, followed := c.readsOfResult(creation)
	return !followed || slices.ContainsFunc(reads, func(read cursor) bool {
		method, ok := read.Parent().Node().(*ast.SelectorExpr)
		return !ok || method.Sel.Name == "Err" && !c.dropsError(read.Parent().Parent())
	})
}
