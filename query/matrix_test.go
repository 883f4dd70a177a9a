package query

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/weight"
)

func TestMatrixColumnsAreCorpusWideWords(t *testing.T) {
	x := must(build(t, Settings{}, "ship tea", "ships ships rum").Matrix(t.Context(), []string{"d1"}))
	if len(x.Columns) != 2 || x.Columns[0] != (MatrixColumn{"ships", 2, 0}) || x.Columns[1].Term != "tea" {
		t.Errorf("the columns are %v", x.Columns)
	}
}

func TestMatrixEqualsItsTwin(t *testing.T) {
	rounds(t, 30, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 60), drawComparing(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		x := must(c.Matrix(t.Context(), nil))
		keys := map[string]string{} // by label
		for key := range tw.df {
			var counts []map[string]int
			for _, u := range tw.units {
				counts = append(counts, u.shown[key])
			}
			keys[tw.label(counts...)] = key
		}
		for i, column := range x.Columns {
			if i > 0 && column.Term <= x.Columns[i-1].Term || column.DF != tw.df[keys[column.Term]] {
				t.Fatalf("under %+v, column %d is %v", s, i, column)
			}
		}
		rows := must(x.Collect())
		for i, u := range tw.units {
			got := map[string]float64{}
			for _, cell := range rows[i].Cells {
				key := keys[x.Columns[cell.Column].Term]
				if got[key] = cell.Weight; cell.Count != u.counts[key][inAll] {
					t.Fatalf("under %+v, %s has %s %d times", s, u.id, key, cell.Count)
				}
			}
			want, _ := tw.weights(s.Weights.Scheme(weight.Match), u)
			if rows[i].ID != u.id || !maps.EqualFunc(got, want, agree) || !slices.IsSortedFunc(rows[i].Cells, func(a, b MatrixCell) int { return a.Column - b.Column }) {
				t.Fatalf("%s under %+v:\n got %v\nwant %v", u.id, s, got, want)
			}
		}
	})
}
