package query

import (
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
	// Limit is how many terms, half from each side, or 0 for all.
	Limit int
}

func (o CompareOptions) check() error { return notNegative("`CompareOptions.Limit`", o.Limit) }

// A KeyTerm is a term, and how much more the target uses it than the others do.
type KeyTerm struct {
	Term              string // its label: see [LabelParts]
	Count, OtherCount int64
	Docs, OtherDocs   int
	// G2 and LogRatio are negative if the target uses it less.
	G2, LogRatio float64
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

// A Comparison lists key terms, from the highest G² to the lowest.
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
			counted[i], err = keyness.Count(ctx, usage, side.docs)
			if err != nil {
				return nil, err
			}
			if counted[i].Length == 0 {
				return nil, Usagef("there is nothing to compare: %s has no terms", side.name())
			}
			sides[i] = Side{Name: side.name(), Docs: counted[i].Units, Length: counted[i].Length}
		}
		top, total, err := keyness.Top(ctx, usage, counted[0], counted[1], o.Limit)
		result := &Comparison{Target: sides[0], Other: sides[1]}
		result.Total, result.Notes = total, notes
		result.Formula = "g2 = Dunning's G² over all four cells, negative where the target uses a term less; " +
			"log_ratio = log2 of the ratio of its shares, with 0.5 for a count of 0"
		for _, t := range top {
			result.Rows = append(result.Rows, c.keyTerm(t, counted[0], counted[1]))
		}
		return result, err
	})
}

func (c *Corpus) keyTerm(t vectors.Ranked, target, other *keyness.Side) KeyTerm {
	a, b := target.Tallies[t.Term], other.Tallies[t.Term]
	row := KeyTerm{
		Term: t.Label, Count: a.Count, OtherCount: b.Count, Docs: int(a.Units), OtherDocs: int(b.Units),
		G2: t.Score, LogRatio: keyness.LogRatio(a.Count, b.Count, target.Length, other.Length),
	}
	favoured, tally := target, a
	if t.Score < 0 {
		favoured, tally = other, b
	}
	// Of two documents, one nearly always has over half, so few documents must be more uneven.
	share := max(0.5, 1.5/float64(favoured.Units))
	if float64(tally.Most) > float64(tally.Count)*share {
		row.Mostly = c.kept.ID(int(tally.Unit))
	}
	return row
}
