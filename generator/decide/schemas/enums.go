package schemas

import (
	"slices"

	"github.com/tenaz-go/tenaz/generator/decide/internal/ordered"
)

// Enums compares and sorts lists of members, and reads each only once.
type Enums map[enumID]*enumIndex

// enumIndex finds the members of one list, which many schemas may inherit.
type enumIndex struct {
	position map[string]int
	texts    []string // sorted; nil until needed
}

// enumID tells lists apart without reading them. None is changed once it is made.
type enumID struct {
	first  *Member
	length int
}

func idOfEnum(list []Member) enumID {
	if len(list) == 0 {
		return enumID{}
	}
	return enumID{&list[0], len(list)}
}

func (e Enums) index(list []Member) *enumIndex {
	index := e[idOfEnum(list)]
	if index == nil {
		index = &enumIndex{position: make(map[string]int, len(list))}
		for i, m := range list {
			index.position[m.JSON] = i
		}
		e[idOfEnum(list)] = index
	}
	return index
}

func (x *enumIndex) has(text string) bool {
	_, found := x.position[text]
	return found
}

// Texts returns the members' JSON in order, in a slice that others share.
func (e Enums) Texts(list []Member) []string {
	if len(list) == 0 {
		return nil
	}
	index := e.index(list)
	if index.texts == nil {
		index.texts = ordered.Keys(index.position)
	}
	return index.texts
}

// commonMembers returns the later members that are also among the earlier, or
// all of them if none is. It reads only the shorter list.
func (e Enums) commonMembers(earlier, later []Member) []Member {
	switch {
	case len(later) == 0:
		return earlier
	case len(earlier) == 0, idOfEnum(earlier) == idOfEnum(later):
		return later
	}
	shorter := earlier
	if len(later) < len(earlier) {
		shorter = later
	}
	inEarlier, inLater := e.index(earlier), e.index(later)
	var positions []int
	for _, m := range shorter {
		if inEarlier.has(m.JSON) && inLater.has(m.JSON) {
			positions = append(positions, inLater.position[m.JSON])
		}
	}
	if len(positions) == 0 || len(positions) == len(later) {
		return later
	}
	slices.Sort(positions)
	common := make([]Member, len(positions))
	for i, at := range positions {
		common[i] = later[at]
	}
	return common
}

// within reports whether other has every member of list.
func (e Enums) within(list, other []Member) bool {
	if len(list) == 0 || idOfEnum(list) == idOfEnum(other) {
		return true
	}
	index := e.index(other)
	return !slices.ContainsFunc(list, func(m Member) bool { return !index.has(m.JSON) })
}
