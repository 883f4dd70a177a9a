package query

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
)

// twinNames finds names in texts of plain words, where Mr is the only abbreviation.
func twinNames(docs []corpus.Document) (names []string) {
	all, capitalised := map[string]int{}, map[string]int{}
	word, before := regexp.MustCompile(`[A-Za-z']+`), regexp.MustCompile(`([A-Za-z][,;]?|Mr\.) +$`)
	for _, d := range docs {
		for _, at := range word.FindAllStringIndex(d.Text, -1) {
			form := d.Text[at[0]:at[1]]
			if before.MatchString(d.Text[max(0, at[0]-8):at[0]]) {
				name := strings.TrimSuffix(strings.ToLower(form), "'s")
				all[name]++
				if form != strings.ToLower(form) {
					capitalised[name]++
				}
			}
		}
	}
	for name, count := range all {
		if float64(capitalised[name])/float64(count) >= 0.9 && name != "i" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestNamesEqualTheirTwin(t *testing.T) {
	rounds(t, 8, func(t *testing.T, r *rand.Rand) {
		docs := make([]corpus.Document, 30)
		for i := range docs {
			var text strings.Builder
			for range anyOf(r, 0, 1, 2, 40, 40, 40, 40, 40, 40, 2500) {
				// The later words are the likelier to have a capital, and the rarer.
				n := r.IntN(1 + r.IntN(26))
				word := anyOf(r, "the", "of", "and", "tea", "tea", "ship", "I", "Mr", "w"+string(rune('a'+n)))
				if word[0] == 'w' && r.IntN(20) < n {
					word = "W" + word[1:] + anyOf(r, "", "", "'s")
				}
				text.WriteString(word + anyOf(r, " ", " ", " ", "  ", ", ", "; ", ". ", "! ", "\n", " “", ": "))
			}
			body := strings.ReplaceAll(text.String(), "I. ", "I! ")
			docs[i] = corpus.Document{ID: fmt.Sprint(i), Title: anyOf(r, "", "A Rare Title"), Text: body}
		}
		ix := segmented(t, docs, 3, analysis.Options{})
		s := Settings{Names: "drop", Analysis: analysis.Options{Case: anyOf(r, "", analysis.Keep), Ngram: analysis.Range{Min: 1, Max: 2}}}
		c, want := must(New(t.Context(), ix, s)), twinNames(docs)
		if got := slices.Sorted(slices.Values(c.Settings().Analysis.Names)); len(want) < 2 || !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		s.Names, s.Analysis.Exclude = "", want
		got, excluded := listTerms(t, c, TermsOptions{}), listTerms(t, must(New(t.Context(), ix, s)), TermsOptions{})
		if got != excluded {
			t.Errorf("without names, the terms are %s; want %s", got, excluded)
		}
	})
}

func TestWhichWordsAreNames(t *testing.T) {
	const prose = " and so on and so forth, as they say, at some length, for a good while"
	for _, test := range []struct {
		words      analysis.Options
		text, want string
	}{
		{analysis.Options{}, "Alas, said Mrs. Bennet. Alas! I'm sure I saw Manning and a man" + prose, "[bennet manning mrs]"},
		{analysis.Options{}, "The rose\nIs red, he said, “Truly”: Verily" + prose, "[] [dropped no names"},
		{analysis.Options{Words: analysis.Simple}, "we met Ann_Lee" + prose, "[ann_lee]"},
		{analysis.Options{Lang: "fr"}, "le cheval d'Artagnan et de Cote, à côté de la rue et du pont de la ville", "[artagnan cote]"},
		{analysis.Options{Lang: "ru"}, "он видел Анну вчера и не сказал ни слова об этом", "[анну] [dropped 1 name, 10.0% of"},
		{analysis.Options{}, "der Hund sah die Katze im Garten und lief dann weg", "as German nouns do"},
		{analysis.Options{Lang: "de"}, "der Hund", "German has one on every noun"},
		{analysis.Options{}, strings.Repeat("SHIP SAILS AT DAWN ", 300), "would drop 75.0% of the words"},
	} {
		docs := []corpus.Document{{ID: "d", Text: test.text}}
		c, err := New(t.Context(), stored(t, index.Change{Put: slices.Values(docs)}), Settings{Names: "drop", Analysis: test.words})
		got := fmt.Sprint(err)
		if !errors.Is(err, ErrUsage) {
			got = fmt.Sprint(c.Settings().Analysis.Names, c.Notes())
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%.40s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestANameDropsNoOtherWord(t *testing.T) {
	c := build(t, Settings{Names: "drop", Analysis: analysis.Options{Accents: analysis.Keep}}, "a man met Manning and Cote at the côte")
	var got []string
	for _, row := range must(c.Vocab(t.Context(), VocabOptions{})).Rows {
		got = append(got, row.Term)
	}
	if want := []string{"côte", "man", "met"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
