package lda

import (
	"math"

	"github.com/salient-search/salient/index/parallel"
)

// The priors are learned by Minka's fixed-point iteration, on histograms of the
// counts (Wallach 2008). Each topic has its own alpha, and all share one beta.

const (
	firstAlpha, firstBeta = 0.1, 0.01
	// leastPrior keeps the odds of a topic from vanishing.
	leastPrior = 1e-4

	fixedPointSteps = 5
)

// MostAlpha and MostBeta bound the priors, or in a small corpus they would
// grow until all topics were alike.
const (
	MostAlpha = 0.5
	MostBeta  = 0.2
)

// A histogram has at index n how many counts were n.
type histogram []float64

// add takes an expected count such as 2.25 as being 2 three times in four, and otherwise 3.
func (h *histogram) add(count float32) {
	whole := int(count)
	for len(*h) < whole+2 {
		*h = append(*h, 0)
	}
	part := float64(count) - float64(whole)
	(*h)[whole] += 1 - part
	(*h)[whole+1] += part
}

// digammas returns the sum, over the counts n, of ψ(x+n) − ψ(x). For a whole
// number n, that difference is 1/x + 1/(x+1) + … + 1/(x+n−1).
func (h histogram) digammas(x float64) (total float64) {
	difference := 0.0
	for n := 1; n < len(h); n++ {
		difference += 1 / (x + float64(n-1))
		total += float64(h[n] * difference)
	}
	return total
}

func (m *Model) learnPriors() {
	var alpha []float32
	var beta float32
	_ = parallel.Do( // neither can fail
		func() error { alpha = m.learnAlpha(); return nil },
		func() error { beta = m.learnBeta(); return nil },
	)
	m.setPriors(alpha, beta)
}

func (m *Model) learnAlpha() []float32 {
	var lengths histogram
	counts := make([]histogram, m.K)
	alpha := append([]float32(nil), m.alpha[:m.K]...)
	alphaSum := sum(alpha)
	for doc := range m.docs.rows {
		row := m.docs.row(doc)[:m.K]
		lengths.add(atLeast(sum(row)-alphaSum, 0))
		for topic, count := range row {
			counts[topic].add(atLeast(count-alpha[topic], 0))
		}
	}
	for range fixedPointSteps {
		all := lengths.digammas(float64(sum(alpha)))
		for topic, a := range alpha {
			alpha[topic] = bounded(float64(a)*counts[topic].digammas(float64(a))/all, MostAlpha)
		}
	}
	return alpha
}

func (m *Model) learnBeta() float32 {
	var counts histogram
	beta, terms := m.beta[0], float64(m.terms.rows)
	totals := make([]float64, m.K)
	for term := range m.terms.rows {
		for topic, count := range m.terms.row(term)[:m.K] {
			count = atLeast(count-beta, 0)
			counts.add(count)
			totals[topic] += float64(count)
		}
	}
	for range fixedPointSteps {
		all := 0.0
		for _, total := range totals { // these are large, and there ψ(x) is close to ln x
			all += float64(log(1 + total/(terms*float64(beta))))
		}
		beta = bounded(float64(beta)*counts.digammas(float64(beta))/(terms*all), MostBeta)
	}
	return beta
}

func bounded(prior, most float64) float32 {
	if !(prior > leastPrior) { // NaN too, which comes of having no counts
		return leastPrior
	}
	return float32(min(prior, most))
}

// log is rounded to float32, which hides that processors may differ in the last bit of a float64's.
func log(x float64) float32 { return float32(math.Log(x)) }

// setPriors puts new priors in place of the old, in the counts too.
func (m *Model) setPriors(alpha []float32, beta float32) {
	newAlpha, newBeta := make([]float32, m.docs.width), make([]float32, m.docs.width)
	copy(newAlpha, alpha)
	newAlpha[m.K] = backgroundOdds * sum(alpha)
	fill(newBeta[:m.K+1], beta)
	m.docs.changePrior(m.alpha, newAlpha)
	m.terms.changePrior(m.beta, newBeta)
	m.alpha, m.beta = newAlpha, newBeta
}

func (t table) changePrior(from, to []float32) {
	for i := range t.rows {
		row := t.row(i)
		for k, count := range row {
			row[k] = atLeast(count-from[k], 0) + to[k]
		}
	}
}
