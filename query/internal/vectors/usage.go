package vectors

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/lazy"
	"github.com/salient-search/salient/query/internal/topk"
)

// A Usage says how often terms occur in all units together, and how they are
// written. Where each term is one form, one quick count of the forms tells both.
type Usage struct {
	Stats *Stats

	forms [][]uint32 // the count of each form of each segment, or nil
	// restored, if not nil, has the term that each stop word counts as, or 0.
	restored []uint32
}

// Usage returns the usage of the space's terms.
func (st *Stats) Usage(ctx context.Context) (*Usage, error) {
	if !st.OneTermPerWord() {
		return &Usage{Stats: st}, nil
	}
	forms, err := st.formCounts.Get(func() ([][]uint32, error) {
		return st.countForms(ctx, st.Scope.Documents())
	})
	return &Usage{Stats: st, forms: forms}, err
}

// countForms counts each form of each segment in some documents.
func (st *Stats) countForms(ctx context.Context, docs bitset.Set) ([][]uint32, error) {
	counts := parallel.Map(len(st.ix.Segments()), func(seg int) []uint32 { return st.countFormsIn(ctx, seg, docs) })
	return counts, ctx.Err()
}

func (st *Stats) countFormsIn(ctx context.Context, seg int, docs bitset.Set) []uint32 {
	const chunk = 2048
	s, base := st.ix.Segments()[seg], st.ix.Base(seg)
	counts, starts := make([]uint32, s.FormCount()), s.Starts()
	if st.Scope.Whole() {
		s.ReadAhead()
	}
	var forms []uint32
	for doc := 0; doc < s.Docs() && ctx.Err() == nil; doc++ {
		first := doc // a run of documents is read as one
		for doc < s.Docs() && docs.Has(uint32(base+doc)) {
			doc++
		}
		end := int(starts[doc])
		for at := int(starts[first]); at < end; at += chunk {
			forms = s.Forms(forms, at, min(at+chunk, end))
			for _, form := range forms {
				counts[form]++
			}
		}
	}
	return counts
}

// eachForm calls fn with each form that has a count, its term and that count.
func (u *Usage) eachForm(counts [][]uint32, fn func(s *segment.Segment, form, term, count uint32)) {
	for seg, s := range u.Stats.ix.Segments() {
		ids := u.Stats.vocabulary.IDs(seg)
		for form, count := range counts[seg] {
			if count > 0 {
				fn(s, uint32(form), u.termOf(ids[s.EntryOf(uint32(form))]), count)
			}
		}
	}
}

// Totals returns each term's count.
func (u *Usage) Totals(ctx context.Context) ([]uint64, error) {
	if u.forms == nil {
		p, err := u.Stats.countAll(ctx)
		if err != nil {
			return nil, err
		}
		return p.totals, nil
	}
	totals := make([]uint64, u.Stats.Size())
	u.eachForm(u.forms, func(_ *segment.Segment, _, term, count uint32) { totals[term] += uint64(count) })
	return totals, nil
}

// TotalsAmong returns each term's count in some documents of the index.
func (u *Usage) TotalsAmong(ctx context.Context, docs bitset.Set) ([]uint64, error) {
	st := u.Stats
	totals := make([]uint64, st.Size())
	if u.forms != nil {
		forms, err := st.countForms(ctx, docs)
		u.eachForm(forms, func(_ *segment.Segment, _, term, count uint32) { totals[term] += uint64(count) })
		return totals, err
	}
	parts, err := Each(ctx, st, st.Scope.Len(), func(k *Counter, part *[]uint64, unit int) {
		if *part == nil {
			*part = make([]uint64, st.Size())
		}
		u.Count(k, unit, docs, func(term, count uint32) { (*part)[term] += uint64(count) })
	})
	for _, part := range parts {
		for term, count := range *part {
			totals[term] += count
		}
	}
	return totals, err
}

// A Source returns the spellings of some terms in what one count counts.
type Source func(ctx context.Context, terms []uint32) (Spellings, error)

// Spellings is the Source for all units together.
func (u *Usage) Spellings(ctx context.Context, terms []uint32) (Spellings, error) {
	if u.forms == nil {
		return u.Stats.readSpellings(ctx, terms, nil)
	}
	return u.spellForms(u.forms, terms), nil
}

// Among returns the Source for some documents of the index.
func (u *Usage) Among(docs bitset.Set) Source {
	var forms lazy.Value[[][]uint32]
	return func(ctx context.Context, terms []uint32) (Spellings, error) {
		if u.forms == nil {
			return u.Stats.readSpellings(ctx, terms, docs)
		}
		counts, err := forms.Get(func() ([][]uint32, error) { return u.Stats.countForms(ctx, docs) })
		return u.spellForms(counts, terms), err
	}
}

func (u *Usage) spellForms(counts [][]uint32, terms []uint32) (spellings Spellings) {
	var wanted Slots
	wanted.Fill(u.Stats, terms)
	u.eachForm(counts, func(s *segment.Segment, form, term, count uint32) {
		if slot := wanted[term]; slot > 0 {
			spellings = append(spellings, variant{slot, int(count), u.Stats.Analyzer.Display(s.Form(form))})
		}
	})
	return spellings
}

// readSpellings finds spellings by reading the documents in among, or all if that is nil.
func (st *Stats) readSpellings(ctx context.Context, terms []uint32, among bitset.Set) (spellings Spellings, err error) {
	spellers, err := Each(ctx, st, st.Scope.Len(), func(k *Counter, s *Speller, unit int) {
		if s.stats == nil {
			s.Start(st, terms)
		}
		s.addUnit(k, unit, among)
	})
	for _, s := range spellers {
		spellings = append(spellings, s.Finish(terms)...)
	}
	return spellings, err
}

// Labels returns labels for terms that are true of the counts of some sources or, if
// there are none, of all units together.
func (u *Usage) Labels(ctx context.Context, terms []uint32, sources ...Source) ([]string, error) {
	if len(sources) == 0 {
		sources = []Source{u.Spellings}
	}
	counts := make([]Spellings, len(sources))
	for i, source := range sources {
		var err error
		counts[i], err = source(ctx, terms)
		if err != nil {
			return nil, err
		}
	}
	return u.Stats.Label(terms, counts...), nil
}

// A Ranked is a term with its label and its score.
type Ranked struct {
	Term  uint32
	Label string
	Score float64
}

// CompareRanked orders terms from the highest score, and ties by their labels.
func CompareRanked(a, b Ranked) int { return topk.ByScore(a.Score, b.Score, a.Label, b.Label) }

// Top returns at most limit of terms, or all if limit is 0: the highest scores
// first, and ties in the order of their labels. It reorders terms. The sources are as in Labels.
func (u *Usage) Top(ctx context.Context, terms []uint32, limit int, score func(term uint32) float64,
	sources ...Source) ([]Ranked, error) {
	terms = u.Stats.contenders(terms, limit, score)
	labels, err := u.Labels(ctx, terms, sources...)
	if err != nil {
		return nil, err
	}
	ranked := make([]Ranked, len(terms))
	for i, term := range terms {
		ranked[i] = Ranked{term, labels[i], score(term)}
	}
	return topk.Select(ranked, limit, CompareRanked), nil
}

// maxTies is the most terms that are labelled to break a tie. Millions of n-grams
// can tie, and then the order of their keys decides.
const maxTies = 200_000

// contenders returns the terms that may be among the limit with the highest
// scores, once ties are broken by their labels.
func (st *Stats) contenders(terms []uint32, limit int, score func(term uint32) float64) []uint32 {
	if limit == 0 || limit >= len(terms) {
		return terms
	}
	top := topk.Select(terms, limit, func(a, b uint32) int {
		if order := cmp.Compare(score(b), score(a)); order != 0 {
			return order
		}
		return st.Compare(a, b)
	})
	least := score(top[limit-1])
	terms = slices.DeleteFunc(terms, func(term uint32) bool { return score(term) < least })
	if len(terms) > maxTies {
		return terms[:limit]
	}
	return terms
}
