// Package shingles finds near copies among documents. A document is taken as the
// set of its shingles, which are its runs of three words (Broder, 1997), and two
// are near copies if their sets overlap enough.
package shingles

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/scope"
)

// ShortText is the number of words below which texts are the same by chance.
const ShortText = 10

// Duplicates returns the groups of units that overlaps of threshold or more
// connect, and how many units were too short to compare.
func Duplicates(
	ctx context.Context, sc *scope.Scope, a *analysis.Analyzer, threshold float64,
) (groups [][]Member, short int, err error) {
	sets, short, err := shingleSets(ctx, sc, a, threshold)
	if err != nil {
		return nil, 0, err
	}
	groups, err = Groups(ctx, sets, threshold)
	return groups, short, err
}

// shingleSets returns each unit's distinct shingles, and how many units are too short
// to have any. It leaves a set empty if too many of its shingles occur nowhere else
// for it to be a copy, which is so for nearly all texts.
func shingleSets(ctx context.Context, sc *scope.Scope, a *analysis.Analyzer, threshold float64) ([][]uint64, int, error) {
	segs := sc.Index().Segments()
	hashes := parallel.Map(len(segs), func(seg int) []uint64 { return WordHashes(segs[seg], a) })
	readers := slices.Repeat([]reader{{scope: sc, hashes: hashes}}, parallel.Workers())
	repeats := newRepeatFilter(sc.Words())
	err := parallel.Each(ctx, 1, sc.Len(), func(_, unit int) { repeats.add(readers[0].read(unit)) })
	if err != nil {
		return nil, 0, err
	}
	var short atomic.Int64
	sets := make([][]uint64, sc.Len())
	err = parallel.Each(ctx, len(readers), len(sets), func(worker, unit int) {
		shingles := readers[worker].read(unit)
		if len(shingles) == 0 {
			short.Add(1)
		} else if reaches(repeats.count(shingles), len(shingles), threshold) {
			slices.Sort(shingles)
			sets[unit] = slices.Clone(slices.Compact(shingles))
		}
	})
	return sets, int(short.Load()), err
}

// A repeatFilter tells whether a shingle may occur more than once. Like a Bloom
// filter, it can err only by saying yes. Each slot has one bit for having been met,
// and another for having been met again.
type repeatFilter struct {
	slots []uint64
	shift int // leaves the bits of a shingle that choose its slot
}

func newRepeatFilter(words int64) repeatFilter {
	width := min(bits.Len64(uint64(words))+3, 32)
	return repeatFilter{make([]uint64, 1<<width/32+1), 64 - width}
}

func (f repeatFilter) slot(shingle uint64) (word *uint64, met uint64) {
	at := shingle >> f.shift
	return &f.slots[at/32], 1 << (at % 32 * 2)
}

func (f repeatFilter) add(shingles []uint64) {
	for _, shingle := range shingles {
		word, met := f.slot(shingle)
		again := (*word & met) << 1
		*word |= met | again
	}
}

// count returns how many of shingles may have been met more than once.
func (f repeatFilter) count(shingles []uint64) (n int) {
	for _, shingle := range shingles {
		word, met := f.slot(shingle)
		n += int(kernel.One(*word&(met<<1) != 0))
	}
	return n
}

// WordHashes returns a hash of the word that each of a segment's forms stands for.
func WordHashes(s *segment.Segment, a *analysis.Analyzer) []uint64 {
	s.ReadAhead()
	hashes := make([]uint64, s.FormCount())
	for form := uint32(segment.FirstForm); int(form) < len(hashes); form++ {
		hash := uint64(math.MaxUint64)
		for _, b := range []byte(a.Normalize(s.Form(form))) {
			hash = mix(hash ^ uint64(b))
		}
		hashes[form] = hash
	}
	return hashes
}

// mix mixes the bits of x. No two numbers give the same result.
func mix(x uint64) uint64 {
	x *= 0x9e3779b97f4a7c15
	return x ^ x>>32
}

// A reader reads units as the hashes of their shingles. It is for one goroutine.
type reader struct {
	scope    *scope.Scope
	hashes   [][]uint64 // by segment and form
	forms    []uint32
	shingles []uint64
}

// read returns a unit's shingles, with repeats, or none if it is a short text. No
// shingle runs from a title into its body, or from one member into the next.
func (r *reader) read(unit int) []uint64 {
	ix := r.scope.Index()
	shingles, words := r.shingles[:0], 0
	for doc := range r.scope.Members(unit) {
		seg, local := ix.Locate(doc)
		s, hashes := ix.Segments()[seg], r.hashes[seg]
		start, end := s.Span(local)
		r.forms = s.Forms(r.forms, start, end)
		var lastWord, lastPair uint64
		run := 0
		for _, form := range r.forms {
			if form < segment.FirstForm {
				run = 0
				continue
			}
			run++
			words++
			if run >= 3 {
				shingles = append(shingles, mix(lastPair+hashes[form]))
			}
			lastPair = mix(lastWord + hashes[form])
			lastWord = mix(hashes[form])
		}
	}
	r.shingles = shingles
	if words < ShortText {
		return nil
	}
	return shingles
}
