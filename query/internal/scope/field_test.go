package scope

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query/internal/bitset"
)

func TestTallyEqualsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	docs, some := make([]corpus.Document, 500), bitset.New(500)
	for i := range docs {
		docs[i] = corpus.Document{ID: fmt.Sprint(i), Text: "tea"}
		for _, rarity := range []int{1, 3, 50} {
			if r.IntN(rarity) == 0 {
				value := []string{"a", "b", "\u00e9", "e\u0301"}[r.IntN(4)]
				docs[i].Fields = append(docs[i].Fields, corpus.Field{Name: fmt.Sprint(rarity), Value: value})
			}
		}
		if r.IntN(2) == 0 {
			some.Add(uint32(i))
		}
	}
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(docs), SegmentBytes: 1500})
	if err != nil {
		t.Fatal(err)
	}
	s := &Scope{ix: ix}
	for _, name := range []string{"1", "3", "50"} {
		for _, among := range []bitset.Set{nil, some} {
			want, _ := s.Values(Stored(name), among)
			if got := s.Tally(Stored(name), among); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("field %s: got %v, want %v", name, got, want)
			}
		}
	}
}
