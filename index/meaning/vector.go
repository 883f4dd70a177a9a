// Package meaning turns passages of text into vectors that lie close together
// when the passages mean much the same. The work is done by an embedding model
// on a server. This package cuts the passages, asks the server, and stores the vectors.
//
// It is for salient's own packages, and may change in any release.
package meaning

import (
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

// A Vector is a direction, with each of its numbers rounded to a byte. That takes a
// quarter of the room of a model's own numbers, and moves a cosine by about 0.001.
type Vector struct {
	Numbers []int8
	// Scale is one over the length of Numbers. It is 0 if there is no direction.
	Scale float32
}

// Round returns the direction of some numbers.
func Round(numbers []float64) Vector {
	v := Vector{Numbers: make([]int8, len(numbers))}
	largest := max(slices.Max(numbers), -slices.Min(numbers))
	if largest == 0 {
		return v
	}
	for i, x := range numbers {
		v.Numbers[i] = int8(math.Round(x / largest * math.MaxInt8))
	}
	v.Scale = float32(1 / math.Sqrt(float64(kernel.Dot(v.Numbers, v.Numbers))))
	return v
}

// Cosine returns the cosine of the angle between two vectors of one model.
func (v Vector) Cosine(other Vector) float64 {
	return float64(kernel.Dot(v.Numbers, other.Numbers)) * (float64(v.Scale) * float64(other.Scale))
}

// AddTo adds the vector to sum, at a length of 1. Rounding the sum gives the mean direction.
func (v Vector) AddTo(sum []float64) {
	for i, x := range v.Numbers {
		sum[i] += float64(float32(x) * v.Scale)
	}
}

// Mean returns the mean direction of one or more vectors.
func Mean(vectors []Vector) Vector {
	sum := make([]float64, len(vectors[0].Numbers))
	for _, v := range vectors {
		v.AddTo(sum)
	}
	return Round(sum)
}
