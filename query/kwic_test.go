package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/offsets"
)

// A twinPhrase is one alternative of a query that counts occurrences.
type twinPhrase []string

func drawPhrases(r *rand.Rand) (phrases []twinPhrase, text string) {
	var texts []string
	for range anyOf(r, 1, 1, 1, 2, 3) {
		phrase := twinPhrase{drawWord(r)}
		if r.IntN(3) == 0 {
			phrase = append(phrase, drawWord(r))
		}
		phrases, texts = append(phrases, phrase), append(texts, strings.Join(phrase, " "))
	}
	return phrases, strings.Join(texts, " OR ")
}

// spots returns the runs of words that are any of phrases, but not those within another.
func (tw *twin) spots(words []twinWord, phrases []twinPhrase, allForms bool) (spans []Span) {
	for i := range words {
		end := 0
		for _, phrase := range phrases {
			want := tw.words(strings.Join(phrase, " "))
			if slices.EqualFunc(words[i:min(i+len(want), len(words))], want, func(a, b twinWord) bool {
				return allForms && a.key == b.key || !allForms && segment.TrimPossessive(a.word) == segment.TrimPossessive(b.word)
			}) {
				end = max(end, i+len(want))
			}
		}
		if end > 0 && (len(spans) == 0 || end > spans[len(spans)-1].End) {
			spans = append(spans, Span{Start: i, End: end})
		}
	}
	return spans
}

// drawReading returns settings of all kinds, and documents with odd spacing and places.
func drawReading(r *rand.Rand) ([]corpus.Document, Settings) {
	docs, s := drawDocuments(r, 120), anyOf(r, Settings{}, drawSettings(r), drawSettings(r))
	s.Where, s.Analysis.Ngram = anyOf(r, nil, nil, []string{"g>4"}), anyOf(r, analysis.Range{}, analysis.Range{}, analysis.Range{Min: 1, Max: 3})
	for i := range docs {
		d := &docs[i]
		d.Text = anyOf(r, "", "", " “", "\n\n") + strings.ReplaceAll(d.Text, "\n", anyOf(r, "\n", "\r\n", "\r", "\n\f", "\u00a0— "))
		d.Place = anyOf(r, corpus.Place{Line: 1}, corpus.Place{Line: 7, Offset: 90, Page: 2}, corpus.Place{Line: i + 2, Row: true})
	}
	return docs, s
}

func (tw *twin) unitOf(d *corpus.Document) string {
	switch g := d.Field("g"); {
	case len(tw.Where) > 0 && g <= tw.Where[0][2:]:
		return ""
	case tw.GroupBy != "":
		return g
	}
	return d.ID
}

// A twinLine is a line of a concordance, with all of its context.
type twinLine struct {
	Occurrence
	key []string
}

func (tw *twin) kwic(docs []corpus.Document, phrases []twinPhrase, o KwicOptions) (lines []twinLine) {
	texts, oneLine := map[string]string{}, func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, d := range docs {
		id := tw.unitOf(&d)
		if id == "" {
			continue
		}
		if texts[id] != "" && !strings.HasSuffix(texts[id], "\n") {
			texts[id] += "\n"
		}
		for part, text := range []string{d.Title, d.Text} {
			var at []Span
			for start, end := range tw.a.Forms(text) {
				at = append(at, Span{Start: start, End: end})
			}
			words := tw.words(text)
			for _, span := range tw.spots(words, phrases, o.AllForms) {
				from, to := at[span.Start].Start, at[span.End-1].End
				line := twinLine{Occurrence: Occurrence{
					Ref: Ref{ID: id}, Source: Ref{ID: d.ID}, InTitle: part == 0, Span: Span{Start: from, End: to}, Place: d.Place,
					Left: oneLine(text[:from]), Match: oneLine(text[from:to]), Right: oneLine(text[to:]),
				}}
				if part == 1 {
					line.Place, line.Span = offsets.Advance(d.Place, text[:from]), Span{Start: len(texts[id]) + from, End: len(texts[id]) + to}
				}
				side := words[span.End:]
				if o.Sort == "left" {
					side = slices.Clone(words[:span.Start])
					slices.Reverse(side)
				}
				for i := 0; i < min(len(side), 5) && o.Sort != ""; i++ {
					line.key = append(line.key, strings.ToLower(side[i].word))
				}
				lines = append(lines, line)
			}
		}
		texts[id] += d.Text
	}
	slices.SortStableFunc(lines, func(a, b twinLine) int { return slices.Compare(a.key, b.key) })
	return lines
}

// twinCut returns the whole words that fit in width, or failing that the characters.
func twinCut(text string, width int, fromEnd bool) string {
	runes := []rune(text)
	if len(runes) <= width {
		return text
	}
	if fromEnd {
		slices.Reverse(runes)
	}
	for i := width; i > 0; i-- {
		if runes[i] == ' ' && len(string(runes[i:width])) < 24 { // bytes given up so as not to cut a word
			width = i
			break
		}
	}
	if runes = runes[:width]; fromEnd {
		slices.Reverse(runes)
	}
	return string(runes)
}

func bare(rows []Occurrence) []Occurrence {
	for i := range rows {
		rows[i].Ref, rows[i].Source = Ref{ID: rows[i].ID}, Ref{ID: rows[i].Source.ID}
	}
	return rows
}

func TestKwicEqualsItsTwin(t *testing.T) {
	rounds(t, 12, func(t *testing.T, r *rand.Rand) {
		docs, s := drawReading(r)
		c, tw := must(New(t.Context(), segmented(t, docs, 3, analysis.Options{}), s)), newTwin(docs, s)
		whole := must(New(t.Context(), segmented(t, docs, 1, analysis.Options{}), s))
		for range 12 {
			phrases, text := drawPhrases(r)
			o := KwicOptions{AllForms: r.IntN(3) == 0, Width: anyOf(r, 1, 9, 40, 200), Sort: anyOf(r, "", "", "left", "right")}
			var all []Occurrence
			for _, line := range tw.kwic(docs, phrases, o) {
				line.Left, line.Right = twinCut(line.Left, o.Width, true), twinCut(line.Right, o.Width, false)
				all = append(all, line.Occurrence)
			}
			o.Skip, o.Limit = anyOf(r, 0, 0, 5), anyOf(r, 0, 0, 1, 7)
			want := all[min(o.Skip, len(all)):min(o.Skip+cmp.Or(o.Limit, len(all)), len(all))]
			result := must(c.Kwic(t.Context(), text, o))
			got := bare(must(result.Collect()))
			if result.Total != len(all) || result.Listed != len(want) || len(got) != len(want) {
				t.Fatalf("%s %+v: %d rows, said to be %d of %d; want %d of %d", text, o, len(got), result.Listed, result.Total, len(want), len(all))
			}
			for i := range got {
				if got[i] != want[i] {
					t.Fatalf("%s %+v, row %d:\n got %+v\nwant %+v", text, o, i, got[i], want[i])
				}
			}

			o.Skip, o.Limit, o.Sample, o.Seed = 0, 0, 6, r.Uint64()
			sample := bare(must(must(c.Kwic(t.Context(), text, o)).Collect()))
			want = slices.DeleteFunc(all, func(row Occurrence) bool { return !slices.Contains(sample, row) })
			if len(sample) != min(6, result.Total) || !slices.Equal(sample, want) || !slices.Equal(sample, bare(must(must(whole.Kwic(t.Context(), text, o)).Collect()))) {
				t.Fatalf("%s %+v: the sample is %+v", text, o, sample)
			}
		}
	})
}

// kwicLines lists a query's rows, and then the notes.
func kwicLines(t *testing.T, c *Corpus, text string, o KwicOptions) string {
	t.Helper()
	result := must(c.Kwic(t.Context(), text, o))
	var lines []string
	for _, row := range must(result.Collect()) {
		lines = append(lines, fmt.Sprintf("%s[%s]%s", row.Left, row.Match, row.Right))
	}
	return strings.Join(append(lines, result.Notes...), "; ")
}

func TestWhatKwicFinds(t *testing.T) {
	for _, test := range []struct {
		text, query string
		o           KwicOptions
		want        string
	}{
		{"fox saw fox", "fox", KwicOptions{}, "[fox]saw fox; fox saw[fox]"},
		{"conservative conservation", "conservative", KwicOptions{}, "[conservative]conservation"},
		{"Run, runs, run", "running", KwicOptions{Width: 1, AllForms: true}, "[Run],; ,[runs],; ,[run]; running found run (2), runs (1)"},
		{"tea teas", "tea*", KwicOptions{}, "[tea]teas; tea[teas]; tea* found tea (1), teas (1)"},
		{"civil\n  war, civil law", "civil war", KwicOptions{}, "[civil war], civil law"},
		{"to-day and today", "to-day", KwicOptions{}, "[to-day]and today; to-day and[today]"},
		{"tea or rum", `"rum tea"~1`, KwicOptions{}, "[tea or rum]"},
		{"東京、大阪の京都", "京", KwicOptions{Width: 2}, "東[京]、大; 阪の[京]都"},
		{"ẞ İ tea", "tea", KwicOptions{}, "ẞ İ[tea]"},
		{strings.Repeat("x", 70000) + " tea", "tea", KwicOptions{Width: 3}, "xxx[tea]"},
		{"civil war and tax, civil law", "civil war AND tax", KwicOptions{Width: 3}, "[civil war]and; and[tax],"},
		{"rum, green tee", "green tea~ OR rum", KwicOptions{Width: 1}, "[rum],; ,[green tee]; green tea~ OR rum found green tee (1), rum (1)"},
		{"大学", "大学", KwicOptions{AllForms: true}, "[大学]; 大学 found 大学 (1)"},
		{"tea rum", "tea -rum", KwicOptions{}, "no document matches tea -rum"},
		{"teas", "tea", KwicOptions{}, "tea does not occur as written; `Options.AllForms` takes in its other forms"},
		{"rum and tea", "tea rum", KwicOptions{}, "tea rum does not occur as a phrase; put | between words to count each of them"},
		{"village", "vilage", KwicOptions{}, `"vilage" is not in the corpus; did you mean "village"?`},
		{"tea", "?!", KwicOptions{}, "the query has no word to look for"},
		{"tea", "NOT rum", KwicOptions{}, "the query has no word to look for"},
	} {
		if got := kwicLines(t, build(t, Settings{}, test.text), test.query, test.o); got != test.want {
			t.Errorf("%s: got %q, want %q", test.query, got, test.want)
		}
	}
}

func TestKwicNeighbours(t *testing.T) {
	files := fstest.MapFS{
		"a.csv": {Data: []byte("who,text\nx,one\nm,hit two\nx,three\nx,four\nm,hit five hit\nm,hit six\n")},
		"b.csv": {Data: []byte("who,text\nm,hit seven\nx,hit eight\nx,nine\n")},
	}
	ix := stored(t, index.Change{Sources: []corpus.Source{{Name: "lines", Path: ".", FS: files}}, SegmentBytes: 16})
	c := must(New(t.Context(), ix, Settings{Where: []string{"who=m"}}))
	for want, o := range map[string]KwicOptions{
		"[hit]two; []three; [hit]five hit; hit five[hit]; [hit]six; [hit]seven; []hit eight": {After: 1},
		"[]one; [hit]two; []three; []four; [hit]five hit; []hit six":                         {Before: 9, After: 9, Limit: 2},
		"[]hit five hit; [hit]six; [hit]seven":                                               {Before: 1, Skip: 3},
		"[]hit five hit; [hit]six; []one; [hit]two":                                          {Before: 1, Sort: "right", Skip: 3},
		"[hit]seven": {Docs: []string{"b"}},
	} {
		if got := kwicLines(t, c, "hit", o); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", o, got, want)
		}
	}
	if got, want := kwicLines(t, c, "nine", KwicOptions{}), "nine does not occur in the chosen documents, though it does in 1 other"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKwicRunsOnFromAHeading(t *testing.T) {
	docs := []corpus.Document{{ID: "a", Title: "On tea", Text: "On tea\nMore tea", Heading: 7, Place: corpus.Place{Line: 3}}}
	c := must(New(t.Context(), stored(t, index.Change{Put: slices.Values(docs)}), Settings{}))
	rows := must(must(c.Kwic(t.Context(), "tea", KwicOptions{})).Collect())
	if len(rows) != 2 || rows[0].InTitle || rows[0].Right != "More tea" || rows[1].Place != (corpus.Place{Line: 4, Offset: 12}) {
		t.Errorf("got %+v", rows)
	}
}

func TestKwicOfManyBatches(t *testing.T) {
	const batch = 4096 // lines that are worked out at a time
	text := strings.Repeat("é tea\n", 5*batch)
	rows := must(must(build(t, Settings{}, text, text, text).Kwic(t.Context(), "tea", KwicOptions{Width: 1})).Collect())
	for i, row := range rows {
		if at := i % (5 * batch); row.Place.Line != at+1 || row.Place.Offset != 6*at+2 || row.Span.Start != 7*at+3 {
			t.Fatalf("row %d is %+v", i, row)
		}
	}
	if len(rows) != 15*batch {
		t.Errorf("got %d rows", len(rows))
	}
}

func TestReadingRefusesBadOptionsAndStops(t *testing.T) {
	c := build(t, Settings{}, "tea rum", "tea")
	cancelled, cancel := context.WithCancel(t.Context())
	started, documents := must(c.Kwic(cancelled, "tea", KwicOptions{})), must(c.Documents(cancelled, nil))
	cancel()
	failure := func(_ any, err error) error { return err }
	for want, errs := range map[error][]error{
		ErrUsage: {
			failure(c.Kwic(t.Context(), "tea", KwicOptions{Sort: "up"})), failure(c.Kwic(t.Context(), "tea", KwicOptions{Width: MaxWidth + 1})),
			failure(c.Kwic(t.Context(), "tea", KwicOptions{After: -1})), failure(c.Collocates(t.Context(), "tea", CollocatesOptions{Window: -1})),
			failure(c.Collocates(t.Context(), "tea", CollocatesOptions{Sort: "up"})), failure(c.Marked(t.Context(), MarkedOptions{From: 5, To: 2})),
			failure(c.Trend(t.Context(), []string{"tea"}, TrendOptions{})), failure(c.Trend(t.Context(), nil, TrendOptions{By: "doc"})),
		},
		context.Canceled: {
			failure(started.Collect()), failure(c.Collocates(cancelled, "tea", CollocatesOptions{})), failure(c.Compare(cancelled, CompareOptions{})),
			failure(c.Trend(cancelled, []string{"tea"}, TrendOptions{By: "doc"})), failure(documents.Collect()),
		},
	} {
		for i, err := range errs {
			if !errors.Is(err, want) {
				t.Errorf("case %d: got %v, want %v", i, err, want)
			}
		}
	}
}
