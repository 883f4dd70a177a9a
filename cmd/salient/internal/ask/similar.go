package ask

import (
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

func similar() Question {
	return Question{
		Name:    "similar",
		Summary: "Find the documents most like each other, and why",
		Help: `List the documents nearest to each, by the cosine of their weights, with the
shared terms that add most to it. With -o FILE.svg they are drawn as a heat map.
With --rank meaning, they are compared by the vectors of the index's model.`,
		Example: `salient similar --doc '*curie'
salient similar --to draft.txt -n 3 --explain
salient similar speeches --where 'year>=2001' --group-by who -o presidents.svg`,
		Formats: []table.Format{table.SVG},
		Ignores: slices.Concat(bm25Flags, []string{"norm"}),
		BindAnywhere: func(f *Flags) AnywhereAsker {
			n := &neighbourLister{docs: f.docs()}
			n.limit = f.limitEach(10, "neighbours for each document", func(ctx context.Context, c Corpus) bool {
				return n.to.given() || namesOne(ctx, c, *n.docs)
			})
			n.to = f.file("to", "compare the text in `FILE`, which stays outside the corpus")
			n.shared = f.number("shared", "", 5, "name `N` of the terms that each pair shares; 0 is all")
			f.BoolVar(&n.explain, "explain", false, "show what each shared term adds to each score")
			n.order = f.choice("order", "corpus", "the order of a heat map: the corpus's, or like beside like", "corpus", "clustered")
			n.ranker = f.choice("rank", string(weight.Cosine), "the `SCORE`: cosine, or meaning by the index's model",
				string(weight.Cosine), string(weight.Meaning))
			n.fields = f.fields()
			f.ignoredIf("on --rank meaning", func(Request) bool { return n.byMeaning() },
				slices.Concat(stopFlags, stemFlags, ngramFlags, pruningFlags, weightFlags, []string{"shared", "explain"})...)
			f.ignoredIf("except on --to with --rank meaning", func(Request) bool {
				return !n.byMeaning() || !n.to.given()
			}, "model-server")
			f.ignoredIf("except on a heat map", func(r Request) bool { return !inChart(r) || n.to.given() }, "order")
			f.ignoredIf("on a chart", inChart, "shared", "explain", "fields")
			f.ignoredIf("on a map of several documents", func(r Request) bool {
				return inChart(r) && !n.to.given() && len(*n.docs) != 1
			}, "limit")
			return n.ask
		},
	}
}

type neighbourLister struct {
	docs          *[]string
	limit, shared *number
	to            *file
	explain       bool
	order, ranker *string
	fields        *fields
}

func (n *neighbourLister) byMeaning() bool { return *n.ranker == string(weight.Meaning) }

// Up to fewNeighbours for each, memory is a small multiple of the documents.
const fewNeighbours = 100

func (n *neighbourLister) ask(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	if n.limit.n > fewNeighbours && !n.to.given() {
		if err := r.hold(chosen(c, *n.docs) * min(n.limit.n, c.Len())); err != nil {
			return nil, err
		}
	}
	n.explain = n.explain && !n.byMeaning() // there are no terms to add up
	a := &Answer{Columns: n.columns()}
	a.Chart = func() ([]byte, error) { return n.draw(ctx, c, r, a) }
	if r.Format == table.SVG {
		return a, nil
	}
	shared := n.shared.n
	if n.explain && r.forPeople() {
		shared = n.shared.or(10)
	} else if n.explain {
		shared = n.shared.or(0)
	}
	rows, err := n.find(ctx, c, shared)
	if err != nil {
		return nil, err
	}
	a.Caption, a.Notes = "score = "+rows.Formula, rows.Notes
	a.Method = n.method(rows.Formula)
	a.Rows = func(emit Emit) error {
		var empty unanswered
		defer func() { a.Notes = append(a.Notes, empty.notes("no neighbours are listed either for ")...) }()
		return each(rows.All, func(d query.DocNeighbours) error {
			if len(d.Neighbours) == 0 {
				empty.add(d.ID, d.Why)
			} else if d.Cut && a.Cut == "" {
				a.Cut = "Showing the nearest " + wording.Thousands(n.limit.n) + "; -n 0 shows all."
			}
			return n.emit(emit, &d)
		})
	}
	return a, n.fields.addTo(a, c, r)
}

func (n *neighbourLister) method(formula string) string {
	if n.byMeaning() {
		return "The likeness of two documents was the " + formula + ". " + passagesMethod
	}
	return "The likeness of two documents was the " + formula + ". " + symbols + "the number of documents."
}

func (n *neighbourLister) find(ctx context.Context, c Corpus, shared int) (*query.Rows[query.DocNeighbours], error) {
	o := query.SimilarOptions{Docs: *n.docs, Limit: n.limit.n, Shared: shared, Ranker: weight.Ranker(*n.ranker)}
	if !n.to.given() {
		return c.Similar(ctx, o)
	}
	file, err := c.local("similar --to")
	if err != nil {
		return nil, err
	}
	to, err := n.to.outside(ctx)
	if err != nil {
		return nil, err
	}
	return file.SimilarTo(ctx, to.ID, to.Text, o)
}

// columns returns those of a neighbour. To explain, it has a row for each term.
func (n *neighbourLister) columns() []table.Column {
	columns := []table.Column{
		{Name: "doc", Kind: table.IDColumn, Group: true},
		{Name: "rank", Kind: table.IntColumn, Group: n.explain},
		{Name: "other", Kind: table.IDColumn, Group: n.explain},
		{Name: "score", Kind: table.FloatColumn, Group: n.explain, Bar: !n.explain},
		{Name: "shared", Kind: table.ProseColumn, Quiet: n.byMeaning()},
	}
	if n.explain {
		columns[4].Kind = table.TextColumn
		columns = append(columns, []table.Column{
			{Name: "weight", Kind: table.FloatColumn},
			{Name: "other_weight", Kind: table.FloatColumn},
			{Name: "part", Kind: table.FloatColumn},
		}...)
	}
	return columns
}

func (n *neighbourLister) emit(emit Emit, d *query.DocNeighbours) error {
	var cells [8]table.Cell
	var names []string
	for i, other := range d.Neighbours {
		row := append(cells[:0], table.Text(d.ID), table.Int(i+1), table.Text(other.ID), table.Float(other.Score))
		if n.explain {
			if err := n.emitSum(emit, &other, row); err != nil {
				return err
			}
			continue
		}
		names = names[:0]
		for _, s := range other.Shared {
			names = append(names, s.Term)
		}
		if err := n.fields.emit(emit, other.Ref, append(row, table.Text(strings.Join(names, ", ")))...); err != nil {
			return err
		}
	}
	return nil
}

// emitSum emits rows, each starting with lead, whose parts add up to a score.
func (n *neighbourLister) emitSum(emit Emit, other *query.Neighbour, lead []table.Cell) error {
	rest := other.Score
	for _, s := range other.Shared {
		rest -= s.Score
		row := append(lead, table.Text(s.Term), table.Float(s.Weight), table.Float(s.OtherWeight), table.Float(s.Score))
		if err := n.fields.emit(emit, other.Ref, row...); err != nil {
			return err
		}
	}
	if more := other.Common - len(other.Shared); more > 0 {
		label := table.Text("(" + wording.Plural(more, "other term") + ")")
		return n.fields.emit(emit, other.Ref, append(lead, label, table.Cell{}, table.Cell{}, table.Float(rest))...)
	}
	return nil
}
