package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/weight"
)

// SummaryOptions say which summaries to make.
type SummaryOptions struct {
	// Docs names the documents to report on, as in TermsOptions.
	Docs []string
	// Limit is how many sentences of each, or 0 for all that add something.
	Limit int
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

// A DocSummary has a document's most telling sentences, in reading order.
type DocSummary struct {
	Ref
	Sentences []Sentence
	// Cut says whether the limit left out any that would add something.
	Cut bool

	length int
}

// Why explains an empty summary.
func (d *DocSummary) Why() string { return (&DocTerms{Ref: d.Ref, Length: d.length}).Why() }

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

// Summary picks each document's most telling sentences. A sentence is worth the
// weights of its distinct terms, over the square root of their number, with the
// changes that Formula states. Once one is chosen its terms weigh nothing, so
// that the next adds something.
func (c *Corpus) Summary(ctx context.Context, o SummaryOptions) (*Rows[DocSummary], error) {
	m, units, err := c.prepare(ctx, o.Docs)
	if err != nil {
		return nil, err
	}
	sc := m.scale(c.listing())
	return &Rows[DocSummary]{
		Formula: fmt.Sprintf("the summed weights of a sentence's n terms, less those of better sentences, over √max(n, %v, n²/%v), × %v for the first; a weight is %s, over %v if count is 1, and again if it starts with a capital or digit",
			fewTerms, manyTerms, leadBoost, c.formula(sc.Scheme), 1/onceShare),
		Notes: sc.notes(),
		All:   stream(ctx, m, units, func(k *counter, unit int) DocSummary { return sc.summary(k, unit, o.Limit) }),
	}, nil
}

// A passage is a sentence that may be chosen.
type passage struct {
	doc   int
	text  string // all of the document's
	bytes Span
	terms []uint32 // the places of its distinct terms in the unit's vector
	score float64  // at least what it is worth now
	order int
}

func (sc *scale) summary(k *counter, unit, limit int) DocSummary {
	v := k.count(unit)
	k.weights, _ = sc.weigh(k.weights, v)
	d := DocSummary{Ref: sc.ref(unit), length: v.length}
	chosen, cut := choosePassages(k.passages(unit, v), k.weights, limit)
	d.Cut = cut
	var place corpus.Place
	doc, id, from := -1, "", 0
	for _, p := range chosen {
		if p.doc != doc {
			s, local := k.locate(p.doc)
			doc, id, from, place = p.doc, s.ID(local), 0, s.Place(local)
		}
		place, from = advance(place, p.text[from:p.bytes.Start]), p.bytes.Start
		d.Sentences = append(d.Sentences, Sentence{strings.Clone(p.text[from:p.bytes.End]), from, id, place, p.score})
	}
	return d
}

// passages returns the sentences of a unit that have any of its vector's terms.
// It cuts the counter's weights of those that are used once.
func (k *counter) passages(unit int, v *vector) (passages []passage) {
	for i, term := range v.terms {
		k.seen[term] = uint32(i + 1)
	}
	var words []Span
	lastIn := make([]int, len(v.terms)) // the last passage that had each, from 1
	for doc := range k.members(unit) {
		s, local := k.locate(doc)
		parts := s.Parts(local)
		k.readDoc(doc)
		words = slices.Grow(words[:0], parts.End-parts.Text)
		text := string(s.Restore(make([]byte, 0, 7*(parts.End-parts.Text)), parts.Text, parts.End, &words))
		body, terms, i := words[parts.Body-parts.Text].Start, make([]uint32, 0, len(k.terms)), 0
		for start, end := range corpus.Sentences(text[body:]) {
			first := len(terms)
			for ; i < len(k.terms); i++ {
				at, place := k.seen[k.terms[i]], k.span(i).Start
				if at == 0 || place < parts.Body {
					continue
				}
				word := words[place-parts.Text].Start
				if word >= body+end {
					break
				}
				if v.counts[at-1] == 1 {
					k.weights[at-1] *= onceShare
					if r, _ := utf8.DecodeRuneInString(text[word:]); unicode.IsDigit(r) || unicode.IsUpper(r) {
						k.weights[at-1] *= onceShare
					}
				}
				if lastIn[at-1] != len(passages)+1 {
					lastIn[at-1], terms = len(passages)+1, append(terms, at-1)
				}
			}
			if len(terms) > first {
				passages = append(passages, passage{doc: doc, text: text, bytes: Span{Start: body + start, End: body + end}, terms: terms[first:], order: len(passages)})
			}
		}
	}
	for _, term := range v.terms {
		k.seen[term] = 0
	}
	return passages
}

func (p *passage) worth(weights []float64) float64 {
	var sum weight.Sum
	for _, i := range p.terms {
		sum.Add(max(weights[i], 0))
	}
	n, boost := float64(len(p.terms)), 1.0
	if p.order == 0 {
		boost = leadBoost
	}
	return boost * sum.Value() / math.Sqrt(max(n, fewTerms, n*n/manyTerms))
}

// choosePassages returns the best passages in reading order, and whether more
// would add something. It overwrites the weights. Since worth only falls, just
// the passage that looks best need be scored again.
func choosePassages(passages []passage, weights []float64, limit int) (chosen []*passage, cut bool) {
	heap := make([]*passage, len(passages))
	for i := range passages {
		heap[i], passages[i].score = &passages[i], passages[i].worth(weights)
	}
	order := func(a, b *passage) int { return cmp.Or(cmp.Compare(a.score, b.score), b.order-a.order) }
	for i := len(heap)/2 - 1; i >= 0; i-- {
		siftDown(heap, i, order)
	}
	for ; len(heap) > 0 && heap[0].score > 0; siftDown(heap, 0, order) {
		top := heap[0]
		if now := top.worth(weights); now < top.score {
			top.score = now
			continue
		}
		if cut = limit > 0 && len(chosen) == limit; cut {
			break
		}
		for _, i := range top.terms {
			weights[i] = 0
		}
		chosen, heap[0], heap = append(chosen, top), heap[len(heap)-1], heap[:len(heap)-1]
	}
	slices.SortFunc(chosen, func(a, b *passage) int { return a.order - b.order })
	return chosen, cut
}
