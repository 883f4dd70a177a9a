package ask

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/weight"
	"github.com/salient-search/salient/query"
)

func search() Question {
	return Question{
		Name: "search", Argument: "QUERY", Instead: "queries",
		Summary: "Rank documents for a query",
		Help: `Rank documents for a query, and show where each one matches.

  stunt reporter         any of the words, in any inflection
  +asylum -island        must have, must not have
  "king of spain"        these very words in this order
  "bly asylum"~10        near each other
  journal*  wom?n        any characters for *, and any one for ?
  "a * nation"           any one word in the place of the star
  liberty|freedom        either word, also inside a phrase
  /labou?r/              any word that fits a regular expression
  cholera~               the word, or a spelling that is one letter off
  title:bly              only in the title
  (tea OR rum) AND NOT tax

Put the whole query in single quotes, so that the shell leaves it as it is.`,
		Example: `salient search 'stunt reporter asylum'
salient search '+"free trade" tariff' --where 'year>=1900' --fields year,line
salient search 'ships lost at sea' --rank meaning
salient search --queries topics.txt --plain -n 1000 --format trec`,
		Formats: []table.Format{table.TREC},
		BindAnywhere: func(f *Flags) AnywhereAsker {
			s := &searcher{
				docs:  f.docs(),
				limit: f.limitEach(10, "hits for each query", func(context.Context, Corpus) bool { return !f.Changed("queries") }),
				ranker: f.choice("rank", string(weight.BM25), "the `SCORE`: bm25, cosine, match or meaning", string(weight.BM25),
					string(weight.Cosine), string(weight.Match), string(weight.Meaning)),
			}
			f.BoolVar(&s.count, "count", false, "only count the documents that match")
			f.BoolVar(&s.options.Explain, "explain", false, "show what each word adds to each score")
			f.BoolVar(&s.options.Expand, "expand", false, "add the best hits' distinctive terms to the query")
			f.BoolVar(&s.options.Plain, "plain", false, "read the query as loose words, with no operators")
			f.BoolVar(&s.brief, "brief", false, "give only each hit's rank, id and score, which is much quicker")
			s.queries = f.file("queries", "run each query in `FILE`: one a line, or with ids as TSV, CSV, JSON Lines or TREC topics")
			s.fields = f.citingFields()
			s.declareIgnored(f)
			return s.ask
		},
	}
}

func (s *searcher) declareIgnored(f *Flags) {
	// Expanding a query ranks it, and weighs the best hits' terms.
	ranksBy := func(ranker weight.Ranker) func(Request) bool {
		return func(Request) bool { return weight.Ranker(*s.ranker) == ranker && !s.options.Expand }
	}
	f.ignoredIf("with --count", func(Request) bool { return s.count }, "limit", "explain", "fields", "brief")
	f.ignoredIf("with --explain", func(Request) bool { return s.options.Explain }, "brief")
	f.ignoredIf("with --count", func(Request) bool { return s.count && !s.options.Expand },
		slices.Concat(weightFlags, []string{"rank"})...)
	f.ignoredIf("on BM25, only on --rank cosine or match", ranksBy(weight.BM25), tfidfFlags...)
	f.ignoredIf("on --rank meaning, which uses BM25", ranksBy(weight.Meaning), tfidfFlags...)
	f.ignoredIf("except on --rank meaning", func(Request) bool { return !s.byMeaning() }, "model-server")
	f.ignoredIf("on cosines", ranksBy(weight.Cosine), "norm")
	f.ignoredIf("except on --rank bm25 or meaning", func(Request) bool {
		return *s.ranker != string(weight.BM25) && !s.byMeaning()
	}, bm25Flags...)
	f.ignoredIf("on a TREC run", func(r Request) bool { return r.Format == table.TREC }, "fields")
}

func (s *searcher) byMeaning() bool { return *s.ranker == string(weight.Meaning) }

// method states how the hits for a query were found and ranked.
func (s *searcher) method(c Corpus, text, formula string) string {
	method := "The documents that match " + text + " were counted."
	if !s.count {
		method = "The documents that match " + text + " were ranked by " + formula + ". " +
			symbols + "the number of documents."
	}
	if s.byMeaning() {
		method = "Every document with all that " + text + " requires, and nothing that it excludes, was ranked by " +
			formula + ". " + symbols + "the number of documents. " + passagesMethod +
			" The lowest, highest and best figures were those of all documents, for that query."
	}
	if settings := c.Settings(); !s.count && (settings.Where != nil || settings.Matching != "") {
		method += " N and df were those of the whole corpus, before documents were chosen."
	}
	if s.options.Expand {
		method += " The query was first expanded with the most distinctive terms of its best hits."
	}
	return method
}

const passagesMethod = "A passage was a run of whole sentences of about 1,000 bytes, read with its document's title."

type searcher struct {
	docs    *[]string
	limit   *number
	ranker  *string
	count   bool
	brief   bool
	options query.SearchOptions
	queries *file
	fields  *fields
	sourced bool // a row names the member of its group that the snippet is from
}

func (s *searcher) ask(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	s.options.Docs, s.options.Limit, s.options.Ranker = *s.docs, s.limit.n, weight.Ranker(*s.ranker)
	if _, err := c.local("search --doc"); err != nil && len(*s.docs) > 0 {
		return nil, err
	}
	s.brief = s.brief && !s.count && !s.options.Explain
	s.options.Brief = s.brief || r.Format == table.TREC
	if r.Format == table.TREC && (s.count || s.options.Explain) {
		return nil, Usagef("a TREC run has no room for --count or --explain; use --format tsv")
	}
	if s.count && s.byMeaning() {
		return nil, Usagef("--rank meaning ranks every document, so there is nothing for --count to count; leave one out")
	}
	s.options.NoPlace = !s.fields.namesPlace() && r.Format != table.HTML // a page cites every hit
	if s.brief && s.fields.namesPlace() {
		return nil, Usagef("--brief finds no passage, so a hit has no line, offset, page or time; leave it out")
	}
	s.sourced = r.Format == table.JSON && !s.options.Brief && isGrouped(c.Settings())
	switch {
	case s.queries.given() || r.Batch != nil:
		return s.askBatch(ctx, c, r)
	case s.count:
		return s.askCount(ctx, c, r.Argument)
	}
	results, err := c.Search(ctx, r.Argument, s.options)
	if err != nil {
		return nil, err
	}
	if s.brief { // which gives no formula, total or notes
		hits := results.Hits
		results, err = c.Search(ctx, r.Argument, s.inFull())
		if err != nil {
			return nil, err
		}
		results.Hits = hits
	}
	a := &Answer{
		Columns: s.columns(slices.ContainsFunc(results.Hits, func(h query.Hit) bool { return h.Title != "" })),
		Rows:    func(emit Emit) error { return s.emitHits(emit, r, results.Hits) },
		Method:  s.method(c, r.Argument, results.Formula),
		Caption: results.Formula, Notes: results.Notes, Cut: cut(len(results.Hits), results.Total, "hit"),
	}
	if len(results.Hits) == 0 {
		a.Notes = append(a.Notes, "no document matches")
	} else if s.options.Explain {
		a.Caption += fmt.Sprintf("; N = %s, mean length = %.1f", wording.Thousands(results.N), results.MeanLength)
		if s.byMeaning() {
			a.Caption += fmt.Sprintf("; lowest = %.4f, highest = %.4f, best BM25 = %.4f",
				results.Mix.LowestCosine, results.Mix.HighestCosine, results.Mix.BestBM25)
		}
	}
	return a, s.fields.addTo(a, c, r)
}

// inFull returns the options of a search that is made only for its formula, total and notes.
func (s *searcher) inFull() query.SearchOptions {
	o := s.options
	o.Brief, o.Limit = false, 1
	return o
}

// askCount counts by searching for one hit, since a bare count has no notes.
func (s *searcher) askCount(ctx context.Context, c Corpus, text string) (*Answer, error) {
	o := s.options
	o.Limit, o.Explain = 1, false
	if !o.Expand {
		o.Ranker = weight.BM25 // it needs no norms
	}
	results, err := c.Search(ctx, text, o)
	if err != nil {
		return nil, err
	}
	return &Answer{
		Columns: []table.Column{{Name: "count", Kind: table.IntColumn}},
		Rows:    func(emit Emit) error { return emit(table.Int(results.Total)) },
		Text:    func(write func(Style, string)) error { write(Plain, fmt.Sprintln(results.Total)); return nil },
		Notes:   results.Notes,
		Method:  s.method(c, text, ""),
	}, nil
}

// columns returns those of a hit. To explain, a hit has a row for each part.
func (s *searcher) columns(titled bool) []table.Column {
	explain := s.options.Explain
	columns := []table.Column{
		{Name: "rank", Kind: table.IntColumn, Group: explain},
		{Name: "doc", Kind: table.IDColumn, Group: explain},
		{Name: "score", Kind: table.FloatColumn, Group: explain},
		{Name: "title", Quiet: explain || !titled},
		{Name: "snippet", Kind: table.ProseColumn, Quiet: explain},
	}
	if s.options.Brief {
		return columns[:3]
	}
	if s.sourced {
		columns = append(columns, sourceColumn)
	}
	if explain {
		columns = append(columns, []table.Column{
			{Name: "term"},
			{Name: "count", Kind: table.IntColumn},
			{Name: "df", Kind: table.IntColumn},
			{Name: "idf", Kind: table.FloatColumn},
			{Name: "part", Kind: table.FloatColumn, Bar: true},
			{Name: "length", Kind: table.IntColumn},
		}...)
	}
	if explain && s.byMeaning() {
		columns = append(columns, table.Column{Name: "cosine", Kind: table.FloatColumn})
	}
	return columns
}

// emitHits emits a query's rows, each starting with the cells in lead.
func (s *searcher) emitHits(emit Emit, r Request, hits []query.Hit, lead ...table.Cell) error {
	row := make([]table.Cell, 0, 13)
	for i := range hits {
		h := &hits[i]
		row = append(row[:0], lead...)
		row = append(row, table.Int(i+1), table.Text(h.ID), table.Float(h.Score))
		if !s.options.Brief {
			title := query.Snippet{Text: h.Title, Highlights: h.TitleHighlights}
			row = append(row, excerpt(title, r), excerpt(h.Snippet, r))
		}
		if s.sourced {
			row = append(row, valueCell(h.Source, false))
		}
		if len(h.Parts) == 0 {
			if s.options.Explain {
				row = append(row, make([]table.Cell, 6)...)
			}
			if err := s.fields.emitAt(emit, h.Ref, h.Place, row...); err != nil {
				return err
			}
		}
		for _, p := range h.Parts {
			if err := s.fields.emitAt(emit, h.Ref, h.Place, s.appendPart(row, h, p)...); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendPart appends the cells that explain one part of a hit's score.
func (s *searcher) appendPart(row []table.Cell, h *query.Hit, p query.Part) []table.Cell {
	var blank table.Cell
	if p.Term == query.MeaningTerm {
		return append(row, table.Text(p.Term), blank, blank, blank, table.Float(p.Score), blank, table.Float(h.Cosine))
	}
	term := p.Term
	if p.Clause != p.Term {
		term += " in " + p.Clause
	}
	row = append(row, table.Text(term), table.Int(p.Count), table.Int(p.DF), table.Float(p.IDF),
		table.Float(p.Score), table.Int(h.Length))
	if s.byMeaning() {
		row = append(row, blank)
	}
	return row
}

// excerpt returns a snippet on one line. Only people get its highlights, and
// the marks that say it was cut.
func excerpt(s query.Snippet, r Request) table.Cell {
	var line strings.Builder
	line.Grow(len(s.Text) + 8)
	if s.CutBefore && r.forPeople() {
		line.WriteString("…")
	}
	done, space := 0, true
	copyTo := func(end int) int {
		for _, c := range s.Text[done:max(done, end)] {
			if !unicode.IsSpace(c) {
				line.WriteRune(c)
			} else if !space {
				line.WriteByte(' ')
			}
			space = unicode.IsSpace(c)
		}
		done = max(done, end)
		return line.Len()
	}
	var marks []table.Span
	if r.forPeople() {
		for _, h := range s.Highlights {
			marks = append(marks, table.Span{Start: copyTo(h.Start), End: copyTo(h.End)})
		}
	}
	copyTo(len(strings.TrimRightFunc(s.Text, unicode.IsSpace)))
	if s.CutAfter && r.forPeople() {
		line.WriteString("…")
	}
	return table.Marked(line.String(), marks)
}
