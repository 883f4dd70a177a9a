package scope

import (
	"slices"

	"github.com/salient-search/salient/query/internal/bitset"
)

// GroupBy returns a scope with one unit for each value that the scope's documents
// have in a field, in the order of their first members. If top is above 0, only so
// many are kept: those with the most members.
func (s *Scope) GroupBy(f Field, top int) (groups *Scope, notes []string) {
	values, valueOf := s.Values(f, s.Documents())
	kept := make([]int32, len(values))
	for i := range kept {
		kept[i] = int32(i)
	}
	if top > 0 && top < len(kept) {
		slices.SortStableFunc(kept, func(a, b int32) int { return values[b].Docs - values[a].Docs })
		kept = kept[:top]
		slices.Sort(kept)
	}
	names := make([]string, len(kept))
	unitOfValue := slices.Repeat([]int32{-1}, len(values))
	for unit, value := range kept {
		names[unit] = values[value].Value
		unitOfValue[value] = int32(unit)
	}
	unitOf := valueOf // overwritten, to save memory
	for doc, value := range valueOf {
		if value >= 0 {
			unitOf[doc] = unitOfValue[value]
		}
	}
	return s.regroup(names, unitOf), append(s.noteMissing(f, values), f.noteCombinations(names)...)
}

// Merge returns a scope in which those of the scope's documents that are in merged
// make one unit with the given name. Each of the others is a unit by itself.
func (s *Scope) Merge(name string, merged bitset.Set) *Scope {
	var names []string
	unitOf := slices.Repeat([]int32{-1}, s.ix.Len())
	group := int32(-1)
	for doc := range s.Documents().All() {
		if !merged.Has(doc) {
			unitOf[doc] = int32(len(names))
			names = append(names, "")
			continue
		}
		if group < 0 {
			group = int32(len(names))
			names = append(names, name)
		}
		unitOf[doc] = group
	}
	return s.regroup(names, unitOf)
}

// regroup returns the scope of the named units, given each document's unit or -1.
// It is a counting sort.
func (s *Scope) regroup(names []string, unitOf []int32) *Scope {
	starts := make([]int, len(names)+1)
	for _, unit := range unitOf {
		if unit >= 0 {
			starts[unit+1]++
		}
	}
	for unit := range names {
		starts[unit+1] += starts[unit]
	}
	docs := make([]uint32, starts[len(names)])
	next := slices.Clone(starts)
	for doc, unit := range unitOf {
		if unit >= 0 {
			docs[next[unit]] = uint32(doc)
			next[unit]++
		}
	}
	return newScope(s, docs, starts, names)
}
