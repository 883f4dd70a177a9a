package vectors

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/lazy"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/topk"
)

// Stats are the statistics of a space's terms. They are the index's own where
// those serve, and otherwise take one pass over the text.
type Stats struct {
	*Space
	// N is the number of documents in the formulas, and Length their terms, with repeats.
	N      int
	Length int64

	vocabulary  *index.Vocabulary
	ngrams      *ngrams    // nil if terms are single words
	df          []uint32   // before pruning, and of dropped words too
	pruned      bitset.Set // nil if nothing is
	titleLength int64
	hasLemmas   bool

	counters   sync.Pool
	pass       lazy.Value[*pass]
	formCounts lazy.Value[[][]uint32] // by segment and form
	weights    sync.Map               // weight.Scheme to *Weights
	headwords  sync.Map               // a spelling to its dictionary form
}

func newStats(ctx context.Context, sp *Space) (*Stats, error) {
	st := &Stats{Space: sp, vocabulary: sp.ix.Vocabulary()}
	_, st.hasLemmas = sp.Analyzer.Headword("a")
	if sp.joins {
		st.ngrams = newNgrams(sp.ix, sp.Analyzer)
	}
	if err := st.measure(ctx); err != nil {
		return nil, err
	}
	if sp.whole != nil {
		st.adopt(sp.whole)
	}
	if !sp.prunes {
		return st, nil
	}
	return st, st.prune(ctx)
}

// measure sets N, the lengths and the document frequencies.
func (st *Stats) measure(ctx context.Context) error {
	if st.lengthsStored() {
		totals := st.ix.Totals()
		st.df, st.Length = st.vocabulary.DF, totals.Length
		st.N = st.Formulas.N(st.Scope.Len(), totals.Empty)
		return nil
	}
	p, err := st.countAll(ctx)
	if err != nil {
		return err
	}
	st.df = p.df
	empty := 0
	for _, length := range p.lengths {
		st.Length += int64(length.All)
		st.titleLength += int64(length.Title)
		if length.All == 0 {
			empty++
		}
	}
	st.N = st.Formulas.N(st.Scope.Len(), empty)
	return nil
}

func (st *Stats) adopt(whole *Whole) {
	st.N, st.Length = whole.N, whole.Length
	st.df = slices.Clone(st.df)
	for key, df := range whole.DF {
		if term := st.Find(key); term > 0 {
			st.df[term] = uint32(df)
		}
	}
}

// A pass is what counting every unit finds.
type pass struct {
	df      []uint32
	totals  []uint64 // each term's count in all units
	lengths []Count  // of each unit
}

// grow makes room for the terms below size.
func (p *pass) grow(size uint32) {
	if more := int(size) - len(p.df); more > 0 {
		p.df = append(p.df, make([]uint32, more)...)
		p.totals = append(p.totals, make([]uint64, more)...)
	}
}

// countAll counts every unit, the first time that it is called.
func (st *Stats) countAll(ctx context.Context) (*pass, error) {
	return st.pass.Get(func() (*pass, error) {
		workers := parallel.Workers()
		if st.ngrams != nil { // they get their numbers in this pass, which only one goroutine can give
			workers = 1
			st.ngrams.expect(st.Scope.RoughWords())
		}
		lengths := make([]Count, st.Scope.Len())
		parts := make([]*pass, workers)
		err := each(ctx, st, parts, len(lengths), func(k *Counter, part *pass, unit int) {
			k.tokens.learn = true
			v := k.Count(unit)
			k.tokens.learn = false
			part.grow(st.Size())
			for i, term := range v.Terms {
				part.df[term]++
				part.totals[term] += uint64(v.Counts[i])
			}
			for _, word := range v.dropped {
				part.df[word]++
			}
			lengths[unit] = v.Length
		})
		sum := cmp.Or(parts[0], new(pass))
		sum.grow(st.Size())
		for _, part := range started(parts[1:]) {
			for term := range part.df {
				sum.df[term] += part.df[term]
				sum.totals[term] += part.totals[term]
			}
		}
		sum.lengths = lengths
		return sum, err
	})
}

// prune applies the bounds on df and on the number of terms.
func (st *Stats) prune(ctx context.Context) error {
	o := st.Analyzer.Options()
	least, most := o.MinDF.Of(st.N), float64(st.Scope.Len())
	if !o.MaxDF.IsZero() {
		most = o.MaxDF.Of(st.N)
		if least > most {
			return misuse.Errorf("`Settings.Analysis.MinDF` %s is above `Settings.Analysis.MaxDF` %s for %s, "+
				"which leaves no term; change one of them",
				o.MinDF, o.MaxDF, wording.Plural(st.N, "document"))
		}
	}
	kept := slices.DeleteFunc(st.Terms(), func(term uint32) bool {
		df := float64(st.df[term])
		return df < least || df > most
	})
	if o.MaxTerms > 0 && o.MaxTerms < len(kept) {
		p, err := st.countAll(ctx)
		if err != nil {
			return err
		}
		kept = topk.Select(kept, o.MaxTerms, func(a, b uint32) int {
			if p.totals[a] != p.totals[b] {
				return cmp.Compare(p.totals[b], p.totals[a])
			}
			return st.Compare(a, b)
		})
	}
	pruned := bitset.Full(int(st.Size()))
	for _, term := range kept {
		pruned.Remove(term)
	}
	st.pruned = pruned
	return nil
}

// Size returns the number after the last term's, for making tables by term.
func (st *Stats) Size() uint32 {
	if st.ngrams != nil {
		return st.ngrams.size()
	}
	return uint32(len(st.vocabulary.DF))
}

// DF returns how many units hold a term, or a dropped word.
func (st *Stats) DF(term uint32) int { return int(st.df[term]) }

// IsDropped reports whether a number stands for a dropped word, or for no word.
func (st *Stats) IsDropped(term uint32) bool { return term < st.vocabulary.FirstTerm }

func (st *Stats) isPruned(term uint32) bool { return st.pruned != nil && st.pruned.Has(term) }

// Has reports whether a number stands for a term that some unit holds, and that is not pruned.
func (st *Stats) Has(term uint32) bool {
	return !st.IsDropped(term) && st.df[term] > 0 && !st.isPruned(term)
}

// Terms returns all the terms that the space has.
func (st *Stats) Terms() (terms []uint32) {
	for term := range st.Size() {
		if st.Has(term) {
			terms = append(terms, term)
		}
	}
	return terms
}

// Find returns the number of the single word with a key, or 0.
func (st *Stats) Find(key string) uint32 { return st.vocabulary.Find(key) }

// Words returns the single words that make a term.
func (st *Stats) Words(term uint32) []uint32 { return st.ngrams.appendWords(nil, term) }

// Key returns a term as the index keeps it: its stems, with spaces between. It
// may point into the index.
func (st *Stats) Key(term uint32) string {
	var stems []string
	for _, word := range st.Words(term) {
		stems = append(stems, st.stem(word))
	}
	return strings.Join(stems, " ")
}

func (st *Stats) stem(word uint32) string {
	return strings.TrimPrefix(st.vocabulary.Key(word), segment.Hidden)
}

// Compare orders terms by their keys.
func (st *Stats) Compare(a, b uint32) int {
	if st.ngrams == nil {
		return cmp.Compare(a, b) // the vocabulary is in byte order
	}
	var bufA, bufB [analysis.MaxNgram]uint32
	wordsA, wordsB := st.ngrams.appendWords(bufA[:0], a), st.ngrams.appendWords(bufB[:0], b)
	return slices.CompareFunc(wordsA, wordsB, func(x, y uint32) int {
		if st.IsDropped(x) != st.IsDropped(y) { // the two kinds are numbered apart
			return strings.Compare(st.stem(x), st.stem(y))
		}
		return cmp.Compare(x, y)
	})
}

// Lengths returns a function that gives a unit's length.
func (st *Stats) Lengths(ctx context.Context) (func(unit int) Count, error) {
	if st.lengthsStored() {
		return func(doc int) Count {
			seg, local := st.Scope.Locate(doc)
			return Count{All: seg.DocLength(local)}
		}, nil
	}
	p, err := st.countAll(ctx)
	if err != nil {
		return nil, err
	}
	return func(unit int) Count { return p.lengths[unit] }, nil
}
