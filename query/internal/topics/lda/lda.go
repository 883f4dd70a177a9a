// Package lda fits latent Dirichlet allocation (Blei, Ng and Jordan 2003) to a
// matrix of counts. It knows nothing of indexes or of words.
//
// In the model each topic is a distribution over terms, and each document a
// mixture of topics. Here all topics also share one part, the background, which
// takes up the terms that are common everywhere. Without it "said" and "year"
// lead most topics of a newspaper, and coherence is a sixth lower.
//
// The fit starts from clusters of documents (start.go), and then makes collapsed
// variational updates of order zero, or CVB0 (Asuncion and others 2009). They work
// on expected counts, and settle in tens of passes where Gibbs sampling takes a
// thousand. CVB0 usually stores every cell's shares of the topics, to take them
// out of the counts again. Estimating them afresh (kernel.go) gives topics as good,
// and needs no such memory.
//
// A pass counts each document's topics with the terms' held still, and then each
// term's with the documents' held still. No row is written by two goroutines, or
// read while it is written, so the number of cores changes no bit of the result.
package lda

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient-search/salient/query/internal/topk"
)

const (
	// Passes is how many times Fit goes over the counts. More change the topics little.
	Passes = 60
	// Background is the chance, before a word is seen, that it comes from the background.
	Background = 0.3
	// Steps is how many times Fit reports progress.
	Steps = powerSteps + Passes

	backgroundOdds = Background / (1 - Background)
	learnEvery     = 5 // passes between estimates of the priors
	inferPasses    = 20
)

// A Model is some topics, numbered from 0, and the documents that they were fitted to.
type Model struct {
	// K is the number of topics. Where a topic is asked for, K stands for the background.
	K int

	// The expected counts of each topic, and then of the background, with the priors added.
	docs, terms table
	alpha, beta []float32 // the priors: of a topic in a document, and of a term in a topic
	perTotal    []float32 // 1 over the sums of the columns of terms
}

// Fit finds k topics. No row or column of the counts may be empty. It calls step
// as it goes, Steps times in all.
func Fit(ctx context.Context, c *Counts, k int, seed uint64, step func()) (*Model, error) {
	shares, err := start(ctx, c, k, seed, step)
	if err != nil {
		return nil, err
	}
	m, err := newModel(ctx, c, k, shares)
	if err != nil {
		return nil, err
	}
	for pass := 1; pass <= Passes; pass++ {
		if err := m.pass(ctx, c); err != nil {
			return nil, err
		}
		if pass%learnEvery == 0 {
			m.learnPriors()
		}
		m.total()
		step()
	}
	return m, nil
}

// newModel returns the model in which every word of a document has the given
// shares of the topics. It overwrites them.
func newModel(ctx context.Context, c *Counts, k int, shares table) (*Model, error) {
	m := &Model{K: k, docs: shares, terms: newTable(len(c.terms), k+1)}
	for doc := range c.docs {
		scale(shares.row(doc), 1-Background)
		shares.row(doc)[k] = Background
	}
	if err := multiply(ctx, m.terms, c.terms, shares); err != nil {
		return nil, err
	}
	for doc, row := range c.docs {
		scale(m.docs.row(doc), row.Sum())
	}
	m.alpha, m.beta = make([]float32, shares.width), make([]float32, shares.width)
	m.setPriors(slices.Repeat([]float32{firstAlpha}, k), firstBeta)
	m.total()
	return m, nil
}

func (m *Model) total() {
	m.perTotal = m.terms.columnSums()
	for topic, total := range m.perTotal[:m.K+1] {
		m.perTotal[topic] = 1 / total
	}
}

func (m *Model) pass(ctx context.Context, c *Counts) error {
	size := scratchRows * m.docs.width
	err := eachRow(ctx, len(c.docs), size, func(doc int, scratch []float32) {
		m.recountDoc(m.docs.row(doc), c.docs[doc], scratch)
	})
	if err != nil {
		return err
	}
	return eachRow(ctx, len(c.terms), size, func(term int, scratch []float32) {
		m.recount(update{own: m.terms.row(term), ownPrior: m.beta, otherPrior: m.alpha}, m.docs, c.terms[term], scratch)
	})
}

// recountDoc updates a document's counts. The background's is not the document's to choose.
func (m *Model) recountDoc(counts []float32, cells Row, scratch []float32) {
	m.recount(update{own: counts, ownPrior: m.alpha, otherPrior: m.beta}, m.terms, cells, scratch)
	counts[m.K] = backgroundOdds * sum(counts[:m.K])
}

// scratchRows is the scratch that recount needs, in rows of a table.
const scratchRows = 3

// recount replaces u.own with new counts.
func (m *Model) recount(u update, others table, cells Row, scratch []float32) {
	rows := table{scratch, scratchRows, others.width}
	u.perTotal, u.ownPerTotal, u.odds, u.counts = m.perTotal, rows.row(0), rows.row(1), rows.row(2)
	for k, count := range u.own {
		u.ownPerTotal[k] = count * m.perTotal[k]
	}
	copy(u.counts, u.ownPrior)
	assign(&u, others, cells)
	copy(u.own, u.counts)
}

// Shares sets out to each topic's share of a document that the model was fitted to.
func (m *Model) Shares(out []float32, doc int) { m.toShares(out, m.docs.row(doc)) }

// Infer is Shares for any document.
func (m *Model) Infer(out []float32, doc Row) {
	memory := newTable(1+scratchRows, m.docs.width)
	counts, even := memory.row(0), doc.Sum()*(1-Background)/float32(m.K)
	fill(counts[:m.K], even)
	counts[m.K] = doc.Sum() * Background
	for k, alpha := range m.alpha {
		counts[k] += alpha
	}
	for range inferPasses {
		m.recountDoc(counts, doc, memory.cells[memory.width:])
	}
	m.toShares(out, counts)
}

func (m *Model) toShares(out, counts []float32) {
	copy(out, counts[:m.K])
	scale(out, 1/sum(out))
}

// Weight returns the probability of a term in a topic.
func (m *Model) Weight(topic int, term uint32) float64 {
	return float64(m.terms.row(int(term))[topic] * m.perTotal[topic])
}

// Fraction returns the part of a term's occurrences that belong to a topic.
func (m *Model) Fraction(topic int, term uint32) float64 {
	counts := m.terms.row(int(term))
	return float64(counts[topic] / sum(counts))
}

// Top returns a topic's n likeliest terms, in order, or all if n is 0.
func (m *Model) Top(topic, n int) []uint32 {
	order := func(a, b uint32) int {
		return cmp.Or(cmp.Compare(m.Weight(topic, b), m.Weight(topic, a)), cmp.Compare(a, b))
	}
	return slices.Clone(topk.Select(upTo(m.terms.rows), n, order))
}

// Priors returns the sum of the topics' priors in a document, and a term's prior in a topic.
func (m *Model) Priors() (alpha, beta float64) {
	return float64(sum(m.alpha[:m.K])), float64(m.beta[0])
}
