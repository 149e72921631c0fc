// Package ordered keeps lists in an order that does not depend on maps.
package ordered

import (
	"maps"
	"slices"
)

func Keys[M ~map[string]V, V any](m M) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}

// Add appends the items that list does not hold yet.
func Add[T comparable](list []T, items ...T) []T {
	if len(items) <= 4 || len(list)+len(items) <= 32 {
		for _, item := range items {
			if !slices.Contains(list, item) {
				list = append(list, item)
			}
		}
		return list
	}
	held := make(map[T]bool, len(list)+len(items))
	for _, item := range list {
		held[item] = true
	}
	for _, item := range items {
		if !held[item] {
			held[item] = true
			list = append(list, item)
		}
	}
	return list
}
