package query

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
)

var fruit = []string{"apple apple banana", "banana cherry", "banana cherry cherry date"}

func TestWorkedScores(t *testing.T) {
	c := build(t, Settings{}, fruit...)
	for _, test := range []struct {
		query  string
		ranker weight.Ranker
		want   string
	}{
		{"cherry date", weight.Match, "d3 0.477386, d2 0.202733"},
		{"cherry date", weight.Cosine, "d3 0.908538, d2 0.478108"},
		{"cherry date", weight.BM25, "d3 0.660905, d2 0.247370"},
		{"banana", weight.Match, "d1 0.000000, d2 0.000000, d3 0.000000"},
	} {
		if got := listHits(t, c, test.query, SearchOptions{Ranker: test.ranker, Limit: 10}); got != test.want {
			t.Errorf("%s by %s: got %s, want %s", test.query, test.ranker, got, test.want)
		}
	}
}

// bracketed returns a query's hits with their highlights in brackets.
func bracketed(t *testing.T, c *Corpus, query string) string {
	var hits []string
	for _, h := range must(c.Search(t.Context(), query, SearchOptions{})).Hits {
		text := h.Text
		for _, s := range slices.Backward(h.Highlights) {
			text = text[:s.Start] + "[" + text[s.Start:s.End] + "]" + text[s.End:]
		}
		hits = append(hits, text)
	}
	slices.Sort(hits)
	return strings.Join(hits, "|")
}

func TestWhatQueriesFind(t *testing.T) {
	for _, test := range []struct {
		texts, query, want string
		o                  analysis.Options
	}{
		{texts: "café|cafe\u0301", query: "cafe", want: "[cafe\u0301]|[café]"},
		{texts: "ﬁre ſhip", query: "fire ship", want: "[ﬁre] [ſhip]"},
		{texts: "par\u00adish", query: "parish", want: "[par\u00adish]"},
		{texts: "chol-\nera", query: "cholera", want: "[chol-\nera]"},
		{texts: "well-\nknown|well-known|known well", query: "well-known", want: "[well-\nknown]|[well-known]"},
		{texts: "a mother-in-\nlaw", query: `"a mother-in-law"`, want: "[a mother-in-\nlaw]"},
		{texts: "today|to-day|day", query: "to-day", want: "[to-day]|[today]"},
		{texts: "today|tea", query: "to-day", want: "[today]"},
		{texts: "İzmir", query: "izmir", want: "[İzmir]"},
		{texts: "हिन्दी भाषा|हि", query: "हिन्दी", want: "[हिन्दी] भाषा"},
		{texts: "東京、大阪", query: "東京", want: "[東京]、大阪"},
		{texts: "東京、大阪", query: "京", want: "東[京]、大阪"},
		{texts: "東京、大阪", query: "京大"},
		{texts: "東京、大阪", query: `"京大"`},
		{texts: "東京、大阪|京大阪", query: "+京大阪", want: "[京大阪]"},
		{texts: "東京都|京都、東京", query: `"東京都"`, want: "[東京都]"},
		{texts: "l’église", query: "église", want: "[l’église]", o: analysis.Options{Lang: "fr"}},
		{texts: "C++|C|Malcolm X", query: "C++", want: "[C++]"},
		{texts: "C++|C|Malcolm X", query: "C X", want: "Malcolm [X]|[C]"},
		{texts: "1,000 3.14 co2", query: "co2 3.14", want: "1,000 3.14 [co2]", o: analysis.Options{Numbers: analysis.DropNumbers}},
		{texts: "102 men|one hundred men", query: "hundred", want: "[102] men|one [hundred] men", o: analysis.Options{Numbers: analysis.SpellNumbers}},
		{texts: "go👍🏽home", query: "home", want: "go👍🏽[home]"},
		{texts: "Lloyd George's war|Lloyd alone|George Lloyd", query: "Lloyd-George", want: "[Lloyd George's] war"},
		{texts: "King of Spain|king in Spain|kings of Spain", query: `"king of spain"`, want: "[King of Spain]"},
		{texts: "King of Spain|spain king", query: `“king of sp*”`, want: "[King of Spain]"},
		{texts: "to be or not|be to", query: `"to be"`, want: "[to be] or not"},
		{texts: "to be|tea", query: "to be", want: "[to] [be]"},
		{texts: "to be|tea", query: "to be tea", want: "[tea]"},
		{texts: "he|she|tea", query: "he OR tea", want: "[he]|[tea]"},
		{texts: "village|villages|villa", query: "village*", want: "[village]|[villages]"},
		{texts: "C++|C#|C", query: "c++* c#*", want: "[C#]|[C++]"},
		{texts: "#realism|ism", query: "#*lism", want: "[#realism]"},
		{texts: "realism|isms", query: "*ism", want: "[realism]"},
		{texts: "cho1era|cholera|ch01era", query: "cholera~", want: "[cho1era]|[cholera]"},
		{texts: "asylum x y bly|bly x y z asylum", query: `"bly asylum"~2`, want: "[asylum x y bly]"},
		{texts: "tea ten|tea", query: `"te* tea"~0`, want: "[tea ten]"},
		{texts: "tea tax|rum|gin", query: "(tea OR rum) AND NOT tax", want: "[rum]"},
		{texts: "tea tax|rum|gin", query: "NOT tax NOT gin", want: "rum"},
		{texts: "tea tax|rum|tea", query: "rum OR tea AND tax", want: "[rum]|[tea] [tax]"},
		{texts: "tea|rum", query: "tea and rum", want: "[rum]|[tea]"},
		{texts: "tea|rum", query: "+gin tea"},
		{texts: "tea|rum", query: `what (is "tea? AND`, want: "[tea]"},
		{texts: "tea|rum", query: `rum: - ) tea OR`, want: "[rum]|[tea]"},
		{texts: "ẞ İ tea", query: "tea", want: "ẞ İ [tea]"},
		{texts: "'''|tea", query: "'''"},
		{texts: "new york|york new", query: "New York", want: "[new york]", o: analysis.Options{Phrases: []string{"new york"}}},
		{texts: "bank of england|bank, of england", query: "bank of england", want: "[bank of england]", o: analysis.Options{Ngram: analysis.Range{Min: 2, Max: 3}}},
		{texts: "green tea|rum", query: "tea", want: "green [tea]", o: analysis.Options{Ngram: analysis.Range{Min: 2, Max: 2}}},
	} {
		c := build(t, Settings{Analysis: test.o}, strings.Split(test.texts, "|")...)
		if got := bracketed(t, c, test.query); got != test.want {
			t.Errorf("%s in %q: got %q, want %q", test.query, test.texts, got, test.want)
		}
	}
}

func TestPlainQueriesHaveNoOperators(t *testing.T) {
	c := build(t, Settings{}, "tea", "rum", "gin tonic")
	if n := must(c.Count(t.Context(), `+tea -rum "tonic-gin*"`, SearchOptions{Plain: true})); n != 3 {
		t.Errorf("found %d, want 3", n)
	}
}

func TestVeryLongWord(t *testing.T) {
	text := strings.Repeat("x", 70_000) + " tea"
	c := build(t, Settings{}, text, "rum")
	hit := must(c.Search(t.Context(), "tea", SearchOptions{})).Hits[0]
	if hit.Place.Offset != 70_001 || len(hit.Text) > 2000 || must(c.ix.Document(0)).Text != text {
		t.Errorf("the hit is at %d with a snippet of %d bytes, or the text is not whole", hit.Place.Offset, len(hit.Text))
	}
}

func TestSmallCorporaScore(t *testing.T) {
	for _, texts := range [][]string{{"tea", "rum"}, {"tea"}, {"tea", "tea"}, {"", "the", "tea"}} {
		c := build(t, Settings{}, texts...)
		for _, ranker := range allRankers {
			for _, query := range []string{"tea", "tea +the", `"the"`} {
				top := must(c.Rank(t.Context(), query, SearchOptions{Ranker: ranker}))
				if slices.ContainsFunc(top, func(s Scored) bool { return math.IsNaN(s.Score) || math.IsInf(s.Score, 0) }) {
					t.Errorf("%s by %s in %q: %v", query, ranker, texts, top)
				}
				if alike := len(texts) == 2 && texts[1] == "tea"; query == "tea" && (len(top) == 0 || top[0].Score <= 0 && (!alike || ranker != weight.Match)) {
					t.Errorf("tea by %s in %q: %v", ranker, texts, top)
				}
			}
		}
		if n := must(c.Overview(t.Context())).N; n != len(texts) {
			t.Errorf("N is %d for %q", n, texts)
		}
	}
}

func TestHitsCanBeCited(t *testing.T) {
	text := "Étude\r\n" + strings.Repeat("filler words\r\n", 40) + "\fthe green tea"
	docs := []corpus.Document{{ID: "a", Title: "Étude", Heading: len("Étude\r\n"), Text: text, Place: corpus.Place{Line: 5, Offset: 100, Page: 2}}}
	c := must(New(t.Context(), stored(t, index.Change{Put: slices.Values(docs)}), Settings{}))
	h := must(c.Search(t.Context(), "tea title:etude", SearchOptions{})).Hits[0]
	if want := (corpus.Place{Line: 46, Offset: 100 + len([]rune(text)) - 3, Page: 3}); h.Place != want {
		t.Errorf("the place is %+v, want %+v", h.Place, want)
	}
	if text[h.Start:] != h.Text || !h.CutBefore || h.CutAfter || h.Title != "Étude" || !slices.Equal(h.TitleHighlights, []Span{{Start: 0, End: 6}}) {
		t.Errorf("the hit is %+v", h)
	}
}

func TestNotes(t *testing.T) {
	c := build(t, Settings{}, "the reporter had cholera", "cho1era again", "report")
	for query, want := range map[string]string{
		"reportter":   `"reportter" is not in the corpus; did you mean "reporter"?`,
		"cholera~":    "cholera~1 found cho1era, cholera",
		"zz*":         "no word fits zz*",
		"the cholera": "ignored as stop words: the",
		"?!":          "the query has no words",
	} {
		if notes := must(c.Search(t.Context(), query, SearchOptions{})).Notes; len(notes) != 1 || !strings.HasPrefix(notes[0], want) {
			t.Errorf("%s: the notes are %q, want %q", query, notes, want)
		}
	}
}

func TestExpandFindsRelatedDocuments(t *testing.T) {
	c := build(t, Settings{}, "tea kettle", "tea kettle cup", "kettle", "rum")
	results := must(c.Search(t.Context(), "tea", SearchOptions{Expand: true}))
	if len(results.Hits) != 3 || results.Hits[2].ID != "d3" || !slices.Equal(results.Notes, []string{"expanded with tea, kettle"}) {
		t.Errorf("got %+v", results)
	}
	if n := must(c.Count(t.Context(), "+tea", SearchOptions{Expand: true})); n != 2 {
		t.Errorf("a required word finds %d, want 2", n)
	}
}

func TestBadSearchesAreRefused(t *testing.T) {
	c := build(t, Settings{}, "tea")
	for query, o := range map[string]SearchOptions{
		strings.Repeat("tea ", 2001): {}, strings.Repeat("(", 33): {}, "tea~3": {}, "tea": {Ranker: "best"}, "rum": {Limit: -1},
	} {
		if _, err := c.Search(t.Context(), query, o); !errors.Is(err, ErrUsage) {
			t.Errorf("%.20s with %+v: got %v", query, o, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	c := build(t, Settings{Analysis: analysis.Options{Ngram: analysis.Range{Min: 1, Max: 2}}}, fruit...)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, searchErr := c.Search(ctx, "apple", SearchOptions{})
	_, termsErr := c.Terms(ctx, TermsOptions{})
	if !errors.Is(searchErr, context.Canceled) || !errors.Is(termsErr, context.Canceled) {
		t.Errorf("got %v and %v", searchErr, termsErr)
	}
	if n := must(c.Count(t.Context(), "apple", SearchOptions{})); n != 1 {
		t.Errorf("afterwards, found %d", n)
	}
}

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`+tea -"king of" (rum OR ru*) AND NOT title:tax~`, `"a b"~3 to-day 東京 102`, `((( " * ~ NOT`,
		`"* k?ng|t*|/(o|r).*/ *" /a(/ tea | rum`} {
		f.Add(seed)
	}
	texts := []string{"the king of tea", "rum, tax and to-day", "東京都 102", ""}
	all := []*Corpus{build(f, Settings{}, texts...), build(f, Settings{Analysis: analysis.Options{Numbers: analysis.SpellNumbers, Ngram: analysis.Range{Min: 1, Max: 2}}}, texts...)}
	f.Fuzz(func(t *testing.T, query string) {
		for i, c := range all {
			results, err := c.Search(t.Context(), query, SearchOptions{Ranker: allRankers[(len(query)+i)%3], Limit: 2, Explain: true})
			if errors.Is(err, ErrUsage) {
				continue
			}
			for _, h := range must(results, err).Hits {
				if math.IsNaN(h.Score) || math.IsInf(h.Score, 0) || !strings.Contains(strings.Join(texts, "|"), h.Text) {
					t.Fatal(h)
				}
			}
			if len(results.Hits) != min(results.Total, 2) {
				t.Fatalf("%d hits of %d", len(results.Hits), results.Total)
			}
		}
	})
}
