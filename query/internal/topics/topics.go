// Package topics finds the topics of a corpus. It cuts the documents into pieces,
// chooses the terms to model, has package lda fit the model, and reads the result
// back as topics, shares of documents and passages.
package topics

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/topics/lda"
	"github.com/salient-search/salient/query/internal/vectors"
)

const (
	// UsualK is the number of topics, if none is given and the corpus is not small.
	UsualK = 20
	// CoherentTerms is how many of a topic's first terms its coherence is measured on.
	CoherentTerms = 10

	// A corpus with more terms than sampleTerms, or whose pieces times its topics
	// are more than sampleShares, is sampled. That bounds the memory for fitting.
	sampleTerms, sampleShares = 8_000_000, 1 << 24
	// A model with more than so many weights of terms, or shares of pieces, is refused.
	mostWeights, mostShares = 1 << 26, 1 << 28
)

// Options decide a model.
type Options struct {
	K         int // or 0 to suit the corpus
	Seed      uint64
	PieceSize int // in terms
	// Which terms to leave out: those in very few pieces, and those with a digit.
	DropRare, DropDigits bool
}

// A Model is the topics of a corpus, numbered from 0, the largest first. Its
// methods are safe for concurrent use.
type Model struct {
	Options Options
	Topics  []Topic
	// Pieces is how many have shares of the topics, and Fitted to how many of them
	// the topics were fitted. Sampled says that those were a sample.
	Pieces, Fitted int
	Sampled        bool

	stats *vectors.Stats
	vocabulary
	counts *lda.Counts
	lda    *lda.Model
	pieces []piece
	shares []float32 // for each piece, one for each of lda's topics; zeros if it has no modelled term
}

// A Topic is one of a model's.
type Topic struct {
	// Share is its part of the corpus.
	Share     float64
	Coherence float64
	// Typical is the unit in which its share is greatest.
	Typical int

	number int // lda's
}

// Fit finds the topics of the units that st describes. It calls step lda.Steps times as it goes.
func Fit(ctx context.Context, st *vectors.Stats, o Options, step func()) (*Model, error) {
	roughPieces := float64(st.Scope.Len()) + float64(st.Length)/float64(o.PieceSize)
	share := min(sampleTerms/float64(st.Length), sampleShares/(roughPieces*float64(cmp.Or(o.K, UsualK))))
	return fit(ctx, st, o, share, step)
}

// fit is Fit on about the given share of the pieces.
func fit(ctx context.Context, st *vectors.Stats, o Options, share float64, step func()) (*Model, error) {
	text, err := read(ctx, st, o.PieceSize, share)
	if err != nil {
		return nil, err
	}
	m := &Model{Options: o, Sampled: share < 1, stats: st, pieces: text.pieces}
	m.choose(text.rows)
	var rows []lda.Row
	var pieceOf []int
	for i, row := range text.rows {
		row = m.renumber(row)
		if len(row.Columns) > 0 {
			rows, pieceOf = append(rows, row), append(pieceOf, i)
		}
	}
	m.Fitted = len(rows)
	k := cmp.Or(o.K, min(max(int(math.Sqrt(float64(m.Fitted))), 2), UsualK))
	if err := m.checkSize(k); err != nil {
		return nil, err
	}
	m.counts = lda.NewCounts(rows, len(m.terms))
	m.lda, err = lda.Fit(ctx, m.counts, k, o.Seed, step)
	if err != nil {
		return nil, err
	}
	m.shares = make([]float32, len(m.pieces)*k)
	for row, i := range pieceOf {
		m.lda.Shares(m.sharesOf(i), row)
	}
	if m.Sampled {
		if err := m.inferRest(ctx); err != nil {
			return nil, err
		}
	}
	return m, m.describe(ctx)
}

func (m *Model) checkSize(k int) error {
	const leastPieces = 4
	topics := wording.Plural(k, "topic")
	switch {
	case len(m.pieces) < leastPieces:
		return misuse.Errorf("topics need at least %d documents or pieces of text, and there %s; "+
			"add documents, or cut these finer with a lower `TopicOptions.Piece`", leastPieces, thereAre(len(m.pieces)))
	case len(m.terms) < k:
		return misuse.Errorf("only %s left to model, too few for %s; add documents, "+
			"or keep more terms with `Settings.Analysis.MinDF` 1 or `Settings.Analysis.Numbers` keep",
			wording.Plural(len(m.terms), "term"), topics)
	case m.Fitted < k:
		return misuse.Errorf("%s need at least as many documents or pieces of text, and there %s; "+
			"add documents, or lower `TopicOptions.K` or `TopicOptions.Piece`", topics, thereAre(m.Fitted))
	case len(m.terms) > mostWeights/k:
		return misuse.Errorf("%s of %s would take too much memory; "+
			"raise `Settings.Analysis.MinDF`, or lower `TopicOptions.K`",
			topics, wording.Plural(len(m.terms), "term"))
	case len(m.pieces) > mostShares/k:
		return misuse.Errorf("%s in %s would take too much memory; "+
			"choose fewer documents, group them, or lower `TopicOptions.K`",
			topics, wording.Plural(len(m.pieces), "piece"))
	}
	return nil
}

func thereAre(n int) string {
	switch n {
	case 0:
		return "are none with terms"
	case 1:
		return "is only 1"
	}
	return "are only " + wording.Thousands(n)
}

func (m *Model) sharesOf(piece int) []float32 { return m.shares[piece*m.lda.K:][:m.lda.K] }

// isModelled reports whether a piece has shares.
func (m *Model) isModelled(piece int) bool { return m.sharesOf(piece)[0] > 0 }

// firstPiece returns the number of a unit's first piece, or of the next piece if it has none.
func (m *Model) firstPiece(unit int) int {
	i, _ := slices.BinarySearchFunc(m.pieces, unit, func(p piece, unit int) int { return p.unit - unit })
	return i
}

// inferRest reads the text again, to give shares to the pieces that were not in the sample.
func (m *Model) inferRest(ctx context.Context) error {
	_, err := vectors.Each(ctx, m.stats, m.stats.Scope.Len(), func(k *vectors.Counter, c *cutter, unit int) {
		i := m.firstPiece(unit)
		c.cut(ctx, k, m.stats, unit, m.Options.PieceSize, func(_ piece, counts lda.Row) {
			counts = m.renumber(counts)
			if !m.isModelled(i) && len(counts.Columns) > 0 {
				m.lda.Infer(m.sharesOf(i), counts)
			}
			i++
		})
	})
	return err
}

// describe works out the topics, and puts them in order.
func (m *Model) describe(ctx context.Context) error {
	m.Topics = make([]Topic, m.lda.K)
	for t := range m.Topics {
		m.Topics[t] = Topic{number: t, Coherence: m.counts.Coherence(m.lda.Top(t, CoherentTerms))}
	}
	var whole mixture
	for i, p := range m.pieces {
		if m.isModelled(i) {
			whole.add(m.sharesOf(i), p.length())
			m.Pieces++
		}
	}
	greatest := make([]float64, len(m.Topics))
	for unit := range m.stats.Scope.Len() {
		if err := ctx.Err(); err != nil {
			return err
		}
		for t, share := range m.Shares(unit) {
			if share > greatest[t] {
				greatest[t], m.Topics[t].Typical = share, unit
			}
		}
	}
	for t, share := range whole.mean(m.Topics) {
		m.Topics[t].Share = share
	}
	slices.SortStableFunc(m.Topics, func(a, b Topic) int { return cmp.Compare(b.Share, a.Share) })
	return nil
}

// A Term is a term's label, and its probability in a topic.
type Term struct {
	Term   string
	Weight float64
}

// TopTerms returns each topic's n likeliest terms, or all if n is 0.
func (m *Model) TopTerms(ctx context.Context, n int) ([][]Term, error) {
	tops := make([][]uint32, len(m.Topics))
	err := parallel.Each(ctx, parallel.Workers(), len(tops), func(_, t int) { tops[t] = m.lda.Top(m.Topics[t].number, n) })
	if err != nil {
		return nil, err
	}
	slots, shown := make([]int, len(m.terms)), []uint32(nil) // by column, its index in shown plus 1
	for _, column := range slices.Concat(tops...) {
		if slots[column] == 0 {
			shown = append(shown, column)
			slots[column] = len(shown)
		}
	}
	labels, err := m.stats.Labels(ctx, m.termsAt(shown))
	if err != nil {
		return nil, err
	}
	lists := make([][]Term, len(tops))
	for t, top := range tops {
		for _, column := range top {
			lists[t] = append(lists[t], Term{labels[slots[column]-1], m.lda.Weight(m.Topics[t].number, column)})
		}
	}
	return lists, nil
}

// Terms returns how many distinct terms are modelled.
func (m *Model) Terms() int { return len(m.terms) }
