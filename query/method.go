package query

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/weight"
)

// formula states a scheme, with the title weight if there is one.
func (c *Corpus) formula(scheme weight.Scheme) string {
	if share := c.settings.Weights.TitleWeight; share != nil {
		return fmt.Sprintf("%v, with %.4g of the weight from the title and the rest from the body", scheme, *share)
	}
	return scheme.String()
}

// formulaOf says how a ranker scores.
func (c *Corpus) formulaOf(ranker weight.Ranker) string {
	formula := c.formula(c.settings.Weights.Scheme(ranker))
	switch ranker {
	case weight.Cosine:
		return "cosine of the weights " + formula
	case weight.Match:
		return "matching score: the sum of " + formula
	}
	return "BM25: the sum of " + formula
}

// cosineFormula says how documents are compared with each other.
func (c *Corpus) cosineFormula() string {
	return "cosine of the weights " + c.formula(c.settings.Weights.Comparing())
}

// An Overview has the counts of a corpus, and a statement of method.
type Overview struct {
	// N is the number of documents in the formulas.
	N int
	// Words counts every word, and Length those that are terms. Terms is how
	// many of those are distinct, after pruning.
	Words, Length int64
	Terms         int
	// Method says how scores are reckoned, in sentences that a paper can quote.
	Method string
}

// Overview describes the corpus under its settings.
func (c *Corpus) Overview(ctx context.Context) (Overview, error) {
	return answer(ctx, c, noOptions{}, func() (Overview, error) {
		st, err := c.space.Stats(ctx)
		if err != nil {
			return Overview{}, err
		}
		return Overview{
			N: st.N, Words: c.kept.Words(), Length: st.Length, Terms: len(st.Terms()), Method: c.method(st.N),
		}, nil
	})
}

func (c *Corpus) method(n int) string {
	s := c.settings
	text := "The corpus has N = " + wording.Plural(n, "document")
	if s.Weights.SkipEmpty {
		text += " that have terms"
	}
	text += s.Choice()
	return fmt.Sprintf("%s. %s A term's weight is %s. Documents are compared by the %s. "+
		"A search by cosine uses %s. BM25 is the sum over a query's terms of %s.",
		text, c.analyzer.Describe(), c.formula(c.listing()), c.cosineFormula(),
		c.formula(s.Weights.Scheme(weight.Cosine)), c.formula(s.Weights.Scheme(weight.BM25)))
}

// Choice says how the settings choose documents, in words that read on from a
// count of them: ", where year<1900, one for each party". It is "" if they do not.
func (s Settings) Choice() string {
	text := ""
	for _, table := range s.Meta {
		if !table.Tags {
			text += ", with fields from " + filepath.Base(table.Name)
		}
	}
	if len(s.Where) > 0 {
		text += ", where " + strings.Join(s.Where, " and ")
	}
	if s.Matching != "" {
		text += ", matching the query " + s.Matching
	}
	if s.GroupBy != "" {
		text += ", one for each " + s.GroupBy
	}
	if s.TopGroups > 0 {
		text += fmt.Sprintf(" among the %d with most members", s.TopGroups)
	}
	if s.Merge != "" {
		text += ", with all that have " + s.Merge + " merged into one"
	}
	return text
}
