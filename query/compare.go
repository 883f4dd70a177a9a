package query

import (
	"cmp"
	"context"

	"github.com/salient-search/salient/query/internal/keyness"
	"github.com/salient-search/salient/query/internal/vectors"
)

// CompareOptions say what to compare. With no target there have to be just two
// documents or groups, and the first is the target.
type CompareOptions struct {
	// The target is the kept documents that meet every condition in Target,
	// match the query TargetMatching, and are among Docs, as in TermsOptions.
	Target         []string
	TargetMatching string
	Docs           []string
	// Against has conditions that the others have to meet.
	Against []string
	// DropStopWords applies the stop list. Otherwise it is set aside, as
	// function words say much about style and stance.
	DropStopWords bool
	// Dispersion works out each term's DP on both sides.
	Dispersion bool
	// Sort is "g2" (the default) or "log_ratio", which list the terms at either extreme from
	// the highest to the lowest. Or it is "dp", which implies Dispersion, and lists the
	// target's terms and then the other side's, each from the most evenly spread there.
	Sort string
	// Limit is how many terms, half from each side, or 0 for all.
	Limit int
}

func (o CompareOptions) check() error {
	return cmp.Or(checkOrder(o.Sort, "g2", "log_ratio", "dp"), notNegative("`CompareOptions.Limit`", o.Limit))
}

// A KeyTerm is a term, and how much more the target uses it than the others do.
type KeyTerm struct {
	Term              string // its label: see [LabelParts]
	Count, OtherCount int64
	Docs, OtherDocs   int
	// G2 and LogRatio are negative if the target uses it less.
	G2, LogRatio float64
	// DP and OtherDP are as in VocabTerm, over each side's documents or groups. They are 0
	// unless they were asked for, and where the count is 0.
	DP, OtherDP float64
	// Mostly, if not empty, is the id of the one document or group that has most
	// of its uses on the side that favours it.
	Mostly string
}

// A Side is the target of a comparison, or what it is compared with.
type Side struct {
	Name string
	// Docs counts documents or groups, and Length their terms.
	Docs   int
	Length int64
}

// A Comparison lists key terms, in the order of CompareOptions.Sort.
type Comparison struct {
	Ranking[KeyTerm]
	Target, Other Side
}

// Compare lists the terms that set some documents apart from others.
func (c *Corpus) Compare(ctx context.Context, o CompareOptions) (*Comparison, error) {
	return answer(ctx, c, o, func() (*Comparison, error) {
		chosen, notes, err := c.chooseSides(ctx, o)
		if err != nil {
			return nil, err
		}
		usage, err := c.space.Usage(ctx, !o.DropStopWords)
		if err != nil {
			return nil, err
		}
		var counted [2]*keyness.Side
		var sides [2]Side
		for i, side := range chosen {
			counted[i], err = keyness.Count(ctx, usage, side.docs, o.Dispersion || o.Sort == "dp")
			if err != nil {
				return nil, err
			}
			if counted[i].Length == 0 {
				return nil, Usagef("there is nothing to compare: %s has no terms", side.name())
			}
			sides[i] = Side{Name: side.name(), Docs: counted[i].Units, Length: counted[i].Length}
		}
		keys := keyness.Compare(usage, counted[0], counted[1], 1)
		top, err := topKeys(ctx, keys, counted, o)
		result := &Comparison{Target: sides[0], Other: sides[1]}
		result.Total, result.Notes = keys.Len(), notes
		result.Formula = "g2 = Dunning's G² over all four cells, negative where the target uses a term less; " +
			"log_ratio = log2 of the ratio of its shares, with 0.5 for a count of 0"
		for _, t := range top {
			result.Rows = append(result.Rows, c.keyTerm(t, keys, counted[0], counted[1]))
		}
		return result, err
	})
}

// topKeys chooses and orders the terms. Whatever the order, the sign of G² says whose a term is.
func topKeys(ctx context.Context, keys *keyness.Keys, sides [2]*keyness.Side, o CompareOptions) ([]vectors.Ranked, error) {
	if o.Sort == "dp" {
		return keys.Top(ctx, o.Limit, func(term uint32) float64 {
			if keys.G2(term) < 0 {
				return -sides[1].DP[term]
			}
			return -sides[0].DP[term]
		})
	}
	score := keys.G2
	if o.Sort == "log_ratio" {
		score = keys.LogRatio
	}
	top, err := keys.Top(ctx, o.Limit, func(term uint32) float64 {
		if keys.G2(term) < 0 {
			return -score(term)
		}
		return score(term)
	})
	return keyness.Descending(top, score), err
}

func (c *Corpus) keyTerm(t vectors.Ranked, keys *keyness.Keys, target, other *keyness.Side) KeyTerm {
	a, b := target.Tallies[t.Term], other.Tallies[t.Term]
	row := KeyTerm{
		Term: t.Label, Count: a.Count, OtherCount: b.Count, Docs: int(a.Units), OtherDocs: int(b.Units),
		G2: keys.G2(t.Term), LogRatio: keys.LogRatio(t.Term),
	}
	if target.DP != nil {
		row.DP, row.OtherDP = target.DP[t.Term], other.DP[t.Term]
	}
	favoured, tally := target, a
	if row.G2 < 0 {
		favoured, tally = other, b
	}
	// Of two documents, one nearly always has over half, so few documents must be more uneven.
	share := max(0.5, 1.5/float64(favoured.Units))
	if float64(tally.Most) > float64(tally.Count)*share {
		row.Mostly = c.kept.ID(int(tally.Unit))
	}
	return row
}
