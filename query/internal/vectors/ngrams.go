package vectors

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/syntax"
)

// ngrams makes terms of adjacent words: n-grams, and the phrases that a user listed.
type ngrams struct {
	sequences
	min, max  int
	runOver   bool   // n-grams run over dropped words and punctuation
	firstTerm uint32 // numbers below it are dropped words

	// The listed phrases, and their beginnings, are the first sequences.
	afterPhrases uint32     // the number after theirs
	phrases      bitset.Set // which of them are whole phrases, counting from the first sequence
	openers      bitset.Set // the words that start one

	gaps []func() []gap // by segment, the gap that each separator makes
}

// A gap is what stands between a word and the next.
type gap uint8

const (
	spaced     gap = iota
	hyphenated     // only a listed phrase crosses it
	punctuated     // or the end of a paragraph or a cell
)

func gapOf(separator string) gap {
	switch marks := strings.TrimFunc(separator, unicode.IsSpace); {
	case analysis.EndsBlock(separator):
		return punctuated
	case marks == "":
		return spaced
	case analysis.IsHyphen(marks):
		return hyphenated
	}
	return punctuated
}

// Punctuates reports whether the text between two words is more than space,
// or ends a paragraph or a cell.
func Punctuates(separator string) bool { return gapOf(separator) != spaced }

// A gram is a term in a text, and the first and last of the words that it covers.
type gram struct{ term, first, last uint32 }

func newNgrams(ix *index.Index, a *analysis.Analyzer) *ngrams {
	o, vocabulary := a.Options(), ix.Vocabulary()
	ng := &ngrams{min: o.Ngram.Min, max: o.Ngram.Max, runOver: o.Literal, firstTerm: vocabulary.FirstTerm}
	ng.words = uint32(len(vocabulary.DF))
	ng.reserve(64)
	ng.addPhrases(vocabulary, a, o.Phrases)
	for _, seg := range ix.Segments() {
		ng.gaps = append(ng.gaps, sync.OnceValue(func() []gap {
			gaps := make([]gap, seg.SeparatorCount())
			for i := range gaps {
				gaps[i] = gapOf(seg.Separator(uint32(i)))
			}
			return gaps
		}))
	}
	return ng
}

func (ng *ngrams) addPhrases(vocabulary *index.Vocabulary, a *analysis.Analyzer, phrases []string) {
	ng.openers = bitset.New(int(ng.words))
	var terms []uint32
	for _, phrase := range phrases {
		words := numbers(vocabulary, syntax.Terms(phrase, a))
		if len(words) < 2 || slices.Contains(words, 0) {
			continue
		}
		term := words[0]
		for _, word := range words[1:] {
			term = ng.extend(term, word, true)
		}
		ng.openers.Add(words[0])
		terms = append(terms, term)
	}
	ng.afterPhrases = ng.size()
	ng.phrases = bitset.New(len(ng.pairs))
	for _, term := range terms {
		ng.phrases.Add(term - ng.words)
	}
}

func (ng *ngrams) hasPhrases() bool { return ng.afterPhrases > ng.words }

// expect makes room for about as many n-grams as a text of so many words has.
func (ng *ngrams) expect(words int64) {
	const wordsPerNewPair, mostWords = 6, 1 << 24
	ng.reserve(int(min(words, mostWords)/wordsPerNewPair) * (ng.max - 1))
}

// appendWords appends the words of a term. With no n-grams, ng is nil.
func (ng *ngrams) appendWords(words []uint32, term uint32) []uint32 {
	if ng == nil || term < ng.words {
		return append(words, term)
	}
	p := ng.pairs[term-ng.words]
	return append(ng.appendWords(words, p.head), p.word)
}

// items returns, in buf, what n-grams are made of: a text's words, with each
// listed phrase as one, and without the dropped words that n-grams run over.
func (ng *ngrams) items(buf []gram, words []uint32, gaps []gap) []gram {
	items, n := kernel.Sized(buf, len(words)), uint32(0)
	keepAll := kernel.One(!ng.runOver)
	for i := 0; i < len(words); i++ {
		item := gram{words[i], uint32(i), uint32(i)}
		if ng.hasPhrases() && ng.openers.Has(item.term) {
			item = ng.longestPhrase(item, words, gaps)
			i = int(item.last)
		}
		items[n] = item
		// Half of all words are dropped, so a branch here would often be guessed wrong.
		n += keepAll | kernel.One(item.term >= ng.firstTerm) | kernel.One(item.term == 0)
	}
	return items[:n]
}

// longestPhrase returns the longest listed phrase that starts with a word, or else that word.
func (ng *ngrams) longestPhrase(word gram, words []uint32, gaps []gap) gram {
	longest, term := word, word.term
	for i := int(word.first) + 1; i < len(words) && gaps[i-1] != punctuated; i++ {
		term = ng.extend(term, words[i], false)
		if term == 0 || term >= ng.afterPhrases {
			break
		}
		if ng.phrases.Has(term - ng.words) {
			longest.term, longest.last = term, uint32(i)
		}
	}
	return longest
}

// join appends the terms that a text's items make. None starts or ends with a
// dropped word. With learn, new n-grams get numbers; otherwise they are left out.
func (ng *ngrams) join(grams, items []gram, words []uint32, gaps []gap, learn bool) []gram {
	ng.prefetch(items)
	for i, first := range items {
		if first.term < ng.firstTerm {
			continue
		}
		if ng.min == 1 {
			grams = append(grams, first)
		}
		term := first.term
		for n := 2; n <= ng.max && i+n <= len(items); n++ {
			previous, next := items[i+n-2], items[i+n-1]
			endsDropped := next.term < ng.firstTerm
			if !ng.runOver && gaps[previous.last] != spaced || n == ng.max && endsDropped {
				break
			}
			for _, word := range words[next.first : next.last+1] {
				term = ng.extend(term, word, learn)
			}
			if term == 0 {
				break
			}
			if n >= ng.min && !endsDropped {
				grams = append(grams, gram{term, first.first, next.last})
			}
		}
	}
	return grams
}

// prefetch starts to fetch what extend will read for each two items in a row. The
// table is far larger than the processor's cache, and this way the waits overlap.
func (ng *ngrams) prefetch(items []gram) {
	var batch [64]uint32 // slots at first, and then what is in them
	longer := kernel.One(ng.max > 2)
	for len(items) > 1 {
		n := uint32(0)
		for ; len(items) > 1 && n < uint32(len(batch)); items = items[1:] {
			first, second := items[0].term, items[1].term
			batch[n] = uint32(ng.home(pair{first, second}))
			n += kernel.One(first >= ng.firstTerm) & (kernel.One(second >= ng.firstTerm) | longer)
		}
		for i, slot := range batch[:n] {
			batch[i] = ng.slots[slot]
		}
		for _, term := range batch[:n] {
			kernel.Prefetch(ng.pairs[max(term, ng.words)-ng.words:][:1])
		}
	}
}
