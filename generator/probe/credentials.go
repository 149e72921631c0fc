package probe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/runtime"
	"github.com/tenaz-go/tenaz/runtime/descriptor"
	"github.com/tenaz-go/tenaz/runtime/impl"
)

// credentials are those that were given, with their schemes.
type credentials struct {
	values  map[string][]string
	schemes map[string]*contract.Scheme
	// everywhere go with each request, as the document does not say which take them.
	everywhere []*descriptor.Scheme
}

func newCredentials(api *contract.API, given map[string][]string) (*credentials, error) {
	c := &credentials{values: given, schemes: map[string]*contract.Scheme{}}
	secured := slices.ContainsFunc(api.Operations, func(op *contract.Operation) bool { return op.Security != nil })
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		scheme, declared, err := schemeNamed(api, name)
		switch values := given[name]; {
		case err != nil:
		case len(values) > 2:
			err = fmt.Errorf("the scheme %s is given more than twice", name)
		case len(values) == 2 && values[0] == values[1]:
			err = fmt.Errorf("the two credentials of %s are the same, so they would show nothing of a key's scope", name)
		case scheme.Password && slices.ContainsFunc(values, func(value string) bool { return !strings.Contains(value, ":") }):
			err = fmt.Errorf("a credential of %s must be USER:PASSWORD", name)
		case slices.ContainsFunc(values, func(value string) bool { return strings.ContainsAny(value, "\r\n") }):
			err = fmt.Errorf("a credential of %s holds a line break", name)
		case !declared || !secured:
			c.everywhere = append(c.everywhere, &scheme.Scheme)
		}
		c.schemes[name], problems = scheme, append(problems, err)
	}
	return c, errors.Join(problems...)
}

// schemeNamed returns a scheme of the document, or one that the name itself describes.
func schemeNamed(api *contract.API, name string) (scheme *contract.Scheme, declared bool, err error) {
	var names []string
	for _, scheme := range api.Schemes {
		if names = append(names, scheme.Name); scheme.Name == name {
			return scheme, true, nil
		}
	}
	scheme = &contract.Scheme{}
	scheme.Name, scheme.At = name, descriptor.Place{In: descriptor.InHeader, Name: "Authorization"}
	switch in, place, _ := strings.Cut(name, ":"); {
	case place != "" && (in == "header" || in == "query" || in == "cookie"):
		scheme.At = descriptor.Place{In: contract.Locations[in], Name: place}
	case names != nil:
		return nil, false, fmt.Errorf("no scheme is named %q; the document has %s", name, strings.Join(names, ", "))
	case strings.EqualFold(name, "bearer"):
		scheme.Prefix = "Bearer "
	case strings.EqualFold(name, "basic"):
		scheme.Prefix, scheme.Password = "Basic ", true
	default:
		return nil, false, fmt.Errorf("no scheme is named %q; the document has none, so use bearer, basic, header:NAME, query:NAME or cookie:NAME", name)
	}
	return scheme, false, nil
}

// schemesFor chooses as a client does, but prefers an alternative that can show a key's scope.
func (c *credentials) schemesFor(op *contract.Operation) []*descriptor.Scheme {
	var chosen []*descriptor.Scheme
	best := 0
	for _, alternative := range op.Security {
		var held []*descriptor.Scheme
		for _, scheme := range alternative {
			if c.values[scheme.Name] != nil {
				held = append(held, &scheme.Scheme)
			}
		}
		rank := min(len(held), 1)
		if len(held) == len(alternative) {
			if rank++; c.hasSecond(held) {
				rank++
			}
		}
		if rank > best {
			chosen, best = held, rank
		}
	}
	return append(chosen, c.everywhere...)
}

func (c *credentials) hasSecond(schemes []*descriptor.Scheme) bool {
	return slices.ContainsFunc(schemes, func(scheme *descriptor.Scheme) bool { return len(c.values[scheme.Name]) > 1 })
}

func (c *credentials) options(second bool) (opts []runtime.ClientOption) {
	for name, values := range c.values {
		scheme, value := c.schemes[name], values[0]
		if second {
			value = values[len(values)-1]
		}
		if user, password, _ := strings.Cut(value, ":"); scheme.Password {
			opts = append(opts, impl.WithPassword(&scheme.Scheme, user, password))
		} else {
			opts = append(opts, impl.WithCredential(&scheme.Scheme, value))
		}
	}
	return opts
}

// standIn reports whether a text holds a credential. The runtime hides only those of
// one request, and a stored answer may echo another's.
func (c *credentials) standIn(text string) bool {
	for _, values := range c.values {
		for _, value := range values {
			last := value[strings.LastIndexAny(value, ": ")+1:] // a password, or a token after its prefix
			if last != "" && strings.Contains(text, last) {
				return true
			}
		}
	}
	return false
}
