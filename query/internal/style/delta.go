// Package style compares texts by how often they use the commonest words.
//
// Each word's frequency in a text becomes a z-score: how many standard
// deviations it lies from that word's mean over all the texts. Burrows's Delta
// (2002) is the mean absolute difference between two texts' z-scores. Cosine
// Delta (Evert and others 2017) is 1 less the cosine between them.
//
// A short text lacks most of the words, but none of its z-scores is 0. So the
// z-scores are never stored. A text keeps only frequency/deviation for the words
// that it has, and the means are taken off after each sum.
package style

import (
	"math"
	"slices"
)

// A Profile has a text's frequencies of the commonest words.
type Profile struct {
	// Words has those that the text uses, as their ranks from 0, in rising order.
	Words []int32
	// Shares has each one's count, over the number of all the text's words.
	Shares []float64
}

// A Model measures distances between the texts of a corpus.
type Model struct {
	burrows bool
	scales  []float64 // of each word: 1/deviation, or 0 if it never varies
	centre  []float64 // of each word: mean/deviation
	square  float64   // centre · centre
	texts   []Point
}

// A Point is a text in a model. Its z-scores are its values less the centre.
type Point struct {
	words    []int32
	values   []float64
	sum      float64 // of the values
	toCentre float64 // values · centre
	norm     float64 // the length of the z-scores
}

// New returns the model of some texts by their first so many words. It measures
// cosine Delta, or else Burrows's. Deviations are those of a sample, with n-1.
func New(texts []Profile, words int, burrows bool) *Model {
	m := &Model{burrows: burrows, scales: make([]float64, words), centre: make([]float64, words)}
	n := float64(len(texts))
	means := make([]float64, words)
	absent := slices.Repeat([]float64{n}, words)
	for _, text := range texts {
		for i, word := range text.first(words) {
			means[word] += text.Shares[i] / n
			absent[word]--
		}
	}
	squares := make([]float64, words)
	for _, text := range texts {
		for i, word := range text.first(words) {
			squares[word] += square(text.Shares[i] - means[word])
		}
	}
	for word, mean := range means {
		deviation := math.Sqrt((squares[word] + absent[word]*square(mean)) / (n - 1))
		if deviation > 1e-9*mean { // less is only rounding
			m.scales[word] = 1 / deviation
			m.centre[word] = mean / deviation
			m.square += square(m.centre[word])
		}
	}
	for _, text := range texts {
		m.texts = append(m.texts, m.Place(text))
	}
	return m
}

func square(x float64) float64 { return x * x }

// first returns the text's words whose ranks are below n.
func (p Profile) first(n int) []int32 {
	end, _ := slices.BinarySearch(p.Words, int32(n))
	return p.Words[:end]
}

// Place returns any text as a point. It does not change the model.
func (m *Model) Place(text Profile) Point {
	p := Point{words: text.first(len(m.scales))}
	p.values = make([]float64, len(p.words))
	own := 0.0
	for i, word := range p.words {
		value := text.Shares[i] * m.scales[word]
		p.values[i] = value
		p.sum += value
		p.toCentre += value * m.centre[word]
		own += value * value
	}
	p.norm = math.Sqrt(max(0, own-2*p.toCentre+m.square))
	return p
}

// scores returns a point's z-score for each word.
func (m *Model) scores(p Point) []float64 {
	z := make([]float64, len(m.centre))
	for i, word := range p.words {
		z[word] = p.values[i]
	}
	for word, centre := range m.centre {
		z[word] -= centre
	}
	return z
}

// lanes is how many points are best measured together. Each word of another
// text is then fetched once for them all.
const lanes = 4

// distances returns, for each of up to lanes points, its distance to each of others.
func (m *Model) distances(points, others []Point) [][]float64 {
	dense := make([][lanes]float64, len(m.centre))
	distances := make([][]float64, len(points))
	for lane, p := range points {
		distances[lane] = make([]float64, len(others))
		for i, word := range p.words {
			dense[word][lane] = p.values[i]
		}
	}
	for i := range others {
		q := &others[i]
		if m.burrows {
			overlaps := q.overlaps(dense)
			for lane := range points {
				distances[lane][i] = m.manhattan(&points[lane], q, overlaps[lane])
			}
		} else {
			products := q.products(dense)
			for lane := range points {
				distances[lane][i] = m.cosine(&points[lane], q, products[lane])
			}
		}
	}
	return distances
}

// products returns the dot product of q's values with each lane.
func (q *Point) products(dense [][lanes]float64) [lanes]float64 {
	var a, b, c, d float64
	values := q.values[:len(q.words)]
	for i, word := range q.words {
		value, row := values[i], &dense[word]
		a += value * row[0]
		b += value * row[1]
		c += value * row[2]
		d += value * row[3]
	}
	return [lanes]float64{a, b, c, d}
}

// overlaps returns the sum of the lesser of q's value and each lane's.
func (q *Point) overlaps(dense [][lanes]float64) [lanes]float64 {
	var a, b, c, d float64
	values := q.values[:len(q.words)]
	for i, word := range q.words {
		value, row := values[i], &dense[word]
		a += min(value, row[0])
		b += min(value, row[1])
		c += min(value, row[2])
		d += min(value, row[3])
	}
	return [lanes]float64{a, b, c, d}
}

// cosine returns cosine Delta, given the dot product of two points' values.
func (m *Model) cosine(p, q *Point, product float64) float64 {
	if p.norm == 0 || q.norm == 0 {
		return 1 // a text that is average in every word has no direction
	}
	return tidy(1 - (product-(p.toCentre+q.toCentre)+m.square)/(p.norm*q.norm))
}

// manhattan returns Burrows's Delta, since |x-y| is x + y - 2 min(x, y).
func (m *Model) manhattan(p, q *Point, overlap float64) float64 {
	return tidy((p.sum + q.sum - 2*overlap) / float64(len(m.centre)))
}

// tidy takes the rounding off the distance between two equal texts.
func tidy(distance float64) float64 {
	if distance < 1e-11 {
		return 0
	}
	return distance
}
