// Package kernel holds the few loops that gain from vector instructions. Each
// is written here in Go. On amd64 with AVX2, assembly does the bulk of the
// slice first, and the Go loop finishes it.
//
// It is for salient's own packages, and may change in any release.
package kernel

import (
	"math"
	"unsafe"

	"github.com/parquet-go/bitpack"
)

// A Size is a number for each document, such as its length or its norm: a
// positive float32 rounded to its top 16 bits. Searches read sizes at random,
// and mostly wait for memory, so half the bytes is worth the rounding.
type Size uint16

const (
	// SizeError is the most that rounding changes a Size, as a share of it.
	SizeError = 1.0 / 512
	// ExactSizes is the whole number below which all are exact.
	ExactSizes = 512
)

// SizeOf returns the Size nearest to x, which must not be negative.
func SizeOf(x float64) Size { return Size((math.Float32bits(float32(x)) + 1<<14) >> 15) }

// Float returns the size as a number.
func (s Size) Float() float32 { return math.Float32frombits(uint32(s) << 15) }

// A Curve estimates, in float32, what a term adds to a document's score:
//
//	Weight × tf(count) / (Soft × count + Base + Slope × size)
//
// Every ranker has this shape.
type Curve struct {
	Weight, Soft, Base, Slope float32
	// Table gives tf for every count, and has 256 entries or more. If nil, tf
	// is the count.
	Table []float32
}

// At returns the estimate for one document.
func (c *Curve) At(count uint32, size Size) float32 {
	n := float32(int32(count))
	tf := n
	if c.Table != nil {
		tf = c.Table[count]
	}
	return c.Weight * tf / (c.Soft*n + c.Base + c.Slope*size.Float())
}

// AddDense adds the curve to the score of each document whose count is above
// 0, and adds absent to the others.
func AddDense(scores []float32, counts []byte, sizes []Size, c *Curve, absent float32) {
	counts, sizes = counts[:len(scores)], sizes[:len(scores)]
	for i := addDense(scores, counts, sizes, c, absent); i < len(scores); i++ {
		if counts[i] == 0 {
			scores[i] += absent
		} else {
			scores[i] += c.At(uint32(counts[i]), sizes[i])
		}
	}
}

// AddSparse adds the curve to the score of each of docs, if that score is higher
// than above. The scores and sizes start at document base. It returns how many
// of docs come before the first that has no score.
func AddSparse(scores []float32, sizes []Size, docs, counts []uint32, base uint32, above float32, c *Curve) int {
	sizes, counts = sizes[:len(scores)], counts[:len(docs)]
	i := addSparse(scores, sizes, docs, counts, base, above, c)
	for ; i < len(docs) && uint(docs[i]-base) < uint(len(scores)); i++ {
		at := docs[i] - base
		if scores[at] > above {
			scores[at] += c.At(counts[i], sizes[at])
		}
	}
	return i
}

// NextAbove returns the index of the first score above limit, or len(scores).
func NextAbove(scores []float32, limit float32) int {
	i := skipBelow(scores, limit)
	for i < len(scores) && !(scores[i] > limit) {
		i++
	}
	return i
}

// A Range is the codes from Low to Low+Width.
type Range struct{ Low, Width uint16 }

// Codes are those in either of two ranges.
type Codes [2]Range

func (c *Codes) has(code uint16) bool {
	return code-c[0].Low <= c[0].Width || code-c[1].Low <= c[1].Width
}

// NextPair returns the first i at which first[i] is in a and second[i] is in
// b, or len(first).
func NextPair(first, second []uint16, a, b *Codes) int {
	second = second[:len(first)]
	i := skipPairs(first, second, a, b)
	for i < len(first) && (!a.has(first[i]) || !b.has(second[i])) {
		i++
	}
	return i
}

// One returns 1 if b is true, and compiles to no branch. It is for loops over
// every word or posting, where the processor cannot predict b.
func One(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// Padding is the bytes, of any value, that must follow what Unpack reads.
const Padding = 32

// Unpack reads numbers of up to 32 bits each, lowest bit first, and adds base to
// each. With running, it adds the numbers before it too. Unpack may write past
// the end of out, as far as its capacity.
func Unpack(out []uint32, packed []byte, width uint, base uint32, running bool) {
	_ = packed[uint(len(out))*width/8+Padding-1] // the assembly checks no bounds
	whole := (len(out) + 7) / 8 * 8              // and it writes eight numbers at a time
	if whole <= cap(out) && width <= 32 && unpack(out[:whole], packed, width, base, running) > 0 {
		return
	}
	clear(out)
	if width > 0 {
		bitpack.Unpack(out, packed, width)
	}
	for i := range out {
		out[i] += base
		if running {
			base = out[i]
		}
	}
}

// Prefetch starts to bring data into the processor's cache, where that can be
// done without waiting for it.
func Prefetch[T any](data []T) {
	prefetch(unsafe.Pointer(unsafe.SliceData(data)), len(data)*int(unsafe.Sizeof(data[0])))
}
