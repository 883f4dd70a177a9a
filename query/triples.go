package query

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/overlap"
)

// tripleSets returns each unit's distinct word triples, and how many units are
// too short to have any. It leaves a set empty if too many of its triples occur
// nowhere else, as in nearly all texts, which a rough count of them all shows.
func (v *view) tripleSets(ctx context.Context, threshold float64) (sets [][]uint64, short int, err error) {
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
	var tooShort atomic.Int64
	sets = make([][]uint64, v.len())
	triplers := slices.Repeat([]tripler{{view: v, hashes: words}}, parallel.Workers())
	err = inRuns(ctx, len(triplers), len(sets), func(worker, unit int) {
		triples, repeated := triplers[worker].read(unit), 0
		for _, triple := range triples {
			word, bit := slot(triple)
			repeated += int(kernel.One(*word&(bit<<1) != 0))
		}
		if len(triples) == 0 {
			tooShort.Add(1)
		} else if overlap.Reaches(repeated, len(triples), threshold) {
			slices.Sort(triples)
			sets[unit] = slices.Clone(slices.Compact(triples))
		}
	})
	return sets, int(tooShort.Load()), err
}

// wordHashes returns a hash of the word that each of a segment's forms stands for.
func (c *Corpus) wordHashes(s *segment.Segment) []uint64 {
	s.ReadAhead()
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
