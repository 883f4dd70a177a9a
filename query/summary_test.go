package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
)

func TestSummaryAddsSomethingWithEachSentence(t *testing.T) {
	c := build(t, Settings{}, "It was so.\r\nTea is sold.\r\n\r\nCafé rum is sold, and tea. Tea is sold.\nGin!", "sold", "")
	var got []string
	for _, d := range must(must(c.Summary(t.Context(), SummaryOptions{})).Collect()) {
		for _, s := range d.Sentences {
			got = append(got, fmt.Sprintf("%s %d %d %s", s.Source, s.Place.Line, s.Place.Offset, s.Text))
		}
		if d.Sentences == nil {
			got = append(got, d.Why()[:15])
		}
	}
	if want := []string{"d1 2 12 Tea is sold.", "d1 4 28 Café rum is sold, and tea.", "d1 5 68 Gin!", "d2 1 0 sold", "d3 has no terms"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSummaryEqualsItsTwin(t *testing.T) {
	rounds(t, 20, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 40), drawSettings(r)
		s.Analysis.Ngram = anyOf(r, analysis.Range{}, analysis.Range{Min: 1, Max: 3})
		for i := range docs {
			docs[i].Text += strings.ReplaceAll(drawText(r, r.IntN(80)), "\n", "\n\n")
		}
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for i, d := range must(must(c.Summary(t.Context(), SummaryOptions{Limit: 3})).Collect()) {
			u := tw.units[i]
			weights, _ := tw.weights(s.Weights.Scheme(weight.Match), u)
			var all []Sentence
			var terms [][]string
			named := map[string]bool{}
			for _, doc := range docs {
				if doc.ID != u.id && (s.GroupBy == "" || doc.Field("g") != u.id) {
					continue
				}
				for start, end := range corpus.Sentences(doc.Text) {
					var keys []string
					text := doc.Text[start:end]
					words, upper := tw.words(text), map[*twinWord]bool{}
					for at := range tw.a.Forms(text) {
						upper[&words[len(upper)]] = text[at] < 'a'
					}
					for _, gram := range tw.grams(words) {
						if key, _ := spellGram(gram); !tw.pruned(key) && !slices.Contains(keys, key) {
							keys, named[key] = append(keys, key), upper[&gram[0]]
						}
					}
					if keys != nil {
						all, terms = append(all, Sentence{Text: doc.Text[start:end], Start: start, Source: doc.ID}), append(terms, keys)
					}
				}
			}
			for range 3 {
				top, most := 0, 0.0
				for j, keys := range terms {
					n, score := float64(len(keys)), 0.0
					for _, key := range keys {
						w := max(weights[key], 0)
						if u.counts[key][inAll] == 1 {
							w /= float64(3 + 6*kernel.One(named[key]))
						}
						score += w
					}
					if score *= float64(1+kernel.One(j == 0)) / math.Sqrt(max(n, 12, n*n/24)); score > most*(1+1e-12) {
						top, most = j, score
					}
				}
				if most > 0 {
					all[top].Score = most
					for _, key := range terms[top] {
						delete(weights, key)
					}
				}
			}
			want := slices.DeleteFunc(all, func(s Sentence) bool { return s.Score == 0 })
			if !slices.EqualFunc(d.Sentences, want, func(a, b Sentence) bool {
				return a.Text == b.Text && a.Start == b.Start && a.Source == b.Source && agree(a.Score, b.Score)
			}) {
				t.Fatalf("%s under %+v:\n got %v\nwant %v", d.ID, s, d.Sentences, want)
			}
		}
	})
}
