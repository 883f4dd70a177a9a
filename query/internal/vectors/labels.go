package vectors

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"
)

// People see words, never stems. A term's label is the way that it is most often
// written in the documents in question.

// A variant is one way of writing a term, and how often it is used.
type variant struct {
	slot  uint32 // of the term among those to be labelled, from 1
	count int
	text  string
}

// Labels returns the labels of terms in some units.
func (k *Counter) Labels(terms []uint32, units ...int) []string {
	k.speller.start(k.stats, terms)
	for _, unit := range units {
		k.speller.addUnit(k, unit)
	}
	return k.stats.label(terms, k.speller.finish(terms))
}

// Labels returns the labels of terms in all units together.
func (st *Stats) Labels(ctx context.Context, terms []uint32) ([]string, error) {
	spellers, err := Each(ctx, st, st.Scope.Len(), func(k *Counter, s *speller, unit int) {
		if s.stats == nil {
			s.start(st, terms)
		}
		s.addUnit(k, unit)
	})
	var variants []variant
	for _, s := range spellers {
		variants = append(variants, s.finish(terms)...)
	}
	return st.label(terms, variants), err
}

// label returns a copy of each term's commonest variant. Ties go to the shortest,
// and then to byte order.
func (st *Stats) label(terms []uint32, variants []variant) []string {
	labels := make([]string, len(terms))
	most := 0
	for _, v := range mergeVariants(variants) {
		label := &labels[v.slot-1]
		if *label == "" || v.count > most || v.count == most && utf8.RuneCountInString(v.text) < utf8.RuneCountInString(*label) {
			*label, most = v.text, v.count
		}
	}
	for i, label := range labels {
		if label == "" {
			label = st.labelFromKey(terms[i])
		}
		labels[i] = strings.Clone(label)
	}
	return labels
}

// labelFromKey labels a term that is never written by itself, such as the
// "hundred" in a 102 that is read as words.
func (st *Stats) labelFromKey(term uint32) string {
	words := strings.Split(st.Key(term), " ")
	for i, word := range words {
		words[i] = st.Analyzer.NumberWord(word)
	}
	return strings.Join(words, " ")
}

// mergeVariants sorts variants, and adds up those that are the same.
func mergeVariants(variants []variant) []variant {
	slices.SortFunc(variants, func(a, b variant) int {
		if a.slot != b.slot {
			return cmp.Compare(a.slot, b.slot)
		}
		return strings.Compare(a.text, b.text)
	})
	merged := variants[:0]
	for _, v := range variants {
		last := len(merged) - 1
		if last >= 0 && merged[last].slot == v.slot && merged[last].text == v.text {
			merged[last].count += v.count
		} else {
			merged = append(merged, v)
		}
	}
	return merged
}
