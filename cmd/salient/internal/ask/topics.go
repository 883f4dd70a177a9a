package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func topics() Question {
	return Question{
		Name:    "topics",
		Summary: "Find the topics of the corpus, and follow them along a field",
		Help: `Find sets of terms that tend to occur together, by latent Dirichlet allocation,
and list them, the largest first. Coherence runs from -1 to 1; near 0, a topic's
terms meet no more often than by chance.

The same corpus and flags give the same topics, so topic 3 is the same in the
next command. Very rare terms, those with digits and the names in books are left
out, unless you give --min-df, --numbers or --names. With -o FILE.svg the terms,
or the shares --by a field, are drawn.`,
		Example: `salient topics -k 20
salient topics --topic 3
salient topics --by year --step decade -o topics.svg
salient topics --documents -o topics.csv`,
		Formats: []table.Format{table.SVG},
		Ignores: weightFlags,
		Light:   true, // what -n holds is checked for each kind of answer
		Bind:    bindTopics,
	}
}

// topicFlags are the values of the flags of topics.
type topicFlags struct {
	k, seed, piece, limit, topic *number
	stability, documents         bool
	by, step                     string
	fields                       *fields
}

func bindTopics(f *Flags) Asker {
	t := new(topicFlags)
	t.k = f.number("topics", "k", 0, "find `N` topics (default 20, or fewer in a small corpus)")
	t.limit = f.limitEach(10, "terms for each topic, or passages", nil)
	f.BoolVar(&t.stability, "stability", false, "tell how well each topic recurs under four other seeds")
	t.topic = f.number("topic", "", 0, "show the passages most typical of the topic with this `NUMBER`")
	f.BoolVar(&t.documents, "documents", false, "give each document's main topic, and its share of every one")
	f.StringVar(&t.by, "by", "", "give each topic's share along this `FIELD`")
	f.StringVar(&t.step, "step", "", "the `WIDTH` of a slice of that field, as in trend")
	t.fields = f.citingFields()
	t.seed = f.number("seed", "", 0, "start from the random choices with this `NUMBER` (default 0)")
	t.piece = f.number("piece", "", query.TopicPiece, "cut long texts into even pieces of up to `N` terms")

	f.ignoredIf("without --by", func(Request) bool { return t.by == "" }, "step")
	f.ignoredIf("with --documents or --by", func(r Request) bool {
		return t.documents && !inChart(r) || t.by != ""
	}, "limit")
	f.ignoredIf("with --topic, --documents or --by", func(Request) bool { return t.views() > 0 }, "stability")
	f.ignoredIf("without --topic or --documents", func(Request) bool { return !t.topic.given && !t.documents }, "fields")
	f.ignoredIf("on a chart", inChart, "stability", "topic", "documents", "fields")
	return t.ask
}

// views counts the flags that ask for something other than the list of topics.
func (t *topicFlags) views() (n int) {
	for _, given := range []bool{t.topic.given, t.documents, t.by != ""} {
		if given {
			n++
		}
	}
	return n
}

// check finds the slips that it can before the long work starts.
func (t *topicFlags) check(c *query.Corpus) error {
	switch {
	case t.views() > 1:
		return Usagef("--topic, --documents and --by give different tables; choose one")
	case t.k.given && t.k.n == 0:
		return Usagef("--topics is 0; ask for 2 to %d topics", query.MaxTopics)
	case t.by != "":
		if _, err := c.Fields([]string{t.by}); err != nil {
			return err
		}
	}
	return t.piece.positive("piece")
}

func (t *topicFlags) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	if err := t.check(c); err != nil {
		return nil, err
	}
	progress, done := r.progress("finding topics")
	m, err := c.Topics(ctx, query.TopicOptions{
		K: t.k.n, Seed: uint64(t.seed.n), Piece: t.piece.n, Progress: progress,
	})
	done()
	if err != nil {
		return nil, err
	}
	a := &Answer{Method: m.Method, Words: &m.Words, Notes: slices.Clone(m.Notes)}
	switch {
	case t.topic.given && !inChart(r):
		return a, t.passages(ctx, c, m, r, a)
	case t.documents && !inChart(r):
		return a, t.byDocument(ctx, c, m, r, a)
	case t.by != "":
		return a, t.alongField(ctx, m, r, a)
	}
	return a, t.list(ctx, m, r, a)
}

// list gives the topics: for a reader a line each, and otherwise a row for each term.
func (t *topicFlags) list(ctx context.Context, m *query.TopicModel, r Request, a *Answer) error {
	n := m.Terms
	if t.limit.n > 0 {
		n = min(n, t.limit.n)
	}
	if err := r.hold(n * len(m.Topics)); err != nil {
		return err
	}
	terms, err := m.TopTerms(ctx, n)
	if err != nil {
		return err
	}
	quality, qualityOf, err := t.quality(ctx, m, r, a)
	if err != nil {
		return err
	}
	a.Caption = "share = the topic's part of the corpus; coherence = the mean NPMI of its first ten terms"
	if n < m.Terms {
		a.Cut = fmt.Sprintf("Showing %s of each topic; -n 0 shows all %s.",
			wording.Plural(n, "term"), wording.Thousands(m.Terms))
	}
	a.Chart = func() ([]byte, error) { return drawTopics(m, terms, r), nil }
	lead := []table.Column{{Name: "topic", Kind: table.IntColumn}, {Name: "share", Kind: table.FloatColumn}}
	typical := table.Column{Name: "typical", Kind: table.IDColumn}
	if r.laidOut() {
		a.Columns = slices.Concat(lead, quality, []table.Column{typical, {Name: "terms", Kind: table.ProseColumn}})
	} else {
		a.Caption += "; weight = the term's probability in the topic"
		each := []table.Column{{Name: "rank", Kind: table.IntColumn}, {Name: "term"},
			{Name: "weight", Kind: table.FloatColumn}}
		a.Columns = slices.Concat(lead, each, quality, []table.Column{typical})
	}
	a.Rows = func(emit Emit) error {
		for i, topic := range m.Topics {
			first := []table.Cell{table.Int(topic.Number), table.Float(topic.Share)}
			last := append(qualityOf(i), table.Text(topic.Typical.ID))
			if r.laidOut() {
				if err := emit(append(slices.Concat(first, last), table.Text(joinTerms(terms[i])))...); err != nil {
					return err
				}
				continue
			}
			for rank, term := range terms[i] {
				own := []table.Cell{table.Int(rank + 1), table.Text(term.Term), table.Float(term.Weight)}
				if err := emit(slices.Concat(first, own, last)...); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return nil
}

// quality returns the columns that tell how far to trust a topic, and a function that gives their cells.
func (t *topicFlags) quality(
	ctx context.Context, m *query.TopicModel, r Request, a *Answer,
) ([]table.Column, func(i int) []table.Cell, error) {
	columns := []table.Column{{Name: "coherence", Kind: table.FloatColumn}}
	coherence := func(i int) []table.Cell { return []table.Cell{table.Float(m.Topics[i].Coherence)} }
	if !t.stability || inChart(r) {
		return columns, coherence, nil
	}
	progress, done := r.progress("trying other seeds")
	defer done()
	stability, err := m.Stability(ctx, progress)
	a.Method += " " + query.StabilityMethod()
	both := func(i int) []table.Cell { return append(coherence(i), table.Float(stability[i])) }
	return append(columns, table.Column{Name: "stability", Kind: table.FloatColumn}), both, err
}

func joinTerms(terms []query.TopicTerm) string {
	words := make([]string, len(terms))
	for i, term := range terms {
		words[i] = term.Term
	}
	return strings.Join(words, ", ")
}

func (t *topicFlags) byDocument(ctx context.Context, c *query.Corpus, m *query.TopicModel, r Request, a *Answer) error {
	rows, err := m.Documents(ctx)
	if err != nil {
		return err
	}
	a.Caption = "topic = the main topic; " + rows.Formula
	a.Columns = []table.Column{
		{Name: "doc", Kind: table.IDColumn},
		{Name: "topic", Kind: table.IntColumn},
		{Name: "share", Kind: table.FloatColumn},
	}
	for _, topic := range m.Topics { // too many for a screen
		a.Columns = append(a.Columns, table.Column{
			Name: fmt.Sprint("topic_", topic.Number), Kind: table.FloatColumn, Quiet: true,
		})
	}
	if r.laidOut() {
		a.Cut = "A file, such as -o topics.csv, has a column for each topic too."
	}
	a.Rows = func(emit Emit) error {
		var without some
		cells := make([]table.Cell, 3+len(m.Topics))
		err := each(rows.All, func(d query.DocTopics) error {
			clear(cells)
			cells[0] = table.Text(d.ID)
			if d.Main == 0 {
				without.add(d.ID)
			} else {
				cells[1], cells[2] = table.Int(d.Main), table.Float(d.Shares[d.Main-1])
			}
			for i, share := range d.Shares {
				cells[3+i] = table.Float(share)
			}
			return t.fields.emit(emit, d.Ref, cells...)
		})
		a.Notes = append(a.Notes, without.note("there is no modelled term, and so no topic, in ")...)
		return err
	}
	t.fields.cites = false // a whole document has no line
	return t.fields.addTo(a, c, r)
}

func (t *topicFlags) alongField(ctx context.Context, m *query.TopicModel, r Request, a *Answer) error {
	trend, err := m.Trend(ctx, t.by, t.step)
	if err != nil {
		return err
	}
	terms, err := m.TopTerms(ctx, namingTerms)
	if err != nil {
		return err
	}
	along := slicedBy(trend.Field, trend.Step)
	a.Caption = "topics " + along + "; share = the topic's part of the slice"
	a.Method += " Shares were taken " + along + "."
	a.Notes = append(a.Notes, trend.Notes...)
	a.Columns = []table.Column{
		{Name: "value", Kind: table.IDColumn, Group: true},
		{Name: "topic", Kind: table.IntColumn},
		{Name: "share", Kind: table.FloatColumn, Bar: true},
	}
	if r.laidOut() {
		a.Columns = append(a.Columns, table.Column{Name: "terms"})
	}
	a.Rows = func(emit Emit) error {
		for slice, value := range trend.Values {
			for i, share := range trend.Shares[slice] {
				cells := []table.Cell{valueCell(value, r.forSheets()), table.Int(i + 1), table.Float(share),
					table.Text(joinTerms(terms[i]))}
				if err := emit(cells[:len(a.Columns)]...); err != nil {
					return err
				}
			}
		}
		return nil
	}
	a.Chart = func() ([]byte, error) { return drawTopicTrend(trend, terms, r), nil }
	return nil
}

// namingTerms is how many of its terms stand for a topic in a heading.
const namingTerms = 5

func (t *topicFlags) passages(ctx context.Context, c *query.Corpus, m *query.TopicModel, r Request, a *Answer) error {
	n := t.limit.n
	if r.MaxHeld > 0 && (n == 0 || n > r.MaxHeld) {
		n = r.MaxHeld + 1 // enough to tell that there are too many
	}
	found, err := m.Passages(ctx, t.topic.n, n)
	if err != nil {
		return err
	}
	if err := r.hold(len(found.Rows)); err != nil {
		return err
	}
	terms, err := m.TopTerms(ctx, namingTerms)
	if err != nil {
		return err
	}
	a.Caption = fmt.Sprintf("topic %d (%s); %s", t.topic.n, joinTerms(terms[t.topic.n-1]), found.Formula)
	a.Method += " Passages are from the pieces in which the topic's share was greatest, " +
		"at the place where its terms were densest."
	a.Cut = cut(len(found.Rows), found.Total, "passage")
	a.Columns = []table.Column{
		{Name: "doc", Kind: table.IDColumn},
		{Name: "line", Kind: table.IntColumn},
		{Name: "offset", Kind: table.IntColumn, Quiet: true},
		{Name: "share", Kind: table.FloatColumn},
		{Name: "text", Kind: table.ProseColumn},
	}
	if r.Format == table.JSON { // for the page to find the passage
		a.Columns = append(a.Columns, table.Column{Name: "end", Kind: table.IntColumn, Quiet: true})
	}
	own := len(a.Columns)
	a.Rows = func(emit Emit) error {
		for _, p := range found.Rows {
			at := p.Snippet.Place
			cells := []table.Cell{
				table.Text(p.Source), placeCell(at, "line"), placeCell(at, "offset"), table.Float(p.Share),
				excerpt(p.Snippet, r), table.Int(at.Offset + utf8.RuneCountInString(p.Snippet.Text)),
			}
			if err := t.fields.emitAt(emit, p.Ref, at, cells[:own]...); err != nil {
				return err
			}
		}
		return nil
	}
	return t.fields.addTo(a, c, r)
}
