package web

import (
	"context"
	"regexp"
	"slices"
	"sync"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index"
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
	Meaning   bool           `json:"meaning"` // the index has a model
	GroupBy   string         `json:"group_by"`
	// Name is that of a saved corpus. Library says that there is a start screen, Marks
	// that the corpus can have marks, and Owner that this reader may change things.
	Name    string `json:"name"`
	Library bool   `json:"library"`
	Marks   bool   `json:"marks"`
	Owner   bool   `json:"owner"`
}

type fieldSummary struct {
	Name     string   `json:"name"`
	Distinct int      `json:"distinct"`
	Values   []string `json:"values"` // commonest first
	Counts   []int    `json:"counts"` // of the documents with each of Values
	// Quartiles are the least value, three between, and the greatest, if the field holds whole numbers or dates.
	Quartiles []string `json:"quartiles,omitempty"`
}

func (s *Server) describe(ctx context.Context, p params, out *reply) error {
	p.everyField = true
	return s.under(ctx, p, newFlags(), func(e *edition, c *query.Corpus, _ []Argument) error {
		d := description{
			Sources:   []string{},
			Sample:    s.options.Sample,
			Documents: c.Len(),
			Fields:    []fieldSummary{},
			Exclude:   append([]string{}, c.Settings().Analysis.Exclude...),
			GroupBy:   c.Settings().GroupBy,
			Name:      s.options.name,
			Library:   s.options.Library != nil && isOwner(ctx),
			Marks:     e.marks != nil,
			Owner:     isOwner(ctx),
		}
		for _, source := range e.ix.Sources() {
			d.Sources = append(d.Sources, source.Name)
			d.Sample = d.Sample || d.Name != "" && source.Kind == index.FS
		}
		model, err := e.ix.Model()
		if err != nil {
			return err
		}
		d.Meaning = model.Name != ""
		names, err := c.FieldNames()
		if err != nil {
			return err
		}
		for _, name := range names {
			if err := ctx.Err(); err != nil {
				return err
			}
			values, err := c.Values(name)
			if err != nil {
				return err
			}
			d.Fields = append(d.Fields, summarize(name, values))
		}
		return out.writeJSON(d)
	})
}

func summarize(name string, values []query.Value) fieldSummary {
	field := fieldSummary{Name: name, Distinct: len(values), Values: []string{}, Counts: []int{}}
	for _, v := range values[:min(len(values), maxValues)] {
		field.Values = append(field.Values, v.Value)
		field.Counts = append(field.Counts, v.Docs)
	}
	field.Quartiles = quartiles(values)
	return field
}

var numberOrDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d+$|\d{4}-\d\d($|-\d\d))`)
})

// quartiles cuts the documents into four by their values. It returns nil unless nine in ten
// have a whole number or an ISO date: a few such as "undated" do not spoil the rest.
func quartiles(values []query.Value) []string {
	var ordered []query.Value
	docs, others := 0, 0
	for _, v := range values {
		if numberOrDate().MatchString(v.Value) {
			ordered = append(ordered, v)
			docs += v.Docs
		} else {
			others += v.Docs
		}
	}
	if docs == 0 || docs < 9*others {
		return nil
	}
	slices.SortFunc(ordered, func(a, b query.Value) int { return corpus.Compare(a.Value, b.Value) })
	var cuts []string
	passed := 0
	for _, v := range ordered {
		passed += v.Docs
		for len(cuts) < 4 && 4*passed > len(cuts)*docs {
			cuts = append(cuts, v.Value)
		}
	}
	return append(cuts, ordered[len(ordered)-1].Value)
}

// A listing is a page of the documents or groups.
type listing struct {
	Total     int      `json:"total"`
	Documents []listed `json:"documents"`
}

type listed struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// These are sent only if details were asked for.
	Words   int      `json:"words,omitempty"`
	Opening string   `json:"opening,omitempty"`
	Values  []string `json:"values,omitempty"` // of the fields that were named
}

func (s *Server) documents(ctx context.Context, p params, out *reply) error {
	f := newFlags()
	skip, limit := f.Int("skip", 0, ""), f.IntP("limit", "n", 100, "")
	longest, details := f.Bool("longest", false, ""), f.Bool("details", false, "")
	fields := f.StringArray("field", nil, "")
	return s.under(ctx, p, f, func(_ *edition, c *query.Corpus, _ []Argument) error {
		if *skip < 0 || *limit < 1 || *limit > maxRanked {
			return ask.Usagef("skip %d and n %d are no page of documents; "+
				"give a skip of 0 or more, and an n from 1 to %s", *skip, *limit, wording.Thousands(maxRanked))
		}
		choose := c.Refs
		if *longest {
			choose = c.Longest
		}
		refs, err := choose(*skip, *limit)
		if err != nil {
			return err
		}
		valuesOf, err := c.Fields(append([]string{"title"}, *fields...))
		if err != nil {
			return err
		}
		list := listing{Total: c.Len(), Documents: []listed{}}
		for _, ref := range refs {
			values, err := valuesOf(ref)
			if err != nil {
				return err
			}
			row := listed{ID: ref.ID, Title: values[0], Values: values[1:]}
			if *details {
				row.Words, row.Opening, err = c.Glance(ref)
				if err != nil {
					return err
				}
			}
			list.Documents = append(list.Documents, row)
		}
		return out.writeJSON(list)
	})
}
