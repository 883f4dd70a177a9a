package ask

import (
	"slices"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

func TestRecentKeepsTheLastFew(t *testing.T) {
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values([]corpus.Document{{ID: "a", Text: "tea"}})})
	if err != nil {
		t.Fatal(err)
	}
	var recent Recent
	under := func(maxTerms int) *query.Corpus {
		var s query.Settings
		s.Analysis.MaxTerms = maxTerms
		c, err := recent.Corpus(t.Context(), ix, s)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	often, once := under(1), under(2)
	for i := range 3 * maxCached {
		under(10 + i)
		if under(1) != often {
			t.Fatal("a corpus in use was dropped")
		}
	}
	if len(recent.kept) != maxCached || under(2) == once {
		t.Errorf("%d corpora are kept, or the oldest is among them", len(recent.kept))
	}
}
