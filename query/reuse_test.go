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

func corpusOf(t *testing.T, s Settings, docs ...corpus.Document) *Corpus {
	t.Helper()
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(docs)})
	if err != nil {
		t.Fatal(err)
	}
	return must(New(t.Context(), ix, s))
}

func passages(t *testing.T, c *Corpus, o ReuseOptions) []Passage {
	t.Helper()
	return must(must(c.Reuse(t.Context(), o)).Collect())
}

// nonsense returns words that no other call is likely to repeat.
func nonsense(r *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		fmt.Fprint(&text, []string{"é", "w", "ж"}[r.IntN(3)], r.IntN(1e6), []string{" ", " ", ", ", "\n", " — "}[r.IntN(5)])
	}
	return text.String()
}

func TestReuseQuotesExactlyAtItsOffsets(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 0))
		head, tail := nonsense(r, 1+r.IntN(15)), nonsense(r, 20+r.IntN(200))+"end"
		docs := make([]corpus.Document, 3)
		for i := range docs {
			before := "  " + nonsense(r, r.IntN(2)*r.IntN(400)) + head
			docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: before + tail + ". " + nonsense(r, r.IntN(2)*50)}
			docs[i].Place.Offset = r.IntN(1000)
			switch r.IntN(3) {
			case 0:
				docs[i].Title = "A title apart"
			case 1:
				docs[i].Title, docs[i].Heading = strings.TrimSpace(before), len(before)
			}
		}
		got := passages(t, corpusOf(t, Settings{}, docs...), ReuseOptions{})
		if len(got) != 2 || got[1].Group != 1 || got[1].Score != 1 {
			t.Fatalf("seed %d: got %+v", seed, got)
		}
		for _, q := range []Quotation{got[0].Earlier, got[0].Later, got[1].Later} {
			d := docs[q.ID[0]-'0']
			if q.Text != head+tail || string([]rune(d.Text)[q.Place.Offset-d.Place.Offset:q.End-d.Place.Offset]) != q.Text {
				t.Fatalf("seed %d: got %+v", seed, q)
			}
		}
	}
}

func TestReuseMarksDifferences(t *testing.T) {
	c := build(t, Settings{}, "One two three four five, six seven eight nine ten eleven twelve",
		"one two three four five six SEVEN ate nine ten and then eleven twelve")
	p := passages(t, c, ReuseOptions{MinWords: 8, Differences: true})[0]
	var got []string
	for _, q := range []Quotation{p.Later, p.Earlier} {
		for _, span := range q.Differences {
			got = append(got, q.Text[span.Start:span.End])
		}
	}
	if !slices.Equal(got, []string{"ate", "eight"}) || p.Words != 10 || p.Score != 0.9 {
		t.Errorf("got %q in %+v", got, p)
	}
}

func TestReusePairs(t *testing.T) {
	text := nonsense(rand.New(rand.NewPCG(1, 0)), 30)
	doc := func(id, who, field, when string) corpus.Document {
		return corpus.Document{ID: id, Text: text, Fields: []corpus.Field{{Name: "who", Value: who}, {Name: field, Value: when}}}
	}
	docs := []corpus.Document{
		doc("d", "Bo", "year", "1900"), doc("b", "Al", "date", "13/01/1850"), doc("c", "Bo", "date", "01/02/1850"),
		doc("a", "Al", "year", "990"), doc("e", "", "year", "unknown"),
	}
	for _, c := range []struct {
		s    Settings
		o    ReuseOptions
		want string
	}{
		{want: "b<a c<a d<a e<a"},
		{o: ReuseOptions{Across: "who"}, want: "c<a d<a"},
		{o: ReuseOptions{Docs: []string{"c"}}, want: "c<a c<b d<c e<c"},
		{o: ReuseOptions{Docs: []string{"c"}, Across: "who"}, want: "c<a c<b"},
		{o: ReuseOptions{To: &OutsideText{"new", text}}, want: "new<a new<b new<c new<d new<e"},
		{o: ReuseOptions{To: &OutsideText{"new", ""}}},
		{s: Settings{GroupBy: "who"}, want: "Bo<Al Bo<Al"},
		{s: Settings{Where: []string{"who=Bo"}}, want: "d<c"},
		{o: ReuseOptions{MinWords: 31}},
	} {
		var got []string
		for _, p := range passages(t, corpusOf(t, c.s, docs...), c.o) {
			got = append(got, p.Later.ID+"<"+p.Earlier.ID)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	got, names := must(corpusOf(t, Settings{}, docs...).Reuse(t.Context(), ReuseOptions{Across: "who"})).Borrowings()
	if !slices.Equal(got, []Borrowing{{Later: 1, Earlier: 0, Passages: 2, Words: 60}}) || names[1] != "Bo" {
		t.Errorf("got %v among %v", got, names)
	}
}

func TestHayesQuotesWashington(t *testing.T) {
	ix := readCorpus(t, "speeches", corpus.Options{NamePattern: "{year}_{who...}_{party}"})
	got := passages(t, must(New(t.Context(), ix, Settings{})), ReuseOptions{Across: "who"})
	got = slices.DeleteFunc(got, func(p Passage) bool {
		return !strings.Contains(p.Later.ID, "1878") || !strings.Contains(p.Earlier.ID, "1796")
	})
	if len(got) != 1 || got[0].Words < 170 || !strings.HasPrefix(got[0].Later.Text, "It will not be doubted") {
		t.Errorf("got %+v", got)
	}
}
