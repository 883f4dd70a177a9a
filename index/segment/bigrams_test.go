package segment_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
)

// Some of these make bigrams. Others make terms that lie among those, but must have keys.
var characters = []string{"東", "京", "都", "茶", "の", "ก", "กั", "ข", "เ", "𠮷", "﨑"}

// drawCharacters returns a text, and how often it has each term.
func drawCharacters(r *rand.Rand, a *analysis.Analyzer) (text string, counts map[string]uint32) {
	counts = map[string]uint32{}
	for range r.IntN(1 << r.IntN(10)) {
		run := []string{"tea", "한국", "ﬀ"}[r.IntN(3):][:1]
		if r.IntN(8) > 0 {
			run = nil
			for range 1 + r.IntN(12) {
				run = append(run, characters[r.IntN(len(characters))])
			}
		}
		text += strings.Join(run, "") + []string{"、", " ", "\n"}[r.IntN(3)]
		for i := range max(len(run)-1, 1) {
			counts[a.Normalize(strings.Join(run[i:min(i+2, len(run))], ""))]++
		}
	}
	delete(counts, "京都") // which is excluded
	return text, counts
}

func TestTermsOfCharactersEqualAPlainCount(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	a := must(analysis.New(analysis.Options{Stem: analysis.NoStem, Exclude: []string{"京都"}}))
	for range 20 {
		docs := make([]corpus.Document, 1+r.IntN(40))
		want := map[string]map[uint32]uint32{} // by term and document
		for doc := range docs {
			text, counts := drawCharacters(r, a)
			docs[doc] = corpus.Document{ID: "d", Text: text}
			for term, count := range counts {
				if want[term] == nil {
					want[term] = map[uint32]uint32{}
				}
				want[term][uint32(doc)] = count
			}
		}
		s := stored(t, build(a, docs), a)
		wantDocuments(t, s, a, docs)
		wantTerms(t, s, want)
	}
}

// wantTerms holds a segment's keys, their order, its postings and a Counter equal to want.
func wantTerms(t *testing.T, s *segment.Segment, want map[string]map[uint32]uint32) {
	t.Helper()
	terms := slices.Sorted(maps.Keys(want))
	if got := s.Entries() - int(s.FirstTerm); got != len(terms) {
		t.Fatalf("%d terms, want %d", got, len(terms))
	}
	cursor := s.Cursor(int(s.FirstTerm) - 1)
	for i, term := range terms {
		entry, previous := s.FirstTerm+uint32(i), cursor.Key
		cursor.Next()
		if s.Key(entry) != term || s.Find(term) != entry || s.DF(entry) != len(want[term]) {
			t.Fatalf("entry %d is %q, want %q, which is found at %d", entry, s.Key(entry), term, s.Find(term))
		}
		if !previous.Before(&cursor.Key) || cursor.Key != s.Cursor(int(entry)).Key {
			t.Fatalf("a cursor has %q out of order", term)
		}
		list, got := s.Postings(entry), map[uint32]uint32{}
		docs, counts := list.Decode(nil, nil)
		for j, doc := range docs {
			got[doc] = counts[j]
		}
		if !maps.Equal(got, want[term]) {
			t.Fatalf("%q has the postings %v, want %v", term, got, want[term])
		}
	}
	counter := s.NewCounter()
	for doc := range s.Docs() {
		counter.Count(doc)
		for i, term := range terms {
			if got := counter.Counts[int(s.FirstTerm)+i]; got != want[term][uint32(doc)] {
				t.Fatalf("document %d has %q %d times, want %d", doc, term, got, want[term][uint32(doc)])
			}
		}
	}
}
