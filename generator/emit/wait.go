package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// wait writes the <Op>Wait of op, where it has one.
func (e *emitter) wait(op *contract.Operation) jen.Code {
	w := op.Wait
	if w == nil {
		return jen.Null()
	}
	name, result := "wait"+op.Name, jen.Id(w.Shows(op).ResultName)
	binding := descriptor.Wait{From: w.From, Into: w.Into, State: w.State, Done: w.Done, Failed: w.Failed, Error: w.Error}
	entry := e.runtime("Wait").Types(result)
	if w.Read != nil {
		binding.Read, entry = request(w.Read), e.runtime("StartAndWait").Types(jen.Id(op.ResultName), result)
	}
	return jen.Line().Line().Add(documented(waitDoc(op), deprecation(op.Deprecated))).
		Add(clientMethod(w.Method, e.callArguments(op)...)).Params(jen.Op("*").Add(result), jen.Error()).
		Block(jen.Return(entry.Call(jen.Id("ctx"), call(op), jen.Op("&").Id(name), jen.Id("opts")))).
		Line().Line().Var().Id(name).Op("=").Add(e.spread(binding))
}

func waitDoc(op *contract.Operation) string {
	w := op.Wait
	states := func(list []string) string { return oneLine(strings.Join(list, " or ")) }
	doc := fmt.Sprintf("%s calls [Client.%s] until the job's state is %s, and returns the last result.", w.Method, op.Name, states(w.Done))
	if w.Read != nil {
		doc = fmt.Sprintf("%s starts a job with [Client.%s], calls [Client.%s] until\nits state is %s, and returns the last result.",
			w.Method, op.Name, w.Read.Operation.Name, states(w.Done))
	}
	if w.Failed != nil {
		doc += fmt.Sprintf("\nIf it is %s, the result comes with an error that matches runtime.ErrJobFailed.", states(w.Failed))
	}
	if w.Error != "" {
		doc += fmt.Sprintf("\nIf the job ends with something at %s, the error matches runtime.ErrJobFailed.", oneLine(w.Error))
	}
	doc += "\nOnly ctx limits how long the job may run."
	if w.Read != nil {
		doc += "\nAfter the start every error has the outcome Applied, and runtime.JobID tells which job it was.\n" +
			"Under runtime.Once, a later run waits for the same job."
	}
	return doc
}

// newClient writes the call that makes the runtime's client. It lists the starts
// whose responses hold a URL, which must be looked at before a journal keeps it.
func (e *emitter) newClient(arguments ...jen.Code) *jen.Statement {
	var all []descriptor.JobURL
	for _, op := range e.api.Operations {
		if w := op.Wait; w != nil && w.Read != nil && w.Into.At.In == 0 {
			all = append(all, descriptor.JobURL{Operation: op.ID, At: w.From})
		}
	}
	if all == nil {
		return e.runtime("NewClient").Call(arguments...)
	}
	return e.runtime("NewClientWithJobURLs").Call(append(arguments, e.share("jobURLs", e.literal(all)))...)
}

// jobsSection is the part of the package comment on jobs, or "".
func (e *emitter) jobsSection() string {
	var items []string
	for _, op := range e.api.Operations {
		if w := op.Wait; w != nil && w.Read != nil {
			items = append(items, "[Client."+w.Method+"] starts a job and waits for its end")
		} else if w != nil {
			items = append(items, "[Client."+w.Method+"] waits for the end of a job that has started")
		}
	}
	return section("Jobs", items)
}
