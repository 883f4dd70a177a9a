package query

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query/internal/concordance"
)

// KwicOptions say which occurrences to list, and how.
type KwicOptions struct {
	// Docs, if not empty, keeps only the occurrences in these, as in TermsOptions.
	Docs []string
	// AllForms lets the query's words match in any inflection.
	AllForms bool
	// Near, if not empty, keeps only the occurrences that have this word or phrase, in
	// any inflection, in the window that Window, Left and Right give, as in CollocatesOptions.
	Near                string
	Window, Left, Right int
	// Width is the most characters of context on each side, or 0 for DefaultWidth.
	Width int
	// Sort is "left" or "right", for the order of the words on that side from
	// the nearest outwards, or "" for the order of the text.
	Sort string
	// Sample, if above 0, draws that many at random. One Seed gives one sample.
	Sample int
	Seed   uint64
	// Before and After add that many rows or parts of the same file around a
	// document with an occurrence, whether or not they are kept.
	Before, After int
	// Skip leaves out the first occurrences, and Limit, if above 0, all after that many more.
	Skip, Limit int
}

// The default and the greatest KwicOptions.Width.
const (
	DefaultWidth = 40
	MaxWidth     = 10_000
)

func (o KwicOptions) check() error {
	if o.Width < 0 || o.Width > MaxWidth {
		return fmt.Errorf("the width is %d characters; give 1 to %d", o.Width, MaxWidth)
	}
	return cmp.Or(
		checkWindow(o.Window, o.Left, o.Right),
		checkOrder(o.Sort, "left", "right"),
		notNegative("a number of rows", min(o.Sample, o.Before, o.After, o.Skip, o.Limit)),
	)
}

// An Occurrence is a line of a concordance.
type Occurrence struct {
	// Ref is the document or its group, and Source the document itself.
	Ref
	Source Ref
	// Left, Match and Right have each run of white space as one space, and none at their ends.
	Left, Match, Right string
	// Place is where the match starts in Source's file.
	Place corpus.Place
	// Span is the match's bytes in Ref's text.
	Span Span
	// InTitle says that the match is in a title that stands apart from the
	// text. Span is then its bytes in that title, and Place is the text's start.
	InTitle bool
	// Neighbour says that this is no occurrence but a row or part near one.
	// Right is then its whole text.
	Neighbour bool
}

// A Concordance is a query's occurrences in context.
type Concordance struct {
	Rows[Occurrence]
	// Total counts all the occurrences, and Listed those that were chosen.
	Total, Listed int
	// Docs is how many documents or groups have any.
	Docs int
}

// Kwic lists a query's occurrences with their keywords in context. Loose words
// are a phrase, and match as they are written.
func (c *Corpus) Kwic(ctx context.Context, text string, o KwicOptions) (*Concordance, error) {
	return answer(ctx, c, o, func() (*Concordance, error) {
		oc, err := c.kwicOccurrences(ctx, text, o)
		if err != nil {
			return nil, err
		}
		if err := c.noteMatches(ctx, text, oc); err != nil {
			return nil, err
		}
		lines, err := concordance.New(ctx, c.kept, c.analyzer, oc, concordance.Options{
			Width: cmp.Or(o.Width, DefaultWidth), Sort: o.Sort, Sample: o.Sample, Seed: o.Seed,
			Before: o.Before, After: o.After, Skip: o.Skip, Limit: o.Limit,
		})
		if err != nil {
			return nil, err
		}
		result := &Concordance{Total: oc.Total, Listed: lines.Len(), Docs: c.unitsWith(oc)}
		result.Notes = oc.Notes
		if max(o.Before, o.After) > 0 && lines.LacksNeighbours() {
			result.Notes = append(result.Notes, "these documents are whole files, with no rows or parts around them; "+
				"`KwicOptions.Width` shows more context, and `corpus.Options.Split` cuts files up")
		}
		result.All = func(yield func(Occurrence, error) bool) {
			err := lines.List(ctx, func(line concordance.Line) bool { return yield(c.occurrence(line), nil) })
			if err != nil {
				yield(Occurrence{}, err)
			}
		}
		return result, nil
	})
}

func (c *Corpus) occurrence(line concordance.Line) Occurrence {
	source := Ref{ID: line.DocID, scope: c.all, unit: line.Doc}
	row := Occurrence{
		Ref: source, Source: source, Left: line.Left, Match: line.Match, Right: line.Right,
		Place: line.Place, Span: line.Span, InTitle: line.InTitle, Neighbour: line.Neighbour,
	}
	if !c.kept.Grouped() {
		return row
	}
	if unit := c.kept.UnitOf(line.Doc); unit >= 0 && c.kept.IsGroup(unit) {
		row.Ref = refTo(c.kept, unit)
	}
	return row
}
