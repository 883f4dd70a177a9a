package ask

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query"
)

// askDispersion answers kwic with a chart.
func (k *concordance) askDispersion(ctx context.Context, c *query.Corpus, r Request) (*Answer, error) {
	const usualStrips = 60
	o := k.options()
	o.Limit = min(cmp.Or(k.limit.or(usualStrips), chart.MaxStrips), chart.MaxStrips)
	d, err := c.Dispersion(ctx, r.Argument, o)
	if err != nil {
		return nil, err
	}
	unit := unitName(c)
	a := &Answer{Caption: k.found(c, r, d.Total, d.Docs), Notes: d.Notes}
	a.Method = k.method(r) + " Each was drawn at the share of its " + unit + "'s words that came before it."
	foot := a.Caption + ". Each strip is one whole " + unit + ", whatever its length, with its count on the right."
	switch {
	case len(d.Strips) < d.Docs:
		a.Cut = fmt.Sprintf("Showing the %s with most occurrences, of %s; -n draws up to %d.",
			wording.Plural(len(d.Strips), unit), wording.Thousands(d.Docs), chart.MaxStrips)
		foot += fmt.Sprintf(" Only the %d with most occurrences are shown.", len(d.Strips))
	case len(d.Strips) < d.Searched:
		foot += " Not shown: " + wording.Plural(d.Searched-d.Docs, unit) + " with no occurrence."
	}
	a.Chart = func() ([]byte, error) {
		strips := make([]chart.Strip, len(d.Strips))
		for i, s := range d.Strips {
			strips[i] = chart.Strip{Doc: s.ID, Words: s.Words, Positions: s.Positions}
		}
		caption := r.caption("Where "+r.Argument+" occurs", "position in the text", foot)
		return chart.Dispersion(caption, d.Alternatives, strips), nil
	}
	return a, nil
}

// dpMethod defines Gries's measure. among says which documents or groups were its parts.
func dpMethod(among string) string {
	return "A term's dispersion was Gries's DP over " + among + ": half the sum of the differences between " +
		"each one's share of the term's count and its share of all words, dropped ones included."
}

// dpFormula explains a column of it.
const dpFormula = "dp = Gries's DP, from 0 for a term that is spread evenly towards 1 for one that is in one place"

// dispersion declares --dispersion.
func (f *Flags) dispersion(given *bool) {
	f.BoolVar(given, "dispersion", false, "add Gries's DP, which is 0 for a term that is spread evenly over the documents")
}
