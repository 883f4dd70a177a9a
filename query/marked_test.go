package query

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
)

func TestMarkedEqualsItsTwin(t *testing.T) {
	rounds(t, 10, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		s.Analysis.Ngram = analysis.Range{}
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		documents := must(must(c.Documents(t.Context(), nil)).Collect())
		stretch := func(from, to int) []Marked {
			return must(must(c.Marked(t.Context(), MarkedOptions{From: from, To: to})).Collect())
		}
		cut := 1 + r.IntN(60)
		heads, tails := stretch(0, cut), stretch(cut, 0)
		for i, m := range stretch(0, 0) {
			weights, _ := tw.weights(c.listing(), tw.units[i])
			var body []twinWord
			for member := range slices.Chunk(tw.units[i].parts, 2) {
				body = append(body, member[1]...)
			}
			for part, text := range []string{m.Title, m.Text} {
				got, want := [][]Word{m.TitleWords, m.Words}[part], [][]twinWord{tw.words(documents[i].Title), body}[part]
				if !slices.EqualFunc(got, want, func(g Word, w twinWord) bool {
					switch {
					case tw.a.Display(text[g.Start:g.End]) != w.shown:
						return false
					case w.dropped():
						return g == Word{Span: g.Span, Fate: Dropped}
					}
					return g.Stem == w.key && g.Term == tw.label(tw.units[i].shown[w.key]) && (g.Fate == Pruned) == tw.pruned(w.key) && agree(g.Weight, weights[w.key])
				}) {
					t.Fatalf("%s: got %+v, want %+v with %v", m.ID, got, want, weights)
				}
			}
			head, tail := heads[i], tails[i]
			for _, w := range tail.Words {
				w.Start, w.End = w.Start+tail.Start, w.End+tail.Start
				head.Words = append(head.Words, w)
			}
			if m.Text != documents[i].Text || head.Text+tail.Text != m.Text || tail.Size != len(m.Text) || !slices.Equal(head.Words, m.Words) {
				t.Fatalf("%s cut at %d: %+v and %+v do not make %+v", m.ID, cut, head, tail, m)
			}
		}
	})
}

func TestMarkedWordsOfLongerTerms(t *testing.T) {
	for want, o := range map[string]analysis.Options{
		"-, bank of england, bank of england, bank of england, tea, 東京, 東京": {Phrases: []string{"bank of england"}},
		"-, -, -, england tea, england tea, -, -":                           {Ngram: analysis.Range{Min: 2, Max: 2}},
	} {
		var got []string
		m := must(must(build(t, Settings{Analysis: o}, "The Bank of England tea. 東京").Marked(t.Context(), MarkedOptions{})).Collect())
		for _, w := range m[0].Words {
			got = append(got, map[Fate]string{Kept: w.Term, Dropped: "-"}[w.Fate])
		}
		if got := strings.Join(got, ", "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDocuments(t *testing.T) {
	field := func(name, value string) corpus.Field { return corpus.Field{Name: name, Value: value} }
	docs := []corpus.Document{
		{ID: "a.txt", Title: "Tea", Text: " one", Fields: []corpus.Field{field("g", "x"), field("n", "1")}, Place: corpus.Place{Line: 4}},
		{ID: "b.txt", Text: "two", Fields: []corpus.Field{field("g", "x"), field("n", "2")}},
	}
	ix := segmented(t, docs, 2, analysis.Options{})
	for by, want := range map[string]Document{
		"":  {Ref: Ref{ID: "a.txt"}, Title: "Tea", Text: " one", Fields: docs[0].Fields, Place: docs[0].Place},
		"g": {Ref: Ref{ID: "x"}, Text: " one\ntwo", Fields: docs[0].Fields[:1], Members: 2},
	} {
		got := must(must(must(New(t.Context(), ix, Settings{GroupBy: by})).Documents(t.Context(), []string{fmt.Sprintf("%.1s", want.ID)})).Collect())
		if got[0].Ref = (Ref{ID: got[0].ID}); len(got) != 1 || !reflect.DeepEqual(got[0], want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
