package query

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/query/syntax"
)

// A joiner makes n-grams and listed phrases of adjacent words. It numbers them
// after the vocabulary's own entries, and never spells one out: each is a
// shorter sequence, and one more word.
type joiner struct {
	min, max  int
	runOver   bool   // n-grams run over dropped words and punctuation
	firstTerm uint32 // entries below it are dropped words
	words     uint32 // the number of entries, and of the first sequence

	pairs  []pair   // of each sequence
	slots  []uint32 // a hash table of sequences
	listed bitset   // of the first sequences, those that are listed phrases
	known  uint32   // the number after the last sequence that starts a listed phrase
	opens  bitset   // the words that start one
}

type pair struct{ head, word uint32 }

// A gap is what stands between a word and the next.
type gap uint8

const (
	spaced     gap = iota
	hyphenated     // only a listed phrase crosses it
	punctuated
)

func gapOf(separator string) gap {
	switch strings.TrimFunc(separator, unicode.IsSpace) {
	case "":
		return spaced
	case "-", "‐", "‑":
		return hyphenated
	}
	return punctuated
}

// A token is a term in a text, and the first and last of the words that it covers.
type token struct{ term, first, last uint32 }

// newJoiner returns nil if terms are single words.
func newJoiner(a *analysis.Analyzer, vocabulary *index.Vocabulary) *joiner {
	o := a.Options()
	if !joins(o) {
		return nil
	}
	j := &joiner{min: o.Ngram.Min, max: o.Ngram.Max, runOver: o.Literal, firstTerm: vocabulary.FirstTerm, words: uint32(len(vocabulary.DF))}
	j.reserve(64)
	j.opens = newBitset(int(j.words))
	var phrases []uint32
	for _, phrase := range o.Phrases {
		if words := numbers(vocabulary, syntax.Terms(phrase, a)); len(words) > 1 && !slices.Contains(words, 0) {
			j.opens.add(words[0])
			phrases = append(phrases, j.sequence(words, true))
		}
	}
	j.known = j.size()
	j.listed = newBitset(len(j.pairs))
	for _, phrase := range phrases {
		j.listed.add(phrase - j.words)
	}
	return j
}

// numbers returns each token's number in the vocabulary, or 0.
func numbers(vocabulary *index.Vocabulary, tokens []syntax.Token) []uint32 {
	words := make([]uint32, len(tokens))
	for i, t := range tokens {
		words[i] = vocabulary.Find(t.Key)
	}
	return words
}

// size returns the number after the last sequence's.
func (j *joiner) size() uint32 { return j.words + uint32(len(j.pairs)) }

// reserve makes room for n sequences.
func (j *joiner) reserve(n int) {
	if 2*n <= len(j.slots) {
		return
	}
	j.pairs, j.slots = append(make([]pair, 0, n), j.pairs...), make([]uint32, 2*n)
	for i, p := range j.pairs {
		*j.slot(p) = j.words + uint32(i)
	}
}

func (j *joiner) home(p pair) int {
	at, _ := bits.Mul64((uint64(p.head)<<32|uint64(p.word))*0x9e3779b97f4a7c15, uint64(len(j.slots)))
	return int(at)
}

// slot returns the slot that holds a pair's number, or would.
func (j *joiner) slot(p pair) *uint32 {
	for i := j.home(p); ; i++ {
		if i == len(j.slots) {
			i = 0
		}
		if at := &j.slots[i]; *at == 0 || j.pairs[*at-j.words] == p {
			return at
		}
	}
}

// extend returns the number of head followed by word. If there is none, it
// returns 0, or with learn gives it one; learning is for one goroutine.
func (j *joiner) extend(head, word uint32, learn bool) uint32 {
	if head == 0 || word == 0 {
		return 0
	}
	at := j.slot(pair{head, word})
	if *at != 0 || !learn {
		return *at
	}
	*at = j.size()
	if j.pairs = append(j.pairs, pair{head, word}); 2*len(j.pairs) >= len(j.slots) {
		j.reserve(2 * len(j.pairs))
	}
	return j.size() - 1
}

func (j *joiner) sequence(words []uint32, learn bool) uint32 {
	head := words[0]
	for _, word := range words[1:] {
		head = j.extend(head, word, learn)
	}
	return head
}

// spell appends the words of a term.
func (j *joiner) spell(words []uint32, term uint32) []uint32 {
	if j == nil || term < j.words {
		return append(words, term)
	}
	p := j.pairs[term-j.words]
	return append(j.spell(words, p.head), p.word)
}

// join appends the terms of a text, given its words' numbers and the gap after
// each. A word or sequence with no number is 0. scratch is for its own use.
func (j *joiner) join(out []token, scratch *[]token, words []uint32, gaps []gap, learn bool) []token {
	items := j.items((*scratch)[:0], words, gaps)
	*scratch = items
	j.expect(items)
	for i, first := range items {
		if first.term < j.firstTerm {
			continue
		}
		if j.min == 1 {
			out = append(out, first)
		}
		term := first.term
		for n := 2; n <= j.max && i+n <= len(items); n++ {
			next := items[i+n-1]
			if !j.runOver && gaps[items[i+n-2].last] != spaced || n == j.max && next.term < j.firstTerm {
				break
			}
			for _, word := range words[next.first : next.last+1] {
				term = j.extend(term, word, learn)
			}
			if term == 0 {
				break
			}
			if n >= j.min && next.term >= j.firstTerm {
				out = append(out, token{term, first.first, next.last})
			}
		}
	}
	return out
}

// expect starts to fetch what extend will read for each two items in a row. The
// table is far larger than the cache, and this way the waits overlap.
func (j *joiner) expect(items []token) {
	var found [64]uint32
	for len(items) > 1 {
		n := uint32(0)
		for ; len(items) > 1 && n < uint32(len(found)); items = items[1:] {
			found[n] = uint32(j.home(pair{items[0].term, items[1].term}))
			n += kernel.One(items[0].term >= j.firstTerm) & (kernel.One(items[1].term >= j.firstTerm) | kernel.One(j.max > 2))
		}
		for i, at := range found[:n] {
			found[i] = j.slots[at]
		}
		for _, term := range found[:n] {
			kernel.Prefetch(j.pairs[max(term, j.words)-j.words:][:1])
		}
	}
}

// items appends what n-grams are made of: the words, with each listed phrase
// as one. Where two phrases start together, the longer wins.
func (j *joiner) items(items []token, words []uint32, gaps []gap) []token {
	items = slices.Grow(items, len(words))[:len(words)]
	n := uint32(0)
	for i := 0; i < len(words); i++ {
		item := token{words[i], uint32(i), uint32(i)}
		if j.known > j.words && j.opens.has(item.term) {
			item = j.phraseAt(item, words, gaps)
			i = int(item.last)
		}
		items[n] = item
		n += kernel.One(!j.runOver) | kernel.One(item.term >= j.firstTerm) | kernel.One(item.term == 0)
	}
	return items[:n]
}

func (j *joiner) phraseAt(item token, words []uint32, gaps []gap) token {
	term := item.term
	for i := int(item.first) + 1; i < len(words) && gaps[i-1] != punctuated; i++ {
		if term = j.extend(term, words[i], false); term == 0 || term >= j.known {
			break
		}
		if j.listed.has(term - j.words) {
			item.term, item.last = term, uint32(i)
		}
	}
	return item
}
