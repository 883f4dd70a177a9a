package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/topics"
	"github.com/salient-search/salient/query/internal/topics/lda"
	"github.com/salient-search/salient/query/internal/vectors"
	"github.com/salient-search/salient/store"
)

const (
	// MaxTopics is the most topics that a model may have.
	MaxTopics = 500
	// TopicPiece is the default of TopicOptions.Piece.
	TopicPiece = 400
	// minPiece keeps a text from being cut into so many pieces that they fill the memory.
	minPiece = 10
	// bookWords is the mean length past which documents are taken for books.
	bookWords = 25_000
)

// TopicOptions decide a topic model. The same corpus, settings and options give the same one.
//
// Three settings that are left empty have other defaults here. Without Analysis.MinDF,
// very rare terms are left out; without Analysis.Numbers, all terms with a digit; and
// without Names, the names in books.
type TopicOptions struct {
	// K is the number of topics. With 0 it is 20, or fewer for a small corpus.
	K int
	// Seed decides the random choices.
	Seed uint64
	// Piece is the most terms that are modelled as one text. A longer document is cut into even pieces.
	Piece int
	// Progress, if not nil, is called as the model is fitted.
	Progress func(done, total int64)
}

func (o TopicOptions) check() error {
	switch {
	case o.K != 0 && (o.K < 2 || o.K > MaxTopics):
		return fmt.Errorf("`TopicOptions.K` is %d; ask for 2 to %d topics", o.K, MaxTopics)
	case o.Piece != 0 && o.Piece < minPiece:
		return fmt.Errorf("`TopicOptions.Piece` is %d; give %d terms or more", o.Piece, minPiece)
	}
	return nil
}

// A Topic is a set of terms that tend to occur together.
type Topic struct {
	// Number counts from 1, in the order of Share, which is its part of the corpus.
	Number int
	Share  float64
	// Coherence is the mean NPMI of the pairs among its first ten terms, from −1 to 1.
	Coherence float64
	// Typical is the document in which its share is greatest.
	Typical Ref
}

// A TopicModel is the topics of a corpus. It is safe for concurrent use, and must not be changed.
type TopicModel struct {
	Topics []Topic
	// Terms is how many distinct terms are modelled.
	Terms int
	// Method says how it was fitted, in sentences that a paper can quote, and Words
	// are the rules by which its terms were made.
	Method string
	Words  analysis.Options
	// Notes tell of the choices that were made for the user.
	Notes []string

	corpus *Corpus
	model  *topics.Model
}

// A topicState is what a corpus keeps between questions about topics.
type topicState struct {
	corpus *Corpus       // the one that is modelled
	notes  []string      // on how it differs
	turn   chan struct{} // is full while a caller has last; unlike with a mutex, one who waits can give up
	last   *TopicModel
}

// Topics fits latent Dirichlet allocation to the corpus. The corpus keeps the last
// model, so asking again with the same options takes no time.
func (c *Corpus) Topics(ctx context.Context, o TopicOptions) (*TopicModel, error) {
	if err := o.check(); err != nil {
		return nil, misuse.Wrap(err)
	}
	state, err := remember(c, func() (*topicState, error) { return c.newTopicState(ctx) })
	if err != nil {
		return nil, err
	}
	select {
	case state.turn <- struct{}{}:
		defer func() { <-state.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	options := c.topicOptions(o)
	if state.last == nil || state.last.model.Options != options {
		state.last = nil // frees its memory for the next
		state.last, err = answer(ctx, c, o, func() (*TopicModel, error) { return state.fit(ctx, options, o.Progress) })
	}
	return state.last, err
}

// newTopicState drops the names from books, since each book's people would make a topic.
func (c *Corpus) newTopicState(ctx context.Context) (*topicState, error) {
	state := &topicState{corpus: c, turn: make(chan struct{}, 1)}
	books, err := answer(ctx, c, noOptions{}, func() (bool, error) {
		return c.kept.Words() > bookWords*int64(c.kept.Documents().Count()), nil
	})
	if err != nil || !books || c.settings.Names != "" {
		return state, err
	}
	settings := c.settings
	settings.Names = "drop"
	nameless, err := New(ctx, c.ix, settings)
	if err != nil && !errors.Is(err, ErrUsage) { // which says that capitals mark other words too
		return nil, err
	}
	if err != nil || len(nameless.settings.Analysis.Names) == 0 {
		state.notes = []string{"capitals do not tell the names in these books, so each book's people may make a topic; " +
			"list them in `Settings.Analysis.Exclude`"}
		return state, nil
	}
	names := nameless.settings.Analysis.Names
	state.corpus = nameless
	state.notes = []string{fmt.Sprintf("these are books, so left out %s (`Settings.Names` keep): %s",
		wording.Plural(len(names), "name"), wording.Some(names, 5))}
	return state, nil
}

// topicOptions fills in the defaults.
func (c *Corpus) topicOptions(o TopicOptions) topics.Options {
	return topics.Options{
		K: o.K, Seed: o.Seed, PieceSize: cmp.Or(o.Piece, TopicPiece),
		DropRare:   c.settings.Analysis.MinDF.IsZero(),
		DropDigits: c.settings.Analysis.Numbers == "",
	}
}

func (s *topicState) fit(ctx context.Context, o topics.Options, progress func(done, total int64)) (*TopicModel, error) {
	c := s.corpus
	st, err := c.space.Stats(ctx)
	if err != nil {
		return nil, err
	}
	model, err := topics.Fit(ctx, st, o, stepper(progress, lda.Steps))
	if err != nil {
		return nil, err
	}
	notes, err := model.Notes(ctx)
	if err != nil {
		return nil, err
	}
	m := &TopicModel{Terms: model.Terms(), Method: model.Method(), Words: c.settings.Analysis, corpus: c, model: model}
	m.Notes = slices.Concat(s.notes, notes)
	for i, t := range model.Topics {
		m.Topics = append(m.Topics, Topic{
			Number: i + 1, Share: t.Share, Coherence: t.Coherence, Typical: refTo(c.kept, t.Typical),
		})
	}
	return m, nil
}

// stepper returns a function that reports one more of total steps.
func stepper(progress func(done, total int64), total int64) func() {
	var done int64
	return func() {
		done++
		if progress != nil {
			store.CallOut(func() { progress(done, total) })
		}
	}
}

// A TopicTerm is a Term as people wrote it, and its Weight: its probability in a topic.
type TopicTerm = topics.Term

// TopTerms returns, for each topic in order, its n likeliest terms, or all if n is 0.
func (m *TopicModel) TopTerms(ctx context.Context, n int) ([][]TopicTerm, error) {
	return answer(ctx, m.corpus, noOptions{}, func() ([][]TopicTerm, error) {
		return m.model.TopTerms(ctx, max(n, 0))
	})
}

// StabilityMethod says what Stability returns, in a sentence that a paper can quote.
func StabilityMethod() string {
	return fmt.Sprintf("A topic's stability is the share of its first %d terms that the likest topic of another fit had "+
		"among its own first %[1]d, as a mean over fits with the next %d seeds.", topics.StableTerms, topics.OtherSeeds)
}

// Stability tells how well each topic recurs under other seeds, from 0 to 1. It
// fits the model four more times. progress may be nil.
func (m *TopicModel) Stability(ctx context.Context, progress func(done, total int64)) ([]float64, error) {
	return answer(ctx, m.corpus, noOptions{}, func() ([]float64, error) {
		return m.model.Stability(ctx, stepper(progress, topics.OtherSeeds*lda.Steps))
	})
}

// DocTopics are the topics of one document.
type DocTopics struct {
	Ref
	// Main is the number of the topic with the greatest share, and Shares has each
	// topic's, in order. They are 0 and nil if the document has no modelled term.
	Main   int
	Shares []float64
}

// Documents returns the topics of every document.
func (m *TopicModel) Documents(ctx context.Context) (*Rows[DocTopics], error) {
	return answer(ctx, m.corpus, noOptions{}, func() (*Rows[DocTopics], error) {
		st, units, err := m.corpus.pick(ctx, nil)
		if err != nil {
			return nil, err
		}
		all := vectors.Stream(ctx, st, units, func(_ *vectors.Counter, _ *struct{}, unit int) DocTopics {
			d := DocTopics{Ref: refTo(st.Scope, unit), Shares: m.model.Shares(unit)}
			if d.Shares != nil {
				d.Main = 1 + slices.Index(d.Shares, slices.Max(d.Shares))
			}
			return d
		})
		return &Rows[DocTopics]{All: all, Formula: "share = the topic's part of the document"}, nil
	})
}

// A TopicTrend is the topics' shares along a field.
type TopicTrend struct {
	// Field, Step and Categories are as in a Trend.
	Field, Step string
	Categories  bool
	// Values names each slice that has a modelled term, and Shares has, for each
	// of them, every topic's share in order.
	Values []string
	Shares [][]float64
	Notes  []string
}

// Trend returns the topics' shares in slices of the corpus. by and step are as in TrendOptions.
func (m *TopicModel) Trend(ctx context.Context, by, step string) (*TopicTrend, error) {
	return answer(ctx, m.corpus, noOptions{}, func() (*TopicTrend, error) {
		field, bins, err := m.corpus.bin(by, step)
		if err != nil {
			return nil, err
		}
		t := &TopicTrend{Field: field, Step: bins.Step, Categories: bins.Categories, Notes: bins.Notes}
		var empty []string
		for bin, shares := range m.model.SharesIn(bins) {
			if shares == nil {
				empty = append(empty, bins.Labels[bin])
				continue
			}
			t.Values, t.Shares = append(t.Values, bins.Labels[bin]), append(t.Shares, shares)
		}
		if empty != nil {
			t.Notes = append(t.Notes, "left out, having no modelled term: "+field+" "+wording.Some(empty, 5))
		}
		return t, nil
	})
}

// A TopicPassage is the few sentences, in one piece of text, where a topic is densest.
type TopicPassage struct {
	// Ref is the document or group, and Source the id of the document that has the text.
	Ref
	Source string
	// Share is the topic's share of the whole piece.
	Share float64
	// Snippet has the topic's first terms highlighted. Its Place is where its Text starts.
	Snippet Snippet
}

// Passages returns one from each of the n pieces of text in which a topic's share
// is greatest, or from every piece if n is 0. Topics are numbered from 1.
func (m *TopicModel) Passages(ctx context.Context, topic, n int) (*Ranking[TopicPassage], error) {
	return answer(ctx, m.corpus, noOptions{}, func() (*Ranking[TopicPassage], error) {
		if topic < 1 || topic > len(m.Topics) {
			return nil, Usagef("there is no topic %d; give a number from 1 to %d", topic, len(m.Topics))
		}
		found, err := m.model.Passages(ctx, topic-1, n)
		if err != nil {
			return nil, err
		}
		r := &Ranking[TopicPassage]{
			Total: m.model.Pieces, Formula: "share = the topic's part of the piece of text that the passage is in",
		}
		for _, p := range found {
			r.Rows = append(r.Rows, TopicPassage{refTo(m.corpus.kept, p.Unit), m.corpus.all.ID(p.Doc), p.Share, p.Snippet})
		}
		return r, nil
	})
}
