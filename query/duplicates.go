package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/overlap"
)

// DefaultThreshold is the overlap at which documents count as duplicates.
const DefaultThreshold = 0.7

// shortText is the number of words below which texts are the same by chance.
const shortText = 10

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
	threshold := cmp.Or(o.Threshold, DefaultThreshold)
	if !(threshold > 0 && threshold <= 1) {
		return nil, Usagef("the threshold is %v; give a share above 0 and up to 1, such as %v", threshold, DefaultThreshold)
	}
	result := &Ranking[[]Duplicate]{Formula: fmt.Sprintf("the highest overlap with another document: the word triples in both/those in either, if %v or more", threshold)}
	err := c.ix.Guard(func() error {
		v := c.kept
		picked, err := v.pick(o.Docs)
		if err != nil {
			return err
		}
		sets, short, err := v.tripleSets(ctx, threshold)
		if err != nil {
			return err
		}
		groups, err := overlap.Groups(ctx, sets, threshold)
		groups = slices.DeleteFunc(groups, func(group []overlap.Member) bool {
			return !slices.ContainsFunc(group, func(m overlap.Member) bool {
				_, ok := slices.BinarySearch(picked, m.Set)
				return ok
			})
		})
		result.Total = len(groups)
		for _, group := range best(groups, o.Limit, func(a, b []overlap.Member) int { return cmp.Or(len(b)-len(a), a[0].Set-b[0].Set) }) {
			members := make([]Duplicate, len(group))
			for i, m := range group {
				members[i] = Duplicate{v.ref(m.Set), m.Score}
			}
			result.Rows = append(result.Rows, members)
		}
		if short > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s of under %d words", wording.Plural(short, "document"), shortText))
		}
		if len(groups) == 0 {
			result.Notes = append(result.Notes, whyNoDuplicates(v.len()-short, threshold, len(o.Docs) > 0))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func whyNoDuplicates(compared int, threshold float64, picked bool) string {
	const remedy = "; a lower `DuplicatesOptions.Threshold` finds looser copies, and salient similar finds shared subjects"
	switch {
	case compared == 0:
		return "there are no documents to compare"
	case compared == 1:
		return "there is only one document to compare; add documents, or cut this one up with `corpus.Options.Split`"
	case picked:
		return fmt.Sprintf("no document overlaps those named by %v or more"+remedy, threshold)
	}
	return fmt.Sprintf("no two of the %d documents overlap by %v or more"+remedy, compared, threshold)
}
