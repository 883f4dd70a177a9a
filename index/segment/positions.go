package segment

import (
	"math/bits"
	"sync"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
)

// The file has no positions, which would make it a third larger. To find a word
// inside a document, a search scans the document's part of the stream. That is quick
// enough for one command, but a program that asks thousands of such questions reads
// the same words again and again. So once scanning has taken as long as listing every
// word's positions would, the segment lists them in memory.

// scansBeforeListing is how many scans of the whole stream take as long as the listing.
const scansBeforeListing = 16

// A PositionList has the positions of every form but those of dropped words, which are
// over half of any text. It takes four bytes for each position.
type PositionList struct {
	starts    []uint32 // by form, where its positions start; then the end
	positions []uint32
	docs      []uint32 // the document at every 1<<docShift-th position
	docShift  uint
	text      *Text
	lists     func() *postingLists
}

// ahead is how many reads are on their way from memory, while a loop uses an earlier one.
const ahead = 8

// PositionList returns the segment's list, or nil if it is not yet worth making.
func (s *Segment) PositionList() *PositionList {
	if s.scanned.Load() < scansBeforeListing*int64(s.Positions()) {
		return nil
	}
	return s.positionList()
}

// ListPositions makes PositionList return a list from now on, so that tests can reach it.
func (s *Segment) ListPositions() { s.scanned.Store(scansBeforeListing * int64(s.Positions())) }

// countScan notes that so many positions are being scanned.
func (t *Text) countScan(n int) {
	if t.scanned.Load() < scansBeforeListing*int64(t.Positions()) { // after that, cores need not share the counter
		t.scanned.Add(int64(n + seekWords))
	}
}

// listPositions is a counting sort of the stream by form.
func (s *Segment) listPositions() *PositionList {
	listed := make([]uint32, s.FormCount()) // 1 for a form that is
	for form, code := range s.codes.All() {
		listed[form] = kernel.One(code >= s.FirstTerm)
	}
	l := &PositionList{starts: make([]uint32, len(listed)+1), text: s.Text}
	l.lists = sync.OnceValue(l.invert)
	s.eachChunk(func(_ int, forms []uint32) {
		for _, form := range forms {
			l.starts[form+1] += listed[form]
		}
	})
	accumulate(l.starts)
	total := l.starts[len(listed)]
	// The forms that are not listed all write to one spare cell, which saves a branch.
	l.positions = make([]uint32, total+1)
	next := make([]uint32, len(listed))
	for form := range next {
		next[form] = total
		if listed[form] == 1 {
			next[form] = l.starts[form]
		}
	}
	s.eachChunk(func(start int, forms []uint32) {
		for i, form := range forms {
			l.positions[next[form]] = uint32(start + i)
			next[form] += listed[form]
		}
	})
	// A step is half to all of the mean document. So the table is small, and yet a position
	// nearly always lies in the document that it gives or in the next.
	l.docShift = uint(bits.Len(uint(s.Positions() / max(s.Docs(), 1) / 2)))
	starts, doc := s.Starts(), uint32(0)
	for position := 0; position < s.Positions(); position += 1 << l.docShift {
		for int(starts[doc+1]) <= position {
			doc++
		}
		l.docs = append(l.docs, doc)
	}
	return l
}

func (t *Text) eachChunk(fn func(start int, forms []uint32)) {
	var forms []uint32
	for start := 0; start < t.Positions(); start += chunk {
		forms = t.Forms(forms, start, min(start+chunk, t.Positions()))
		fn(start, forms)
	}
}

// Of returns the positions of a form, in order. It returns none for a dropped word.
func (l *PositionList) Of(form uint32) []uint32 { return l.positions[l.starts[form]:l.starts[form+1]] }

// Count returns how many positions some forms have, and false if one of them is not listed.
func (l *PositionList) Count(forms []uint32) (n int, ok bool) {
	for _, form := range forms {
		if len(l.Of(form)) == 0 {
			return 0, false
		}
		n += len(l.Of(form))
	}
	return n, true
}

// Documents sets docs to the documents that some positions are in.
func (l *PositionList) Documents(docs, positions []uint32) {
	starts := l.text.Starts()
	for i, position := range positions { // a loop with no branch, so that its waits for memory overlap
		doc := l.docs[position>>(l.docShift%32)]
		docs[i] = doc + kernel.One(starts[doc+1] <= position)
	}
	for i, position := range positions {
		for starts[docs[i]+1] <= position {
			docs[i]++
		}
	}
}

// Postings returns those of one listed form. The first call makes them for all.
func (l *PositionList) Postings(form uint32) postings.List {
	return postings.Parse(l.lists().at(form), l.text.Docs())
}

func (l *PositionList) invert() *postingLists {
	var all stringList
	var occurrences []uint32
	docs, counts := make([]uint32, l.text.Docs()), make([]uint32, l.text.Docs())
	for form := range uint32(len(l.starts) - 1) {
		if positions := l.Of(form); len(positions) > 0 {
			occurrences = kernel.Sized(occurrences, len(positions))
			l.Documents(occurrences, positions)
			n := tally(docs, counts, occurrences)
			all.bytes = postings.Append(all.bytes, docs[:n], counts[:n], len(docs), postings.DenseShare)
		}
		all.end()
	}
	return newPostingLists(&all)
}

// A Sieve keeps the positions that have some word around them, without reading the
// stream. It is for one goroutine.
type Sieve struct {
	kept         []bool
	at, inLonger []uint32
	spare        kernel.Block
}

// Keep keeps those of some ascending positions that have a listed form from one offset to another.
func (s *Sieve) Keep(positions []uint32, l *PositionList, forms []uint32, from, to int) []uint32 {
	s.kept = kernel.Sized(s.kept, len(positions))
	clear(s.kept)
	for _, form := range forms {
		s.mark(positions, l.Of(form), from, to)
	}
	n := uint32(0)
	for i, kept := range s.kept {
		positions[n] = positions[i]
		n += kernel.One(kept)
	}
	return positions[:n]
}

// mark marks the positions that have one of others around them. It looks for the shorter list in the longer.
func (s *Sieve) mark(positions, others []uint32, from, to int) {
	if len(positions) <= len(others) {
		found := s.match(others, positions, from, to)
		for _, i := range s.at[:found] {
			s.kept[i] = true
		}
		return
	}
	next := 0
	for n := range s.match(positions, others, -to, -from) {
		last := int(others[s.at[n]]) - from
		for next = max(next, int(s.inLonger[n])); next < len(positions) && int(positions[next]) <= last; next++ {
			s.kept[next] = true
		}
	}
}

func (s *Sieve) match(longer, shorter []uint32, from, to int) int {
	s.at, s.inLonger = kernel.Sized(s.at, len(shorter)), kernel.Sized(s.inLonger, len(shorter))
	window := kernel.Window{Low: int32(from), Width: uint32(to - from)}
	return kernel.MatchAll(longer, shorter, window, &s.spare, s.at, s.inLonger)
}

// KeepBeside keeps the positions that have a form of the set so many words after
// them. The offset may be negative.
func (t *Text) KeepBeside(positions []uint32, set *FormSet, offset int) []uint32 {
	stream, n := t.words.codes.All(), uint32(0)
	for i, position := range positions {
		if i+ahead < len(positions) {
			kernel.Prefetch(stream[positions[i+ahead]:][:1])
		}
		at := int(position) + offset
		if at < 0 || at >= len(stream) {
			continue
		}
		positions[n] = position
		n += kernel.One(set.Has(t.words.widen(stream[at], at)))
	}
	return positions[:n]
}

// KeepNear keeps at least the positions that have a form of the set within reach.
func (t *Text) KeepNear(positions []uint32, set *FormSet, reach int) []uint32 {
	stream, codes, n := t.words.codes.All(), set.codes(), uint32(0)
	around := func(position uint32) []uint16 {
		return stream[max(int(position)-reach, 0):min(int(position)+reach+1, len(stream))]
	}
	for i, position := range positions {
		if i+ahead < len(positions) {
			kernel.Prefetch(around(positions[i+ahead]))
		}
		words := around(position)
		start := max(int(position)-reach, 0)
		for at := 0; at < len(words); at++ {
			at += kernel.NextPair(words[at:], words[at:], &codes, &codes)
			if at < len(words) && set.Has(t.words.widen(words[at], start+at)) {
				positions[n] = position
				n++
				break
			}
		}
	}
	return positions[:n]
}
