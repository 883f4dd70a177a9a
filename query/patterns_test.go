package query

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus/analysis"
)

// Each pattern is beside a regular expression for the normalised words that it stands for.
var twinPatterns = [][2]string{
	{"*", ".+"}, {"*", ".+"}, {"the", "the"}, {"of|a", "of|a"}, {"tea|rum | of", "tea|rum|of"}, {"r?n", "r.n"}, {"k??g*", "k..g.*"},
	{"t*|?he", "t.*|.he"}, {"/s(h|e).+/", "s(h|e).+"}, {"/[KT]\\w+/|of", "[kt]\\w+|of"}, {"/caf[é]/", "café"}, {"/r|ru|runs?/", "runs?"},
}

func TestPatternsEqualAScan(t *testing.T) {
	rounds(t, 6, func(t *testing.T, r *rand.Rand) {
		docs, s := drawDocuments(r, 150), Settings{Analysis: analysis.Options{Accents: analysis.Keep}}
		c, tw := must(New(t.Context(), segmented(t, docs, 3, s.Analysis), s)), newTwin(docs, s)
		for range 30 {
			var written []string
			var wanted []*regexp.Regexp
			for range 1 + r.IntN(3) {
				pattern := anyOf(r, twinPatterns...)
				written, wanted = append(written, pattern[0]), append(wanted, regexp.MustCompile("^("+pattern[1]+")$"))
			}
			occurrences, hits := 0, 0
			for _, u := range tw.units {
				before := occurrences
				for _, words := range u.parts {
					for i := range max(len(words)-len(wanted)+1, 0) {
						if slices.EqualFunc(words[i:i+len(wanted)], wanted, func(w twinWord, re *regexp.Regexp) bool { return re.MatchString(w.word) }) {
							occurrences++
						}
					}
				}
				hits += min(occurrences-before, 1)
			}
			text := `"` + strings.Join(written, " ") + `"`
			if got := must(c.Kwic(t.Context(), text, KwicOptions{})).Total; got != occurrences {
				t.Fatalf("%s occurs %d times, want %d", text, got, occurrences)
			}
			if got := len(must(c.Rank(t.Context(), text, SearchOptions{}))); got != hits {
				t.Fatalf("%s has %d hits, want %d", text, got, hits)
			}
		}
	})
}

func TestPatternsAmongProse(t *testing.T) {
	c := build(t, Settings{}, "A great nation of women.", "A nation? Labour and liberty, see http://x.org/a?b=c", "Labor, freedom, café; 自由 and 民主", "receive")
	for text, want := range map[string]string{
		`"a * nation"`: "d1", "nation?": "d1 d2", "wom?n": "d1", "liberty|freedom": "d2 d3", "+liberty|freedom -labor": "d2",
		"/labou?r/": "d2 d3", "(/(labor|women)/)": "d1 d3", "/Labor/": "d3", "/café/": "d3", "/labou/": "", "* * *": "",
		"http://x.org/a?b=c": "d2", `"自由|民主"`: "d3", "receve~": "d4", `"labor|labour café"~1`: "d3", "/liberty(/": "d2",
	} {
		var got []string
		for _, hit := range must(c.Search(t.Context(), text, SearchOptions{})).Hits {
			got = append(got, hit.ID)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s finds %v, want %s", text, got, want)
		}
	}
}

func TestEveryQuestionSaysHowItsQueryWasRead(t *testing.T) {
	c := build(t, Settings{}, "free trade in tea and rum", "the receive of and")
	for text, want := range map[string]string{
		`"free trade`: "has no partner", "the of and": "only stop words", "tea/rum": "put | between them",
		"/tea(/": "no regular expression: missing closing )", "receve": `did you mean "receive"?`,
	} {
		for i, notes := range [][]string{
			must(c.Search(t.Context(), text, SearchOptions{})).Notes,
			must(c.Kwic(t.Context(), text, KwicOptions{})).Notes,
			must(c.Collocates(t.Context(), text, CollocatesOptions{})).Notes,
			must(c.Trend(t.Context(), []string{text}, TrendOptions{By: "doc"})).Notes,
			must(New(t.Context(), c.ix, Settings{Matching: text})).Notes(),
		} {
			if !strings.Contains(strings.Join(notes, "\n"), want) {
				t.Errorf("%s: question %d notes %q, want %q", text, i, notes, want)
			}
		}
	}
}

func TestRunawayQueriesAreRefused(t *testing.T) {
	c := build(t, Settings{}, "the tea")
	for text, want := range map[string]string{
		`"` + strings.Repeat("the ", 1500) + `"~100000`: "near each other",
		`"` + strings.Repeat("*e* ", 1900) + `"`:        "tried on every word",
		`"` + strings.Repeat("a|b ", 40) + `"`:          "alternatives written out",
	} {
		if _, err := c.Search(t.Context(), text, SearchOptions{}); !errors.Is(err, ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s ends with %v, want %s", text, err, want)
		}
	}
}
