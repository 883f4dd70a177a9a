package query

import (
	"cmp"
	"context"
	"fmt"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/collocation"
	"github.com/salient-search/salient/query/internal/search"
)

// CollocatesOptions say which words keep company with a query.
type CollocatesOptions struct {
	// AllForms lets the query's words match in any inflection.
	AllForms bool
	// Window is how many words on each side, dropped ones too, or 0 for DefaultWindow.
	Window int
	// Left and Right, if either is above 0, give the two sides apart, in place of Window.
	Left, Right int
	// MinCount is the fewest times that a term has to be in a window. With 0
	// it is 1 for a query of under 20 occurrences, 2 under 40, and then 3.
	MinCount int
	// Sort is "log_dice" (the default), "mi" or "together": highest first.
	Sort string
	// Limit is how many terms, or 0 for all.
	Limit int
}

func (o CollocatesOptions) check() error {
	return cmp.Or(
		checkWindow(o.Window, o.Left, o.Right),
		checkOrder(o.Sort, "log_dice", "mi", "together"),
		notNegative("a count", min(o.MinCount, o.Limit)),
	)
}

// A Collocate is a term that occurs near a query.
type Collocate struct {
	Term string // its label: see [LabelParts]
	// Together counts it in each occurrence's window, and Count in the corpus.
	Together, Count int64
	LogDice, MI     float64
	// Score is the one of those that the list is sorted by.
	Score float64
}

// Collocates lists the terms that keep company with a query, which is read as in Kwic.
func (c *Corpus) Collocates(ctx context.Context, text string, o CollocatesOptions) (*Ranking[Collocate], error) {
	return answer(ctx, c, o, func() (*Ranking[Collocate], error) {
		oc, err := c.occurrences(ctx, text, o.AllForms)
		if err != nil {
			return nil, err
		}
		window := windowOf(o.Window, o.Left, o.Right)
		o.MinCount = cmp.Or(o.MinCount, min(1+oc.Total/20, 3))
		words := c.kept.Words()
		result := &Ranking[Collocate]{Notes: oc.Notes}
		result.Formula = fmt.Sprintf("log_dice = 14 + log2(2 × together/(%d + count)); "+
			"mi = log2(together/(%d × count × %d/%d)), %s",
			oc.Total, oc.Total, window.Left+window.Right, words, window.Around(text))
		if oc.Total == 0 {
			return result, nil
		}
		rare, err := c.rankCollocates(ctx, oc, o, words, result)
		switch listsAll := o.Limit == 0 || result.Total < o.Limit; {
		case rare > 0 && (listsAll || o.Sort == "mi"):
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s found near it under %d times; "+
				"`CollocatesOptions.MinCount` 1 lists all", wording.Plural(rare, "term"), o.MinCount))
		case result.Total == 0:
			result.Notes = append(result.Notes, noTermNear(text))
		}
		return result, err
	})
}

func noTermNear(text string) string {
	return "no term is near " + text + "; widen `CollocatesOptions.Window`, " +
		"or list stop words with `Settings.Analysis.Stop` none"
}

// rankCollocates fills in a ranking's rows and total. It returns how many terms were
// near too seldom to be listed.
func (c *Corpus) rankCollocates(ctx context.Context, oc *search.Occurrences, o CollocatesOptions, words int64,
	result *Ranking[Collocate]) (rare int, err error) {
	usage, err := c.space.Usage(ctx, false)
	if err != nil {
		return 0, err
	}
	windows := collocation.Windows{Stats: usage.Stats, Occurrences: oc, Window: windowOf(o.Window, o.Left, o.Right)}
	together, err := windows.Count(ctx)
	if err != nil {
		return 0, err
	}
	totals, err := usage.Totals(ctx)
	if err != nil {
		return 0, err
	}
	row := func(term uint32) Collocate {
		both, x, y := float64(together[term]), float64(oc.Total), float64(totals[term])
		t := Collocate{
			Together: together[term], Count: int64(totals[term]),
			LogDice: collocation.LogDice(both, x, y),
			MI:      collocation.MI(both, x, y, float64(windows.Left+windows.Right), float64(words)),
		}
		t.Score = o.key(t)
		return t
	}
	var terms []uint32
	scores := make([]float64, len(together))
	for term := range usage.Stats.Size() {
		switch {
		case together[term] == 0 || !usage.Stats.Has(term):
		case together[term] < int64(o.MinCount):
			rare++
		default:
			terms = append(terms, term)
			scores[term] = row(term).Score
		}
	}
	result.Total = len(terms)
	score := func(term uint32) float64 { return scores[term] }
	top, err := usage.Top(ctx, terms, o.Limit, score, usage.Spellings, windows.Spellings)
	for _, t := range top {
		r := row(t.Term)
		r.Term = t.Label
		result.Rows = append(result.Rows, r)
	}
	return rare, err
}

// key returns what a collocate is sorted by.
func (o CollocatesOptions) key(t Collocate) float64 {
	switch o.Sort {
	case "mi":
		return t.MI
	case "together":
		return float64(t.Together)
	}
	return t.LogDice
}
