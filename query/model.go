package query

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// A model has the statistics of a view's terms, which it numbers as the
// index's vocabulary does, with n-grams after them. Where the view is the
// index itself they are stored; otherwise they take one pass over the text.
type model struct {
	*view
	vocabulary *index.Vocabulary
	joiner     *joiner // nil if terms are single words
	gapKinds   []func() []gap

	n                   int      // N
	df                  []uint32 // before pruning, and of dropped words too
	pruned              bitset   // nil if nothing is
	length, titleLength int64

	counters   sync.Pool
	census     lazy[*census]
	formCounts lazy[[][]uint32] // by segment and form
	scales     sync.Map         // weight.Scheme to *scale
}

// A census is what a pass over every unit finds.
type census struct {
	df              []uint32
	totals          []uint64 // each term's count in all units
	lengths, titles []int    // of each unit
}

// stats returns the view's model. Call it inside Guard.
func (v *view) stats(ctx context.Context) (*model, error) {
	return v.model.get(func() (*model, error) {
		m := &model{view: v, vocabulary: v.ix.Vocabulary()}
		m.joiner = newJoiner(v.analyzer, m.vocabulary)
		for _, s := range v.ix.Segments() {
			m.gapKinds = append(m.gapKinds, sync.OnceValue(func() []gap {
				kinds := make([]gap, s.SeparatorCount())
				for i := range kinds {
					kinds[i] = gapOf(s.Separator(uint32(i)))
				}
				return kinds
			}))
		}
		if err := m.measure(ctx); err != nil {
			return nil, err
		}
		return m, m.prune(ctx)
	})
}

func (m *model) measure(ctx context.Context) error {
	totals := m.ix.Totals()
	m.df, m.length = m.vocabulary.DF, totals.Length
	if !m.stored() {
		c, err := m.counted(ctx)
		if err != nil {
			return err
		}
		m.df, m.length, totals.Empty = c.df, 0, 0
		for unit, length := range c.lengths {
			m.length, m.titleLength = m.length+int64(length), m.titleLength+int64(c.titles[unit])
			totals.Empty += int(kernel.One(length == 0))
		}
	}
	m.n = m.settings.Weights.N(m.len(), totals.Empty)
	return nil
}

// size returns how many terms and dropped words have numbers.
func (m *model) size() uint32 {
	if m.joiner != nil {
		return m.joiner.size()
	}
	return uint32(len(m.vocabulary.DF))
}

// counted returns the census.
func (m *model) counted(ctx context.Context) (*census, error) {
	return m.census.get(func() (*census, error) {
		workers := parallel.Workers()
		if m.joiner != nil { // it learns, so there can be only one
			workers = 1
			m.joiner.reserve(int(min(m.places(), 1<<24)/6) * (m.joiner.max - 1))
		}
		all := make([]census, workers)
		lengths, titles := make([]int, m.len()), make([]int, m.len())
		err := m.eachUnit(ctx, workers, m.len(), func(worker int, k *counter, unit int) {
			k.learn = true
			v, c := k.count(unit), &all[worker]
			k.learn = false
			c.cover(m.size())
			for i, term := range v.terms {
				c.df[term]++
				c.totals[term] += uint64(v.counts[i])
			}
			for _, word := range v.dropped {
				c.df[word]++
			}
			lengths[unit], titles[unit] = v.length, v.titleLength
		})
		c := &all[0]
		c.cover(m.size())
		for _, other := range all[1:] {
			for term, df := range other.df {
				c.df[term], c.totals[term] = c.df[term]+df, c.totals[term]+other.totals[term]
			}
		}
		c.lengths, c.titles = lengths, titles
		return new(*c), err
	})
}

func (c *census) cover(size uint32) {
	if more := int(size) - len(c.df); more > 0 {
		c.df, c.totals = append(c.df, make([]uint32, more)...), append(c.totals, make([]uint64, more)...)
	}
}

// places returns about how many words the units hold.
func (m *model) places() int64 {
	docs := m.ix.Len()
	if m.units != nil {
		docs = len(m.units.docs)
	}
	return m.ix.Totals().Words / int64(max(m.ix.Len(), 1)) * int64(docs)
}

// batch returns how many units hold about the given number of words.
func (m *model) batch(words int64) int {
	return int(max(1, words*int64(m.len())/(m.places()+32*int64(m.len())+1)))
}

// eachUnit calls fn for each i below n, on several cores, each with a counter.
// Usually i is a unit, or a place in a list of them.
func (m *model) eachUnit(ctx context.Context, workers, n int, fn func(worker int, k *counter, i int)) error {
	m.readAhead(n)
	counters := make([]*counter, workers)
	err := inRunsOf(ctx, workers, n, min(m.batch(1<<15), 256), func(worker, i int) {
		if counters[worker] == nil {
			counters[worker] = m.counter()
		}
		fn(worker, counters[worker], i)
	})
	for _, k := range counters {
		if k != nil {
			m.counters.Put(k)
		}
	}
	return err
}

// readAhead reads the whole stream from disk, if n units are much of it.
func (m *model) readAhead(n int) {
	if segs := m.ix.Segments(); 4*n > m.len() && 4*m.places() > m.ix.Totals().Words {
		parallel.For(parallel.Workers(), len(segs), func(_, i int) { segs[i].ReadAhead() })
	}
}

// counter returns a counter, which may be given back to m.counters.
func (m *model) counter() *counter {
	if k, ok := m.counters.Get().(*counter); ok {
		return k
	}
	return &counter{model: m, seg: -1, readers: make([]*segment.Reader, len(m.ix.Segments()))}
}

// prune applies the bounds on df and on the number of terms.
func (m *model) prune(ctx context.Context) error {
	o := m.settings.Analysis
	if !prunes(o) {
		return nil
	}
	least, most := o.MinDF.Of(m.n), float64(m.len())
	if !o.MaxDF.IsZero() {
		most = o.MaxDF.Of(m.n)
	}
	if least > most && !o.MaxDF.IsZero() {
		return Usagef("`Settings.Analysis.MinDF` %s is above `Settings.Analysis.MaxDF` %s for %s, which leaves no term; change one of them", o.MinDF, o.MaxDF, wording.Plural(m.n, "document"))
	}
	var kept []uint32
	for term := m.vocabulary.FirstTerm; term < m.size(); term++ {
		if df := float64(m.df[term]); df > 0 && df >= least && df <= most {
			kept = append(kept, term)
		}
	}
	if o.MaxTerms > 0 && o.MaxTerms < len(kept) {
		c, err := m.counted(ctx)
		if err != nil {
			return err
		}
		kept = best(kept, o.MaxTerms, func(a, b uint32) int {
			if c.totals[a] != c.totals[b] {
				return cmp.Compare(c.totals[b], c.totals[a])
			}
			return m.compare(a, b)
		})
	}
	pruned := fullBitset(int(m.size()))
	for _, term := range kept {
		pruned[term/64] &^= 1 << (term % 64)
	}
	m.pruned = pruned
	return nil
}

func prunes(o analysis.Options) bool { return !o.MinDF.IsZero() || !o.MaxDF.IsZero() || o.MaxTerms > 0 }

// has reports whether a number stands for a term of the model.
func (m *model) has(term uint32) bool {
	return term >= m.vocabulary.FirstTerm && m.df[term] > 0 && (m.pruned == nil || !m.pruned.has(term))
}

// compare orders terms by their bytes.
func (m *model) compare(a, b uint32) int {
	if m.joiner == nil {
		return cmp.Compare(a, b)
	}
	var bufA, bufB [analysis.MaxNgram]uint32
	return slices.CompareFunc(m.joiner.spell(bufA[:0], a), m.joiner.spell(bufB[:0], b), func(x, y uint32) int {
		if first := m.vocabulary.FirstTerm; x != y && (x < first) != (y < first) {
			return strings.Compare(m.word(x), m.word(y))
		}
		return cmp.Compare(x, y)
	})
}

// word returns the term or dropped word that an entry stands for.
func (m *model) word(entry uint32) string {
	return strings.TrimPrefix(m.vocabulary.Key(entry), segment.Hidden)
}

// lengths returns a function that gives a unit's length.
func (m *model) lengths(ctx context.Context) (func(unit int) tally, error) {
	if m.stored() {
		return func(doc int) tally {
			s, local := m.locate(doc)
			return tally{all: s.DocLength(local)}
		}, nil
	}
	c, err := m.counted(ctx)
	return func(unit int) tally { return tally{c.lengths[unit], c.titles[unit]} }, err
}

// stored reports whether the index has the view's lengths and dfs as they are.
func (v *view) stored() bool {
	return v.units == nil && !joins(v.settings.Analysis) && v.settings.Weights.TitleWeight == nil
}

func joins(o analysis.Options) bool { return o.Ngram.Max > 1 || len(o.Phrases) > 0 }
