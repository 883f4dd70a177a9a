package query

import (
	"context"
	"math"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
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

// A KeyTerm is a term, and how much more the target uses it than the others do.
type KeyTerm struct {
	Term              string // as the corpus most often writes it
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
func (c *Corpus) Compare(ctx context.Context, o CompareOptions) (result *Comparison, err error) {
	if o.Limit < 0 {
		return nil, Usagef("the number of terms is %d; give 1 or more, or 0 for all", o.Limit)
	}
	result = &Comparison{}
	result.Formula = "g2 = Dunning's G² over all four cells, negative where the target uses a term less; log_ratio = log2 of the ratio of its shares, with 0.5 for a count of 0"
	return result, c.ix.Guard(func() error {
		sides, err := c.kept.sides(ctx, o, result)
		if err != nil {
			return err
		}
		u, err := c.kept.usageFor(ctx, !o.DropStopWords)
		if err != nil {
			return err
		}
		tallies, err := u.tallySides(ctx, sides, result)
		if err != nil {
			return err
		}
		for _, side := range []Side{result.Target, result.Other} {
			if side.Length == 0 {
				return Usagef("there is nothing to compare: %s has no terms", side.Name)
			}
		}
		return u.keyTerms(ctx, tallies, o.Limit, result)
	})
}

// A sideTally counts a term on one side.
type sideTally struct {
	count      int64
	most       uint32 // its highest count in one unit
	docs, unit uint32 // and which unit that is
}

func (t *sideTally) add(other sideTally) {
	t.count, t.docs = t.count+other.count, t.docs+other.docs
	if other.most > t.most {
		t.most, t.unit = other.most, other.unit
	}
}

// tallySides counts each term on each side, and fills in the sides' sizes. A
// group with members on both sides counts on each.
func (u *usage) tallySides(ctx context.Context, sides [2]bitset, result *Comparison) ([2][]sideTally, error) {
	var tallies [2][]sideTally
	workers := make([][]sideTally, parallel.Workers())
	for i, side := range []*Side{&result.Target, &result.Other} {
		in := newBitset(u.len())
		for doc := range sides[i].all() {
			in.add(uint32(u.unitFor(int(doc))))
		}
		units := slices.Collect(in.all())
		if err := u.eachUnit(ctx, len(workers), len(units), func(worker int, k *counter, j int) {
			if workers[worker] == nil {
				workers[worker] = make([]sideTally, u.size())
			}
			u.tallyUnit(k, units[j], sides[i], workers[worker])
		}); err != nil {
			return tallies, err
		}
		for w, counted := range workers {
			if workers[w] = nil; tallies[i] == nil {
				tallies[i] = counted
				continue
			}
			for term := range counted {
				tallies[i][term].add(counted[term])
			}
		}
		side.Docs = len(units)
		for term := range tallies[i] {
			if u.counts(uint32(term)) {
				side.Length += tallies[i][term].count
			}
		}
	}
	return tallies, nil
}

// counts reports whether a number stands for a term, pruned or not.
func (u *usage) counts(term uint32) bool {
	return term >= u.vocabulary.FirstTerm || term > 0 && u.fold != nil && u.fold[term] == term
}

func (u *usage) tallyUnit(k *counter, unit uint32, side bitset, tallies []sideTally) {
	terms := k.vector.terms[:0]
	for doc := range u.members(int(unit)) {
		if side.has(uint32(doc)) {
			k.readDoc(doc)
			terms = k.tally(terms, k.terms)
		}
	}
	seen := k.seen
	for _, word := range terms {
		if int(word) >= len(u.fold) || u.fold[word] == word {
			continue
		}
		term := u.fold[word]
		if seen[term] == 0 {
			terms = append(terms, term)
		}
		seen[term], seen[word] = seen[term]+seen[word], 0
	}
	for _, term := range terms {
		count := seen[term]
		seen[term] = 0
		tallies[term].add(sideTally{int64(count), count, kernel.One(count > 0), unit})
	}
	k.vector.terms = terms
}

// keyTerms fills in the rows of a comparison.
func (u *usage) keyTerms(ctx context.Context, tallies [2][]sideTally, limit int, result *Comparison) error {
	sides, scores := [2]Side{result.Target, result.Other}, make([]float64, u.size())
	var favoured [2][]uint32
	known := map[[2]int64]float64{} // most terms are rare, and share their counts
	for term := range u.size() {
		counts := [2]int64{tallies[0][term].count, tallies[1][term].count}
		if counts == [2]int64{} || !u.counts(term) || u.pruned != nil && u.pruned.has(term) {
			continue
		}
		score, ok := known[counts]
		if !ok {
			score = g2(counts[0], counts[1], sides[0].Length, sides[1].Length)
			known[counts] = score
		}
		scores[term], favoured[kernel.One(score < 0)] = score, append(favoured[kernel.One(score < 0)], term)
	}
	limits := [2]int{len(favoured[0]), len(favoured[1])}
	if result.Total = limits[0] + limits[1]; limit > 0 && limit < result.Total {
		limits[0] = min(limits[0], max((limit+1)/2, limit-limits[1]))
		limits[1] = limit - limits[0]
	}
	for i, terms := range favoured {
		if limits[i] == 0 {
			continue
		}
		top, err := u.top(ctx, terms, limits[i], func(term uint32) float64 { return math.Abs(scores[term]) })
		if err != nil {
			return err
		}
		for _, t := range top {
			a, b := tallies[0][t.term], tallies[1][t.term]
			row := KeyTerm{Term: t.name, Count: a.count, OtherCount: b.count, Docs: int(a.docs), OtherDocs: int(b.docs), G2: scores[t.term]}
			row.LogRatio = math.Log2(max(float64(a.count), 0.5) * float64(sides[1].Length) / (max(float64(b.count), 0.5) * float64(sides[0].Length)))
			// Of two documents, one nearly always has over half.
			if more := tallies[i][t.term]; float64(more.most) > float64(more.count)*max(0.5, 1.5/float64(sides[i].Docs)) {
				row.Mostly = u.ref(int(more.unit)).ID
			}
			result.Rows = append(result.Rows, row)
		}
	}
	slices.SortFunc(result.Rows, func(a, b KeyTerm) int { return byScore(a.G2, b.G2, a.Term, b.Term) })
	return nil
}

// g2 returns Dunning's G² for a in m terms against b in n, negative if the
// first share is the lower.
func g2(a, b, m, n int64) float64 {
	cell := func(count, row, column int64) float64 {
		if count == 0 {
			return 0
		}
		// Where the cell is nearly as expected, log1p keeps the digits that log would lose.
		expected := float64(row) * float64(column)
		return float64(count) * math.Log1p((float64(count)*float64(m+n)-expected)/expected)
	}
	sum := max(0, 2*((cell(a, a+b, m)+cell(b, a+b, n))+(cell(m-a, m+n-a-b, m)+cell(n-b, m+n-a-b, n))))
	if sum > 0 && float64(a)*float64(n) < float64(b)*float64(m) {
		return -sum
	}
	return sum
}
