// Package summary picks the sentences that best stand for a document.
//
// A sentence is worth the weights of its distinct terms, over the square root of
// their number. Once one is chosen its terms weigh nothing, so that the next adds
// something new.
package summary

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// By weights alone, summaries are full of asides and fragments. These mend that.
const (
	// onceShare is what is left of the weight of a term that a document uses
	// once. A name or figure used once, as in an address or a table, is cut twice.
	onceShare = 1.0 / 3
	// A sentence counts as having at least fewTerms, or the subject's name alone
	// would win. Past manyTerms, length is no advantage at all.
	fewTerms, manyTerms = 12, 24
	// leadBoost favours the first sentence, which tends to say what a text is about.
	leadBoost = 2
)

// Formula says how sentences are scored, given how terms are weighed.
func Formula(weights string) string {
	return fmt.Sprintf("the summed weights of a sentence's n terms, less those of better sentences, "+
		"over √max(n, %v, n²/%v), × %v for the first; "+
		"a weight is %s, over %v if count is 1, and again if it starts with a capital or digit",
		fewTerms, manyTerms, leadBoost, weights, 1/onceShare)
}

// A Sentence is one of a summary.
type Sentence struct {
	// Text is exactly as in the document, where it starts at byte Start.
	Text  string
	Start int
	// Source is that document's id: the one summed up, or a member of the group.
	Source string
	// Place is where it starts in the document's file.
	Place corpus.Place
	// Score is what it was worth when it was chosen.
	Score float64
}

// A Summary has a unit's most telling sentences, in reading order.
type Summary struct {
	Sentences []Sentence
	// Cut says that the limit left out some that would add something, and Empty that the unit has no terms.
	Cut, Empty bool
}

// A Writer makes one summary after another, for one goroutine.
type Writer struct {
	vector     *vectors.Vector
	weights    []float64     // of the vector's terms
	slots      vectors.Slots // of the vector's terms
	lastSeen   []int         // for each of them, the last candidate that had it, from 1
	candidates []candidate
	words      []segment.Span
}

// A candidate is a sentence that may be chosen.
type candidate struct {
	doc   int
	text  string // all of the document's
	bytes segment.Span
	terms []uint32 // its distinct terms, as indexes into the vector
	score float64  // at least what it is worth now
	order int
}

// Write returns at most limit sentences of a unit, or all that add something if limit is 0.
func (w *Writer) Write(k *vectors.Counter, weights *vectors.Weights, unit, limit int) Summary {
	st := weights.Stats
	w.vector = k.Count(unit)
	w.weights, _ = weights.Weigh(w.weights, w.vector)
	w.lastSeen, w.candidates = make([]int, len(w.vector.Terms)), nil
	w.slots.Fill(st, w.vector.Terms)
	for doc := range st.Scope.Members(unit) {
		seg, local := st.Scope.Locate(doc)
		w.addSentences(doc, seg, seg.Parts(local), k.Read(doc))
	}
	w.slots.Clear(w.vector.Terms)

	chosen, cut := choose(w.candidates, w.weights, limit)
	s := Summary{Cut: cut, Empty: w.vector.Length.All == 0}
	var last Sentence
	var cues string
	for i, c := range chosen {
		if i == 0 || c.doc != chosen[i-1].doc {
			seg, local := st.Scope.Locate(c.doc)
			last = Sentence{Source: seg.ID(local), Place: seg.Place(local)}
			cues = seg.Cues(local)
		}
		last = Sentence{
			Text:   strings.Clone(c.text[c.bytes.Start:c.bytes.End]),
			Start:  c.bytes.Start,
			Source: last.Source,
			Place:  offsets.Advance(last.Place, c.text[last.Start:c.bytes.Start]).WithTime(cues),
			Score:  c.score,
		}
		s.Sentences = append(s.Sentences, last)
	}
	return s
}

// addSentences adds the sentences of a document's body that have any of the vector's terms.
func (w *Writer) addSentences(doc int, seg *segment.Segment, parts segment.Parts, tokens *vectors.Tokens) {
	const bytesPerWord = 7
	w.words = w.words[:0]
	text := string(seg.Restore(make([]byte, 0, bytesPerWord*(parts.End-parts.Text)), parts.Text, parts.End, &w.words))
	body := w.words[parts.Body-parts.Text].Start
	terms := make([]uint32, 0, len(tokens.Terms)) // of all the sentences, end to end
	i := 0
	for start, end := range corpus.Sentences(text[body:]) {
		first := len(terms)
		for ; i < len(tokens.Terms); i++ {
			slot, position := w.slots[tokens.Terms[i]], tokens.Span(i).Start
			if slot == 0 || position < parts.Body {
				continue
			}
			at := w.words[position-parts.Text].Start
			if at >= body+end {
				break
			}
			term := slot - 1
			w.discount(term, text[at:])
			if w.lastSeen[term] != len(w.candidates)+1 {
				w.lastSeen[term] = len(w.candidates) + 1
				terms = append(terms, term)
			}
		}
		if len(terms) > first {
			bytes := segment.Span{Start: body + start, End: body + end}
			w.candidates = append(w.candidates, candidate{
				doc: doc, text: text, bytes: bytes, terms: terms[first:], order: len(w.candidates),
			})
		}
	}
}

// discount cuts the weight of a term that is used only once, at the start of text.
func (w *Writer) discount(term uint32, text string) {
	if w.vector.Counts[term] != 1 {
		return
	}
	w.weights[term] *= onceShare
	if r, _ := utf8.DecodeRuneInString(text); unicode.IsDigit(r) || unicode.IsUpper(r) {
		w.weights[term] *= onceShare
	}
}

func (c *candidate) worth(weights []float64) float64 {
	var sum weight.Sum
	for _, term := range c.terms {
		sum.Add(max(weights[term], 0))
	}
	n, boost := float64(len(c.terms)), 1.0
	if c.order == 0 {
		boost = leadBoost
	}
	return boost * sum.Value() / math.Sqrt(max(n, fewTerms, n*n/manyTerms))
}

// choose returns the best candidates in reading order, and whether more would add
// something. It overwrites the weights. A sentence's worth only ever falls, so just
// the one that looks best need be scored again: the lazy greedy method.
func choose(candidates []candidate, weights []float64, limit int) (chosen []*candidate, cut bool) {
	heap := make([]*candidate, len(candidates))
	for i := range candidates {
		heap[i] = &candidates[i]
		heap[i].score = heap[i].worth(weights)
	}
	byWorth := func(a, b *candidate) int { return cmp.Or(cmp.Compare(a.score, b.score), b.order-a.order) }
	topk.Heapify(heap, byWorth)
	for ; len(heap) > 0 && heap[0].score > 0; topk.SiftDown(heap, 0, byWorth) {
		best := heap[0]
		if now := best.worth(weights); now < best.score {
			best.score = now
			continue
		}
		if limit > 0 && len(chosen) == limit {
			cut = true
			break
		}
		for _, term := range best.terms {
			weights[term] = 0
		}
		chosen = append(chosen, best)
		heap[0] = heap[len(heap)-1]
		heap = heap[:len(heap)-1]
	}
	slices.SortFunc(chosen, func(a, b *candidate) int { return a.order - b.order })
	return chosen, cut
}
