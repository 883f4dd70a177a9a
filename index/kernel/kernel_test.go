package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/salient-search/salient/index/kernel"
)

// eachSize calls fn many times for each length around the vector widths.
func eachSize(fn func(r *rand.Rand, n int)) {
	r := rand.New(rand.NewPCG(1, 0))
	for i := range 4000 {
		fn(r, i%200)
	}
}

// draw returns n values at any alignment, with more after them.
func draw[T any](r *rand.Rand, n int, value func() T) []T {
	all := make([]T, n+64)
	for i := range all {
		all[i] = value()
	}
	return all[r.IntN(16):][:n]
}

func TestAddDense(t *testing.T) {
	eachSize(func(r *rand.Rand, n int) {
		c := kernel.Curve{Weight: 9*r.Float32() - 1, Soft: float32(r.IntN(2)), Base: float32(r.IntN(2)) * r.Float32(), Slope: 0.1 + r.Float32()}
		if r.IntN(2) == 0 {
			c.Table = draw(r, 256, r.Float32)
		}
		counts := draw(r, n, func() byte { return byte(r.IntN(2) * r.IntN(256)) })
		sizes := draw(r, n, func() kernel.Size { return kernel.SizeOf(float64(1 + r.IntN(5000))) })
		scores, absent := draw(r, n, r.Float32), -float32(r.IntN(2))
		for i := range sizes {
			if counts[i] == 0 && r.IntN(2) == 0 {
				sizes[i] = 0 // an empty document
			}
		}
		before := slices.Clone(scores[:n+32])
		kernel.AddDense(scores, counts, sizes, &c, absent)
		for i, count := range counts {
			add, tf := float64(absent), float64(count)
			if c.Table != nil {
				tf = float64(c.Table[count])
			}
			if count > 0 {
				add = float64(c.Weight) * tf / (float64(c.Soft)*float64(count) + float64(c.Base) + float64(c.Slope)*float64(sizes[i].Float()))
			}
			if want := float64(before[i]) + add; math.IsNaN(float64(scores[i])) || math.Abs(float64(scores[i])-want) > 1e-6*(1+math.Abs(add)) {
				t.Fatalf("score %d of %d is %v, want %v", i, n, scores[i], want)
			}
		}
		if !slices.Equal(scores[n:n+32], before[n:]) {
			t.Fatalf("wrote past %d scores", n)
		}
	})
}

func TestAddSparse(t *testing.T) {
	eachSize(func(r *rand.Rand, n int) {
		c := kernel.Curve{Weight: 9 * r.Float32(), Soft: float32(r.IntN(2)), Base: r.Float32(), Slope: 0.1 + r.Float32()}
		if r.IntN(4) == 0 {
			c.Table = draw(r, 256, r.Float32)
		}
		base, above := r.Uint32N(1<<17), -float32(r.IntN(2))
		last := base - 1
		docs := slices.Clone(draw(r, r.IntN(n+1), func() uint32 { last += 1 + r.Uint32N(3); return last }))
		counts := draw(r, len(docs), func() uint32 { return 1 + r.Uint32N(255) })
		sizes := draw(r, n, func() kernel.Size { return kernel.SizeOf(float64(1 + r.IntN(5000))) })
		scores := draw(r, n, func() float32 { return float32(r.IntN(2)) * r.Float32() })
		want, inside := slices.Clone(scores[:n+32]), firstOf(len(docs), func(i int) bool { return int(docs[i]-base) >= n })
		for i, doc := range docs[:inside] {
			if want[doc-base] > above {
				want[doc-base] += c.At(counts[i], sizes[doc-base])
			}
		}
		got := kernel.AddSparse(scores, sizes, docs, counts, base, above, &c)
		if got != inside || !slices.EqualFunc(scores[:n+32], want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-6*float64(b) }) {
			t.Fatalf("took %d documents, want %d; the scores are %v, want %v", got, inside, scores, want[:n])
		}
	})
}

func TestMatchAll(t *testing.T) {
	eachSize(func(r *rand.Rand, n int) {
		var last uint32
		next := func() uint32 { last += 1 + r.Uint32N(6); return last }
		numbers := draw(r, r.IntN(400), next)
		last = 0
		values := draw(r, 4*n, next)
		var w kernel.Window
		if r.IntN(2) == 0 {
			w = kernel.Window{Low: r.Int32N(21) - 10, Width: r.Uint32N(3)}
		}
		var wantAt, wantIn []uint32
		for i, value := range values {
			low := int(value) + int(w.Low)
			inWindow := func(number uint32) bool { return int(number) >= low && int(number) <= low+int(w.Width) }
			if j := slices.IndexFunc(numbers, inWindow); j >= 0 {
				wantAt, wantIn = append(wantAt, uint32(i)), append(wantIn, uint32(j))
			}
		}
		at, in := make([]uint32, len(values)), make([]uint32, len(values))
		found := kernel.MatchAll(numbers, values, w, new(kernel.Block), at, in)
		if !slices.Equal(at[:found], wantAt) || !slices.Equal(in[:found], wantIn) {
			t.Fatalf("with %+v, found %v at %v, want %v at %v", w, at[:found], in[:found], wantAt, wantIn)
		}
	})
}

// firstOf returns the first i below n that is found, or n.
func firstOf(n int, found func(i int) bool) (i int) {
	for i < n && !found(i) {
		i++
	}
	return i
}

func TestNextAbove(t *testing.T) {
	eachSize(func(r *rand.Rand, n int) {
		scores := draw(r, n, func() float32 {
			return []float32{float32(r.IntN(40) - 20), float32(math.NaN()), float32(math.Inf(-1))}[r.IntN(3)]
		})
		limit := float32(20 - r.IntN(1+r.IntN(40)))
		if got, want := kernel.NextAbove(scores, limit), firstOf(n, func(i int) bool { return scores[i] > limit }); got != want {
			t.Fatalf("NextAbove(%v, %v) = %d, want %d", scores, limit, got, want)
		}
	})
}

func TestNextPair(t *testing.T) {
	eachSize(func(r *rand.Rand, n int) {
		code := func() uint16 { return uint16(r.IntN(2)<<15 + r.IntN(12) - 6) } // around both ends and the sign bit
		span := func() kernel.Range {
			a, b := code(), code()
			if r.IntN(5) > 0 {
				b = a
			}
			return kernel.Range{Low: min(a, b), Width: max(a, b) - min(a, b)}
		}
		in := func(codes kernel.Codes, code uint16) bool {
			return slices.ContainsFunc(codes[:], func(c kernel.Range) bool { return c.Low <= code && code <= c.Low+c.Width })
		}
		first, second, a, b := draw(r, n, code), draw(r, n, code), kernel.Codes{span(), span()}, kernel.Codes{span(), span()}
		want := firstOf(n, func(i int) bool { return in(a, first[i]) && in(b, second[i]) })
		if got := kernel.NextPair(first, second, &a, &b); got != want {
			t.Fatalf("NextPair(%v, %v, %v, %v) = %d, want %d", first, second, a, b, got, want)
		}
	})
}

func TestUnpack(t *testing.T) {
	eachSize(func(r *rand.Rand, n int) {
		width, base, running := r.IntN(33), r.Uint32(), r.IntN(2) == 0
		packed := draw(r, (n*width+7)/8+kernel.Padding, func() byte { return byte(r.Uint32()) })
		want, sum := make([]uint32, n), base
		for i := range want {
			for bit := range width {
				at := i*width + bit
				want[i] |= uint32(packed[at/8]>>(at%8)&1) << bit
			}
			if want[i] += sum; running {
				sum = want[i]
			}
		}
		all, room := make([]uint32, n+32), n+r.IntN(12)
		kernel.Unpack(all[:n:room], packed, uint(width), base, running)
		if !slices.Equal(all[:n], want) || slices.Max(all[room:]) != 0 {
			t.Fatalf("%d bits, running %v, room for %d: got %v, want %v", width, running, room, all, want)
		}
	})
}

func TestSizesRoundAsStated(t *testing.T) {
	for x := 0.0; x < 1e10; x = max(x+1, math.Floor(x*1.0003)) {
		for _, x := range []float64{x, x / 977} {
			got := float64(kernel.SizeOf(x).Float())
			if math.Abs(got-x) > x*kernel.SizeError || x == math.Floor(x) && got < kernel.ExactSizes && got != x {
				t.Fatalf("%v becomes %v", x, got)
			}
		}
	}
}
