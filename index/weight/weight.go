// Package weight holds every formula that turns counts into weights and scores.
//
// Under any Scheme, the weight of a term in a document is the product of two
// parts: the IDF, which depends on the term alone, and Impact, which depends on
// the document and the term's count in it.
package weight

import (
	"fmt"
	"math"
	"strings"
)

// A Scheme is one choice of formulas: BM25, or a tf, an idf and a norm.
type Scheme struct {
	TFKind  TF
	IDFKind IDF
	Norm    Norm
	Base    Base

	BM25  bool
	K1, B float64
}

func (s *Scheme) log(x float64) float64 {
	switch s.Base {
	case Base2:
		return math.Log2(x)
	case Base10:
		return math.Log10(x)
	}
	return math.Log(x)
}

// IDF returns the idf of a term that df of n documents hold.
func (s *Scheme) IDF(df, n int) float64 {
	d, total := float64(df), float64(n)
	switch {
	case s.BM25:
		return math.Log(1 + (total-d+0.5)/(d+0.5))
	case s.IDFKind == NoIDF || n == 1: // alone, a document would have no weights
		return 1
	case s.IDFKind == Smooth:
		return s.log((total+1)/(d+1)) + 1
	case s.IDFKind == Shifted:
		return s.log((total + 1) / (d + 1))
	case s.IDFKind == BM25IDF:
		return s.log((total + 1) / (d + 0.5))
	case s.IDFKind == PlusOne:
		return s.log(total / (d + 1))
	}
	return s.log(total / d)
}

// TF returns the tf of a term that occurs count times among length.
func (s *Scheme) TF(count, length int) float64 {
	switch {
	case count == 0:
		return 0
	case s.TFKind == Share:
		// The length can be 0, where a phrase of stop words matches.
		return float64(count) / float64(max(length, 1))
	case s.TFKind == Binary || count == 1:
		return 1
	case s.TFKind == Log:
		return 1 + s.log(float64(count))
	}
	return float64(count)
}

// Impact returns the document's part of a weight. BM25 uses mean, the mean
// length of documents, and the others use the document's norm.
func (s *Scheme) Impact(count, length int, mean, norm float64) float64 {
	switch {
	case count == 0 || norm == 0:
		return 0
	case s.BM25:
		c := float64(count)
		// Some processors fuse × and + and round once. float64() forbids that, so all agree.
		return c / (c + float64(s.K1*(1-s.B+s.B*float64(length)/mean)))
	}
	return s.TF(count, length) / norm
}

// MeanLength returns the mean length of n documents. It is never 0.
func MeanLength(length int64, n int) float64 { return float64(max(length, 1)) / float64(max(n, 1)) }

// Mix returns a value that is share parts the title's and the rest the body's.
func Mix(share, title, body float64) float64 {
	return float64(share*title) + float64((1-share)*body)
}

// A Sum adds numbers and keeps what rounding drops (compensated summation). The
// result then does not depend on their order, so documents that should tie do.
type Sum struct{ high, low float64 }

// Add adds x.
func (s *Sum) Add(x float64) {
	sum := s.high + x
	part := sum - s.high
	s.low += (s.high - (sum - part)) + (x - part) // Knuth's two-sum
	s.high = sum
}

// AddSum adds all that another sum has.
func (s *Sum) AddSum(other Sum) {
	s.Add(other.high)
	s.low += other.low
}

// Value returns the sum.
func (s *Sum) Value() float64 { return s.high + s.low }

// AddToNorm adds one of a document's weights, tf × idf, to the sum for its norm.
func (s *Scheme) AddToNorm(sum *Sum, weight float64) {
	if s.Norm == L2 {
		weight *= weight
	}
	sum.Add(math.Abs(weight))
}

// NormOf returns the norm from the sum that AddToNorm made.
func (s *Scheme) NormOf(sum Sum) float64 {
	switch s.Norm {
	case L2:
		return math.Sqrt(sum.Value())
	case L1:
		return sum.Value()
	}
	return 1
}

// String states the formulas.
func (s Scheme) String() string {
	if s.BM25 {
		return fmt.Sprintf("ln(1 + (N − df + 0.5)/(df + 0.5)) × "+
			"count/(count + k1 × (1 − b + b × length/mean length)), k1 = %v, b = %v", s.K1, s.B)
	}
	tf := map[TF]string{Count: "count", Share: "count/length", Log: "(1 + log(count))", Binary: "1"}[s.TFKind]
	idf := map[IDF]string{
		Plain: " × log(N/df)", Smooth: " × (log((N + 1)/(df + 1)) + 1)",
		Shifted: " × log((N + 1)/(df + 1))", PlusOne: " × log(N/(df + 1))",
		BM25IDF: " × log((N + 1)/(df + 0.5))",
	}[s.IDFKind]
	log := map[Base]string{BaseE: "ln(", Base2: "log2(", Base10: "log10("}[s.Base]
	formula := strings.ReplaceAll(tf+idf, "log(", log)
	if s.Norm != NoNorm {
		formula += ", divided by the " + string(s.Norm) + " norm"
	}
	return formula
}
