package segment_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func build(a *analysis.Analyzer, docs []corpus.Document) *segment.Segment {
	b := segment.NewBuilder(segment.NewStems(a))
	b.Add(&corpus.Document{ID: "before", Text: "A builder is used again.", Fields: []corpus.Field{{Name: "a", Value: "b"}}})
	b.Finish(true)
	for i := range docs {
		b.Add(&docs[i])
	}
	return b.Finish(true)
}

// stored writes a segment to a file, and returns it as read from there.
func stored(t *testing.T, s *segment.Segment, a *analysis.Analyzer) *segment.Segment {
	w := must(store.Create(filepath.Join(t.TempDir(), "test.db")))
	t.Cleanup(w.Close)
	ref := must(w.Put(s.Bind))
	return segment.Load(must(w.View(0)).Blob(ref), a)
}

func wantDocuments(t *testing.T, s *segment.Segment, a *analysis.Analyzer, docs []corpus.Document) {
	t.Helper()
	s.Verify(segment.NewStems(a))
	for doc, want := range docs {
		if want.Heading > 0 {
			want.Title = strings.TrimSpace(want.Text[:want.Heading])
		}
		want.Fields = append([]corpus.Field(nil), slices.DeleteFunc(slices.Clone(want.Fields), func(f corpus.Field) bool { return f.Value == "" })...)
		if got := s.Document(doc); !reflect.DeepEqual(got, want) {
			t.Fatalf("document %d is\n%.500s\nwant\n%.500s", doc, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
		}
	}
	if s.Docs() != len(docs) {
		t.Fatalf("%d documents, want %d", s.Docs(), len(docs))
	}
	wantBags(t, s)
	wantColumns(t, s, docs)
}

// wantColumns holds both ways of reading a column equal to the documents' fields.
func wantColumns(t *testing.T, s *segment.Segment, docs []corpus.Document) {
	t.Helper()
	for _, name := range append(s.FieldNames(), "no such field") {
		column := s.Column(name)
		codes := maps.Collect(column.All())
		for doc, d := range docs {
			if column.Value(column.Code(doc)) != d.Field(name) || codes[doc] != column.Code(doc) {
				t.Fatalf("document %d has the wrong %q", doc, name)
			}
		}
	}
}

// wantBags holds Fill equal to counting what a Reader reads.
func wantBags(t *testing.T, s *segment.Segment) {
	t.Helper()
	var bag segment.Bag
	r := s.NewReader()
	for doc := 0; doc < s.Docs() && s.Plain(); doc++ {
		left := map[[2]uint32]uint32{}
		r.Read(s.Span(doc))
		for i, form := range r.Forms {
			left[[2]uint32{form, r.Entries[i]}]++
		}
		s.Fill(&bag, doc)
		for i, form := range bag.Forms {
			left[[2]uint32{form, bag.Entries[i]}] -= bag.Counts[i]
		}
		for form, n := range left {
			if n != 0 {
				t.Fatalf("in document %d, the bag is %d short of form and entry %v", doc, int32(n), form)
			}
		}
	}
}

var pieces = []string{
	" ", " ", " ", " ", "  ", "\n", "\r\n", "-\n", ", ", "\x00", "\xff", "\xe6\x9d", "\u00ad", "\u0301", "'", "’s", "-", "👍🏽",
	"tea", "Tea", "the", "of", "kings", "elevenchars", "twelve_chars", "東", "京", "ﬁre", "İ", "1,000", "C++", "हिन्दी",
}

func drawText(r *rand.Rand, most int) string {
	var text strings.Builder
	for range r.IntN(most) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func drawDocument(r *rand.Rand, i int) corpus.Document {
	d := corpus.Document{ID: drawText(r, 3) + fmt.Sprint(i), Text: drawText(r, []int{2, 9, 60, 3000}[r.IntN(1+r.IntN(4))])}
	switch r.IntN(4) {
	case 0:
		d.Title = drawText(r, 5)
	case 1:
		d.Heading = r.IntN(len(d.Text) + 1)
	}
	for _, name := range r.Perm(4)[:r.IntN(5)] {
		d.Fields = append(d.Fields, corpus.Field{Name: pieces[9+name], Value: drawText(r, 3)})
	}
	if r.IntN(40) == 0 { // a rare field, whose column is sparse
		d.Fields = append(d.Fields, corpus.Field{Name: "rare", Value: drawText(r, 3)})
		d.Cues = drawText(r, 9)
	}
	if r.IntN(8) > 0 {
		d.Place = corpus.Place{Line: i + r.IntN(9)/8, Offset: r.IntN(2) * r.Int(), Page: i / 20, Row: r.IntN(9) > 0}
	}
	return d
}

var rules = []analysis.Rule{"unicode", "uax29", "simple", "hyphens"}

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for round := range 24 {
		a, docs := must(analysis.New(analysis.Options{Words: rules[round%len(rules)]})), make([]corpus.Document, 1+r.IntN(120))
		for i := range docs {
			docs[i] = drawDocument(r, i)
		}
		s := build(a, docs)
		wantDocuments(t, s, a, docs)
		wantDocuments(t, stored(t, s, a), a, docs)
	}
}

// Past 64,512 forms and 252 separators, codes no longer fit their streams.
func TestManyFormsAndSeparators(t *testing.T) {
	a, docs := must(analysis.New(analysis.Options{})), make([]corpus.Document, 70)
	for i := range docs {
		var text strings.Builder
		for n := i * 1000; n < (i+1)*1000; n++ {
			fmt.Fprintf(&text, "w%d %s%s tea ", n, strings.Repeat(";", n%23), strings.Repeat("!", n%19))
		}
		docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: text.String()}
	}
	s := stored(t, build(a, docs), a)
	if s.FormCount() <= 70_000 || s.SeparatorCount() < 400 {
		t.Fatalf("only %d forms and %d separators", s.FormCount(), s.SeparatorCount())
	}
	wantDocuments(t, s, a, docs)
	for n := 0; n < 70_000; n += 97 {
		entry := s.Find(fmt.Sprint("w", n))
		list := s.Postings(entry)
		found, _ := list.Decode(nil, nil)
		pattern := segment.NewPattern([]segment.FormSet{segment.NewFormSet(s.FormsOf(nil, entry))})
		if positions := s.FindPattern(nil, &pattern, 0, s.Positions()); !slices.Equal(found, []uint32{uint32(n / 1000)}) || len(positions) != 1 {
			t.Fatalf("w%d is in documents %v, at positions %v", n, found, positions)
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("id", "A title", "Some  text,\xff 東京 chol-\nera", "value", uint8(0), uint8(0))
	f.Add("", "", " Head\nbody ", "", uint8(5), uint8(1))
	f.Fuzz(func(t *testing.T, id, title, text, value string, heading, rule uint8) {
		a := must(analysis.New(analysis.Options{Words: rules[int(rule)%len(rules)]}))
		docs := []corpus.Document{
			{ID: id, Title: title, Text: text, Heading: min(int(heading), len(text)), Fields: []corpus.Field{{Name: title, Value: value}}},
			{ID: id + value, Text: value + title},
		}
		wantDocuments(t, build(a, docs), a, docs)
	})
}

// One document with very many distinct words makes the builder free its memory as it goes.
func TestHugeDocument(t *testing.T) {
	a := must(analysis.New(analysis.Options{Stem: analysis.NoStem}))
	var text []byte
	for n := range 530_000 {
		text = fmt.Appendf(text, "w%d ", n)
	}
	b := segment.NewBuilder(segment.NewStems(a))
	for _, d := range []corpus.Document{{ID: "huge", Text: string(text)}, {ID: "next", Text: "w1 and tea"}} {
		b.Add(&d)
		wantDocuments(t, b.Finish(true), a, []corpus.Document{d})
	}
}
