package catalogoserver

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultPage = 50
	largestPage = 200
)

// resource is a product or an order.
type resource struct {
	number  int // its id, which grows with time
	version int
	etag    string
	members object
}

// collection is sorted by number.
type collection []*resource

// kind holds the handlers that products and orders share.
type kind struct {
	of        func(*company) *collection
	schema    check
	inCatalog bool
}

var (
	products = kind{func(c *company) *collection { return &c.products }, productSchema, true}
	orders   = kind{func(c *company) *collection { return &c.orders }, orderSchema, false}
)

// sealed makes an ETag that says nothing of the version and that a client
// cannot make up by accident.
func sealed(nonce string) string {
	return fmt.Sprintf(`"%s.%08x"`, nonce, crc32.ChecksumIEEE([]byte(nonce)))
}

func genuine(etag string) bool {
	nonce, _, _ := strings.Cut(strings.TrimPrefix(etag, `"`), ".")
	return etag == sealed(nonce)
}

func (r *resource) id() string { return strconv.Itoa(r.number) }

func (r *resource) store(members object) {
	r.version++
	r.etag = sealed(rand.Text()[:12])
	r.members = members
	members["id"], members["versao"] = r.id(), r.version
}

func (r *resource) reply(status int) reply {
	result := answer(status, r.id(), r.members)
	result.etag = r.etag
	return result
}

func (all collection) search(number int) (int, bool) {
	return slices.BinarySearchFunc(all, number, func(r *resource, number int) int { return r.number - number })
}

func (all *collection) add(id string, members object) *resource {
	r := &resource{}
	r.number, _ = strconv.Atoi(id) // ids are the server's own numbers
	r.store(members)
	*all = append(*all, r)
	return r
}

func (k kind) find(c *call) *resource {
	all := *k.of(c.company)
	number, _ := strconv.Atoi(c.id) // no resource has the number 0
	if i, found := all.search(number); found && all[i].id() == c.id {
		return all[i]
	}
	return nil
}

func (k kind) create(c *call) reply {
	if wrong := k.schema("", c.body); wrong != "" {
		return invalid(wrong)
	}
	if k.inCatalog {
		catalog, refusal, refused := c.chooseCatalog()
		if refused {
			return refusal
		}
		c.body["catalogo_id"] = catalog
	}
	return k.of(c.company).add(c.server.newID(), c.body).reply(http.StatusCreated)
}

func (k kind) get(c *call) reply {
	r := k.find(c)
	if r == nil {
		return notFound()
	}
	return r.reply(http.StatusOK)
}

// change runs apply on the resource, if it is as the caller last saw it.
func (k kind) change(c *call, apply func(*resource) reply) reply {
	r := k.find(c)
	switch {
	case r == nil:
		return notFound()
	case r.etag != c.Header.Get("If-Match"):
		return refuse(http.StatusPreconditionFailed, "VERSAO_DIVERGENTE", "The resource has changed since it was read.")
	}
	return apply(r)
}

func (k kind) replace(c *call) reply {
	return k.change(c, func(r *resource) reply {
		if wrong := k.schema("", c.body); wrong != "" {
			return invalid(wrong)
		}
		if k.inCatalog {
			if named, present := c.body["catalogo_id"]; present && named != r.members["catalogo_id"] {
				return invalid("catalogo_id")
			}
			c.body["catalogo_id"] = r.members["catalogo_id"]
		}
		r.store(c.body)
		return r.reply(http.StatusOK)
	})
}

func (k kind) remove(c *call) reply {
	return k.change(c, func(r *resource) reply {
		all := k.of(c.company)
		i, _ := all.search(r.number)
		*all = slices.Delete(*all, i, i+1)
		return reply{status: http.StatusNoContent, resource: r.id()}
	})
}

func (k kind) list(c *call) reply {
	query := c.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limite"), strconv.Itoa(defaultPage)))
	if err != nil || limit < 1 || limit > largestPage {
		return invalid("limite")
	}
	rest := *k.of(c.company)
	if query.Has("cursor") {
		id, badText := base64.StdEncoding.DecodeString(query.Get("cursor"))
		after, badNumber := strconv.Atoi(string(id))
		if badText != nil || badNumber != nil {
			return invalid("cursor")
		}
		i, _ := rest.search(after + 1)
		rest = rest[i:]
	}

	page, found := object{}, []object{}
	if len(rest) > limit {
		rest = rest[:limit]
		page["next_cursor"] = base64.StdEncoding.EncodeToString([]byte(rest[limit-1].id()))
	}
	for _, r := range rest {
		found = append(found, r.members)
	}
	page["dados"] = found
	return answer(http.StatusOK, "", page)
}
