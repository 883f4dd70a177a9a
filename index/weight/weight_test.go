package weight_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/salient-search/salient/index/weight"
)

// Each weight is that of a term with a count of 4 in a document of 20 terms,
// where the mean is 10, and 2 of 8 documents hold the term.
func TestFormulas(t *testing.T) {
	for _, c := range []struct {
		ranker  weight.Ranker
		options weight.Options
		want    float64
		formula string
	}{
		{weight.BM25, weight.Options{}, math.Log(3.6) * 4 / 6.1, "k1 = 1.2, b = 0.75"},
		{"", weight.Options{K1: new(2.0), B: new(0.0), LogBase: weight.Base2}, math.Log(3.6) * 4 / 6, "k1 = 2, b = 0"},
		{weight.BM25, weight.Options{K1: new(0.0)}, math.Log(3.6), "k1 = 0,"},
		{weight.Match, weight.Options{}, 0.2 * math.Log(4), "count/length × ln(N/df)"},
		{weight.Cosine, weight.Options{Norm: weight.L1}, (1 + math.Log(4)) * (math.Log(3) + 1), "(1 + ln(count)) × (ln((N + 1)/(df + 1)) + 1), divided by the l2 norm"},
		{weight.Match, weight.Options{TF: weight.Log, LogBase: weight.Base2}, 3 * 2, "(1 + log2(count)) × log2(N/df)"},
		{weight.Match, weight.Options{TF: weight.Count, IDF: weight.Shifted, LogBase: weight.Base10}, 4 * math.Log10(3), "count × log10((N + 1)/(df + 1))"},
		{weight.Match, weight.Options{TF: weight.Binary, IDF: weight.PlusOne}, math.Log(8.0 / 3), "1 × ln(N/(df + 1))"},
		{weight.Match, weight.Options{TF: weight.Count, IDF: weight.NoIDF, Norm: weight.L1}, 4, "count, divided by the l1 norm"},
	} {
		s := c.options.Scheme(c.ranker)
		if got := s.IDF(2, 8) * s.Impact(4, 20, 10, 1); math.Abs(got-c.want) > 1e-14 || !strings.Contains(s.String(), c.formula) {
			t.Errorf("%v gives %v, want %v from %s", s, got, c.want, c.formula)
		}
		if s.Impact(0, 0, weight.MeanLength(0, 0), 1) != 0 || s.Impact(1, 1, 1, 0) != 0 || s.IDF(1, 1) <= 0 {
			t.Errorf("%v mishandles an empty or lone document", s)
		}
	}
}

func TestNorms(t *testing.T) {
	for norm, want := range map[weight.Norm]float64{weight.NoNorm: 1, weight.L1: 7, weight.L2: 5} {
		s, sum := weight.Options{Norm: norm}.Scheme(weight.Match), weight.Sum{}
		s.AddToNorm(&sum, 3)
		s.AddToNorm(&sum, -4)
		if got := s.NormOf(sum); got != want || s.Impact(1, 2, 1, got) != 0.5/want {
			t.Errorf("the %s norm is %v, want %v", norm, got, want)
		}
	}
}

func TestSumIsExact(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 200 {
		var parts [2]weight.Sum
		exact := new(big.Float).SetPrec(300)
		for range 100 {
			x := math.Ldexp(r.Float64(), r.IntN(30))
			parts[r.IntN(2)].Add(x)
			exact.Add(exact, big.NewFloat(x))
		}
		parts[0].AddSum(parts[1])
		if want, _ := exact.Float64(); parts[0].Value() != want {
			t.Fatalf("the sum is %v, want %v", parts[0].Value(), want)
		}
	}
}

func TestMixAndN(t *testing.T) {
	skip := weight.Options{SkipEmpty: true}
	if weight.Mix(0.25, 8, 4) != 5 || weight.MeanLength(9, 2) != 4.5 || skip.N(5, 2) != 3 || skip.N(2, 2) != 2 || (weight.Options{}).N(5, 2) != 5 {
		t.Error("a wrong mix, mean or N")
	}
}

func TestValidate(t *testing.T) {
	for words, o := range map[string]weight.Options{
		"count, share, log, binary": {TF: "raw"}, "unknown idf": {IDF: "x"}, "unknown norm": {Norm: "l3"}, "e, 2, 10": {LogBase: "3"},
		"k1 is -1": {K1: new(-1.0)}, "b is NaN": {B: new(math.NaN())}, "from 0 to 1": {TitleWeight: new(1.5)},
	} {
		if err := o.Validate(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
	if err := (weight.Options{TF: weight.Log, B: new(1.0)}).Validate(); err != nil {
		t.Error(err)
	}
}
