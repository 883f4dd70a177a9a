package style

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomShares returns a row of frequencies for each text. Word 1 never varies.
func randomShares(r *rand.Rand, texts, words int) (rows [][]float64, profiles []Profile) {
	for range texts {
		row := make([]float64, words)
		var p Profile
		for word := range row {
			row[word] = max(0, r.Float64()-0.3) / float64(word+1)
			if word == 1 {
				row[word] = 0.1
			}
			if row[word] > 0 {
				p.Words, p.Shares = append(p.Words, int32(word)), append(p.Shares, row[word])
			}
		}
		rows, profiles = append(rows, row), append(profiles, p)
	}
	return rows, profiles
}

// plainDelta is the twin of a Model: the published definitions, step by step.
func plainDelta(rows [][]float64, a, b []float64, words int, burrows bool) float64 {
	var absolute, product, squaresA, squaresB float64
	for word := range words {
		var mean, variance float64
		for _, row := range rows {
			mean += row[word] / float64(len(rows))
		}
		for _, row := range rows {
			variance += square(row[word]-mean) / float64(len(rows)-1)
		}
		if variance < 1e-25 {
			continue
		}
		zA, zB := (a[word]-mean)/math.Sqrt(variance), (b[word]-mean)/math.Sqrt(variance)
		absolute += math.Abs(zA - zB)
		product += zA * zB
		squaresA += zA * zA
		squaresB += zB * zB
	}
	if burrows {
		return absolute / float64(words)
	}
	return 1 - product/math.Sqrt(squaresA*squaresB)
}

func TestRankFollowsTheDefinitions(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		n, words, burrows, limit := 3+r.IntN(25), 8+r.IntN(20), seed%2 == 0, r.IntN(4)
		rows, profiles := randomShares(r, n+1, 30) // the last stays outside
		m := New(profiles[:n], words, burrows)
		classes := Singles(n)
		if seed%3 == 0 {
			classes = Classes{{0}, nil, nil}
			for text := 1; text < n; text++ {
				classes[1+text%2] = append(classes[1+text%2], text)
			}
		}
		var subjects []Subject
		for i, p := range profiles {
			subjects = append(subjects, Subject{p, i})
		}
		subjects[n].Self = -1
		ranks, err := m.Rank(t.Context(), subjects, classes, limit)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range ranks {
			var want []Candidate
			for class, texts := range classes {
				others := slices.DeleteFunc(slices.Clone(texts), func(text int) bool { return text == i })
				c := Candidate{Class: class}
				for _, other := range others {
					c.Distance += plainDelta(rows[:n], rows[i], rows[other], words, burrows) / float64(len(others))
				}
				if len(others) > 0 {
					want = append(want, c)
					checkParts(t, m, profiles[i], others, c.Distance)
				}
			}
			slices.SortFunc(want, func(a, b Candidate) int { return cmp.Compare(a.Distance, b.Distance) })
			want = want[:min(cmp.Or(limit, n), len(want))]
			if !slices.EqualFunc(got, want, func(a, b Candidate) bool { return a.Class == b.Class && near(a.Distance, b.Distance) }) {
				t.Fatalf("seed %d, text %d: got %v, want %v", seed, i, got, want)
			}
		}
	}
}

func near(x, y float64) bool { return math.Abs(x-y) < 1e-9 }

func checkParts(t *testing.T, m *Model, text Profile, others []int, distance float64) {
	t.Helper()
	together, apart := m.Explain(m.Place(text), others, 1000)
	sum := 0.0
	for _, r := range slices.Concat(together, apart) {
		sum += r.Part
	}
	if !near(sum, distance) || slices.ContainsFunc(together, func(r Reason) bool { return r.Z*r.OtherZ <= 0 }) {
		t.Fatalf("parts add up to %v, not %v; together are %v", sum, distance, together)
	}
}

func TestEqualTextsAreAtNoDistance(t *testing.T) {
	_, profiles := randomShares(rand.New(rand.NewPCG(1, 0)), 9, 500)
	for _, burrows := range []bool{false, true} {
		m := New(append(profiles, profiles[0]), 500, burrows)
		if d := m.Table([]Subject{{profiles[0], 0}, {profiles[0], 9}})[0][1]; d != 0 {
			t.Errorf("got %v", d)
		}
	}
}

func TestLeaveOneOut(t *testing.T) {
	var profiles []Profile
	for _, share := range []float64{1, 2, 3, 11, 12, 4, 50} {
		profiles = append(profiles, Profile{[]int32{0}, []float64{share}})
	}
	m, classes := New(profiles, 1, true), Classes{{0, 1, 2}, {3, 4, 5}, {6}}
	if right, tried, err := m.LeaveOneOut(t.Context(), profiles, classes); right != 5 || tried != 6 || err != nil {
		t.Errorf("%d right of %d, and %v", right, tried, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := m.LeaveOneOut(ctx, profiles, classes); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// For points on a line, Ward's distance follows from two clusters' sizes and means.
func TestWardFollowsItsDefinition(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := r.IntN(15)
		type cluster struct{ size, mean float64 }
		alive, distances := map[int]cluster{}, make([][]float64, n)
		for i := range n {
			alive[i] = cluster{1, r.Float64()}
		}
		for i := range n * n {
			distances[i/n] = append(distances[i/n], math.Abs(alive[i/n].mean-alive[i%n].mean))
		}
		between := func(a, b cluster) float64 {
			return math.Sqrt(2*a.size*b.size/(a.size+b.size)) * math.Abs(a.mean-b.mean)
		}
		merges := Ward(distances)
		for step, merge := range merges {
			least := math.Inf(1)
			for i, a := range alive {
				for j, b := range alive {
					if i != j {
						least = min(least, between(a, b))
					}
				}
			}
			a, b := alive[merge.Left], alive[merge.Right]
			if !near(merge.Height, least) || !near(between(a, b), least) {
				t.Fatalf("seed %d: %+v, but the least is %v", seed, merge, least)
			}
			delete(alive, merge.Left)
			delete(alive, merge.Right)
			alive[n+step] = cluster{a.size + b.size, (a.size*a.mean + b.size*b.mean) / (a.size + b.size)}
		}
		if order := Order(n, merges); !slices.Equal(slices.Sorted(slices.Values(order)), slices.Concat(Singles(n)...)) {
			t.Fatalf("seed %d: the order is %v", seed, order)
		}
	}
}
