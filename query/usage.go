package query

import (
	"context"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// A usage says how often a model's terms occur, and how they are written.
// Where each term is one form, one quick count of the forms tells both.
type usage struct {
	*model
	forms [][]uint32 // the count of each form of each segment, or nil
	// fold, if not nil, has the term that each dropped word counts as, or 0.
	fold []uint32
}

// plain reports whether each term is one whole form.
func (v *view) plain() bool {
	return !joins(v.settings.Analysis) && !slices.ContainsFunc(v.ix.Segments(), func(s *segment.Segment) bool { return !s.Plain() })
}

func (m *model) usage(ctx context.Context) (*usage, error) {
	if !m.plain() {
		return &usage{model: m}, nil
	}
	forms, err := m.formCounts.get(func() ([][]uint32, error) {
		docs := m.documents()
		return parallel.Map(len(m.ix.Segments()), func(seg int) []uint32 { return m.countForms(ctx, seg, docs) }), ctx.Err()
	})
	return &usage{model: m, forms: forms}, err
}

// countForms counts the forms in those of a segment's documents that are in docs.
func (m *model) countForms(ctx context.Context, seg int, docs bitset) []uint32 {
	s, base := m.ix.Segments()[seg], m.ix.Base(seg)
	counts, starts := make([]uint32, s.FormCount()), s.Starts()
	if m.units == nil {
		s.ReadAhead()
	}
	var buf []uint32
	for doc := 0; doc < s.Docs() && ctx.Err() == nil; doc++ {
		first := doc
		for doc < s.Docs() && docs.has(uint32(base+doc)) {
			doc++
		}
		for at := int(starts[first]); at < int(starts[doc]); at += 2048 {
			buf = s.Forms(buf, at, min(at+2048, int(starts[doc])))
			for _, form := range buf {
				counts[form]++
			}
		}
	}
	return counts
}

// eachForm calls fn with each form that occurs, its term and its count.
func (u *usage) eachForm(fn func(s *segment.Segment, form, term, count uint32)) {
	for seg, s := range u.ix.Segments() {
		ids := u.vocabulary.IDs(seg)
		for form, count := range u.forms[seg] {
			if count == 0 {
				continue
			}
			term := ids[s.EntryOf(uint32(form))]
			if int(term) < len(u.fold) {
				term = u.fold[term]
			}
			fn(s, uint32(form), term, count)
		}
	}
}

// totals returns each term's count.
func (u *usage) totals(ctx context.Context) ([]uint64, error) {
	if u.forms == nil {
		c, err := u.counted(ctx)
		if err != nil {
			return nil, err
		}
		return c.totals, nil
	}
	totals := make([]uint64, u.size())
	u.eachForm(func(_ *segment.Segment, _, term, count uint32) { totals[term] += uint64(count) })
	return totals, nil
}

// names returns how each of terms is most often written.
func (u *usage) names(ctx context.Context, terms []uint32) ([]string, error) {
	if u.forms == nil {
		return u.corpusNames(ctx, terms)
	}
	places := make([]uint32, u.size())
	for i, term := range terms {
		places[term] = uint32(i + 1)
	}
	var variants []variant
	u.eachForm(func(s *segment.Segment, form, term, count uint32) {
		if places[term] > 0 {
			variants = append(variants, variant{places[term], int(count), u.analyzer.Display(s.Form(form))})
		}
	})
	return u.choose(terms, variants), nil
}

// usageFor returns the usage of the view's terms. With stopWords, they are
// those that it would have with no stop list.
func (v *view) usageFor(ctx context.Context, stopWords bool) (*usage, error) {
	settings := v.settings
	settings.Analysis.Stop, settings.Analysis.StopWords = analysis.None, nil
	open, err := analysis.New(settings.Analysis)
	if err != nil {
		return nil, err
	}
	var fold []uint32
	if stopWords && !open.SameTerms(v.analyzer) {
		if fold = v.foldStopWords(open); fold == nil {
			c := &Corpus{settings: settings, analyzer: open}
			if c.ix, err = v.ix.Under(ctx, open); err != nil {
				return nil, err
			}
			v = c.newView(v.units)
		}
	}
	m, err := v.stats(ctx)
	if err != nil {
		return nil, err
	}
	u, err := m.usage(ctx)
	u.fold = fold
	return u, err
}

// foldStopWords returns a usage's fold under an analysis that lacks the stop
// list, which spares analysing the corpus anew. It returns nil if the stop
// words would change more than their own terms.
func (v *view) foldStopWords(open *analysis.Analyzer) []uint32 {
	if !v.plain() || prunes(v.settings.Analysis) {
		return nil
	}
	vocabulary, firsts := v.ix.Vocabulary(), map[string]uint32{}
	fold := make([]uint32, vocabulary.FirstTerm)
	for entry := uint32(1); entry < vocabulary.FirstTerm; entry++ {
		word := vocabulary.Key(entry)[1:]
		if kind := open.Kind(word); kind == analysis.Dropped {
			continue
		} else if kind != analysis.Kept {
			return nil
		}
		stem := open.Stem(word)
		if firsts[stem] == 0 {
			if firsts[stem] = vocabulary.Find(stem); firsts[stem] == 0 {
				firsts[stem] = entry
			}
		}
		fold[entry] = firsts[stem]
	}
	return fold
}
