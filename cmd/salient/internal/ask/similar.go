package ask

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

func similar() Question {
	return Question{
		Name: "similar", Anywhere: true,
		Summary: "Find the documents most like each other, and why",
		Help: `List the documents nearest to each, by the cosine of their weights, with the
shared terms that add most to it. With -o FILE.svg they are drawn as a heat map.`,
		Example: `salient similar --doc 0505
salient similar --to draft.txt -n 3 --explain
salient similar speeches --where 'year>=2001' --group-by who -o presidents.svg`,
		Formats: []table.Format{table.SVG},
		Bind: func(f *Flags) Asker {
			n := &neighbourLister{docs: f.docs(), limit: f.limit(10, "neighbours for each document")}
			n.to = f.file("to", "compare the text in `FILE`, which stays outside the corpus")
			n.shared = f.number("shared", "", 5, "name `N` of the terms that each pair shares; 0 is all")
			f.BoolVar(&n.explain, "explain", false, "show what each shared term adds to each score")
			n.fields = f.fields()
			return anywhere(n.ask)
		},
	}
}

type neighbourLister struct {
	docs          *[]string
	limit, shared *number
	to            *file
	explain       bool
	fields        *fields
}

func (n *neighbourLister) ask(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	a := &Answer{Columns: n.columns()}
	a.Chart = func() ([]byte, error) { return n.draw(ctx, c, a) }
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
	a.Rows = func(emit Emit) error {
		var empty unanswered
		for d, err := range rows.All {
			if err != nil {
				return err
			}
			if err := n.emit(emit, &d); err != nil {
				return err
			}
			if len(d.Neighbours) == 0 {
				empty.add(d.ID, d.Why)
			} else if d.Cut && a.Cut == "" {
				a.Cut = "Showing the nearest " + Thousands(n.limit.n) + "; -n 0 shows all."
			}
		}
		a.Notes = append(a.Notes, empty.notes("no neighbours are listed either for ")...)
		return nil
	}
	return a, n.fields.addTo(a, c, r)
}

func (n *neighbourLister) find(ctx context.Context, c Corpus, shared int) (*query.Rows[query.DocNeighbours], error) {
	o := query.SimilarOptions{Docs: *n.docs, Limit: n.limit.n, Shared: shared}
	if !n.to.given() {
		return c.Similar(ctx, o)
	}
	file, err := local(c, "similar --to")
	if err != nil {
		return nil, err
	}
	text, err := n.to.read() // which also keeps output from replacing the file
	if slices.Contains([]string{".docx", ".pdf", ".html", ".htm", ".xhtml", ".xml", ".tei", ".gz"}, strings.ToLower(filepath.Ext(n.to.path))) {
		text, err = extract(ctx, n.to.path, n.to.flags.Lookup("encoding").Value.String())
	}
	if err != nil {
		return nil, err
	}
	if n.to.path == "-" {
		return file.SimilarTo(ctx, "stdin", text, o)
	}
	return file.SimilarTo(ctx, filepath.Base(n.to.path), text, o)
}

// extract returns the words of a file, read as a source's are.
func extract(ctx context.Context, path, encoding string) (string, error) {
	listing, err := corpus.Source{Path: path, Options: corpus.Options{Encoding: encoding}}.List(ctx)
	if err != nil {
		return "", fmt.Errorf("--to: %w", err)
	}
	var text strings.Builder
	for batch := range corpus.Read(ctx, listing.Files) {
		if batch.Err != nil {
			return "", fmt.Errorf("--to: %w", batch.Err)
		}
		for _, d := range batch.Docs {
			if d.Heading == 0 {
				text.WriteString(d.Title + ".\n")
			}
			text.WriteString(d.Text + ".\n")
		}
	}
	return text.String(), ctx.Err()
}

// columns returns those of a neighbour. To explain, it has a row for each term.
func (n *neighbourLister) columns() []table.Column {
	columns := []table.Column{
		{Name: "doc", Kind: table.IDColumn, Group: true},
		{Name: "rank", Kind: table.IntColumn, Group: n.explain},
		{Name: "other", Kind: table.IDColumn, Group: n.explain},
		{Name: "score", Kind: table.FloatColumn, Group: n.explain, Bar: !n.explain},
		{Name: "shared", Kind: table.ProseColumn},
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
		if err := n.fields.emit(emit, other.Ref, append(lead, table.Text(s.Term), table.Float(s.Weight), table.Float(s.OtherWeight), table.Float(s.Score))...); err != nil {
			return err
		}
	}
	if more := other.Common - len(other.Shared); more > 0 {
		return n.fields.emit(emit, other.Ref, append(lead, table.Text("("+Plural(more, "other term")+")"), table.Cell{}, table.Cell{}, table.Float(rest))...)
	}
	return nil
}

// draw maps the chosen documents against each other. One alone is drawn with
// its neighbours, and an outside text, whose map would be one row, as bars.
func (n *neighbourLister) draw(ctx context.Context, c Corpus, a *Answer) ([]byte, error) {
	caption := chart.Caption{Title: "Similarity of documents", Measure: "cosine"}
	file, err := local(c, "a heat map")
	if err != nil {
		return nil, err
	}
	var cosines *query.Cosines
	if !n.to.given() {
		if cosines, err = file.Cosines(ctx, *n.docs); err != nil {
			return nil, err
		}
		if caption.Method = cosines.Formula; len(cosines.Docs) != 1 {
			ids := make([]string, len(cosines.Docs))
			for i, ref := range cosines.Docs {
				ids[i] = ref.ID
			}
			return heatMap(caption, cosines, ids), nil
		}
	}
	rows, err := n.find(ctx, c, 1)
	if err != nil {
		return nil, err
	}
	found, err := rows.Collect()
	if err != nil {
		return nil, err
	}
	d := found[0]
	if caption.Title, caption.Method = "Documents most like "+d.ID, rows.Formula; len(d.Neighbours) == 0 {
		a.Notes = append(a.Notes, d.Why())
	}
	ids := []string{d.ID}
	var bars []chart.Term
	for _, other := range d.Neighbours[:min(len(d.Neighbours), query.MaxCosines-1)] {
		ids, bars = append(ids, other.ID), append(bars, chart.Term{Text: other.ID, Score: other.Score})
	}
	if n.to.given() {
		return chart.Bars(caption, bars), nil
	}
	if cosines, err = file.Cosines(ctx, ids); err != nil {
		return nil, err
	}
	return heatMap(caption, cosines, ids), nil
}

// heatMap draws cosines, in the order of ids.
func heatMap(caption chart.Caption, cosines *query.Cosines, ids []string) []byte {
	places := make([]int, len(ids))
	for i, id := range ids {
		places[i] = slices.IndexFunc(cosines.Docs, func(ref query.Ref) bool { return ref.ID == id })
	}
	return chart.HeatMap(caption, ids, ids, func(row, column int) float64 { return cosines.Scores[places[row]][places[column]] })
}

// unanswered gathers the documents that have no rows.
type unanswered struct {
	why    string // of the first
	others some
}

func (u *unanswered) add(id string, why func() string) {
	if u.why == "" {
		u.why = why()
	} else {
		u.others.add(id)
	}
}

// notes explains the first, and lists the others after lead.
func (u *unanswered) notes(lead string) []string {
	if u.why == "" {
		return nil
	}
	return append([]string{u.why}, u.others.note(lead)...)
}
