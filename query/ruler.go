package query

import (
	"context"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// An extent is the size of some text.
type extent struct{ bytes, chars, lines, pages uint32 }

func (e extent) plus(f extent) extent {
	return extent{e.bytes + f.bytes, e.chars + f.chars, e.lines + f.lines, e.pages + f.pages}
}

func extentOf(text string) extent {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= utf8.RuneSelf {
			end := advance(corpus.Place{Line: 1, Page: 1}, text)
			return extent{uint32(len(text)), uint32(end.Offset), uint32(end.Line - 1), uint32(end.Page - 1)}
		}
	}
	return extent{bytes: uint32(len(text)), chars: uint32(len(text))}
}

// after returns the place in a file that lies this far after start.
func (e extent) after(start corpus.Place) corpus.Place {
	place := advance(start, "")
	if place.Offset += int(e.chars); !place.Row {
		place.Line += int(e.lines)
	}
	if place.Page > 0 {
		place.Page += int(e.pages)
	}
	return place
}

// A ruler measures stretches of a segment's text, several times faster than
// they can be restored. It is safe for concurrent use.
type ruler struct {
	*segment.Segment
	extents func() (forms, separators []extent)
}

func (c *Corpus) newRulers() (rulers []ruler) {
	for _, s := range c.ix.Segments() {
		table := func(n int, text func(uint32) string) []extent {
			extents := make([]extent, n)
			for i := range extents {
				extents[i] = extentOf(text(uint32(i)))
			}
			return extents
		}
		rulers = append(rulers, ruler{s, sync.OnceValues(func() (_, _ []extent) {
			return table(s.FormCount(), s.Form), table(s.SeparatorCount(), s.Separator)
		})})
	}
	return rulers
}

// measure returns the extent of the places from start up to end. buf is for its own use.
func (r *ruler) measure(buf *[]uint32, start, end int) (sum extent) {
	forms, separators := r.extents()
	for ; start < end; start += 2048 {
		*buf = r.Forms(*buf, start, min(start+2048, end))
		for _, form := range *buf {
			sum = sum.plus(forms[form])
		}
		*buf = r.Separators(*buf, start, min(start+2048, end))
		for _, sep := range *buf {
			sum = sum.plus(separators[sep])
		}
	}
	return sum
}

// memberStarts returns, for each document in the groups that docs belong to,
// the byte at which it starts in its group's text.
func (v *view) memberStarts(ctx context.Context, rulers []ruler, docs []uint32) ([]int, error) {
	groups := newBitset(v.len())
	for _, doc := range docs {
		groups.add(uint32(v.unitFor(int(doc))))
	}
	sizes, open, bufs := make([]int, v.ix.Len()), make([]bool, v.ix.Len()), make([][]uint32, parallel.Workers())
	err := inRuns(ctx, len(bufs), len(sizes), func(worker, doc int) {
		if unit := v.unitFor(doc); unit >= 0 && groups.has(uint32(unit)) {
			seg, local := v.ix.Locate(doc)
			r := &rulers[seg]
			parts := r.Parts(local)
			sizes[doc] = int(r.measure(&bufs[worker], parts.Text, parts.End).bytes)
			open[doc] = sizes[doc] > 0 && !strings.HasSuffix(r.Slice(max(parts.Text, parts.End-2), parts.End), "\n")
		}
	})
	starts := make([]int, len(sizes))
	for unit := range groups.all() {
		at := 0
		for doc := range v.members(int(unit)) {
			starts[doc], at = at, at+sizes[doc]+int(one(open[doc]))
		}
	}
	return starts, err
}
