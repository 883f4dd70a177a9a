package web

import (
	"context"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// maxValues is how many of a field's values the page can suggest.
const maxValues = 100

// A description is what the page needs to know to draw its controls.
type description struct {
	Sources   []string       `json:"sources"`
	Sample    bool           `json:"sample"`
	Documents int            `json:"documents"`
	Fields    []fieldSummary `json:"fields"`
	Exclude   []string       `json:"exclude"`
	GroupBy   string         `json:"group_by"`
}

type fieldSummary struct {
	Name     string   `json:"name"`
	Distinct int      `json:"distinct"`
	Values   []string `json:"values"` // commonest first
}

func (s *Server) describe(ctx context.Context, p params, out *reply) error {
	return s.under(ctx, p, newFlags(), func(e *edition, c *query.Corpus, _ []Argument) error {
		d := description{
			Sources:   []string{},
			Sample:    s.options.Sample,
			Documents: c.Len(),
			Fields:    []fieldSummary{},
			Exclude:   append([]string{}, c.Settings().Analysis.Exclude...),
			GroupBy:   c.Settings().GroupBy,
		}
		for _, source := range e.ix.Sources() {
			d.Sources = append(d.Sources, source.Name)
		}
		names, err := c.FieldNames()
		if err != nil {
			return err
		}
		for _, name := range names {
			values, err := c.Values(name)
			if err != nil {
				return err
			}
			field := fieldSummary{name, len(values), []string{}}
			for _, v := range values[:min(len(values), maxValues)] {
				field.Values = append(field.Values, v.Value)
			}
			d.Fields = append(d.Fields, field)
		}
		return out.writeJSON(d)
	})
}

// A listing is a page of the documents or groups.
type listing struct {
	Total     int      `json:"total"`
	Documents []listed `json:"documents"`
}

type listed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func (s *Server) documents(ctx context.Context, p params, out *reply) error {
	f := newFlags()
	skip, limit := f.Int("skip", 0, ""), f.IntP("limit", "n", 100, "")
	return s.under(ctx, p, f, func(_ *edition, c *query.Corpus, _ []Argument) error {
		if *skip < 0 || *limit < 1 || *limit > maxRanked {
			return ask.Usagef("skip %d and n %d are no page of documents; "+
				"give a skip of 0 or more, and an n from 1 to %s", *skip, *limit, wording.Thousands(maxRanked))
		}
		refs, err := c.Refs(*skip, *limit)
		if err != nil {
			return err
		}
		title, err := c.Fields([]string{"title"})
		if err != nil {
			return err
		}
		list := listing{Total: c.Len(), Documents: []listed{}}
		for _, ref := range refs {
			values, err := title(ref)
			if err != nil {
				return err
			}
			list.Documents = append(list.Documents, listed{ref.ID, values[0]})
		}
		return out.writeJSON(list)
	})
}
