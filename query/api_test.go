package query

import (
	"errors"
	"slices"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
)

func TestEmptySettingsAreTheIndexs(t *testing.T) {
	docs := []corpus.Document{{ID: "a", Text: "Les chevaux galopent à Paris."}, {ID: "b", Text: "Un navire."}}
	ix := stored(t, index.Change{
		Put:      slices.Values(docs),
		Analysis: &analysis.Options{Lang: "french", Exclude: []string{"paris"}},
		Weights:  &weight.Options{TF: weight.Binary, IDF: weight.NoIDF},
	})
	cleared := Defaults(ix)
	cleared.Analysis.Exclude = nil
	for _, c := range []struct {
		settings Settings
		want     string
	}{
		{Settings{}, "a: chevaux 1.000000, galopent 1.000000"},
		{Settings{Where: []string{"doc=a"}}, "a: chevaux 1.000000, galopent 1.000000"},
		{Settings{Analysis: analysis.Options{Stem: analysis.NoStem}}, "a: chevaux 1.000000, galopent 1.000000"},
		{Settings{Weights: weight.Options{TF: weight.Share}}, "a: chevaux 0.500000, galopent 0.500000"},
		{cleared, "a: chevaux 1.000000, galopent 1.000000, paris 1.000000"},
	} {
		got := listTerms(t, must(New(t.Context(), ix, c.settings)), TermsOptions{Docs: []string{"a"}})
		if got != c.want {
			t.Errorf("under %+v:\n got %s\nwant %s", c.settings, got, c.want)
		}
	}
	if n := must(must(New(t.Context(), ix, Settings{})).Count(t.Context(), "cheval", SearchOptions{})); n != 1 {
		t.Errorf("cheval finds %d documents, want the one with chevaux", n)
	}
}

func TestEveryQuestionRefusesANegativeLimit(t *testing.T) {
	ctx, c := t.Context(), build(t, Settings{}, "tea and rum", "tea")
	second := func(_ any, err error) error { return err }
	for i, err := range []error{
		second(c.Search(ctx, "tea", SearchOptions{Limit: -1})),
		second(c.Rank(ctx, "tea", SearchOptions{Limit: -1})),
		second(c.Count(ctx, "tea", SearchOptions{Limit: -1})),
		second(c.Terms(ctx, TermsOptions{Limit: -1})),
		second(c.Overall(ctx, TermsOptions{Limit: -1})),
		second(c.Vocab(ctx, VocabOptions{Limit: -1})),
		second(c.Similar(ctx, SimilarOptions{Limit: -1})),
		second(c.Similar(ctx, SimilarOptions{Shared: -1})),
		second(c.SimilarTo(ctx, "x", "tea", SimilarOptions{Limit: -1})),
		second(c.Duplicates(ctx, DuplicatesOptions{Limit: -1})),
		second(c.Style(ctx, StyleOptions{Limit: -1})),
		second(c.StyleTree(ctx, StyleOptions{Limit: -1})),
		second(c.Reuse(ctx, ReuseOptions{Limit: -1})),
		second(c.Summary(ctx, SummaryOptions{Limit: -1})),
		second(c.Kwic(ctx, "tea", KwicOptions{Limit: -1})),
		second(c.Collocates(ctx, "tea", CollocatesOptions{Limit: -1})),
		second(c.Compare(ctx, CompareOptions{Limit: -1})),
	} {
		if !errors.Is(err, ErrUsage) {
			t.Errorf("question %d ends with %v", i, err)
		}
	}
}

func TestAHitGivesItsFields(t *testing.T) {
	docs := []corpus.Document{{ID: "a", Text: "tea", Fields: []corpus.Field{{Name: "year", Value: "1851"}}}}
	c := must(New(t.Context(), stored(t, index.Change{Put: slices.Values(docs)}), Settings{}))
	hit := must(c.Search(t.Context(), "tea", SearchOptions{})).Hits[0]
	if year, text := must(hit.Field("Year")), must(hit.Field("text")); year != "1851" || text != "tea" {
		t.Errorf("the year is %q, and the text %q", year, text)
	}
	if _, err := hit.Field("yeer"); !errors.Is(err, ErrUsage) {
		t.Errorf("an unknown field gives %v", err)
	}
}
