package reuse

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// editTable is the plain twin of a wavefront: the least edits between each
// start of a and each start of b.
func editTable(a, b []uint32) [][]int {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		for j := range table[i] {
			switch {
			case i == 0 || j == 0:
				table[i][j] = i + j
			case a[i-1] == b[j-1]:
				table[i][j] = table[i-1][j-1]
			default:
				table[i][j] = 1 + min(table[i-1][j-1], table[i-1][j], table[i][j-1])
			}
		}
	}
	return table
}

func randomWords(r *rand.Rand, n int, vocabulary uint32) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = r.Uint32N(vocabulary)
	}
	return words
}

// edit returns words with about a share of them changed, dropped or added to.
func edit(r *rand.Rand, words []uint32, share float64, vocabulary uint32) []uint32 {
	var edited []uint32
	for _, word := range words {
		switch x := r.Float64() / share; {
		case x < 0.5:
			edited = append(edited, r.Uint32N(vocabulary))
		case x < 0.75:
			edited = append(edited, word, r.Uint32N(vocabulary))
		case x >= 1:
			edited = append(edited, word)
		}
	}
	return edited
}

func randomPair(seed uint64) (a, b []uint32) {
	r := rand.New(rand.NewPCG(seed, 0))
	vocabulary := []uint32{2, 5, 1000}[seed%3]
	a = randomWords(r, r.IntN(40), vocabulary)
	return a, append(edit(r, a, r.Float64(), vocabulary), randomWords(r, r.IntN(8), vocabulary)...)
}

func TestExtendFindsTheBestAlignment(t *testing.T) {
	var w wavefront
	for seed := range uint64(1500) {
		a, b := randomPair(seed)
		table, want := editTable(a, b), 0
		for i, row := range table {
			for j, edits := range row {
				want = max(want, extent{i, j, edits}.points())
			}
		}
		got := w.extend(a, b, 1000)
		if got.points() != want || got.edits != table[got.a][got.b] {
			t.Fatalf("seed %d: got %+v, want %d points", seed, got, want)
		}
		if short := w.extend(a, b, 6); short.edits < table[short.a][short.b] {
			t.Fatalf("seed %d: %+v cannot be done in so few edits", seed, short)
		}
	}
}

// editsBetween returns what the matches leave to be edited, having checked them.
func editsBetween(t *testing.T, a, b []uint32) (edits int) {
	t.Helper()
	same, err := matches(t.Context(), a, b)
	if err != nil {
		t.Fatal(err)
	}
	i, j := 0, 0
	for _, m := range append(same, match{len(a), len(b), 0}) {
		if m.a < i || m.b < j || !slices.Equal(a[m.a:][:m.words], b[m.b:][:m.words]) {
			t.Fatalf("%+v is out of order, or no match", m)
		}
		edits += max(m.a-i, m.b-j)
		i, j = m.a+m.words, m.b+m.words
	}
	return edits
}

func TestMatchesLeaveTheFewestEdits(t *testing.T) {
	for seed := range uint64(1500) {
		a, b := randomPair(seed)
		if got, want := editsBetween(t, a, b), editTable(a, b)[len(a)][len(b)]; got != want {
			t.Fatalf("seed %d: %d edits, want %d", seed, got, want)
		}
	}
}

func TestMatchesOfALongPassage(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	a := randomWords(r, 50_000, 1<<20)
	b := slices.Delete(edit(r, a, 0.1, 1<<20), 900, 900+maxGap)
	if got := editsBetween(t, a, b); got < 4500 || got > 5500 {
		t.Errorf("%d edits, want about 5,000", got)
	}
}
