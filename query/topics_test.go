package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
)

var themes = [][]string{
	strings.Fields("ship sail harbour wave mast anchor"),
	strings.Fields("plough barn wheat cow hedge café"),
	strings.Fields("judge jury verdict oath witness trial"),
}

// themed returns 90 documents. Number i has the theme and the year 1900 + i%3, a name, a figure and a word of its own.
func themed() (docs []corpus.Document) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 90 {
		text := fmt.Sprintf("It was 1850 in Dover, and %c%cx came.\r\n", 'a'+i/26, 'a'+i%26)
		for n := range 20 + 10*(i%3) + r.IntN(60) {
			text += themes[i%3][r.IntN(6)] + []string{" and ", " ", ". The ", ",\n"}[n%4]
		}
		fields := []corpus.Field{{Name: "year", Value: fmt.Sprint(1900 + i%3)}, {Name: "box", Value: fmt.Sprint(i / 10)}}
		docs = append(docs, corpus.Document{ID: fmt.Sprint(i), Title: "came", Text: text, Fields: fields, Place: corpus.Place{Line: 1}})
	}
	return docs
}

func themedCorpus(t *testing.T, s Settings) *Corpus {
	return must(New(t.Context(), stored(t, index.Change{Put: slices.Values(themed())}), s))
}

// themeOf returns the theme that each topic's first terms are from.
func themeOf(t *testing.T, m *TopicModel) (found []int) {
	t.Helper()
	for _, terms := range must(m.TopTerms(t.Context(), 6)) {
		theme := slices.IndexFunc(themes, func(words []string) bool {
			return !slices.ContainsFunc(terms, func(x TopicTerm) bool { return !slices.Contains(words, x.Term) })
		})
		if theme < 0 || slices.Contains(found, theme) {
			t.Fatalf("%v is not a theme of its own", terms)
		}
		found = append(found, theme)
	}
	return found
}

func TestTopicsAgreeAcrossAnswers(t *testing.T) {
	ctx := t.Context()
	m := must(themedCorpus(t, Settings{}).Topics(ctx, TopicOptions{K: 3, Piece: 30}))
	theme := themeOf(t, m)
	docs, trend := must(must(m.Documents(ctx)).Collect()), must(m.Trend(ctx, "year", ""))
	for i, d := range docs {
		if theme[d.Main-1] != i%3 {
			t.Errorf("document %d has the shares %v", i, d.Shares)
		}
	}
	total := 0.0
	for i, topic := range m.Topics {
		total += topic.Share
		most := slices.MaxFunc(docs, func(a, b DocTopics) int { return int(math.Copysign(1, a.Shares[i]-b.Shares[i])) })
		if topic.Typical.ID != most.ID || i > 0 && topic.Share > m.Topics[i-1].Share || trend.Shares[theme[i]][i] < 0.9 {
			t.Errorf("%+v, though %s has most of it, and the trend is %v", topic, most.ID, trend.Shares)
		}
	}
	if math.Abs(total-1) > 1e-6 {
		t.Errorf("the shares sum to %v", total)
	}
	if stability := must(m.Stability(ctx, nil)); slices.Min(stability) < 0.9 {
		t.Errorf("plain themes have the stability %v", stability)
	}
}

func TestTopicPassagesAreWhereTheySay(t *testing.T) {
	docs := themed()
	for _, s := range []Settings{{}, {GroupBy: "box"}, {Analysis: analysis.Options{Ngram: analysis.Range{Min: 1, Max: 2}}}} {
		m := must(themedCorpus(t, s).Topics(t.Context(), TopicOptions{K: 3, Piece: 50}))
		all := must(m.Passages(t.Context(), 2, 0))
		if first := must(m.Passages(t.Context(), 2, 4)); len(all.Rows) != all.Total || fmt.Sprint(first.Rows) != fmt.Sprint(all.Rows[:4]) {
			t.Errorf("%d passages of %d, and the first are\n%v, not\n%v", len(all.Rows), all.Total, all.Rows[:4], first.Rows)
		}
		for i, p := range all.Rows {
			text := docs[slices.IndexFunc(docs, func(d corpus.Document) bool { return d.ID == p.Source })].Text
			before := string([]rune(text)[:p.Snippet.Place.Offset])
			if p.Snippet.Text == "" || !strings.HasPrefix(text, before+p.Snippet.Text) || p.Snippet.Place.Line != 1+strings.Count(before, "\n") {
				t.Errorf("%+v is not there in %q", p, text)
			}
			if i > 0 && p.Share > all.Rows[i-1].Share {
				t.Errorf("passage %d is out of order", i)
			}
		}
	}
}

func TestTopicTrendGoesByAGroupsMembers(t *testing.T) {
	m := must(themedCorpus(t, Settings{GroupBy: "box"}).Topics(t.Context(), TopicOptions{K: 3, Piece: 15}))
	theme, trend := themeOf(t, m), must(m.Trend(t.Context(), "year", ""))
	for topic := range theme {
		if trend.Shares[theme[topic]][topic] < 0.7 {
			t.Errorf("the themes are %v, and the trend %v", theme, trend.Shares)
		}
	}
}

func TestTopicsLeaveOutTermsUnlessToldOtherwise(t *testing.T) {
	for _, c := range []struct {
		words analysis.Options
		names string
		want  string
	}{
		{analysis.Options{}, "", "dover"},
		{analysis.Options{}, "drop", ""},
		{analysis.Options{Numbers: analysis.KeepNumbers}, "", "1850 dover"},
		{analysis.Options{MinDF: must(bound("1"))}, "drop", "abx"},
	} {
		m := must(themedCorpus(t, Settings{Analysis: c.words, Names: c.names}).Topics(t.Context(), TopicOptions{K: 3}))
		var got []string
		for _, term := range must(m.TopTerms(t.Context(), 0))[0] {
			if slices.Contains([]string{"1850", "abx", "dover"}, term.Term) {
				got = append(got, term.Term)
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v models %v", c, got)
		}
	}
}

func bound(text string) (b analysis.Bound, err error) {
	err = b.Set(text)
	return b, err
}

func TestBooksLoseTheirNamesUnlessAllHasCapitals(t *testing.T) {
	book := strings.Repeat("And Emma saw the ship sail, and a cow graze by the barn. ", 2000)
	for text, want := range map[string]int{book: 6, strings.ToUpper(book): 7} {
		if m := must(build(t, Settings{}, text).Topics(t.Context(), TopicOptions{K: 2})); m.Terms != want {
			t.Errorf("%.20s has %d terms, want %d: %v", text, m.Terms, want, m.Notes)
		}
	}
}

func TestCorpusKeepsItsLastTopicModel(t *testing.T) {
	c := themedCorpus(t, Settings{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := c.Topics(ctx, TopicOptions{Progress: func(_, _ int64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled fit returned %v", err)
	}
	first := must(c.Topics(t.Context(), TopicOptions{}))
	if must(c.Topics(t.Context(), TopicOptions{})) != first || must(c.Topics(t.Context(), TopicOptions{Seed: 1})) == first {
		t.Error("the model is kept for the wrong options")
	}
}
