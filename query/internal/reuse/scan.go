package reuse

import (
	"cmp"
	"context"
	"slices"

	"github.com/salient-search/salient/index/kernel"
)

const (
	// Most seeds meet by chance. A seed is aligned only if, within probeWords
	// words on each side, the two texts have probePairs more pairs of
	// neighbouring words in about the same places.
	probeWords = 16
	probePairs = 4
	// fullDrop lets an alignment cross 12 added words, or 24 changed ones.
	fullDrop = 24
	// minPiece is the score of the least alignment that can be part of a passage.
	minPiece = 14
	// maxGap is the most words that may be left out of a quotation, or put into it.
	maxGap = 100
	// maxSources is how many sources are tried for the same words.
	maxSources = 6
)

// A scanner finds what one text after another borrows. It is for one goroutine.
type scanner struct {
	seeds    *seedTable
	minWords int

	pieces []Passage // the alignments found in the text so far
	open   []Passage // those of them that reach the seed in hand
	tried  Passage   // the last seed that was probed

	batch     batch
	a, b      []uint32
	covered   []bool
	wavefront wavefront
}

// scan returns the passages that a text borrows, in order.
func (s *scanner) scan(ctx context.Context, text int) []Passage {
	s.pieces, s.open = s.pieces[:0], s.open[:0]
	s.tried = Passage{}
	for start := 0; start < s.seeds.Texts[text].Words; start += batchWords {
		if ctx.Err() != nil {
			return nil
		}
		for _, seed := range s.seeds.read(&s.batch, text, start, repeatedSeeds) {
			source, at, ok := s.seeds.source(text, seed)
			if ok {
				s.try(ctx, Passage{Copy: s.seedSpan(text, seed.at), Source: s.seedSpan(source, at)})
			}
		}
	}
	passages := slices.DeleteFunc(join(s.pieces), func(p Passage) bool { return !p.reaches(s.minWords) })
	return s.bestSources(passages, s.seeds.Texts[text].Words)
}

func (s *scanner) seedSpan(text, at int) Span {
	return Span{int32(text), int32(at), int32(at + s.seeds.length)}
}

// reaches reports whether a passage is long enough, and too close to be chance.
// It must have minWords words in common, or else score as a passage of that
// length would with a fifth of its words changed.
func (p Passage) reaches(minWords int) bool {
	least := 2*minWords - editCost*minWords/5
	return p.Common() >= minWords || p.Words() >= minWords && p.points() >= least
}

// try aligns the texts around a seed that they share, unless that has been done.
func (s *scanner) try(ctx context.Context, hit Passage) {
	s.open = slices.DeleteFunc(s.open, func(p Passage) bool { return p.Copy.End < hit.Copy.End })
	known := slices.ContainsFunc(s.open, func(p Passage) bool { return p.Source.Text == hit.Source.Text })
	// The next seed along the same diagonal has almost the same words around it.
	repeated := hit.Source.Text == s.tried.Source.Text &&
		hit.Copy.Start == s.tried.Copy.Start+1 && hit.Source.Start == s.tried.Source.Start+1
	if known || repeated || len(s.open) >= maxSources {
		return
	}
	s.tried = hit
	if !s.promising(hit) || ctx.Err() != nil {
		return
	}
	left, right := s.extend(hit, backwards), s.extend(hit, forwards)
	piece := Passage{
		Copy:   Span{hit.Copy.Text, hit.Copy.Start - int32(left.a), hit.Copy.Start + int32(right.a)},
		Source: Span{hit.Source.Text, hit.Source.Start - int32(left.b), hit.Source.Start + int32(right.b)},
		Edits:  int32(left.edits + right.edits),
	}
	s.open = append(s.open, piece)
	if piece.points() >= minPiece || piece.reaches(s.minWords) {
		s.pieces = append(s.pieces, piece)
	}
}

// promising reports whether the words around a seed are alike enough to align.
func (s *scanner) promising(hit Passage) bool {
	const slack = 4 // how far a pair may have moved
	copied, source := s.around(hit.Copy), s.around(hit.Source)
	a := s.batch.words[int(copied.Start)-s.batch.start:][:copied.Len()]
	s.b = s.seeds.Read(s.b, int(source.Text), int(source.Start), int(source.End))
	b := s.b
	shift := int(hit.Copy.Start-copied.Start) - int(hit.Source.Start-source.Start)
	// last has, by a pair's hash, where it last ends in a. Adding far keeps the
	// 0 of an absent pair from being near anything.
	var last [512]uint8
	const far = 100
	for i := 1; i < len(a); i++ {
		last[pairHash(a[i-1], a[i])] = uint8(far + i)
	}
	shared := 0
	for j := 1; j < len(b); j++ {
		i := j + shift
		inPlace := i >= 1 && i < len(a) && a[i] == b[j] && a[i-1] == b[j-1]
		moved := int(last[pairHash(b[j-1], b[j])]) - far - i
		if inPlace || uint(moved+slack) <= 2*slack {
			shared++
		}
	}
	return shared >= min(s.seeds.length+probePairs, s.minWords/2+1)-1
}

// pairHash returns a number below 512.
func pairHash(first, second uint32) uint64 {
	return (uint64(first)<<32 + uint64(second)) * multiplier >> 55
}

// around returns a seed with probeWords words on each side.
func (s *scanner) around(seed Span) Span {
	words := int32(s.seeds.Texts[seed.Text].Words)
	return Span{seed.Text, max(seed.Start-probeWords, 0), min(seed.End+probeWords, words)}
}

type direction bool

const (
	forwards  direction = true
	backwards direction = false
)

// extend aligns the texts in one direction from the start of a seed. It reads
// few words at first, and more whenever the alignment comes near their end.
func (s *scanner) extend(hit Passage, d direction) extent {
	const margin = 2 * fullDrop
	for words := 2 * margin; ; words *= 4 {
		s.a = s.from(s.a, hit.Copy, words, d)
		s.b = s.from(s.b, hit.Source, words, d)
		e := s.wavefront.extend(s.a, s.b, fullDrop)
		if max(e.a, e.b)+margin <= words {
			return e
		}
	}
}

// from returns, in buf, up to so many words from the start of a seed, the nearest first.
func (s *scanner) from(buf []uint32, seed Span, words int, d direction) []uint32 {
	text, at := int(seed.Text), int(seed.Start)
	if d == forwards {
		return s.seeds.Read(buf, text, at, min(at+words, s.seeds.Texts[text].Words))
	}
	buf = s.seeds.Read(buf, text, max(at-words, 0), at)
	slices.Reverse(buf)
	return buf
}

// join makes one passage of the pieces of a quotation that was broken up, by an
// omission, a remark or the head of a page. It overwrites pieces.
func join(pieces []Passage) []Passage {
	slices.SortFunc(pieces, func(p, q Passage) int {
		return cmp.Or(cmp.Compare(p.Source.Text, q.Source.Text), compareSpans(p.Copy, q.Copy),
			compareSpans(p.Source, q.Source))
	})
	joined := pieces[:0]
	for _, piece := range pieces {
		// A stray match with the same source may lie between two pieces.
		const lookBack = 4
		recent := joined[max(0, len(joined)-lookBack):]
		i := slices.IndexFunc(recent, piece.continues)
		if i < 0 {
			joined = append(joined, piece)
			continue
		}
		p := &recent[i]
		p.Edits += piece.Edits + int32(piece.gapAfter(*p))
		p.Copy.End, p.Source.End = piece.Copy.End, piece.Source.End
	}
	return joined
}

// continues reports whether p goes on where an earlier piece left off. Each of the
// two must score at least as much as the gap is long, or chance would make passages.
func (p Passage) continues(earlier Passage) bool {
	const maxOverlap = 8
	follows := func(before, after Span) bool {
		return after.Start >= before.End-maxOverlap && after.Start > before.Start && after.End > before.End
	}
	return p.Source.Text == earlier.Source.Text && follows(earlier.Copy, p.Copy) && follows(earlier.Source, p.Source) &&
		p.gapAfter(earlier) <= min(maxGap, p.points(), earlier.points())
}

// gapAfter returns the edits that it takes to get to p from the end of an earlier piece.
func (p Passage) gapAfter(earlier Passage) int {
	inCopy, inSource := int(p.Copy.Start-earlier.Copy.End), int(p.Source.Start-earlier.Source.End)
	return max(inCopy, inSource, 0) - min(inCopy, inSource, 0)
}

// bestSources returns, in order, the passages of a text of some length that are not
// mostly covered by better ones. It overwrites passages.
func (s *scanner) bestSources(passages []Passage, length int) []Passage {
	slices.SortFunc(passages, func(p, q Passage) int {
		return cmp.Or(q.points()-p.points(), compareSpans(p.Source, q.Source), compareSpans(p.Copy, q.Copy))
	})
	s.covered = kernel.Sized(s.covered, length)
	clear(s.covered)
	kept := passages[:0]
	for _, p := range passages {
		words := s.covered[p.Copy.Start:p.Copy.End]
		fresh := 0
		for _, done := range words {
			if !done {
				fresh++
			}
		}
		if fresh < s.minWords && 2*fresh <= len(words) {
			continue
		}
		kept = append(kept, p)
		for i := range words {
			words[i] = true
		}
	}
	slices.SortFunc(kept, func(p, q Passage) int { return compareSpans(p.Copy, q.Copy) })
	return slices.Clone(kept)
}

// compareSpans puts spans in the order of the corpus, the longer first.
func compareSpans(s, t Span) int {
	if s.Text != t.Text {
		return cmp.Compare(s.Text, t.Text)
	}
	return cmp.Or(cmp.Compare(s.Start, t.Start), cmp.Compare(t.End, s.End))
}
