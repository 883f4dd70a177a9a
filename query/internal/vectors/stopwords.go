package vectors

import (
	"context"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/query/internal/bitset"
)

// Usage returns the usage of the space's terms. With stopWords, they are those
// that it would have with no stop list.
func (sp *Space) Usage(ctx context.Context, stopWords bool) (*Usage, error) {
	var restored []uint32
	if stopWords {
		var err error
		sp, restored, err = sp.withoutStopList(ctx)
		if err != nil {
			return nil, err
		}
	}
	st, err := sp.Stats(ctx)
	if err != nil {
		return nil, err
	}
	u, err := st.Usage(ctx)
	u.restored = restored
	return u, err
}

// withoutStopList returns a space with no stop list or, where that would differ
// only in its stop words, this same space and the term that each counts as. The
// latter spares analysing the corpus anew.
func (sp *Space) withoutStopList(ctx context.Context) (other *Space, restored []uint32, err error) {
	o := sp.Analyzer.Options()
	o.Stop, o.StopWords = analysis.None, nil
	open, err := analysis.New(o)
	if err != nil || open.SameTerms(sp.Analyzer) {
		return sp, nil, err
	}
	if restored := sp.restoreStopWords(open); restored != nil {
		return sp, restored, nil
	}
	ix, err := sp.ix.Under(ctx, open)
	if err != nil {
		return nil, nil, err
	}
	return NewSpace(sp.Scope.On(ix), open, sp.Formulas, nil), nil, nil
}

// restoreStopWords returns the term that each dropped word would be under an
// analysis with no stop list, or nil if that would change other terms too. A stem
// that is no term yet takes the number of the first word that has it.
func (sp *Space) restoreStopWords(open *analysis.Analyzer) []uint32 {
	if !sp.OneTermPerWord() || sp.prunes {
		return nil
	}
	vocabulary := sp.ix.Vocabulary()
	restored := make([]uint32, vocabulary.FirstTerm)
	terms := map[string]uint32{}
	for number := uint32(1); number < vocabulary.FirstTerm; number++ {
		word := vocabulary.Key(number)[1:]
		kind := open.Kind(word)
		if kind == analysis.Dropped {
			continue
		}
		if kind != analysis.Kept {
			return nil
		}
		stem := open.Stem(word)
		if terms[stem] == 0 {
			terms[stem] = vocabulary.Find(stem)
		}
		if terms[stem] == 0 {
			terms[stem] = number
		}
		restored[number] = terms[stem]
	}
	return restored
}

// termOf returns the term that a number counts as.
func (u *Usage) termOf(number uint32) uint32 {
	if int(number) < len(u.restored) {
		return u.restored[number]
	}
	return number
}

// IsTerm reports whether a number stands for a term, pruned or not.
func (u *Usage) IsTerm(number uint32) bool {
	return !u.Stats.IsDropped(number) || number > 0 && u.restored != nil && u.restored[number] == number
}

// IsListed reports whether a number stands for a term that is not pruned.
func (u *Usage) IsListed(number uint32) bool { return u.IsTerm(number) && !u.Stats.isPruned(number) }

// Count calls fn with the count of each term, pruned or not, in those members of a
// unit that are among docs.
func (u *Usage) Count(k *Counter, unit int, docs bitset.Set, fn func(term, count uint32)) {
	distinct := k.vector.Terms[:0]
	for doc := range k.members(unit) {
		if docs.Has(uint32(doc)) {
			distinct = k.addDocument(distinct, doc)
		}
	}
	tally := k.tally
	for _, word := range distinct {
		term := u.termOf(word)
		if term == word {
			continue
		}
		if tally[term] == 0 {
			distinct = append(distinct, term)
		}
		tally[term] += tally[word]
		tally[word] = 0
	}
	for _, term := range distinct {
		if count := tally[term]; count > 0 && u.IsTerm(term) {
			fn(term, count)
		}
		tally[term] = 0
	}
	k.vector.Terms = distinct
}
