package load

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/tenaz-go/tenaz/generator/jsonptr"
	"github.com/tenaz-go/tenaz/generator/load/overlay"
	"github.com/tenaz-go/tenaz/generator/load/tree"
)

// Webhooks holds the requests that an API sends. They are read after all else, so
// that reading them changes no other name or type.
type Webhooks struct {
	All []*Webhook
	// Schemas are the components that only they brought in. API does not have them.
	Schemas openapi3.Schemas
}

// A Webhook is an operation under webhooks, x-webhooks or callbacks. Its Spec has
// no responses, security or servers.
type Webhook struct {
	Key, Method string
	Spec        *openapi3.Operation
	Pointer     string                // into API, where callbacks too stand under webhooks
	Owners      []*openapi3.Operation // those of which it is a callback
}

var webhookSections = []string{"webhooks", "x-webhooks"}

type webhookBuilder struct {
	*builder
	api      *openapi3.T
	all      []*Webhook
	bySource map[webhookSource]*Webhook
}

// Operations that refer to one callback under one name share it.
type webhookSource struct {
	key  string
	node *tree.Node
}

func (b *builder) webhooks(api *openapi3.T) *Webhooks {
	b.receiving, b.finishers, api.Webhooks = true, nil, map[string]*openapi3.PathItem{}
	w := webhookBuilder{builder: b, api: api, bySource: map[webhookSource]*Webhook{}}
	for _, section := range webhookSections {
		for _, member := range b.essential(b.root.Get(section)).Members() {
			// A document may have both sections, for tools that know only one.
			if isTwin := section != "webhooks" && api.Webhooks[member.Key] != nil; !isTwin && !isNote(member) {
				w.addItem(member.Key, member, nil, overlay.Target(section, member.Key))
			}
		}
	}
	for _, owner := range b.withCallbacks {
		for _, callback := range b.essential(b.origins[owner].Get("callbacks")).Members() {
			if isNote(callback) {
				continue
			}
			for _, item := range b.essential(callback).Members() {
				if !isExtension(item.Key) {
					w.addItem(callback.Key, item, owner, "")
				}
			}
		}
	}
	schemas := openapi3.Schemas{}
	b.schemas.finishSchemas(schemas)
	for name := range api.Components.Schemas {
		delete(schemas, name)
	}
	b.finishComponents(api.Components)
	return &Webhooks{w.all, schemas}
}

// isNote tells an extension from an event whose name starts like one.
func isNote(n *tree.Node) bool {
	return isExtension(n.Key) && referenceOf(n) == nil && !slices.ContainsFunc(n.Members(), func(m *tree.Node) bool { return isMethod(m.Key) })
}

func (w *webhookBuilder) addItem(key string, member *tree.Node, owner *openapi3.Operation, target string) {
	item := w.essential(member)
	for _, source := range item.Members() {
		if !isMethod(source.Key) || source.Absent() || w.exhausted {
			continue
		}
		hook := w.bySource[webhookSource{key, source}]
		if hook == nil {
			op := w.received(source, item)
			if op == nil {
				continue
			}
			hook = &Webhook{Key: key, Method: strings.ToUpper(source.Key), Spec: op}
			w.place(hook, item)
			w.all, w.bySource[webhookSource{key, source}] = append(w.all, hook), hook
			if target != "" {
				w.targets[op] = target + "." + source.Key
			}
		}
		if owner != nil {
			hook.Owners = append(hook.Owners, owner)
		}
	}
}

// place gives a webhook a pointer that no other has.
func (w *webhookBuilder) place(hook *Webhook, item *tree.Node) {
	key := hook.Key
	if w.api.Webhooks[key] != nil {
		key += " " + hook.Method + " " + item.Place().Pointer
	}
	for w.api.Webhooks[key] != nil {
		key += "_"
	}
	w.api.Webhooks[key] = located(w.reader, &openapi3.PathItem{}, item)
	w.api.Webhooks[key].SetOperation(hook.Method, hook.Spec)
	hook.Pointer = jsonptr.Below("/webhooks", key, strings.ToLower(hook.Method))
}

func (w *webhookBuilder) received(source, item *tree.Node) *openapi3.Operation {
	n, inherited := w.essential(source), w.parameterList(item.Get("parameters"))
	if n == nil || !w.afford(source, 1+len(inherited)) {
		return nil
	}
	n = n.Copy()
	for _, field := range item.Kids {
		if isOurs(field.Key) && n.Get(field.Key) == nil {
			n.Set(field)
		}
	}
	op := located(w.reader, &openapi3.Operation{
		Extensions:  w.allExtensions(n),
		OperationID: strings.TrimSpace(w.text(n.Get("operationId"))),
		Summary:     w.prose(cmp.Or(n.Get("summary"), item.Get("summary"))),
		Description: w.prose(cmp.Or(n.Get("description"), item.Get("description"))),
		Tags:        w.texts(n.Get("tags")),
		Deprecated:  w.flag(n.Get("deprecated")),
	}, n)
	w.addParameters(op, n, w.overriding(inherited, w.parameterList(n.Get("parameters")), ""), "")
	if body := n.Get("requestBody"); !body.Absent() {
		op.RequestBody = w.requestBody(body)
	}
	return op
}
