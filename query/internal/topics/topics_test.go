package topics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query/internal/scope"
	"github.com/salient-search/salient/query/internal/vectors"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// twoThemes returns the statistics of documents that are in turn about the sea and about farms, and their lengths.
func twoThemes(t *testing.T, docs int) (*vectors.Stats, []int) {
	themes := [][]string{strings.Fields("ship sail harbour wave mast"), strings.Fields("plough barn wheat cow hedge")}
	r := rand.New(rand.NewPCG(1, 1))
	var put []corpus.Document
	var lengths []int
	for i := range docs {
		text, length := "", r.IntN(90)
		for range length {
			text += themes[i%2][r.IntN(5)] + " of the "
		}
		put, lengths = append(put, corpus.Document{ID: fmt.Sprint(i), Text: text}), append(lengths, length)
	}
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(put)})
	if err != nil {
		t.Fatal(err)
	}
	space := vectors.NewSpace(scope.All(ix), must(analysis.New(analysis.Options{})), weight.Options{}, nil)
	return must(space.Stats(t.Context())), lengths
}

func TestPiecesAreEvenAndHoldEveryTerm(t *testing.T) {
	const size = 20
	st, lengths := twoThemes(t, 200)
	text := must(read(t.Context(), st, size, 1))
	sizes := make([][]int, len(lengths))
	for i, p := range text.pieces {
		if counted := int(text.rows[i].Sum()); counted != p.length() {
			t.Errorf("piece %d has the length %d, and %d terms", i, p.length(), counted)
		}
		sizes[p.unit] = append(sizes[p.unit], p.length())
	}
	for unit, length := range lengths {
		total := 0
		for _, n := range sizes[unit] {
			total += n
		}
		if total != length || len(sizes[unit]) != (length+size-1)/size || length > 0 && slices.Max(sizes[unit]) > slices.Min(sizes[unit])+1 {
			t.Errorf("%d terms were cut into %v", length, sizes[unit])
		}
	}
}

func TestASampleGivesEveryDocumentItsShares(t *testing.T) {
	st, lengths := twoThemes(t, 400)
	m := must(fit(t.Context(), st, Options{K: 2, PieceSize: 30}, 0.25, func() {}))
	if share := float64(m.Fitted) / float64(m.Pieces); m.Pieces != len(m.pieces) || math.Abs(share-0.25) > 0.05 {
		t.Errorf("fitted %d of %d pieces, and %d have shares", m.Fitted, len(m.pieces), m.Pieces)
	}
	sea := m.Topics[0].Typical % 2
	for unit, length := range lengths {
		shares := m.Shares(unit)
		if (shares == nil) != (length == 0) || length > 5 && shares[(unit+sea)%2] < 0.9 {
			t.Errorf("document %d, of %d terms, has the shares %v", unit, length, shares)
		}
	}
	if notes := fmt.Sprint(must(m.Notes(t.Context()))); !strings.Contains(notes, "sample") || !strings.Contains(m.Method(), "sample") {
		t.Errorf("the sample is not told of:\n%s\n%s", notes, m.Method())
	}
}
