package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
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
		return nil, usagef("the threshold is %v; give a share above 0 and up to 1, such as %v", threshold, DefaultThreshold)
	}
	result := &Ranking[[]Duplicate]{Formula: fmt.Sprintf("the highest overlap with another document: the word triples in both/those in either, if %v or more", threshold)}
	err := c.ix.Guard(func() error {
		v := c.kept
		picked, err := v.pick(o.Docs)
		if err != nil {
			return err
		}
		sets, short := v.tripleSets(ctx, threshold)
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
			result.Notes = append(result.Notes, fmt.Sprintf("left out %s of under %d words", plural(short, "document"), shortText))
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
	const remedy = "; a lower --threshold finds looser copies, and salient similar finds shared subjects"
	switch {
	case compared == 0:
		return "there are no documents to compare"
	case compared == 1:
		return "there is only one document to compare; add documents, or cut this one up with --split"
	case picked:
		return fmt.Sprintf("no document overlaps those named by %v or more"+remedy, threshold)
	}
	return fmt.Sprintf("no two of the %d documents overlap by %v or more"+remedy, compared, threshold)
}

// tripleSets returns each unit's distinct word triples, and how many units are
// too short to have any. It leaves a set empty if too many of its triples occur
// nowhere else, as in nearly all texts, which a rough count of them all shows.
func (v *view) tripleSets(ctx context.Context, threshold float64) (sets [][]uint64, short int) {
	words := parallel.Map(len(v.ix.Segments()), func(seg int) []uint64 { return v.wordHashes(v.ix.Segments()[seg]) })
	// A slot has one bit for having been met, and another for having been met again.
	width := min(bits.Len64(uint64(v.words()))+3, 32)
	met := make([]uint64, 1<<width/32+1)
	slot := func(triple uint64) (*uint64, uint64) {
		at := triple >> (64 - width)
		return &met[at/32], 1 << (at % 32 * 2)
	}
	first := tripler{view: v, hashes: words}
	for unit := 0; unit < v.len() && (unit%64 != 0 || ctx.Err() == nil); unit++ {
		for _, triple := range first.read(unit) {
			word, bit := slot(triple)
			*word |= *word&bit<<1 | bit
		}
	}
	const step = 64
	var tooShort atomic.Int64
	sets = make([][]uint64, v.len())
	triplers := slices.Repeat([]tripler{{view: v, hashes: words}}, parallel.Workers())
	parallel.For(len(triplers), (len(sets)+step-1)/step, func(worker, run int) {
		for unit := run * step; unit < min(len(sets), (run+1)*step) && ctx.Err() == nil; unit++ {
			triples, repeated := triplers[worker].read(unit), 0
			for _, triple := range triples {
				word, bit := slot(triple)
				repeated += int(one(*word&(bit<<1) != 0))
			}
			if len(triples) == 0 {
				tooShort.Add(1)
			} else if overlap.Reaches(repeated, len(triples), threshold) {
				slices.Sort(triples)
				sets[unit] = slices.Clone(slices.Compact(triples))
			}
		}
	})
	return sets, int(tooShort.Load())
}

// wordHashes returns a hash of the word that each of a segment's forms stands for.
func (c *Corpus) wordHashes(s *segment.Segment) []uint64 {
	s.Prefetch()
	hashes := make([]uint64, s.FormCount())
	for form := uint32(segment.FirstForm); int(form) < len(hashes); form++ {
		hash := uint64(math.MaxUint64)
		for _, b := range []byte(c.analyzer.Normalize(s.Form(form))) {
			hash = stir(hash ^ uint64(b))
		}
		hashes[form] = hash
	}
	return hashes
}

// stir mixes the bits of x. No two numbers give the same result.
func stir(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return x ^ x>>32
}

// A tripler reads units as hashes of their word triples. It is for one goroutine.
type tripler struct {
	*view
	hashes  [][]uint64 // by segment and form
	forms   []uint32
	triples []uint64
}

// read returns a unit's triples, repeats too, or none if it is a short text.
// No triple runs from a title into its body, or from one member into the next.
func (t *tripler) read(unit int) []uint64 {
	triples, words := t.triples[:0], 0
	for doc := range t.members(unit) {
		seg, local := t.ix.Locate(doc)
		s, hashes := t.ix.Segments()[seg], t.hashes[seg]
		start, end := s.Span(local)
		t.forms = s.Forms(t.forms, start, end)
		var last, pair uint64 // hashes of the last word, and of the last two
		run := 0
		for _, form := range t.forms {
			if form < segment.FirstForm {
				run = 0
				continue
			}
			if run++; run >= 3 {
				triples = append(triples, stir(pair+hashes[form]))
			}
			last, pair = stir(hashes[form]), stir(last+hashes[form])
			words++
		}
	}
	if t.triples = triples; words < shortText {
		return nil
	}
	return triples
}
