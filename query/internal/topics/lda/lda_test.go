package lda

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
)

// A planted corpus is drawn from a known model.
type planted struct {
	topics [][]float32 // each term's probability
	shares [][]float32 // of each document
	counts *Counts
}

// plant draws documents of a given length from k overlapping topics of unequal size.
func plant(r *rand.Rand, k, terms, docs, length int) planted {
	var p planted
	for range k {
		topic := make([]float32, terms)
		for rank, term := range r.Perm(terms) { // Zipf's law, in an order of its own
			topic[term] = float32(math.Pow(float64(rank+3), -1.3))
		}
		scale(topic, 1/sum(topic))
		p.topics = append(p.topics, topic)
	}
	rows := make([]Row, docs)
	for doc := range rows {
		shares, counts := make([]float32, k), make([]float32, terms)
		for topic := range shares {
			shares[topic] = float32(math.Pow(r.Float64(), float64(k+topic)))
		}
		scale(shares, 1/sum(shares))
		counts[doc%terms]++ // so that no column is empty
		for range length {
			counts[draw(p.topics[draw(shares, r)], r)]++
		}
		for term, count := range counts {
			if count > 0 {
				rows[doc] = Row{append(rows[doc].Columns, uint32(term)), append(rows[doc].Values, count)}
			}
		}
		p.shares = append(p.shares, shares)
	}
	p.counts = NewCounts(rows, terms)
	return p
}

func fit(t *testing.T, c *Counts, k int, seed uint64) *Model {
	t.Helper()
	steps := 0
	m, err := Fit(t.Context(), c, k, seed, func() { steps++ })
	if err != nil || steps != Steps {
		t.Fatalf("%d steps of %d; %v", steps, Steps, err)
	}
	return m
}

func cosine(a, b []float32) float32 { return dot(a, b) / sqrt(dot(a, a)*dot(b, b)) }

// closest returns the model's topic that is most like a planted one, and their cosine.
func closest(m *Model, planted []float32) (best int, bestCosine float32) {
	weights := make([]float32, len(planted))
	for topic := range m.K {
		for term := range weights {
			weights[term] = float32(m.Weight(topic, uint32(term)))
		}
		if c := cosine(weights, planted); c > bestCosine {
			best, bestCosine = topic, c
		}
	}
	return best, bestCosine
}

func TestPlantedTopicsAreRecovered(t *testing.T) {
	for i, c := range []struct{ k, docs, length int }{{2, 400, 60}, {8, 600, 100}, {20, 1200, 80}, {6, 4000, 6}} {
		p := plant(rand.New(rand.NewPCG(uint64(i), 1)), c.k, 400, c.docs, c.length)
		m := fit(t, p.counts, c.k, uint64(i))
		found := make([]int, c.k)
		for topic, want := range p.topics {
			var likeness float32
			found[topic], likeness = closest(m, want)
			if likeness < 0.95 {
				t.Errorf("%+v: the closest to topic %d has a cosine of only %.3f", c, topic, likeness)
			}
		}
		var fitted, inferred float32
		shares, again, want := make([]float32, c.k), make([]float32, c.k), make([]float32, c.k)
		for doc, row := range p.counts.docs {
			for topic, share := range p.shares[doc] {
				want[found[topic]] = share
			}
			m.Shares(shares, doc)
			m.Infer(again, row)
			fitted += cosine(shares, want) / float32(c.docs)
			inferred += cosine(shares, again) / float32(c.docs)
		}
		if fitted < 0.88 || inferred < 0.99 {
			t.Errorf("%+v: shares have a mean cosine of %.3f with the planted ones, and %.3f with inferred ones", c, fitted, inferred)
		}
	}
}

func TestPriorsFollowTheCorpus(t *testing.T) {
	p := plant(rand.New(rand.NewPCG(1, 1)), 8, 400, 600, 100)
	m := fit(t, p.counts, 8, 0)
	largest, _ := closest(m, p.topics[0])
	smallest, _ := closest(m, p.topics[7])
	if m.alpha[largest] < 1.3*m.alpha[smallest] {
		t.Errorf("alpha is %v for the largest topic, and %v for the smallest", m.alpha[largest], m.alpha[smallest])
	}
}

func TestAnyNumberOfCoresGivesTheSameBits(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	p := plant(rand.New(rand.NewPCG(2, 1)), 5, 200, 300, 30)
	runtime.GOMAXPROCS(1)
	one := fit(t, p.counts, 9, 7)
	runtime.GOMAXPROCS(5)
	if many := fit(t, p.counts, 9, 7); !slices.Equal(one.terms.cells, many.terms.cells) || !slices.Equal(one.docs.cells, many.docs.cells) {
		t.Error("five cores and one differ")
	}
	if other := fit(t, p.counts, 9, 8); slices.Equal(one.terms.cells, other.terms.cells) {
		t.Error("the seed changes nothing")
	}
}

// Papers cite topics by their numbers, so every processor must give this. If a
// change of the method alters it, the changelog has to say that topics change.
func TestAnyProcessorGivesTheSameBits(t *testing.T) {
	r, rows := rand.New(rand.NewPCG(3, 1)), make([]Row, 200)
	for doc := range rows {
		for _, term := range r.Perm(40)[:12] {
			rows[doc] = Row{append(rows[doc].Columns, uint32(term+doc%3*20)), append(rows[doc].Values, float32(1+r.IntN(3)))}
		}
	}
	var hash uint32
	for _, count := range fit(t, NewCounts(rows, 80), 9, 0).terms.cells {
		hash = hash*31 + math.Float32bits(count)
	}
	if want := uint32(0x943b2977); hash != want {
		t.Errorf("the counts hash to %#x, want %#x", hash, want)
	}
}

func TestDegenerateCountsGiveSoundShares(t *testing.T) {
	same := slices.Repeat([]Row{{[]uint32{0, 1, 2}, []float32{1, 5000, 1}}}, 6)
	apart := []Row{{[]uint32{0}, []float32{1}}, {[]uint32{1}, []float32{1}}, {[]uint32{2}, []float32{1}}}
	for _, rows := range [][]Row{same, apart} {
		m, shares := fit(t, NewCounts(rows, 3), 3, 0), make([]float32, 3)
		for doc := range rows {
			m.Shares(shares, doc)
			if !(slices.Min(shares) > 0 && math.Abs(float64(sum(shares))-1) < 1e-6) {
				t.Errorf("document %d of %v has the shares %v", doc, rows, shares)
			}
		}
	}
}

func TestFitStopsWhenCancelled(t *testing.T) {
	p := plant(rand.New(rand.NewPCG(4, 1)), 3, 50, 60, 10)
	for _, last := range []int{1, powerSteps, powerSteps + 3} {
		ctx, cancel := context.WithCancel(t.Context())
		steps := 0
		_, err := Fit(ctx, p.counts, 3, 0, func() {
			steps++
			if steps == last {
				cancel()
			}
		})
		cancel()
		if !errors.Is(err, context.Canceled) || steps != last {
			t.Errorf("cancelled at step %d, it went on to %d, and returned %v", last, steps, err)
		}
	}
}

func TestKernelsAgreeWithTheirTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 1))
	random := func(rows, columns int) table {
		out := newTable(rows, columns)
		for i := range out.cells {
			out.cells[i] = float32(math.Exp(3 * r.NormFloat64()))
		}
		return out
	}
	for range 300 {
		width := 1 + r.IntN(110)
		others, own := random(20, width), random(4, width)
		var cells Row
		for range r.IntN(30) {
			cells = Row{append(cells.Columns, r.Uint32N(20)), append(cells.Values, float32(1+r.IntN(4)))}
		}
		run := func(combine func([]float32, table, Row), assign func(*update, table, Row)) []float32 {
			out := newTable(4, width)
			combine(out.row(0), others, cells)
			for k, count := range own.row(0) {
				out.row(1)[k] = count * own.row(3)[k]
			}
			assign(&update{own.row(0), own.row(1), own.row(2), own.row(3), out.row(1), out.row(2), out.row(3)}, others, cells)
			return out.cells
		}
		if fast, plain := run(combine, assign), run(combinePortable, assignPortable); !slices.Equal(fast, plain) {
			t.Fatalf("at width %d:\n%v\n%v", width, fast, plain)
		}
	}
}

func TestOrthonormalizeDropsRepeatedColumns(t *testing.T) {
	r, m := rand.New(rand.NewPCG(6, 1)), newTable(1200, 11)
	for i := range m.rows {
		for j := range 11 {
			m.row(i)[j] = r.Float32()
		}
		m.row(i)[4] = m.row(i)[1] + m.row(i)[2]
	}
	if err := orthonormalize(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	columns := m.transposed()
	for i := range 11 {
		for j := range 11 {
			want := 0.0
			if i == j && i != 4 {
				want = 1
			}
			if got := float64(dot(columns.row(i), columns.row(j))); math.Abs(got-want) > 1e-3 {
				t.Errorf("columns %d and %d have the product %v, want %v", i, j, got, want)
			}
		}
	}
}

func TestCoherence(t *testing.T) {
	ones := []float32{1, 1, 1}
	c := NewCounts([]Row{{[]uint32{0, 1, 2}, ones}, {[]uint32{0, 1}, ones}, {[]uint32{2, 3}, ones}, {[]uint32{3}, ones}}, 4)
	for want, terms := range map[float64][]uint32{1: {0, 1}, 0: {0, 2}, -1: {0, 3}, 1.0 / 3: {0, 1, 2}} {
		if got := c.Coherence(terms); math.Abs(got-want) > 1e-6 {
			t.Errorf("the coherence of %v is %v, want %v", terms, got, want)
		}
	}
}
