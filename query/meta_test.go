package query

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
)

// The twin of a joined table is an index that has its fields stored.
func TestJoinedFieldsEqualStoredOnes(t *testing.T) {
	rounds(t, 10, func(t *testing.T, r *rand.Rand) {
		docs := drawDocuments(r, 80)
		merged := slices.Clone(docs)
		table := &corpus.FieldTable{Name: "coding", Columns: []string{"g", "date"}}
		for _, i := range r.Perm(len(docs))[:60] {
			date := fmt.Sprintf("%d-03-1%d", 1885+r.IntN(30), r.IntN(10))
			row := corpus.FieldRow{ID: anyOf(r, docs[i].ID, strings.ToUpper(docs[i].ID)), Fields: []corpus.Field{{Name: "date", Value: date}}}
			if r.IntN(2) == 0 {
				row.Fields = append(row.Fields, corpus.Field{Name: "g", Value: fmt.Sprint(1 + r.IntN(9))})
				merged[i].Fields = nil
			}
			table.Rows = append(table.Rows, row)
			merged[i].Fields = slices.Concat(merged[i].Fields, row.Fields, []corpus.Field{{Name: "decade", Value: date[:3] + "0"}})
		}
		s := Settings{Where: anyOf(r, nil, []string{"g>4"}, []string{"decade>=1900"}), GroupBy: anyOf(r, "", "g", "decade")}
		describe := func(docs []corpus.Document, s Settings) string {
			c := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s))
			text := listTerms(t, c, TermsOptions{}) + listHits(t, c, "tea king", SearchOptions{})
			fields := must(c.Fields([]string{"g", "date", "decade"}))
			for _, ref := range must(c.Refs(0, len(docs))) {
				text += fmt.Sprint(must(fields(ref)))
			}
			trend := must(c.Trend(t.Context(), []string{"the"}, TrendOptions{By: "date", Step: "year", Lines: "g"}))
			return text + fmt.Sprint(trend.Points, must(c.Values("g")))
		}
		want := describe(merged, s)
		s.Meta = []*corpus.FieldTable{table}
		if got := describe(docs, s); got != want {
			t.Errorf("%+v: got %s, want %s", s, got, want)
		}
	})
}

func TestADocumentMayHaveSeveralTags(t *testing.T) {
	tags := &corpus.FieldTable{Columns: []string{"tag"}, Tags: true}
	for mark := range strings.FieldsSeq("d1=war d2=war d1=love d1=war D3=love") {
		id, tag, _ := strings.Cut(mark, "=")
		tags.Rows = append(tags.Rows, corpus.FieldRow{ID: id, Fields: []corpus.Field{{Name: "tag", Value: tag}}})
	}
	docs := []corpus.Document{{ID: "d1"}, {ID: "d2"}, {ID: "d3"}}
	ix := stored(t, index.Change{Put: slices.Values(docs)})
	for condition, want := range map[string]string{
		"tag=war": "d1 d2", "tag=love": "d1", "tag!=love": "d2 d3", "not tag=war": "d3", "not tag!=love": "d1",
		`tag="love; war"`: "d1", "tag=": "d3",
	} {
		c := must(New(t.Context(), ix, Settings{Meta: []*corpus.FieldTable{tags}, Where: []string{condition}}))
		var got []string
		for _, ref := range must(c.Refs(0, 3)) {
			got = append(got, ref.ID)
		}
		if strings.Join(got, " ") != want || c.Notes() != nil {
			t.Errorf("%s: got %v %v, want %s", condition, got, c.Notes(), want)
		}
	}
}
