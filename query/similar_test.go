package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/weight"
)

func listNeighbours(rows *Rows[DocNeighbours], err error) string {
	var docs []string
	for _, d := range must(must(rows, err).Collect()) {
		var others []string
		for _, n := range d.Neighbours {
			other := fmt.Sprintf("%s %.6f", n.ID, n.Score)
			for _, s := range n.Shared {
				other += " " + s.Term
			}
			others = append(others, other)
		}
		if others == nil {
			others = []string{d.Why()[len(d.ID)+1:][:12]}
		}
		docs = append(docs, d.ID+": "+strings.Join(others, ", "))
	}
	return strings.Join(append(docs, rows.Notes...), "; ")
}

func TestWorkedSimilarities(t *testing.T) {
	textbook := like("textbook")
	textbook.Analysis.Exclude = []string{"the", "a", "over"}
	counts := textbook
	counts.Weights.IDF = weight.NoIDF
	smooth := Settings{Weights: weight.Options{IDF: weight.Smooth}}
	const same = "d1 and d3 are identical as bags of words: their cosine is 1"
	for want, c := range map[string]*Corpus{
		"d1: d2 0.202017 banana, d3 0.112181 banana; d2: d3 0.795405 cherry, d1 0.202017 banana; d3: d2 0.795405 cherry, d1 0.112181 banana; " +
			"the most similar pair is d2 and d3 (0.795); the least similar pair is d1 and d3 (0.112)": build(t, smooth, fruit...),
		"d1: d3 1.000000 brown, d2 0.408248 dog; d2: d1 0.408248 dog, d3 0.408248 dog; d3: d1 1.000000 brown, d2 0.408248 dog; " +
			same + "; every other pair has a cosine of 0.408": build(t, counts, foxes...),
		"d1: d3 1.000000 brown; d2: shares no te; d3: d1 1.000000 brown; " + same + "; every other pair has a cosine of 0": build(t, textbook, foxes...),
		"d1: d3 1.000000 tea; d2: has no terms; d3: d1 1.000000 tea; " + same:                                              build(t, Settings{}, "teas", "the", "tea"),
		// ln(3/2.5)² / (ln(3/2.5)² + ln(3/1.5)²): two documents alone can be alike.
		"d1: d2 0.064710 tea; d2: d1 0.064710 tea": build(t, Settings{}, "tea rum", "tea gin"),
		"d1: is the only ":                         build(t, Settings{}, "tea"),
	} {
		if got := listNeighbours(c.Similar(t.Context(), SimilarOptions{Limit: 10, Shared: 1})); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	long := strings.Repeat("unknown ", 5000) + "cherries date"
	if got := listNeighbours(build(t, smooth, fruit...).SimilarTo(t.Context(), "x", long, SimilarOptions{Limit: 2})); got != "x: d3 0.908538 date cherry, d2 0.478108 cherry" {
		t.Error(got)
	}
}

// drawComparing returns settings for any question that compares documents.
func drawComparing(r *rand.Rand) Settings {
	s := drawSettings(r)
	s.Where, s.Analysis.Literal = anyOf(r, nil, nil, []string{"g>2"}), r.IntN(4) == 0
	s.Analysis.Ngram = anyOf(r, analysis.Range{}, analysis.Range{}, analysis.Range{Min: 1, Max: 3})
	return anyOf(r, s, s, Settings{}, Settings{Weights: drawWeights(r)})
}

func TestCosinesEqualTheirTwin(t *testing.T) {
	rounds(t, 30, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 50), drawComparing(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		table := must(c.Cosines(t.Context(), nil))
		var weights []map[string]float64
		for _, u := range tw.units {
			w, _ := tw.weights(s.Weights.Comparing(), u)
			weights = append(weights, w)
		}
		for i, d := range must(must(c.Similar(t.Context(), SimilarOptions{})).Collect()) {
			var order []Scored
			for j, got := range table.Scores[i] {
				var want float64
				for term, w := range weights[i] {
					want += w * weights[j][term]
				}
				if !agree(got, want) {
					t.Fatalf("under %+v, %d and %d have %v, want %v", s, i, j, got, want)
				}
				if got > 0 && i != j {
					order = append(order, Scored{Doc: j, Score: got})
				}
			}
			slices.SortStableFunc(order, func(a, b Scored) int { return cmp.Compare(b.Score, a.Score) })
			if !slices.EqualFunc(d.Neighbours, order, func(n Neighbour, want Scored) bool {
				var sum float64
				for _, term := range n.Shared {
					sum += term.Weight * term.OtherWeight
				}
				return n.ID == tw.units[want.Doc].id && n.Score == want.Score && agree(sum, n.Score) && n.Common == len(n.Shared)
			}) {
				t.Fatalf("under %+v, %s has %v, want %v", s, d.ID, d.Neighbours, order)
			}
		}
	})
}

func TestShortlistsLoseNoNeighbour(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 200), drawComparing(r)
		c := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s))
		all := map[string][]Neighbour{}
		for _, d := range must(must(c.Similar(t.Context(), SimilarOptions{})).Collect()) {
			all[d.ID] = d.Neighbours
		}
		for _, names := range [][]string{nil, {"*1*"}, {"*11*"}} {
			if s.GroupBy != "" {
				names = nil
			}
			o := SimilarOptions{Docs: names, Limit: anyOf(r, 1, 3, 10), Shared: 2}
			for _, d := range must(must(c.Similar(t.Context(), o)).Collect()) {
				want := all[d.ID]
				if d.Cut != (len(want) > o.Limit) || !slices.EqualFunc(d.Neighbours, want[:min(o.Limit, len(want))], func(a, b Neighbour) bool {
					b.Shared = b.Shared[:min(2, len(b.Shared))]
					return a.Ref == b.Ref && a.Score == b.Score && a.Common == b.Common && reflect.DeepEqual(a.Shared, b.Shared)
				}) {
					t.Fatalf("under %+v and %+v, %s has\n%v, want\n%.900s", s, o, d.ID, d.Neighbours, fmt.Sprint(want))
				}
			}
		}
		for _, doc := range docs[:20] { // as an outside text, a document has itself and then its own neighbours
			if want := all[doc.ID]; doc.Title == "" && len(want) >= 3 {
				got := must(must(c.SimilarTo(t.Context(), "x", doc.Text, SimilarOptions{Limit: 4})).Collect())[0].Neighbours
				if len(got) != 4 || got[0].Score != 1 || !slices.EqualFunc(got[1:], want[:3], func(a, b Neighbour) bool { return agree(a.Score, b.Score) }) {
					t.Fatalf("under %+v, the text of %s has\n%v, want\n%v", s, doc.ID, got, want[:3])
				}
			}
		}
	})
}

func TestComparingCanBeCancelled(t *testing.T) {
	c := build(t, Settings{}, fruit...)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, similar := c.Similar(ctx, SimilarOptions{})
	_, cosines := c.Cosines(ctx, nil)
	_, duplicates := c.Duplicates(ctx, DuplicatesOptions{})
	_, matrix := c.Matrix(ctx, nil)
	_, summary := c.Summary(ctx, SummaryOptions{})
	for i, err := range []error{similar, cosines, duplicates, matrix, summary} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("question %d ends with %v", i, err)
		}
	}
	if got := must(c.Matrix(t.Context(), nil)).Columns; len(got) != 4 {
		t.Errorf("afterwards the columns are %v", got)
	}
}
