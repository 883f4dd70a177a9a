package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/shingles"
	"github.com/salient-search/salient/query/internal/topk"
)

// DefaultThreshold is the overlap at which documents count as duplicates.
const DefaultThreshold = 0.7

// DuplicatesOptions say which duplicates to list.
type DuplicatesOptions struct {
	// Docs, if not empty, keeps the groups that have one of these documents.
	// The names are as in TermsOptions.
	Docs []string
	// Threshold is the least overlap of a pair, up to 1, or 0 for the default.
	Threshold float64
	// Limit is how many groups, or 0 for all.
	Limit int
}

func (o DuplicatesOptions) check() error {
	if !(o.Threshold >= 0 && o.Threshold <= 1) { // written so, it refuses NaN too
		return fmt.Errorf("the threshold is %v; give a share above 0 and up to 1, such as %v",
			o.Threshold, DefaultThreshold)
	}
	return notNegative("`DuplicatesOptions.Limit`", o.Limit)
}

// A Duplicate is a document, with its highest overlap with another.
type Duplicate struct {
	Ref
	Score float64
}

// Duplicates lists the groups of near-identical documents, largest first, each
// in document order. A pair is near-identical if the Jaccard overlap of their
// word triples reaches the threshold, and a group is all that such pairs
// connect. Words are normalised, but none is dropped, stemmed or weighed.
func (c *Corpus) Duplicates(ctx context.Context, o DuplicatesOptions) (*Ranking[[]Duplicate], error) {
	return answer(ctx, c, o, func() (*Ranking[[]Duplicate], error) {
		threshold := cmp.Or(o.Threshold, DefaultThreshold)
		picked, err := c.kept.Pick(o.Docs)
		if err != nil {
			return nil, err
		}
		groups, short, err := shingles.Duplicates(ctx, c.kept, c.analyzer, threshold)
		if err != nil {
			return nil, err
		}
		isPicked := func(m shingles.Member) bool { return picked.Has(uint32(m.Set)) }
		lacksPicked := func(group []shingles.Member) bool { return !slices.ContainsFunc(group, isPicked) }
		groups = slices.DeleteFunc(groups, lacksPicked)

		result := &Ranking[[]Duplicate]{Total: len(groups)}
		result.Formula = fmt.Sprintf("the highest overlap with another document: "+
			"the word triples in both/those in either, if %v or more", threshold)
		largestFirst := func(a, b []shingles.Member) int { return cmp.Or(len(b)-len(a), a[0].Set-b[0].Set) }
		rough := 0
		for _, group := range topk.Select(groups, o.Limit, largestFirst) {
			members := make([]Duplicate, len(group))
			for i, m := range group {
				members[i] = Duplicate{refTo(c.kept, m.Set), m.Score}
				if m.Rough {
					rough++
				}
			}
			result.Rows = append(result.Rows, members)
		}
		if rough > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("the score of %s is the highest overlap with %s of its "+
				"near copies, as it has too many to try all; the groups are exact",
				wording.Plural(rough, "document"), wording.Thousands(shingles.MostTried)))
		}
		if short > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s of under %d words",
				wording.Plural(short, "document"), shingles.ShortText))
		}
		if len(groups) == 0 {
			result.Notes = append(result.Notes, whyNoDuplicates(c.Len()-short, threshold, len(o.Docs) > 0))
		}
		return result, nil
	})
}

func whyNoDuplicates(compared int, threshold float64, picked bool) string {
	const remedy = "; a lower `DuplicatesOptions.Threshold` finds looser copies, and salient similar finds shared subjects"
	switch {
	case compared == 0:
		return "there are no documents to compare"
	case compared == 1:
		return "there is only one document to compare; " + addOrSplit
	case picked:
		return fmt.Sprintf("no document overlaps those named by %v or more"+remedy, threshold)
	}
	return fmt.Sprintf("no two of the %d documents overlap by %v or more"+remedy, compared, threshold)
}
