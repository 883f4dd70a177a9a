package query

import (
	"context"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// An extent is the size of some text.
type extent struct{ bytes, chars, lines, pages uint32 }

func (e extent) plus(f extent) extent {
	return extent{e.bytes + f.bytes, e.chars + f.chars, e.lines + f.lines, e.pages + f.pages}
}

func extentOf(text string) extent {
	end := advance(corpus.Place{Line: 1, Page: 1}, text)
	return extent{uint32(len(text)), uint32(end.Offset), uint32(end.Line - 1), uint32(end.Page - 1)}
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

// A gauge has the extents of a list of strings. Nearly all are short ASCII with
// no line break, and take one byte here, so that they stay in the cache.
type gauge struct {
	lengths []uint8 // or odd
	odd     map[uint32]extent
}

const odd = math.MaxUint8

func newGauge(n int, at func(uint32) string) gauge {
	g := gauge{make([]uint8, n), map[uint32]extent{}}
	for i := range uint32(n) {
		text, simple := at(i), true
		for j := 0; j < len(text) && simple; j++ {
			simple = text[j] >= ' ' && text[j] < utf8.RuneSelf
		}
		if g.lengths[i] = uint8(len(text)); !simple || len(text) >= odd {
			g.lengths[i], g.odd[i] = odd, extentOf(text)
		}
	}
	return g
}

func (g gauge) sum(items []uint32) (sum extent) {
	var simple uint32
	for _, item := range items {
		if length := g.lengths[item]; length != odd {
			simple += uint32(length)
		} else {
			sum = sum.plus(g.odd[item])
		}
	}
	return sum.plus(extent{bytes: simple, chars: simple})
}

// A ruler measures stretches of a segment's text, several times faster than
// they can be restored. It is safe for concurrent use.
type ruler struct {
	*segment.Segment
	gauges func() (forms gauge, separators []extent)
}

func (c *Corpus) newRulers() (rulers []ruler) {
	for _, s := range c.ix.Segments() {
		rulers = append(rulers, ruler{s, sync.OnceValues(func() (gauge, []extent) {
			separators := make([]extent, s.SeparatorCount())
			for i := range separators {
				separators[i] = extentOf(s.Separator(uint32(i)))
			}
			return newGauge(s.FormCount(), s.Form), separators
		})})
	}
	return rulers
}

// measure returns the extent of the places from start up to end. buf is for its own use.
func (r *ruler) measure(buf *[]uint32, start, end int) (sum extent) {
	forms, separators := r.gauges()
	for ; start < end; start += 2048 {
		*buf = r.Forms(*buf, start, min(start+2048, end))
		sum = sum.plus(forms.sum(*buf))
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
			starts[doc], at = at, at+sizes[doc]+int(kernel.One(open[doc]))
		}
	}
	return starts, err
}
