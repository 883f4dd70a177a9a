// Package segment holds a run of consecutive documents in three layers, each
// made from the one before:
//
//   - the Text: every word as it was written, as a stream of form numbers;
//   - the Lexicon: the terms that an analysis makes of those forms;
//   - the postings: the documents that hold each term.
//
// A segment depends on no other, so an update copies those it does not touch.
// Another analysis shares the Text and makes the other two layers anew.
//
// Methods that read a stored segment must run inside its file's Guard, and
// the strings they return point into the file.
//
// It is for salient's own packages, and may change in any release.
package segment

import (
	"sync"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/store"
)

// A Segment is a Text under one analysis. It is safe for concurrent use.
type Segment struct {
	*Text
	Lexicon

	analyzer *analysis.Analyzer
	// lists has the postings of each entry, then those of each bucket of pairs.
	// In memory they are made on first use: listing terms never needs them.
	lists        func() *postingLists
	inverted     atomic.Bool
	scans        atomic.Int32 // how many lists were made by scanning the text instead
	positionList func() *PositionList
	hidden       sync.Map // entry to postings.List
	searchedCold atomic.Int32

	halves func() []uint16 // of each hidden entry: see halfOf
}

func newSegment(text *Text, a *analysis.Analyzer) *Segment {
	s := &Segment{Text: text, analyzer: a}
	s.lists = sync.OnceValue(func() *postingLists {
		defer s.inverted.Store(true)
		return new(inverter).invert(s)
	})
	s.positionList = sync.OnceValue(s.listPositions)
	s.halves = sync.OnceValue(func() []uint16 { return halvesOf(int(s.FirstTerm), s.Key) })
	s.bigramTable = sync.OnceValue(s.bigrams.table)
	return s
}

// Load returns the segment that Bind stored in blob under the analysis a.
func Load(blob *store.Blob, a *analysis.Analyzer) *Segment {
	s := newSegment(new(Text), a)
	s.setLists(new(postingLists))
	blob.Load(s.Bind)
	s.totals = s.head.At(0)
	return s
}

// Invert makes the postings now, if they are yet to be made.
func (s *Segment) Invert() { s.lists() }

// Inverted reports whether the postings have been made.
func (s *Segment) Inverted() bool { return s.inverted.Load() }

func (s *Segment) setLists(lists *postingLists) {
	s.lists = func() *postingLists { return lists }
	s.inverted.Store(true)
}

// Bind lists the segment's arrays for the store.
func (s *Segment) Bind(l *store.Layout) {
	s.Lexicon.bind(l)
	s.lists().bind(l)
	s.Text.bind(l)
}

// Under returns the same text under another analysis that splits words alike.
func (s *Segment) Under(stems *Stems) *Segment {
	other := newSegment(s.Text, stems.analyzer)
	var known *Segment
	if s.analyzer.SameStems(stems.analyzer) {
		known = s
	}
	forms := s.forms.checked()
	other.finishLexicon(new(draft).classify(&forms, stems, known))
	return other
}
