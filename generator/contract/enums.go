package contract

import "slices"

// enumIndex finds the members of one list, which many schemas may inherit.
type enumIndex struct {
	position map[string]int
	texts    []string // sorted; nil until needed
}

// enumID tells lists apart without reading them. None is changed once it is made.
type enumID struct {
	first  *member
	length int
}

func idOfEnum(list []member) enumID {
	if len(list) == 0 {
		return enumID{}
	}
	return enumID{&list[0], len(list)}
}

func (b *builder) enumIndex(list []member) *enumIndex {
	index := b.enums[idOfEnum(list)]
	if index == nil {
		index = &enumIndex{position: make(map[string]int, len(list))}
		for i, m := range list {
			index.position[m.json] = i
		}
		b.enums[idOfEnum(list)] = index
	}
	return index
}

func (x *enumIndex) has(text string) bool {
	_, found := x.position[text]
	return found
}

// memberTexts returns the members' JSON in order, in a slice that others share.
func (b *builder) memberTexts(list []member) []string {
	if len(list) == 0 {
		return nil
	}
	index := b.enumIndex(list)
	if index.texts == nil {
		index.texts = sortedKeys(index.position)
	}
	return index.texts
}

// commonMembers returns the later members that are also among the earlier, or
// all of them if none is. It reads only the shorter list.
func (b *builder) commonMembers(earlier, later []member) []member {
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
	inEarlier, inLater := b.enumIndex(earlier), b.enumIndex(later)
	var positions []int
	for _, m := range shorter {
		if inEarlier.has(m.json) && inLater.has(m.json) {
			positions = append(positions, inLater.position[m.json])
		}
	}
	if len(positions) == 0 || len(positions) == len(later) {
		return later
	}
	slices.Sort(positions)
	common := make([]member, len(positions))
	for i, at := range positions {
		common[i] = later[at]
	}
	return common
}

// within reports whether other has every member of list.
func (b *builder) within(list, other []member) bool {
	if len(list) == 0 || idOfEnum(list) == idOfEnum(other) {
		return true
	}
	index := b.enumIndex(other)
	return !slices.ContainsFunc(list, func(m member) bool { return !index.has(m.json) })
}
