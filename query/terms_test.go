package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
)

var foxes = []string{"The quick brown fox jumps over the lazy dog.", "Never jump over the lazy dog.", "A quick brown dog jumps over the lazy fox."}

func TestWorkedTerms(t *testing.T) {
	textbook := like("textbook")
	textbook.Analysis.Exclude = []string{"the", "a", "over"}
	for _, test := range []struct {
		c    *Corpus
		o    TermsOptions
		want string
	}{
		{build(t, Settings{}, fruit...), TermsOptions{}, "d1: apple 0.732408; d2: cherry 0.202733; d3: date 0.274653, cherry 0.202733"},
		{build(t, like("sklearn"), fruit...), TermsOptions{Docs: []string{"d1"}}, "d1: apple 0.959056, banana 0.283217"},
		{build(t, textbook, foxes...), TermsOptions{Docs: []string{"d2"}}, "d2: jump 1.098612, never 1.098612"},
		{build(t, Settings{}, "zz yy aa", "tea"), TermsOptions{Limit: 2}, "d1: aa 0.231049, yy 0.231049; d2: tea 0.693147"},
		{build(t, Settings{}, "we’ll we'll very because", "tea"), TermsOptions{}, "d1: ; d2: tea 0.693147"},
		{build(t, Settings{}, "universe", "university", "university", "university", "tea"), TermsOptions{Docs: []string{"d1"}}, "d1: universe 0.223144"},
		{build(t, Settings{}, "Café café cafe", "tea"), TermsOptions{Docs: []string{"d1"}}, "d1: café 0.693147"},
		{build(t, Settings{}, "東京都、茶", "tea"), TermsOptions{Docs: []string{"d1"}}, "d1: 京都 0.231049, 東京 0.231049, 茶 0.231049"},
		{build(t, Settings{}, "tea tea rum"), TermsOptions{}, "d1: tea 0.666667, rum 0.333333"},
		{build(t, like("tidytext"), "tea", "", "rum"), TermsOptions{Docs: []string{"d1"}}, "d1: tea 0.693147"},
		{build(t, like("sheets"), "tea", "tea gin", "tea"), TermsOptions{Docs: []string{"d2"}}, "d2: gin 0.202733, tea -0.143841"},
		{build(t, Settings{Analysis: analysis.Options{Phrases: []string{"bank of england"}}}, "Bank of England bank", "tea"), TermsOptions{Docs: []string{"d1"}}, "d1: bank 0.346574, bank of england 0.346574"},
		{build(t, Settings{Analysis: analysis.Options{MaxTerms: 2}}, "tea tea rum gin", "ale"), TermsOptions{}, "d1: tea 0.346574; d2: ale 0.693147"},
	} {
		if got := listTerms(t, test.c, test.o); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
	for want, s := range map[int]Settings{8: textbook, 11: like("textbook")} {
		if got := must(build(t, s, foxes...).Overview(t.Context())).Terms; got != want {
			t.Errorf("the foxes have %d terms, want %d", got, want)
		}
	}
}

func TestOverallLeavesOutShortDocuments(t *testing.T) {
	c := build(t, Settings{}, "gin", strings.Repeat("tea rum ", 10), strings.Repeat("tea ale ale ale ", 5))
	got := must(c.Overall(t.Context(), TermsOptions{Limit: 2}))
	if text := fmt.Sprint(got.Rows[0].ID, got.Rows[0].Terms[0].Term, got.Rows[1].ID, got.Rows[1].Terms[0].Term, got.Total, got.Notes); text != "d3aled2rum4 [left out 1 document of under 20 terms]" {
		t.Error(text)
	}
}

func TestVocab(t *testing.T) {
	c := build(t, Settings{}, fruit...)
	for o, want := range map[VocabOptions]string{
		{}:                           "banana 3 3 0.0000, cherry 3 2 0.1352, apple 2 1 0.2441, date 1 1 0.0916",
		{Sort: "mean", Limit: 1}:     "apple 2 1 0.2441",
		{Sort: "idf", Limit: 1}:      "apple 2 1 0.2441",
		{Sort: "df", Reverse: true}:  "apple 2 1 0.2441, date 1 1 0.0916, cherry 3 2 0.1352, banana 3 3 0.0000",
		{Sort: "count", Limit: 1000}: "banana 3 3 0.0000, cherry 3 2 0.1352, apple 2 1 0.2441, date 1 1 0.0916",
	} {
		var got []string
		for _, row := range must(c.Vocab(t.Context(), o)).Rows {
			got = append(got, fmt.Sprintf("%s %d %d %.4f", row.Term, row.Count, row.DF, row.Mean))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%+v: got %q, want %s", o, got, want)
		}
	}
}

func TestChoosingDocuments(t *testing.T) {
	var docs []corpus.Document
	for _, row := range []string{
		"s/a/1850.txt|r|1850-03-02|9|tea", "s/a/1900.txt|d|1900-12-31|10|tea rum", "s/b/1900.txt|Smith, J|1901-01-01|n/a|rum", "s/rows.csv:2||||gin", "s/rows.csv:3|r|||gin",
	} {
		f := strings.Split(row, "|")
		docs = append(docs, corpus.Document{ID: f[0], Text: f[4], Fields: []corpus.Field{{Name: "Party", Value: f[1]}, {Name: "date", Value: f[2]}, {Name: "n", Value: f[3]}}})
	}
	ix := stored(t, index.Change{Put: slices.Values(docs), SegmentBytes: 60})
	where := func(conditions ...string) Settings { return Settings{Where: conditions} }
	for _, test := range []struct {
		s          Settings
		name, want string
	}{
		{s: where("party=r"), want: "a/1850.txt rows.csv:3"},
		{s: where("party = r, d", "n>=10"), want: "a/1900.txt"},
		{s: where("party=Smith, J"), want: "b/1900.txt"},
		{s: where("party!=r,d"), want: "b/1900.txt rows.csv:2"},
		{s: where("party="), want: "rows.csv:2"},
		{s: where("n<10"), want: "a/1850.txt"},
		{s: where("n=10.0"), want: "a/1900.txt"},
		{s: where("date<=1900"), want: "a/1850.txt a/1900.txt"},
		{s: where("date>1900-12"), want: "b/1900.txt"},
		{s: where("date=18*"), want: "a/1850.txt"},
		{s: Settings{Matching: "rum -tea"}, want: "b/1900.txt"},
		{s: Settings{GroupBy: "party"}, want: "r d Smith, J"},
		{s: Settings{GroupBy: "party", TopGroups: 2}, want: "r d"},
		{s: Settings{GroupBy: "party"}, name: "Sm*", want: "Smith, J"},
		{s: Settings{Merge: "party=r"}, want: "party=r a/1900.txt b/1900.txt rows.csv:2"},
		{name: "1900", want: "a/1900.txt b/1900.txt"},
		{name: "b/1900.txt", want: "b/1900.txt"},
		{name: "18*", want: "a/1850.txt"},
		{name: "rows", want: "rows.csv:2 rows.csv:3"},
		{name: "rows.csv:3", want: "rows.csv:3"},
		{name: "1851", want: `no document "1851" (did you mean "1850"?); ids look like s/a/1850.txt`},
		{s: where("prty=r"), want: `no field "prty" (did you mean "Party"?); the fields are Party, date, n, doc, title, decade`},
	} {
		var got []string
		c, err := New(t.Context(), ix, test.s)
		if err == nil {
			var rows *Rows[DocTerms]
			if rows, err = c.Terms(t.Context(), TermsOptions{Docs: strings.Fields(test.name)}); err == nil {
				for _, d := range must(rows.Collect()) {
					got = append(got, strings.TrimPrefix(d.ID, "s/"))
				}
			}
		}
		if errors.Is(err, ErrUsage) {
			got = []string{err.Error()}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v %s: got %q (%v), want %s", test.s, test.name, got, err, test.want)
		}
	}

	// A search keeps the statistics of all documents, and terms do not.
	all, kept := must(New(t.Context(), ix, Settings{})), must(New(t.Context(), ix, where("party=r")))
	if got := listHits(t, kept, "tea", SearchOptions{}); !strings.HasPrefix(listHits(t, all, "tea", SearchOptions{}), got+", ") {
		t.Errorf("the filtered search gives %s", got)
	}
	if got := listTerms(t, kept, TermsOptions{Docs: []string{"1850"}}); got != "s/a/1850.txt: tea 0.693147" {
		t.Errorf("the filtered terms are %s", got)
	}
	if notes := must(New(t.Context(), ix, where("party=x"))).Notes(); len(notes) != 1 || !strings.Contains(notes[0], "the values of Party are") {
		t.Errorf("an empty choice has the notes %q", notes)
	}
}
