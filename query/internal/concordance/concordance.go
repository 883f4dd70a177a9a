// Package concordance lists the occurrences of a query as lines of keywords in context.
package concordance

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/search"
)

// Options say which occurrences to list, and how. query.KwicOptions explains each.
type Options struct {
	Width         int
	Sort          string
	Sample        int
	Seed          uint64
	Before, After int
	Skip, Limit   int
}

// A Concordance is a choice among some occurrences, ready to be listed.
type Concordance struct {
	o           Options
	scope       *scope.Scope
	analyzer    *analysis.Analyzer
	occurrences *search.Occurrences
	offsets     *offsets.Table
	starts      []int // with groups, each document's first byte in its group's text

	chosen bitset.Set // of the occurrences, numbered in the order of the text
	docs   []uint32   // those with a chosen occurrence
	firsts []int      // the number of each one's first occurrence
}

// A spot is an occurrence, or with no positions a neighbouring row, whose text is yet to be read.
type spot struct {
	doc    int
	span   search.Span
	before offsets.Extent // of the text or title, up to it
	key    string         // to sort by
}

// New chooses the occurrences to list.
func New(
	ctx context.Context, sc *scope.Scope, a *analysis.Analyzer, oc *search.Occurrences, o Options,
) (c *Concordance, err error) {
	c = &Concordance{o: o, scope: sc, analyzer: a, occurrences: oc, offsets: offsets.New(sc.Index())}
	c.choose()
	if sc.Grouped() {
		c.starts, err = c.offsets.MemberStarts(ctx, sc, sc.UnitsWith(slices.Values(c.docs)))
	}
	return c, err
}

// Len returns how many occurrences will be listed.
func (c *Concordance) Len() int { return c.o.Limit }

// choose applies the sample, and makes Skip and Limit fit it. Where the lines are to
// be sorted, those two can only be applied afterwards.
func (c *Concordance) choose() {
	total := c.occurrences.Total
	c.chosen = sample(total, c.o.Sample, c.o.Seed)
	n := c.chosen.Count()
	c.o.Skip = min(c.o.Skip, n)
	c.o.Limit = min(cmp.Or(c.o.Limit, n), n-c.o.Skip)
	if c.o.Sort == "" && c.o.Limit < n {
		c.chosen = page(c.chosen, c.o.Skip, c.o.Limit)
	}
	first := uint32(0)
	for i, count := range c.occurrences.Counts {
		for at := first; at < first+count; at++ {
			if c.chosen.Has(at) {
				c.docs = append(c.docs, c.occurrences.Docs[i])
				c.firsts = append(c.firsts, int(first))
				break
			}
		}
		first += count
	}
}

// sample draws size of the numbers below n by Floyd's method, or all if size is 0.
func sample(n, size int, seed uint64) bitset.Set {
	if size == 0 || size >= n {
		return bitset.Full(n)
	}
	drawn := bitset.New(n)
	r := rand.New(rand.NewPCG(seed, 0))
	for last := n - size; last < n; last++ {
		pick := uint32(r.Uint64N(uint64(last + 1)))
		if drawn.Has(pick) {
			pick = uint32(last)
		}
		drawn.Add(pick)
	}
	return drawn
}

// page returns limit of the members of a set, after the first skip.
func page(set bitset.Set, skip, limit int) bitset.Set {
	kept, met := make(bitset.Set, len(set)), 0
	for i := range set.All() {
		if met == skip+limit {
			break
		}
		if met >= skip {
			kept.Add(i)
		}
		met++
	}
	return kept
}

// spotsIn calls fn with each chosen occurrence in the i-th of docs.
func (c *Concordance) spotsIn(l *search.Locator, i int, fn func(spot)) {
	doc := int(c.docs[i])
	for j, span := range l.In(doc) {
		if c.chosen.Has(uint32(c.firsts[i] + j)) {
			fn(spot{doc: doc, span: span})
		}
	}
}

// batch is about how many lines are worked out at a time.
const batch = 4096

// List calls yield with each line, until that returns false. It works inside the
// index's Guard, and yields outside it.
func (c *Concordance) List(ctx context.Context, yield func(Line) bool) error {
	guard := c.scope.Index().Guard
	around := surroundings{c: c, last: -1}
	var lines []Line
	for next := 0; next < len(c.docs) && c.o.Limit > 0; {
		var spots []spot
		err := guard(func() (err error) {
			spots, next, err = c.spotsFrom(ctx, next)
			spots = around.add(spots, next == len(c.docs))
			return err
		})
		if err != nil {
			return err
		}
		for run := range slices.Chunk(spots, batch) {
			lines = kernel.Sized(lines, len(run))
			if err := guard(func() error { return c.readLines(ctx, run, lines) }); err != nil {
				return err
			}
			for i := range lines {
				if !yield(lines[i]) {
					return nil
				}
			}
		}
	}
	return nil
}

// spotsFrom returns the spots of a run of docs, and where the next run starts. If
// they are to be sorted, the run is all of them.
func (c *Concordance) spotsFrom(ctx context.Context, first int) (spots []spot, end int, err error) {
	if c.o.Sort != "" {
		spots, err = c.sorted(ctx)
		return spots, len(c.docs), err
	}
	end = first + 1
	for end < len(c.docs) && c.firsts[end] < c.firsts[first]+8*batch {
		end++
	}
	found := make([][]spot, end-first)
	_, err = search.Each(ctx, c.occurrences, len(found), func(l *search.Locator, buf *[]uint32, i int) {
		c.spotsIn(l, first+i, func(s spot) { found[i] = append(found[i], s) })
		m := c.measurer(buf, found[i][0].doc)
		for j := range found[i] {
			m.measure(&found[i][j])
		}
	})
	return slices.Concat(found...), end, err
}

// A measurer measures the text before each spot of one document, in order.
type measurer struct {
	offsets   *offsets.Table
	buf       *[]uint32
	seg, text int // text is the position at which a title that stands apart ends

	at     int
	before offsets.Extent
}

func (c *Concordance) measurer(buf *[]uint32, doc int) measurer {
	ix := c.scope.Index()
	seg, local := ix.Locate(doc)
	parts := ix.Segments()[seg].Parts(local)
	return measurer{offsets: c.offsets, buf: buf, seg: seg, text: parts.Text, at: parts.Start}
}

func (m *measurer) measure(s *spot) {
	if m.at < m.text && s.span.Start >= m.text {
		m.at, m.before = m.text, offsets.Extent{}
	}
	m.before = m.before.Plus(m.offsets.Measure(m.buf, m.seg, m.at, s.span.Start))
	m.at = s.span.Start
	s.before = m.before
}
