package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// This file makes the answer that is handed to someone who has neither the corpus nor
// the program: one web page with the question, chart, table, passages and method.

// pageTitles has the questions whose names would not do as a heading.
var pageTitles = map[string]string{
	"kwic": "Concordance", "terms": "Top terms", "vocab": "Vocabulary", "similar": "Similar documents",
	"compare": "Comparison", "reuse": "Shared passages", "show": "Texts", "info": "About the corpus",
	"marks": "Marks and notes",
}

// A page quotes so many occurrences of its query, with so many characters on each side.
const (
	examples     = 20
	exampleWidth = 160
)

// askForPage asks the question once for its chart and once for its table, as each
// may want the answer in a shape of its own.
func (f *Form) askForPage(ctx context.Context, c Corpus, r Request) (*Answer, error) {
	r.Public = true
	svg, chartErr := f.chartFor(ctx, c, r)
	if chartErr != nil && !errors.Is(chartErr, query.ErrUsage) {
		return nil, chartErr
	}
	a, err := f.askOnce(ctx, c, r)
	if err != nil {
		return nil, err
	}
	if chartErr != nil {
		a.Notes = append(a.Notes, "there is no chart: "+chartErr.Error())
	}
	name := f.question.Name
	a.Page.Title = cmp.Or(pageTitles[name], strings.ToUpper(name[:1])+name[1:])
	if r.Argument != "" {
		a.Page.Title += ": " + r.Argument
	}
	a.Page.Subtitle, a.Page.Chart = documentsChosen(c, r), svg
	a.About = slices.DeleteFunc(a.About, func(line [2]string) bool { return line[0] == "Documents" })
	if a.counted != nil {
		return a, addExamples(ctx, c, r.Argument, *a.counted, &a.Page)
	}
	return a, nil
}

// chartFor returns the question's chart, or nil if it has none.
func (f *Form) chartFor(ctx context.Context, c Corpus, r Request) ([]byte, error) {
	if !slices.Contains(f.question.Formats, table.SVG) {
		return nil, nil
	}
	if limit := f.flags.rows; limit != nil {
		defer func(before number) { *limit = before }(*limit)
	}
	r.Format, r.Unrecorded = table.SVG, true // the page has the record already
	a, err := f.askOnce(ctx, c, r)
	if err != nil {
		return nil, err
	}
	return a.Chart()
}

// addExamples quotes a sample of the occurrences that an answer only counts.
func addExamples(ctx context.Context, c Corpus, text string, o query.KwicOptions, page *table.Page) error {
	local, err := c.local("passages")
	if err != nil {
		return err
	}
	o.Sample, o.Seed, o.Width, o.Limit = examples, 1, exampleWidth, 0
	lines, err := local.Kwic(ctx, text, o)
	if err != nil {
		return err
	}
	if o.Near != "" {
		text += " near " + o.Near
	}
	page.PassagesNote = "Every occurrence of " + text + "."
	if lines.Total > examples {
		page.PassagesNote = fmt.Sprintf("%d of the %s of %s, drawn at random with seed %d.",
			examples, wording.Plural(lines.Total, "occurrence"), text, o.Seed)
	}
	return each(lines.All, func(line query.Occurrence) error {
		after := line.Right
		if strings.IndexAny(after, ".,;:!?)’”") != 0 {
			after = " " + after
		}
		page.Passages = append(page.Passages, table.Passage{
			Place:  citation(line.Source.ID, line.Place),
			Before: "…" + line.Left + " ", Match: line.Match, After: after + "…",
		})
		return nil
	})
}

// citation names a document, and the best way to find a place in it.
func citation(id string, at corpus.Place) string {
	switch {
	case at.Timed:
		return id + ", at " + timeOf(at)
	case at.Page > 0:
		return fmt.Sprintf("%s, page %d", id, at.Page)
	case at.Line > 0 && !at.Row:
		return fmt.Sprintf("%s, line %d", id, at.Line)
	}
	return id
}
