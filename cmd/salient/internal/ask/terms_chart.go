package ask

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/salient-search/salient/cmd/salient/internal/chart"
	"github.com/salient-search/salient/query"
)

// cloudTerms is how many terms a cloud has by default: ten would not make one.
const cloudTerms = 100

// mostDrawn returns how many terms of one list the chart has room for.
func (t *termLister) mostDrawn() int {
	if *t.chart == "cloud" {
		return chart.MaxWords
	}
	return chart.MaxBars
}

// rank returns the terms of all documents in one list. For a cloud, each word is
// there once, where it weighs most. The list that holds enough distinct words
// may be many times longer, so it is asked for in growing lengths.
func (t *termLister) rank(
	ctx context.Context, c *query.Corpus, r Request, o query.TermsOptions,
) (*query.Ranking[query.DocTerms], error) {
	if *t.chart != "cloud" {
		return c.Overall(ctx, o)
	}
	wanted := min(cmp.Or(o.Limit, math.MaxInt), chart.MaxWords)
	for o.Limit = 4 * wanted; ; o.Limit *= 8 {
		if r.MaxHeld > 0 {
			o.Limit = min(o.Limit, r.MaxHeld)
		}
		ranking, err := c.Overall(ctx, o)
		if err != nil {
			return nil, err
		}
		exhausted := len(ranking.Rows) == ranking.Total
		ranking.Rows = firstOfEachWord(ranking.Rows)
		if exhausted {
			ranking.Total = len(ranking.Rows)
		}
		if exhausted || len(ranking.Rows) >= wanted || o.Limit == r.MaxHeld {
			ranking.Rows = ranking.Rows[:min(len(ranking.Rows), wanted)]
			return ranking, nil
		}
	}
}

func firstOfEachWord(rows []query.DocTerms) []query.DocTerms {
	seen := map[string]bool{}
	return slices.DeleteFunc(rows, func(d query.DocTerms) bool {
		repeated := seen[d.Terms[0].Term]
		seen[d.Terms[0].Term] = true
		return repeated
	})
}

// draw charts the lists. It reads no more of them than the chart has room for.
func (t *termLister) draw(lists termLists, r Request, method string) ([]byte, error) {
	caption := r.caption("Most distinctive terms", "tf-idf", method)
	omit := func(format string, most int) {
		note := fmt.Sprintf(format, most)
		caption.About = slices.Insert(slices.Clone(caption.About), 0, note)
		caption.Omitted(note)
	}
	var terms []chart.Term
	several, tooLong, panels := false, false, 0
	for d, err := range lists {
		if err != nil {
			return nil, err
		}
		if len(d.Terms) > 0 && !t.overall {
			panels++
		}
		if panels > chart.MaxPanels {
			omit("Only the first %d documents are shown.", chart.MaxPanels)
			break
		}
		tooLong = tooLong || len(d.Terms) > chart.MaxBars
		for _, term := range d.Terms[:min(len(d.Terms), chart.MaxBars)] {
			terms = append(terms, chart.Term{Text: term.Term, Doc: d.ID, Score: term.Score})
			several = several || d.ID != terms[0].Doc
		}
	}
	if tooLong {
		omit("Only the first %d terms of a document are shown.", chart.MaxBars)
	}
	if !several && terms != nil {
		caption.Title += " of " + terms[0].Doc
	}
	switch {
	case *t.chart == "cloud":
		return chart.Cloud(caption, terms, several), nil
	case several && !t.overall:
		return chart.Panels(caption, terms), nil
	}
	return chart.Bars(caption, terms), nil
}
