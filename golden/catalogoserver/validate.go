package catalogoserver

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

type object = map[string]any

// A check tests a value that stands at a path. It gives the path of what is
// wrong, or "".
type check func(path string, value any) string

type field struct {
	name     string
	required bool
	check    check
}

var (
	anyText  = text(``)
	someText = text(`(?s).`)

	productSchema = fields(
		field{"catalogo_id", false, anyText},
		field{"sku", true, someText},
		field{"nome", true, someText},
		field{"ncm", false, text(`^[0-9]{8}$`)},
		field{"preco_centavos", false, atLeast(0)},
		field{"descricao", false, orNull(anyText)},
	)
	orderSchema = fields(
		field{"cliente", true, someText},
		field{"itens", true, items(1, fields(field{"sku", true, someText}, field{"quantidade", true, atLeast(1)}))},
		field{"observacao", false, orNull(anyText)},
	)
	batchSchema   = fields(field{"sequencia", true, atLeast(1)}, field{"produtos", true, items(1, productSchema)})
	webhookSchema = fields(field{"url", true, text(`^https://.`)}, field{"eventos", false, items(0, anyText)})
)

func test(ok func(value any) bool) check {
	return func(path string, value any) string {
		if ok(value) {
			return ""
		}
		return path
	}
}

func text(pattern string) check {
	re := regexp.MustCompile(pattern)
	return test(func(value any) bool {
		s, ok := value.(string)
		return ok && re.MatchString(s)
	})
}

func atLeast(minimum int64) check {
	return test(func(value any) bool {
		number, _ := value.(json.Number)
		n, err := number.Int64()
		return err == nil && n >= minimum
	})
}

func orNull(otherwise check) check {
	return func(path string, value any) string {
		if value == nil {
			return ""
		}
		return otherwise(path, value)
	}
}

func items(fewest int, each check) check {
	return func(path string, value any) string {
		list, ok := value.([]any)
		if !ok || len(list) < fewest {
			return path
		}
		for i, item := range list {
			if wrong := each(fmt.Sprintf("%s[%d]", path, i), item); wrong != "" {
				return wrong
			}
		}
		return ""
	}
}

func fields(all ...field) check {
	return func(path string, value any) string {
		members, ok := value.(object)
		if !ok {
			return path
		}
		if path != "" {
			path += "."
		}
		for _, f := range all {
			if member, present := members[f.name]; present {
				if wrong := f.check(path+f.name, member); wrong != "" {
					return wrong
				}
			} else if f.required {
				return path + f.name
			}
		}
		return ""
	}
}

// chooseCatalog gives the catalogue that the body names, or the only one.
func (c *call) chooseCatalog() (id string, refusal reply, refused bool) {
	named, present := c.body["catalogo_id"]
	id, _ = named.(string)
	switch {
	case present && !slices.Contains(c.Catalogs, id):
		return "", invalid("catalogo_id"), true
	case present:
		return id, reply{}, false
	case len(c.Catalogs) != 1:
		return "", conflict("DESTINO_CATALOGO_OBRIGATORIO", "Name one of the catalogues in catalogo_id."), true
	}
	return c.Catalogs[0], reply{}, false
}
