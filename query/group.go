package query

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// group returns the units that GroupBy or Merge make of the kept documents, in
// the order of their first members.
func (c *Corpus) group() (*units, error) {
	if c.settings.Merge != "" {
		return c.merge()
	}
	f, err := c.field(c.settings.GroupBy)
	if err != nil {
		return nil, err
	}
	values, unitOf := c.values(f, c.filter)
	kept := c.ix.Len()
	if c.filter != nil {
		kept = c.filter.count()
	}
	c.notes = append(c.notes, f.lacking(kept, values)...)
	order := make([]int32, len(values))
	for i := range order {
		order[i] = int32(i)
	}
	if n := c.settings.TopGroups; n > 0 && n < len(order) {
		slices.SortStableFunc(order, func(a, b int32) int { return values[b].Docs - values[a].Docs })
		order = order[:n]
		slices.Sort(order)
	}
	names, renumbered := make([]string, len(order)), slices.Repeat([]int32{-1}, len(values)+1)
	for unit, i := range order {
		names[unit], renumbered[i+1] = values[i].Value, int32(unit)
	}
	for doc, i := range unitOf {
		unitOf[doc] = renumbered[i+1]
	}
	return gatherUnits(names, unitOf), nil
}

func (c *Corpus) merge() (*units, error) {
	merged, notes, err := c.meeting(c.settings.Merge)
	if err != nil {
		return nil, err
	}
	if merged.count() == 0 {
		return nil, Usagef("there is nothing to merge: %s", c.explainNone(c.settings.Merge))
	}
	c.notes = append(c.notes, notes...)
	var names []string
	unitOf, group := make([]int32, c.ix.Len()), int32(-1)
	for doc := range uint32(c.ix.Len()) {
		switch {
		case c.filter != nil && !c.filter.has(doc):
			unitOf[doc] = -1
		case !merged.has(doc):
			unitOf[doc], names = int32(len(names)), append(names, "")
		case group < 0:
			group, names = int32(len(names)), append(names, c.settings.Merge)
			fallthrough
		default:
			unitOf[doc] = group
		}
	}
	return gatherUnits(names, unitOf), nil
}

// gatherUnits returns the named units, given each document's, or -1 for none.
func gatherUnits(names []string, unitOf []int32) *units {
	next := make([]int, len(names)+2)
	for _, unit := range unitOf {
		next[unit+2] += int(kernel.One(unit >= 0))
	}
	for i := range names {
		next[i+2] += next[i+1]
	}
	u := &units{docs: make([]uint32, next[len(names)+1]), names: names}
	for doc, unit := range unitOf {
		if unit >= 0 {
			u.docs[next[unit+1]] = uint32(doc)
			next[unit+1]++
		}
	}
	u.starts = next[:len(names)+1]
	return u
}
