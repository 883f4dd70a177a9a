package ask

import (
	"context"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

func style() Question {
	return Question{
		Name:    "style",
		Summary: "Compare how documents are written, and tell who wrote one",
		Help: `List the documents nearest to each in their use of the commonest words, with no
stop list or stems. With --by author, rank the candidates for each document that
has no author. It compares 1,000 words, or as many as --max-terms says. With
-o FILE.svg the documents are drawn as a tree, coloured by the field of --by.`,
		Example: `salient style --doc '*curie' --explain
salient style papers.csv --text text --by author
salient style --by author --to letter.txt
salient style novels --name-pattern '{author}_{name}' --by author -o tree.svg`,
		Formats: []table.Format{table.SVG},
		Ignores: slices.Concat([]string{"stop", "min-length", "max-df"}, stemFlags, weightFlags),
		Bind: func(f *Flags) Asker {
			s := &styleLister{docs: f.docs(), limit: f.limitEach(5, "of the nearest for each document", nil)}
			s.to = f.file("to", "judge the text in `FILE`, which stays outside the corpus")
			f.StringVar(&s.by, "by", "", "rank the values of `FIELD`, such as author, in place of documents")
			s.delta = f.choice("delta", string(query.CosineDelta), "the measure of distance",
				string(query.CosineDelta), string(query.BurrowsDelta))
			f.BoolVar(&s.explain, "explain", false, "name the words that bring each pair together, or set it apart")
			s.fields = f.fields()
			f.ignoredIf("on a chart", inChart, "explain", "fields")
			f.ignoredIf("on a tree of several documents", func(r Request) bool {
				return inChart(r) && !s.to.given() && len(*s.docs) != 1
			}, "limit")
			f.ignoredIf("for an outside text's candidates", func(Request) bool { return s.to.given() && s.by != "" }, "fields")
			return s.ask
		},
	}
}

// explainedWords is how many words of each kind explain a distance.
const explainedWords = 5

type styleLister struct {
	docs    *[]string
	limit   *number
	to      *file
	by      string
	delta   *string
	explain bool
	fields  *fields
}

func (s *styleLister) ask(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	to, err := s.to.outside(ctx)
	if err != nil {
		return nil, err
	}
	o := query.StyleOptions{Docs: *s.docs, To: to, By: s.by, Delta: query.Delta(*s.delta), Limit: s.limit.n}
	a := &Answer{Columns: s.columns()}
	if r.Format == table.SVG {
		o.Limit = s.limit.or(20)
		return a, drawStyles(ctx, c, o, r, a)
	}
	if s.explain {
		o.Explain = explainedWords
	}
	styles, err := c.Style(ctx, o)
	if err != nil {
		return nil, err
	}
	a.Caption, a.Notes = "distance = "+styles.Formula, styles.Notes
	a.Method, a.Words = styles.Method, &styles.Analysis
	a.Rows = func(emit Emit) error {
		return each(styles.All, func(d query.DocStyle) error {
			if d.Cut {
				a.Cut = "Showing the nearest " + wording.Thousands(s.limit.n) + "; -n 0 shows all."
			}
			return s.emit(emit, &d)
		})
	}
	return a, s.fields.addTo(a, c, r)
}

// columns returns those of a match. To explain, it has a row for each word.
func (s *styleLister) columns() []table.Column {
	columns := []table.Column{
		{Name: "doc", Kind: table.IDColumn, Group: true},
		{Name: "rank", Kind: table.IntColumn, Group: s.explain},
		{Name: "other", Kind: table.IDColumn, Group: s.explain},
		{Name: "distance", Kind: table.FloatColumn, Group: s.explain},
	}
	if s.by != "" {
		columns[2].Name = "value"
	}
	if !s.explain {
		return columns
	}
	return append(columns,
		table.Column{Name: "effect", Group: true},
		table.Column{Name: "word"},
		table.Column{Name: "z", Kind: table.FloatColumn},
		table.Column{Name: "other_z", Kind: table.FloatColumn},
		table.Column{Name: "part", Kind: table.FloatColumn},
	)
}

func (s *styleLister) emit(emit Emit, d *query.DocStyle) error {
	for i, match := range d.Nearest {
		name, fielded := match.Other.ID, match.Other
		if s.by != "" {
			name, fielded = match.Value, d.Ref
		}
		lead := []table.Cell{table.Text(d.ID), table.Int(i + 1), table.Text(name), table.Float(match.Distance)}
		rows := [][]table.Cell{nil}
		if s.explain {
			rows = append(wordRows("together", match.Together), wordRows("apart", match.Apart)...)
		}
		for _, row := range rows {
			if err := s.fields.emit(emit, fielded, append(lead, row...)...); err != nil {
				return err
			}
		}
	}
	return nil
}

func wordRows(effect string, words []query.StyleWord) (rows [][]table.Cell) {
	for _, w := range words {
		rows = append(rows, []table.Cell{
			table.Text(effect), table.Text(w.Word), table.Float(w.Z), table.Float(w.OtherZ), table.Float(w.Part),
		})
	}
	return rows
}

// drawStyles gives an answer its dendrogram.
func drawStyles(ctx context.Context, c *query.Corpus, o query.StyleOptions, r Request, a *Answer) error {
	tree, err := c.StyleTree(ctx, o)
	if err != nil {
		return err
	}
	a.Notes, a.Method, a.Words = tree.Notes, tree.Method, &tree.Analysis
	caption := r.caption("Documents by style", "distance at which clusters join", "Ward's clustering, by "+tree.Formula+".")
	a.Chart = func() ([]byte, error) { return chart.Dendrogram(caption, branch(tree.Root)), nil }
	return nil
}

func branch(c *query.Cluster) *chart.Branch {
	if c.Left == nil {
		return &chart.Branch{Doc: c.Doc.ID, Value: c.Value}
	}
	return &chart.Branch{Height: c.Height, Children: []*chart.Branch{branch(c.Left), branch(c.Right)}}
}
