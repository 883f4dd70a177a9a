package offsets

import (
	"context"
	"strings"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/scope"
)

// MemberStarts returns, for each document of some groups, the byte at which it
// starts in its group's text.
func (t *Table) MemberStarts(ctx context.Context, sc *scope.Scope, groups bitset.Set) ([]int, error) {
	sizes := make([]int, t.ix.Len())
	bufs := make([][]uint32, parallel.Workers())
	err := parallel.Each(ctx, len(bufs), len(sizes), func(worker, doc int) {
		unit := sc.UnitOf(doc)
		if unit >= 0 && groups.Has(uint32(unit)) {
			sizes[doc] = t.sizeAsMember(&bufs[worker], doc)
		}
	})
	starts := make([]int, len(sizes))
	for unit := range groups.All() {
		at := 0
		for doc := range sc.Members(int(unit)) {
			starts[doc] = at
			at += sizes[doc]
		}
	}
	return starts, err
}

// sizeAsMember returns a document's bytes, with the line break that a group adds
// after one that lacks it.
func (t *Table) sizeAsMember(buf *[]uint32, doc int) int {
	seg, local := t.ix.Locate(doc)
	s := t.ix.Segments()[seg]
	parts := s.Parts(local)
	size := int(t.Measure(buf, seg, parts.Text, parts.End).Bytes)
	ending := s.Slice(max(parts.Text, parts.End-2), parts.End)
	if size > 0 && !strings.HasSuffix(ending, "\n") {
		size++
	}
	return size
}
