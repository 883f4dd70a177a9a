package query

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/meaning"
	"github.com/salient-search/salient/index/meaning/meaningtest"
	"github.com/salient-search/salient/index/weight"
)

// withModel returns an index with the toy model's vectors, and the settings that reach its server.
func withModel(t *testing.T, docs []corpus.Document) (*index.Index, Settings, *meaningtest.Server) {
	mock := meaningtest.Start()
	t.Cleanup(mock.Close)
	path, server := filepath.Join(t.TempDir(), "test.db"), index.ModelServer{Address: mock.URL}
	must(index.Update(t.Context(), path, index.Change{Put: slices.Values(docs), SegmentBytes: 2000}))
	must(index.Embed(t.Context(), path, index.EmbedOptions{Model: meaningtest.Model, ModelServer: server}))
	mock.Take()
	ix := must(index.Open(path))
	t.Cleanup(func() { _ = ix.Close() })
	return ix, Settings{ModelServer: server}, mock
}

func unitLength(v []float64) []float64 {
	length := math.Sqrt(dotProduct(v, v))
	for i := range v {
		v[i] /= length
	}
	return v
}

func dotProduct(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// plainVectors returns the unrounded vectors of the passages of each document or group.
func plainVectors(docs []corpus.Document, groupBy string) map[string][][]float64 {
	byID := map[string][][]float64{}
	for _, d := range docs {
		id := d.ID
		if groupBy != "" {
			id = d.Field(groupBy)
		}
		for _, p := range meaning.Cut(&d) {
			byID[id] = append(byID[id], unitLength(meaningtest.Vector(p.Input(&d), meaningtest.Size, 0)))
		}
	}
	return byID
}

// rounding is how far the rounding of vectors may move a score.
const rounding = 0.005

func TestMeaningEqualsItsTwin(t *testing.T) {
	docs := drawDocuments(rand.New(rand.NewPCG(5, 0)), 150)
	docs[7].Text = drawText(rand.New(rand.NewPCG(6, 0)), 900)
	for i := range docs {
		docs[i].Fields = []corpus.Field{{Name: "g", Value: fmt.Sprint(i % 20)}}
	}
	ix, base, mock := withModel(t, docs)
	for _, s := range []Settings{{}, {Where: []string{"g<7"}}, {GroupBy: "g"}} {
		s.ModelServer = base.ModelServer
		c, unfiltered := must(New(t.Context(), ix, s)), must(New(t.Context(), ix, Settings{GroupBy: s.GroupBy}))
		for _, q := range []struct{ text, prose, allowed string }{
			{"tea  ships,", "tea ships,", "-nosuch"},
			{"unheard", "unheard", "-nosuch"},
			{`"the king" title:rum`, "the king rum", "-nosuch"},
			{"tea +rum", "tea rum", "rum"},
			{"tea -zebra", "tea", "-zebra"},
			{"+(yak OR quay)", "yak quay", "yak quay"},
			{"+yak|quay", "yak quay", "yak quay"},
			{"(sea OR spain) AND NOT (yak OR quay)", "sea spain", "+(sea spain) -yak -quay"},
			{"vill* /t.a/ (tax AND rum)", "vill tax rum", "-nosuch"},
		} {
			for _, expand := range []bool{false, true} {
				if expand && s.Where != nil { // the hits that expand it are then the filter's
					continue
				}
				target := unitLength(meaningtest.Vector(q.prose, meaningtest.Size, 0))
				cosines, bm25, best := map[string]float64{}, map[string]float64{}, math.SmallestNonzeroFloat64
				for id, passages := range plainVectors(docs, s.GroupBy) {
					cosines[id] = -1
					for _, v := range passages {
						cosines[id] = max(cosines[id], dotProduct(v, target))
					}
				}
				sorted := slices.Sorted(maps.Values(cosines))
				for _, h := range must(unfiltered.Search(t.Context(), q.text, SearchOptions{Expand: expand})).Hits {
					bm25[h.ID], best = h.Score, max(best, h.Score)
				}
				want := map[string]float64{}
				for _, h := range must(c.Search(t.Context(), q.allowed, SearchOptions{})).Hits {
					if cosine, ok := cosines[h.ID]; ok {
						want[h.ID] = meaningShare*(cosine-sorted[0])/(sorted[len(sorted)-1]-sorted[0]) + (1-meaningShare)*(bm25[h.ID]/best)
					}
				}
				o := SearchOptions{Ranker: weight.Meaning, Expand: expand, Explain: true}
				got := must(c.Search(t.Context(), q.text, o))
				if sent := mock.Take(); len(got.Hits) != len(want) || got.Total != len(want) || !slices.Equal(sent, []string{q.prose}) {
					t.Fatalf("%+v %q: %d hits, want %d; sent %q", s, q.text, len(got.Hits), len(want), sent)
				}
				checkFused(t, got, want, s.GroupBy != "")
				o.Limit = 3
				for i, scored := range must(c.Rank(t.Context(), q.text, o)) {
					if scored.Score != got.Hits[i].Score {
						t.Fatalf("%q: the top 3 are not the start of all", q.text)
					}
				}
				mock.Take()
			}
		}
	}
}

func checkFused(t *testing.T, got *Results, want map[string]float64, grouped bool) {
	t.Helper()
	tolerance := rounding / (got.Mix.HighestCosine - got.Mix.LowestCosine)
	for i, h := range got.Hits {
		sum := 0.0
		for _, part := range h.Parts {
			sum += part.Score
		}
		score, ok := want[h.ID]
		if !ok || math.Abs(h.Score-score) > tolerance || !agree(sum, h.Score) || i > 0 && h.Score > got.Hits[i-1].Score {
			t.Fatalf("%s scores %v, and its parts %v; want %v", h.ID, h.Score, sum, score)
		}
		if grouped == (h.Source == "") {
			t.Fatalf("%s has the source %q", h.ID, h.Source)
		}
	}
}

func TestTheSnippetIsTheClosestPassage(t *testing.T) {
	filler := strings.Repeat("Tea was served in the café.\n", 105)
	wreck := strings.Repeat("The vessel foundered.\n", 60)
	text := "Log\n\n" + filler + wreck + filler
	ix, s, _ := withModel(t, []corpus.Document{
		{ID: "bill", Text: "Rum and tax."},
		{ID: "log", Title: "Log", Heading: 5, Text: text, Place: corpus.Place{Line: 1}},
	})
	c := must(New(t.Context(), ix, s))
	h := must(c.Search(t.Context(), "shipwreck", SearchOptions{Ranker: weight.Meaning})).Hits[0]
	before := text[:h.Start]
	if h.ID != "log" || h.Title != "Log" || strings.Count(h.Text, "foundered") < 30 || !strings.HasPrefix(text[h.Start:], h.Text) ||
		h.Place.Line != 1+strings.Count(before, "\n") || h.Place.Offset != len([]rune(before)) || !h.CutBefore || !h.CutAfter {
		t.Errorf("got %+v", h)
	}
	h = must(c.Search(t.Context(), "vessels sank", SearchOptions{Ranker: weight.Meaning})).Hits[0]
	if first := h.Highlights[0]; h.Text[first.Start:first.End] != "vessel" || len(h.Highlights) != strings.Count(h.Text, "vessel") {
		t.Errorf("got %+v", h)
	}
}

func TestSimilarByMeaningEqualsItsTwin(t *testing.T) {
	docs := drawDocuments(rand.New(rand.NewPCG(7, 0)), 60)
	docs[0].Title, docs[0].Text = "", drawText(rand.New(rand.NewPCG(8, 0)), 4000)
	ix, s, _ := withModel(t, docs)
	means := map[string][]float64{}
	for id, passages := range plainVectors(docs, "") {
		sum := make([]float64, meaningtest.Size)
		for _, v := range passages {
			for i := range v {
				sum[i] += v[i]
			}
		}
		means[id] = unitLength(sum)
	}
	means["outside"] = means["d0"]
	c, o := must(New(t.Context(), ix, s)), SimilarOptions{Ranker: weight.Meaning}
	rows := must(must(c.Similar(t.Context(), o)).Collect())
	rows = append(rows, must(must(c.SimilarTo(t.Context(), "outside", docs[0].Text, o)).Collect())...)
	table := must(c.CosinesByMeaning(t.Context(), nil))
	for i, row := range rows {
		got := map[string]float64{}
		for _, n := range row.Neighbours {
			got[n.ID] = n.Score
		}
		for j, d := range docs {
			want := 0.0
			if means[row.ID] != nil && means[d.ID] != nil && d.ID != row.ID {
				want = max(dotProduct(means[row.ID], means[d.ID]), 0)
			}
			if math.Abs(got[d.ID]-want) > rounding || i < len(docs) && i != j && max(table.Scores[i][j], 0) != got[d.ID] {
				t.Fatalf("%s and %s: got %v, want %v", row.ID, d.ID, got[d.ID], want)
			}
		}
	}
}

func TestMeaningWithoutItsModel(t *testing.T) {
	byMeaning := SearchOptions{Ranker: weight.Meaning}
	if _, err := build(t, Settings{}, "tea").Search(t.Context(), "tea", byMeaning); !errors.Is(err, ErrUsage) {
		t.Errorf("with no model: %v", err)
	}
	ix, s, mock := withModel(t, []corpus.Document{{ID: "a", Text: "tea"}})
	if _, err := must(New(t.Context(), ix, Settings{})).Search(t.Context(), "tea", byMeaning); !errors.Is(err, ErrUsage) {
		t.Errorf("with no address: %v", err)
	}
	mock.Close()
	c := must(New(t.Context(), ix, s))
	if _, err := c.Search(t.Context(), "tea", byMeaning); !errors.Is(err, index.ErrModelServer) {
		t.Errorf("with the server down: %v", err)
	}
	if n := must(c.Count(t.Context(), "tea", SearchOptions{})); n != 1 {
		t.Errorf("a search by words found %d", n)
	}
}
