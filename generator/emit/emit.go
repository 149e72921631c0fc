// Package emit prints a contract as Go source. It decides nothing.
//
// Each model and each operation becomes one declaration: unformatted source,
// and the imports that jennifer found in it. Operations are built with jennifer;
// models go through oapi-codegen and the template in package templates.
// Declarations are then shared among files by name and size, and formatted.
//
// What the runtime must know of an operation is built as a value of package
// descriptor and printed by reflection. names.go says which package has each of
// the runtime's other names.
package emit

import (
	"fmt"
	"maps"
	"runtime"
	"sync"

	"github.com/dave/jennifer/jen"
	"golang.org/x/sync/errgroup"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
)

// Options says what stands at the top of each file.
type Options struct {
	Header      string // the comment that marks a file as generated
	Package     string
	RuntimePath string
	// OnSizes, if set, is told how many bytes each operation and each model takes before formatting, by name.
	OnSizes func(operations, models map[string]int)
}

// Files returns the formatted files of a client, by name.
func Files(api *contract.API, opts Options) (map[string][]byte, error) {
	e := newEmitter(api, opts)
	var models []declaration
	var rendering errgroup.Group
	rendering.Go(func() (err error) {
		models, err = newEmitter(api, opts).models()
		return err
	})
	operations := e.operations()
	sources := split("operations", operations)
	if api.Webhooks != nil {
		sources["webhooks"] = []declaration{e.webhooks()}
	}
	// Last, as it declares the descriptors that the operations turned out to share.
	sources["client"] = []declaration{e.client()}
	if err := rendering.Wait(); err != nil {
		return nil, err
	}
	maps.Copy(sources, split("models", models))
	if opts.OnSizes != nil {
		opts.OnSizes(sizes(operations), sizes(models))
	}

	files := map[string][]byte{}
	var mutex sync.Mutex
	var formatting errgroup.Group
	formatting.SetLimit(runtime.GOMAXPROCS(0))
	for name, declarations := range sources {
		formatting.Go(func() error {
			content, err := e.file(name, declarations)
			if err != nil {
				return fmt.Errorf("a fault in tenaz made %s.gen.go invalid: %w", name, err)
			}
			mutex.Lock()
			defer mutex.Unlock()
			files[name+".gen.go"] = content
			return nil
		})
	}
	return files, formatting.Wait()
}

// emitter holds the state of one goroutine that writes declarations.
type emitter struct {
	api  *contract.API
	opts Options
	// shared holds the descriptors that operations have in common, by variable name.
	shared map[string]declaration
	// expected holds the variables among those that describe a body.
	expected map[*descriptor.Expected]jen.Code
	// aliases names the packages of x-go-type-import in the declaration at hand, by path.
	aliases      map[string]string
	packageNames map[string]string
	codeNames    map[string]string // by value
}

func newEmitter(api *contract.API, opts Options) *emitter {
	codeNames := map[string]string{}
	for _, code := range api.Codes {
		codeNames[code.Value] = code.Name
	}
	return &emitter{api, opts, map[string]declaration{}, map[*descriptor.Expected]jen.Code{}, map[string]string{}, packageNames(opts.RuntimePath), codeNames}
}
