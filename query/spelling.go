package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/syntax"
)

// edits returns how many characters must be put in, taken out or replaced to
// turn a into b, or more than most if it is more than most.
func edits(a []rune, b string, most int) int {
	if n := utf8.RuneCountInString(b); n > len(a)+most || n < len(a)-most {
		return most + 1
	}
	var buf [32]int
	row := buf[:0]
	for i := range len(a) + 1 {
		row = append(row, i)
	}
	for _, r := range b {
		diagonal := row[0]
		row[0]++
		least := row[0]
		for i, c := range a {
			diagonal, row[i+1] = row[i+1], min(diagonal+int(kernel.One(c != r)), row[i]+1, row[i+1]+1)
			least = min(least, row[i+1])
		}
		if least > most {
			return least
		}
	}
	return row[len(a)]
}

// slips returns how many edits are likely to be slips in a word of this length.
func slips(word []rune) int { return min(len(word)/3, syntax.MaxEdits) }

// didYouMean returns a hint with the likeliest of names, or "".
func didYouMean(name string, names []string) string {
	lower := strings.ToLower(name)
	want := []rune(lower)
	best, least := "", max(slips(want), 1)+1
	for _, other := range names {
		n := edits(want, strings.ToLower(other), least)
		if n <= 2 && slices.Equal(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values([]rune(strings.ToLower(other))))) {
			n = min(n, 1) // two letters swapped
		}
		if n >= least && best == "" && len(want) > 2 && strings.Contains(strings.ToLower(other), lower) {
			best = other
		} else if n < least && n < len(want) {
			best, least = other, n
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// spell makes each segment's Spelling on all cores, as that takes most of the
// time of a search that needs them.
func (c *Corpus) spell() {
	c.spelled.Do(func() {
		segs := c.ix.Segments()
		parallel.For(parallel.Workers(), len(segs), func(_, i int) { segs[i].Spelling() })
	})
}

// nearestWord returns the commonest of the corpus's words that are nearest to
// word, or "" if none is near.
func (c *Corpus) nearestWord(word string) string {
	want := []rune(word)
	if slips(want) == 0 || len(want) > maxFuzzy {
		return ""
	}
	segs := c.ix.Segments()
	found := parallel.Map(len(segs), func(i int) (near []string) {
		for _, other := range segs[i].Spelling().Near(word, slips(want)) {
			if edits(want, other, slips(want)) <= slips(want) {
				near = append(near, other)
			}
		}
		return near
	})
	best, bestEdits, bestDF := "", syntax.MaxEdits+1, 0
	for _, other := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(found...)))) {
		n, df := edits(want, other, syntax.MaxEdits), c.indexDF(c.keyOf(other))
		if other != word && cmp.Or(n-bestEdits, bestDF-df, len(other)-len(best)) < 0 {
			best, bestEdits, bestDF = other, n, df
		}
	}
	return best
}

// maxFuzzy is the longest word, in characters, that is compared by edits.
const maxFuzzy = 100

// indexDF returns how many of the index's documents hold an entry.
func (c *Corpus) indexDF(key string) (df int) {
	for _, s := range c.ix.Segments() {
		if entry := s.Find(key); entry != 0 {
			df += s.DF(entry)
		}
	}
	return df
}
