// Package keyness finds the terms that one set of documents uses more than another.
package keyness

import (
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/query/internal/bitset"
	"github.com/salient-search/salient/query/internal/dispersion"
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
	Tallies []Tally   // by term
	DP      []float64 // by term, if it was asked for

	spellings vectors.Source
}

// Count counts each term in some documents of the index. withDP has it work out their
// dispersion in the same pass.
func Count(ctx context.Context, u *vectors.Usage, docs bitset.Set, withDP bool) (*Side, error) {
	type part struct {
		tallies   []Tally
		surpluses dispersion.Surpluses
	}
	st := u.Stats
	var spread *dispersion.Spread
	if withDP {
		totals, err := u.TotalsAmong(ctx, docs)
		if err != nil {
			return nil, err
		}
		spread = dispersion.NewSpread(st.Scope, docs, totals)
	}
	units := st.Scope.UnitsWith(docs.All()).Ints()
	parts, err := vectors.Each(ctx, st, len(units), func(k *vectors.Counter, p *part, i int) {
		if p.tallies == nil {
			p.tallies, p.surpluses = make([]Tally, st.Size()), make(dispersion.Surpluses, st.Size())
		}
		words := st.Scope.UnitWords(units[i], docs)
		u.Count(k, units[i], docs, func(term, count uint32) {
			p.tallies[term].add(Tally{Count: int64(count), Units: 1, Most: count, Unit: uint32(units[i])})
			if withDP {
				spread.Add(p.surpluses, term, count, words)
			}
		})
	})
	if err != nil || len(parts) == 0 {
		return &Side{}, err
	}
	side := &Side{Units: len(units), Tallies: parts[0].tallies, spellings: u.Among(docs)}
	surpluses := []dispersion.Surpluses{parts[0].surpluses}
	for _, p := range parts[1:] {
		surpluses = append(surpluses, p.surpluses)
		for term, tally := range p.tallies {
			side.Tallies[term].add(tally)
		}
	}
	if withDP {
		side.DP = spread.DP(surpluses)
	}
	for _, tally := range side.Tallies {
		side.Length += tally.Count
	}
	return side, nil
}

// SideOf returns the side that has the given count of each term, and is not divided into units.
func SideOf(u *vectors.Usage, counts []int64, spellings vectors.Source) *Side {
	side := &Side{Tallies: make([]Tally, len(counts)), spellings: spellings}
	for term, count := range counts {
		if u.IsTerm(uint32(term)) {
			side.Tallies[term].Count = count
			side.Length += count
		}
	}
	return side
}

// Keys are the terms of two sides, each with the side that uses it more.
type Keys struct {
	usage         *vectors.Usage
	target, other *Side
	g2            []float64 // by term
	more, less    []uint32  // the terms that the target uses more, and less
}

// Compare scores the terms that either side has at least minCount times, and at least once.
func Compare(u *vectors.Usage, target, other *Side, minCount int64) *Keys {
	k := &Keys{usage: u, target: target, other: other, g2: make([]float64, u.Stats.Size())}
	known := map[[2]int64]float64{} // most terms are rare, and so have the same counts as others
	for term := range u.Stats.Size() {
		counts := [2]int64{target.Tallies[term].Count, other.Tallies[term].Count}
		if max(counts[0], counts[1]) < max(minCount, 1) || !u.IsListed(term) {
			continue
		}
		score, ok := known[counts]
		if !ok {
			score = G2(counts[0], counts[1], target.Length, other.Length)
			known[counts] = score
		}
		k.g2[term] = score
		if score >= 0 {
			k.more = append(k.more, term)
		} else {
			k.less = append(k.less, term)
		}
	}
	return k
}

// Len returns the number of terms.
func (k *Keys) Len() int { return len(k.more) + len(k.less) }

// G2 returns a term's G², which is negative if the target uses it less.
func (k *Keys) G2(term uint32) float64 { return k.g2[term] }

// LogRatio returns a term's log ratio.
func (k *Keys) LogRatio(term uint32) float64 {
	return LogRatio(k.target.Tallies[term].Count, k.other.Tallies[term].Count, k.target.Length, k.other.Length)
}

// Top returns the target's terms and then the other side's, each from the greatest strength.
// If limit is above 0, each side gets half of it.
func (k *Keys) Top(ctx context.Context, limit int, strength func(term uint32) float64) (top []vectors.Ranked, err error) {
	limits := [2]int{len(k.more), len(k.less)}
	if limit > 0 && limit < k.Len() { // a side with too few leaves its share to the other
		limits[0] = min(len(k.more), max((limit+1)/2, limit-len(k.less)))
		limits[1] = limit - limits[0]
	}
	for i, terms := range [2][]uint32{k.more, k.less} {
		if limits[i] == 0 {
			continue
		}
		ranked, err := k.usage.Top(ctx, terms, limits[i], strength, k.target.spellings, k.other.spellings)
		if err != nil {
			return nil, err
		}
		top = append(top, ranked...)
	}
	return top, nil
}

// Descending sorts terms from the highest score to the lowest, and ties by their labels.
func Descending(top []vectors.Ranked, score func(term uint32) float64) []vectors.Ranked {
	for i := range top {
		top[i].Score = score(top[i].Term)
	}
	slices.SortFunc(top, vectors.CompareRanked)
	return top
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
