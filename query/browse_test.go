package query

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

func TestMatchesAreTheQuerysOwn(t *testing.T) {
	party := []corpus.Field{{Name: "party", Value: "r"}}
	ix := stored(t, index.Change{Put: slices.Values([]corpus.Document{
		{ID: "a", Title: "Peace", Text: "Of the League of Nations, and of péace.", Fields: party},
		{ID: "b", Text: "A league of peaceful nations.", Fields: party},
	})})
	for _, c := range []struct{ groupBy, name, query, want string }{
		{"", "a", `"league of nations" peace`, "League of Nations|péace"},
		{"", "a", `"league of nations" nation -war`, "League of Nations"},
		{"", "b", `"league of nations"`, ""},
		{"party", "r", `peace`, "péace|peaceful"},
	} {
		corpus := must(New(t.Context(), ix, Settings{GroupBy: c.groupBy}))
		text := must(must(corpus.Documents(t.Context(), []string{c.name})).Collect())[0].Text
		var got []string
		for _, span := range must(corpus.Matches(t.Context(), c.query, c.name, SearchOptions{})) {
			got = append(got, text[span.Start:span.End])
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s in %s: %q, want %s", c.query, c.name, got, c.want)
		}
	}
}

func TestLongestAndGlance(t *testing.T) {
	c := build(t, Settings{}, "“Tea,\n and rum.”", "", strings.Repeat("gin ", 40))
	var got []string
	for _, ref := range must(c.Longest(0, 5)) {
		words, opening, err := c.Glance(ref)
		got = append(got, fmt.Sprint(words, " ", opening, " ", err))
	}
	want := []string{"40 " + strings.Repeat("gin ", openingWords-1) + "gin… <nil>", "3 “Tea, and rum.” <nil>", "0  <nil>"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinesNearAWordAgreeWithAPlainCount(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	vocabulary := []string{"tea", "rum", "gin", "ale", "the", "of"}
	for range 50 {
		node, other, window := vocabulary[r.IntN(4)], vocabulary[r.IntN(4)], 1+r.IntN(4)
		var texts []string
		want := 0
		for range 4 {
			words := make([]string, r.IntN(30))
			for i := range words {
				words[i] = vocabulary[r.IntN(len(vocabulary))]
			}
			for i, word := range words {
				around := slices.Concat(words[max(0, i-window):i], words[i+1:min(len(words), i+1+window)])
				if word == node && slices.Contains(around, other) {
					want++
				}
			}
			texts = append(texts, strings.Join(words, " "))
		}
		lines := must(build(t, Settings{}, texts...).Kwic(t.Context(), node, KwicOptions{Near: other, Window: window}))
		if listed := len(must(lines.Collect())); lines.Total != want || listed != want {
			t.Fatalf("%s within %d of %s in %q: %d, %d listed, want %d", node, window, other, texts, lines.Total, listed, want)
		}
	}
}
