package models

import (
	"cmp"
	"slices"

	"github.com/tenaz-go/tenaz/generator/contract"
	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
	"github.com/tenaz-go/tenaz/generator/decide/schemas"
)

// constant is a property that is an enum in some variants of a union. Such a
// property can stand in for a discriminator. Variants go by their positions.
type constant struct {
	name    string
	values  map[int][]string // sorted
	holders []int
	others  []int            // the variants that lack it; nil until needed
	byValue map[string][]int // the holders of each value
	telling int              // how many values are some variant's only one
}

// variantConstants holds the constants of each variant, the most telling first.
type variantConstants [][]*constant

func (d *Decider) constantsOf(variants []*schemas.Variant) variantConstants {
	of, byName := make(variantConstants, len(variants)), map[string]*constant{}
	set := func(name string, i int, values []string) {
		c := byName[name]
		if c == nil {
			c = &constant{name: name, values: map[int][]string{}, byValue: map[string][]int{}}
			byName[name] = c
		}
		if c.values[i] == nil {
			c.holders, of[i] = append(c.holders, i), append(of[i], c)
		}
		c.values[i] = values
	}
	for i, v := range variants {
		for _, name := range d.enumProperties(v.Resolved.Merged) {
			if !v.Common {
				set(name, i, d.schemas.Enums.Texts(d.schemas.Merged(v.Resolved.Merged.Props[name]).Enum))
			}
		}
		for _, tag := range v.Tags {
			set(tag.Name, i, slices.Sorted(slices.Values(tag.Values)))
		}
	}
	for _, c := range byName {
		alone := map[string]bool{}
		for _, i := range c.holders {
			for _, value := range c.values[i] {
				c.byValue[value] = append(c.byValue[value], i)
			}
			if len(c.values[i]) == 1 {
				alone[c.values[i][0]] = true
			}
		}
		c.telling = len(alone)
	}
	for _, constants := range of {
		slices.SortFunc(constants, func(x, y *constant) int {
			return cmp.Or(cmp.Compare(y.telling, x.telling), cmp.Compare(x.name, y.name))
		})
	}
	return of
}

// enumProperties names the properties of s that have few enough values to be tags.
func (d *Decider) enumProperties(s *schemas.Merged) []string {
	names, known := d.enumNames[s]
	if !known {
		for _, name := range ordered.Keys(s.Props) {
			if enum := d.schemas.Merged(s.Props[name]).Enum; len(enum) > 0 && len(enum) <= 128 && !s.Conditional[name] {
				names = append(names, name)
			}
		}
		d.enumNames[s] = names
	}
	return names
}

// separating returns the fewest further tags that set variant i apart. Each one
// more would refuse a value that the server adds to its enum later.
func (of variantConstants) separating(i int, declared []contract.Tag) (tags []contract.Tag) {
	isDeclared := func(c *constant) bool {
		return slices.ContainsFunc(declared, func(t contract.Tag) bool { return t.Name == c.name })
	}
	var used []*constant
	for _, c := range of[i] {
		if isDeclared(c) {
			used = append(used, c)
		}
	}
	for _, c := range of[i] {
		if !isDeclared(c) && of.separatesMore(i, c, used) {
			used, tags = append(used, c), append(tags, contract.Tag{Name: c.name, Values: c.values[i]})
		}
	}
	return tags
}

// separatesMore reports whether c tells variant i from a rival that the used constants do not.
func (of variantConstants) separatesMore(i int, c *constant, used []*constant) bool {
	if slices.ContainsFunc(c.values[i], func(value string) bool { return len(c.byValue[value]) == len(c.holders) }) {
		return false
	}
	// Such a rival holds c, and lacks each used constant or shares a value of
	// it. Whichever of these groups is the smallest is the one to search.
	groups, fewest := [][]int{c.holders}, len(c.holders)
	for _, u := range used {
		var sharing [][]int
		count := len(of) - len(u.holders)
		for _, value := range u.values[i] {
			sharing, count = append(sharing, u.byValue[value]), count+len(u.byValue[value])
		}
		if count < fewest {
			sharing = append(sharing, u.lacking(len(of)))
			groups, fewest = sharing, count
		}
	}
	return slices.ContainsFunc(groups, func(rivals []int) bool {
		return slices.ContainsFunc(rivals, func(rival int) bool {
			return c.separates(i, rival) && !slices.ContainsFunc(used, func(u *constant) bool { return u.separates(i, rival) })
		})
	})
}

func (c *constant) lacking(variants int) []int {
	if c.others == nil && len(c.holders) < variants {
		for i := range variants {
			if c.values[i] == nil {
				c.others = append(c.others, i)
			}
		}
	}
	return c.others
}

func (c *constant) separates(i, rival int) bool {
	theirs := c.values[rival]
	return theirs != nil && !slices.ContainsFunc(c.values[i], func(value string) bool {
		_, shared := slices.BinarySearch(theirs, value)
		return shared
	})
}
