// Package keyness finds the terms that one set of documents uses more than another.
package keyness

import (
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/topk"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A Tally counts one term on one side.
type Tally struct {
	Count int64
	Units uint32
	// Most is its highest count in one unit, and Unit which unit that is.
	Most, Unit uint32
}

func (t *Tally) add(other Tally) {
	t.Count += other.Count
	t.Units += other.Units
	if other.Most > t.Most {
		t.Most, t.Unit = other.Most, other.Unit
	}
}

// A Side is one of the two sets of documents.
type Side struct {
	// Units counts those with a member on this side, and Length the terms of those members.
	Units   int
	Length  int64
	Tallies []Tally // by term

	spellings vectors.Source
}

// Count counts each term in some documents of the index.
func Count(ctx context.Context, u *vectors.Usage, docs bitset.Set) (*Side, error) {
	st := u.Stats
	units := st.Scope.UnitsWith(docs.All()).Ints()
	parts, err := vectors.Each(ctx, st, len(units), func(k *vectors.Counter, part *[]Tally, i int) {
		if *part == nil {
			*part = make([]Tally, st.Size())
		}
		tallies := *part
		u.Count(k, units[i], docs, func(term, count uint32) {
			tallies[term].add(Tally{Count: int64(count), Units: 1, Most: count, Unit: uint32(units[i])})
		})
	})
	if err != nil || len(parts) == 0 {
		return &Side{}, err
	}
	side := &Side{Units: len(units), Tallies: *parts[0], spellings: u.Among(docs)}
	for _, part := range parts[1:] {
		for term, tally := range *part {
			side.Tallies[term].add(tally)
		}
	}
	for _, tally := range side.Tallies {
		side.Length += tally.Count
	}
	return side, nil
}

// Top returns the key terms with their G², from the target's to the other side's,
// and how many there are in all. If limit is above 0, each side gets half of it.
func Top(ctx context.Context, u *vectors.Usage, target, other *Side, limit int) (top []vectors.Ranked, total int, err error) {
	scores := make([]float64, u.Stats.Size())
	known := map[[2]int64]float64{} // most terms are rare, and so have the same counts as others
	var more, less []uint32
	for term := range u.Stats.Size() {
		counts := [2]int64{target.Tallies[term].Count, other.Tallies[term].Count}
		if counts == [2]int64{} || !u.IsListed(term) {
			continue
		}
		score, ok := known[counts]
		if !ok {
			score = G2(counts[0], counts[1], target.Length, other.Length)
			known[counts] = score
		}
		scores[term] = score
		if score >= 0 {
			more = append(more, term)
		} else {
			less = append(less, term)
		}
	}
	total = len(more) + len(less)
	limits := [2]int{len(more), len(less)}
	if limit > 0 && limit < total { // a side with too few leaves its share to the other
		limits[0] = min(len(more), max((limit+1)/2, limit-len(less)))
		limits[1] = limit - limits[0]
	}
	for i, terms := range [2][]uint32{more, less} {
		if limits[i] == 0 {
			continue
		}
		size := func(term uint32) float64 { return math.Abs(scores[term]) }
		ranked, err := u.Top(ctx, terms, limits[i], size, target.spellings, other.spellings)
		if err != nil {
			return nil, 0, err
		}
		top = append(top, ranked...)
	}
	for i := range top {
		top[i].Score = scores[top[i].Term]
	}
	slices.SortFunc(top, func(a, b vectors.Ranked) int { return topk.ByScore(a.Score, b.Score, a.Label, b.Label) })
	return top, total, nil
}

// G2 returns the log-likelihood ratio (Dunning, 1993) of a occurrences among m terms
// against b among n. It is negative if the first share is the lower.
func G2(a, b, m, n int64) float64 {
	cell := func(count, row, column int64) float64 {
		if count == 0 {
			return 0
		}
		// Where the cell is nearly as expected, log1p keeps the digits that log would lose.
		expected := float64(row) * float64(column)
		return float64(count) * math.Log1p((float64(count)*float64(m+n)-expected)/expected)
	}
	term := cell(a, a+b, m) + cell(b, a+b, n)
	others := cell(m-a, m+n-a-b, m) + cell(n-b, m+n-a-b, n)
	g2 := max(0, 2*(term+others))
	if g2 > 0 && float64(a)*float64(n) < float64(b)*float64(m) {
		return -g2
	}
	return g2
}

// LogRatio returns log2 of the ratio of those two shares. A count of 0 is taken as a half.
func LogRatio(a, b, m, n int64) float64 {
	return math.Log2(max(float64(a), 0.5) * float64(n) / (max(float64(b), 0.5) * float64(m)))
}
