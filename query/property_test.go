package query

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/syntax"
	"github.com/salient-search/salient/query/internal/vectors"
)

var effort = flag.Int("effort", 1, "multiplies the rounds of the property tests")

var allRankers = []weight.Ranker{weight.BM25, weight.Cosine, weight.Match}

// rounds runs a test under several fixed seeds.
func rounds(t *testing.T, n int, test func(t *testing.T, r *rand.Rand)) {
	for seed := range uint64(n * *effort) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

func anyOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func drawWeights(r *rand.Rand) weight.Options {
	return weight.Options{
		TF:   anyOf(r, "", weight.Count, weight.Share, weight.Log, weight.Binary),
		IDF:  anyOf(r, "", "", weight.Plain, weight.Smooth, weight.Shifted, weight.PlusOne, weight.NoIDF),
		Norm: anyOf(r, "", weight.L1, weight.L2),
		K1:   anyOf(r, nil, new(0.0), new(3.0)), B: anyOf(r, nil, new(0.0), new(1.0)),
	}
}

func drawSettings(r *rand.Rand) Settings {
	s := Settings{complete: true}
	if r.IntN(2) == 0 {
		s.Weights = drawWeights(r)
	}
	s.Analysis.Stop, s.Analysis.Stem = anyOf(r, "", "", analysis.None), anyOf(r, "", "", analysis.NoStem, analysis.Porter, analysis.Lemma)
	s.Analysis.Accents, s.Analysis.Case = anyOf(r, "", analysis.Keep), anyOf(r, "", "", analysis.Keep)
	s.Analysis.Exclude, s.Analysis.Numbers = anyOf(r, nil, []string{"rum"}), anyOf(r, "", analysis.DropNumbers)
	s.Analysis.MinDF, s.Analysis.MaxDF = anyOf(r, analysis.Bound{}, analysis.Bound{}, analysis.Bound{Count: 2}), anyOf(r, analysis.Bound{}, analysis.Bound{}, analysis.Bound{Share: 0.4})
	s.Weights.TitleWeight, s.GroupBy = anyOf(r, nil, nil, new(0.7)), anyOf(r, "", "", "", "g")
	if s.GroupBy != "" {
		s.Analysis.MaxDF = analysis.Bound{}
	}
	return s
}

func segmented(t *testing.T, docs []corpus.Document, segments int, o analysis.Options) *index.Index {
	size := 0
	for _, d := range docs {
		size += len(d.ID) + len(d.Title) + len(d.Text)
	}
	ix := stored(t, index.Change{Put: slices.Values(docs), SegmentBytes: size/segments + 1, Analysis: &o})
	ix.Segments()[0].ListPositions() // the others scan, until they too have scanned enough
	return ix
}

func TestPrunedSearchEqualsExhaustiveSearch(t *testing.T) {
	rounds(t, 6, func(t *testing.T, r *rand.Rand) {
		s := Settings{Where: anyOf(r, nil, nil, []string{"g>4"})}
		if s.Analysis.Stop = anyOf(r, "", analysis.None); r.IntN(3) == 0 {
			s.Weights = drawWeights(r)
		}
		ix := segmented(t, drawDocuments(r, anyOf(r, 300, 6000, 6000, 30000)), 3, s.Analysis)
		c, pruned := must(New(t.Context(), ix, s)), 0
		for range 250 {
			text, ranker, k := drawQuery(r, 0, r.IntN(2) == 0).String(), anyOf(r, allRankers...), anyOf(r, 1, 3, 10, 10, 11, 200)
			var want []Scored
			if err := c.searcher.Run(t.Context(), text, syntax.Options{}, func(p *search.Plan) (err error) {
				p.Weigh(ranker)
				pruned += int(kernel.One(p.Prunable()))
				want, err = p.ScoreAll(k)
				return err
			}); err != nil {
				t.Fatal(err)
			}
			if got := must(c.Rank(t.Context(), text, SearchOptions{Ranker: ranker, Limit: k})); !slices.Equal(got, want) {
				t.Fatalf("%s, top %d by %s:\n got %v\nwant %v", text, k, ranker, got, want)
			}
		}
		if pruned < 100 || len(ix.Segments()) < 3 {
			t.Errorf("only %d searches were pruned, over %d segments", pruned, len(ix.Segments()))
		}
	})
}

func TestSearchEqualsItsTwin(t *testing.T) {
	rounds(t, 16, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 150), anyOf(r, Settings{}, drawSettings(r), drawSettings(r))
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		for range 30 {
			q, ranker := drawQuery(r, 0, false).tight(tw), anyOf(r, allRankers...)
			got, want := map[string]float64{}, tw.search(q, ranker)
			for _, h := range must(c.Search(t.Context(), q.String(), SearchOptions{Ranker: ranker, Explain: true})).Hits {
				var sum float64
				for _, part := range h.Parts {
					sum += part.Score
				}
				if got[h.ID] = h.Score; !agree(h.Score, min(sum, syntax.Cap(ranker))) {
					t.Fatalf("%s: %s scores %v, and its parts come to %v", q, h.ID, h.Score, sum)
				}
			}
			if !maps.EqualFunc(got, want, agree) {
				t.Fatalf("%s by %s under %+v:\n got %v\nwant %v", q, ranker, s, got, want)
			}
			if n := must(c.Count(t.Context(), q.String(), SearchOptions{})); n != len(want) {
				t.Fatalf("%s counts %d, want %d", q, n, len(want))
			}
		}
	})
}

func TestTermsEqualTheirTwin(t *testing.T) {
	rounds(t, 40, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 60), drawSettings(r)
		s.Where, s.Analysis.Literal = anyOf(r, nil, []string{"g>2"}), r.IntN(4) == 0
		s.Analysis.Ngram = anyOf(r, analysis.Range{}, analysis.Range{Min: 2, Max: 2}, analysis.Range{Min: 1, Max: 3})
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		all, top := must(must(c.Terms(t.Context(), TermsOptions{})).Collect()), must(must(c.Terms(t.Context(), TermsOptions{Limit: 3})).Collect())
		if len(all) != len(tw.units) {
			t.Fatalf("%d documents, want %d", len(all), len(tw.units))
		}
		for i, d := range all {
			got := map[string]float64{}
			for _, term := range d.Terms {
				got[term.Term] = term.Score
			}
			if want := tw.terms(tw.units[i]); d.ID != tw.units[i].id || !maps.EqualFunc(got, want, agree) || !slices.IsSortedFunc(d.Terms, vectors.CompareTerms) {
				t.Fatalf("%s under %+v:\n got %v\nwant %v", d.ID, s, d.Terms, want)
			}
			if want := d.Terms[:min(3, len(d.Terms))]; !slices.Equal(top[i].Terms, want) {
				t.Fatalf("%s under %+v: the top 3 are %v, want %v", d.ID, s, top[i].Terms, want)
			}
		}
	})
}

// answers returns what a corpus says to many questions, to the last bit.
func answers(t *testing.T, c *Corpus, queries []string) (out []string) {
	for _, d := range must(must(c.Terms(t.Context(), TermsOptions{Limit: 5})).Collect()) {
		out = append(out, fmt.Sprint(d.ID, d.Terms))
	}
	for _, d := range must(c.Overall(t.Context(), TermsOptions{Limit: 20})).Rows {
		out = append(out, fmt.Sprint(d.ID, d.Terms))
	}
	out = append(out, fmt.Sprint(must(c.Vocab(t.Context(), VocabOptions{Sort: "mean"})), must(c.Overview(t.Context()))))
	for i, text := range queries {
		results := must(c.Search(t.Context(), text, SearchOptions{Ranker: allRankers[i%3], Limit: 10, Expand: i%5 == 0}))
		out = append(out, fmt.Sprint(text, results.Total, results.Notes))
		for _, h := range results.Hits {
			out = append(out, fmt.Sprint(text, h.ID, h.Score, h.Snippet))
		}
	}
	return out
}

func TestOtherSettingsEqualAFreshIndex(t *testing.T) {
	rounds(t, 20, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 200), drawSettings(r)
		docs[r.IntN(len(docs))].Text += " 東京都の東、京 İzmir"
		s.Analysis.Words = anyOf(r, "", "", analysis.UAX29, analysis.Simple, analysis.Hyphens)
		s.Analysis.Ngram, s.Analysis.Literal = anyOf(r, analysis.Range{}, analysis.Range{}, analysis.Range{Min: 1, Max: 2}), r.IntN(4) == 0
		s.Analysis.Phrases, s.Analysis.MaxTerms = anyOf(r, nil, nil, []string{"king of tea", "the king"}), anyOf(r, 0, 0, 12)
		s.Analysis.Numbers = anyOf(r, "", analysis.SpellNumbers)
		queries := []string{"東京", "京", `"東京都"`, "102", "king of tea"}
		for range 20 {
			queries = append(queries, drawQuery(r, 0, false).String())
		}
		want := answers(t, must(New(t.Context(), segmented(t, docs, 1, s.Analysis), s)), queries)
		inMemory, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(docs), SegmentBytes: 3000})
		for _, ix := range []*index.Index{segmented(t, docs, 4, drawSettings(r).Analysis), must(inMemory, err)} {
			got := answers(t, must(New(t.Context(), ix, s)), queries)
			for i := range max(len(got), len(want)) {
				if i >= min(len(got), len(want)) || got[i] != want[i] {
					t.Fatalf("under %+v:\n got %.600q\nwant %.600q", s, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
				}
			}
		}
	})
}

// A phrase of characters takes its candidates from terms and from buckets of pairs.
func TestPhrasesOfCharactersEqualAScan(t *testing.T) {
	rounds(t, 10, func(t *testing.T, r *rand.Rand) {
		characters := func(n int, gaps ...string) (text string) {
			for range n {
				text += anyOf(r, "東", "京", "都", "大", "阪", "茶", "𠮷") + anyOf(r, gaps...)
			}
			return text
		}
		gaps := append(make([]string, anyOf(r, 4, 40)), "\n", "、") // a line ends often, or seldom
		texts := make([]string, 100)
		for i := range texts {
			texts[i] = characters(r.IntN(20), gaps...)
		}
		c := build(t, Settings{Analysis: analysis.Options{Exclude: anyOf(r, nil, []string{"東京", "大阪"})}}, texts...)
		for range 40 {
			phrase, want := characters(2+r.IntN(2), ""), 0
			for _, text := range texts {
				want += int(kernel.One(strings.Contains(strings.ReplaceAll(text, "\n", ""), phrase)))
			}
			if got := must(c.Count(t.Context(), `"`+phrase+`"`, SearchOptions{})); got != want {
				t.Fatalf("%s is in %d documents, want %d", phrase, got, want)
			}
		}
	})
}

func TestConcurrentQuestions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	ix := segmented(t, drawDocuments(r, 1000), 3, analysis.Options{})
	queries := make([]string, 20)
	for i := range queries {
		queries[i] = drawQuery(r, 0, false).String()
	}
	for _, s := range []Settings{{}, {GroupBy: "g", Analysis: analysis.Options{Stem: analysis.NoStem, Ngram: analysis.Range{Min: 1, Max: 2}}}} {
		c, got := must(New(t.Context(), ix, s)), make([][]string, 4)
		var wg sync.WaitGroup
		for i := range got {
			wg.Go(func() { got[i] = answers(t, c, queries) })
		}
		wg.Wait()
		if want := answers(t, c, queries); !reflect.DeepEqual(got, slices.Repeat([][]string{want}, len(got))) {
			t.Errorf("under %+v, answers differ between goroutines", s)
		}
	}
}
