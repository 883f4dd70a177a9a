package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/scope"
)

// MaxMatches is the most distinct matches that a tally holds. They take about 200 MB.
const MaxMatches = 2_000_000

// A Filler is one of the distinct things that the occurrences of a query say.
type Filler struct {
	// Text has the words as a list of terms shows them, with no punctuation.
	Text string
	// Units is how many documents or groups have any of its Count occurrences.
	Count, Units int

	lastUnit int
}

// CompareFillers orders fillers from the commonest, and then by their text.
func CompareFillers(a, b *Filler) int {
	return cmp.Or(b.Count-a.Count, strings.Compare(a.Text, b.Text))
}

// A Holder is a unit that has occurrences.
type Holder struct {
	Unit, Count int
	// Docs are its members that have any, in order.
	Docs []uint32
}

// Holders returns the units of a scope that have occurrences, in order.
func (oc *Occurrences) Holders(sc *scope.Scope) []Holder {
	var holders []Holder
	indexOf := map[int]int{} // only for groups, whose members need not be adjacent
	for i, doc := range oc.Docs {
		unit := sc.UnitOf(int(doc))
		if at, ok := indexOf[unit]; ok {
			holders[at].Count += int(oc.Counts[i])
			holders[at].Docs = append(holders[at].Docs, doc)
			continue
		}
		if sc.Grouped() {
			indexOf[unit] = len(holders)
		}
		holders = append(holders, Holder{Unit: unit, Count: int(oc.Counts[i]), Docs: oc.Docs[i : i+1 : i+1]})
	}
	slices.SortFunc(holders, func(a, b Holder) int { return a.Unit - b.Unit })
	return holders
}

// Tally returns the distinct matches among the occurrences, in no set order.
func (oc *Occurrences) Tally(ctx context.Context, sc *scope.Scope) ([]*Filler, error) {
	holders := oc.Holders(sc)
	var tooMany atomic.Bool
	talliers, err := Each(ctx, oc, len(holders), func(l *Locator, t *tallier, i int) {
		for _, doc := range holders[i].Docs {
			t.open(oc.searcher, int(doc))
			for n, span := range l.In(int(doc)) {
				if len(t.fillers) > MaxMatches {
					tooMany.Store(true)
				}
				if tooMany.Load() || n%4096 == 0 && ctx.Err() != nil { // one document may be the whole corpus
					return
				}
				t.add(span, holders[i].Unit)
			}
		}
	})
	if err := cmp.Or(err, ctx.Err()); err != nil || len(talliers) == 0 {
		return nil, err
	}
	all := talliers[0].fillers
	for _, t := range talliers[1:] {
		for text, f := range t.fillers {
			if same := all[text]; same != nil {
				same.Count += f.Count
				same.Units += f.Units
			} else if len(all) <= MaxMatches {
				all[text] = f
			}
		}
	}
	if len(all) > MaxMatches {
		return nil, misuse.Errorf("the query has more than %s distinct matches; give it more words of its own, "+
			"or choose fewer documents", wording.Thousands(MaxMatches))
	}
	return slices.AppendSeq(make([]*Filler, 0, len(all)), maps.Values(all)), nil
}

// A tallier counts the matches that one goroutine finds.
type tallier struct {
	searcher *Searcher
	fillers  map[string]*Filler

	seg   *segment.Segment
	shown map[uint32]string // how the segment's forms are shown, as far as they have been met

	forms, separators []uint32
	text              []byte
}

// open moves on to a document of the index.
func (t *tallier) open(s *Searcher, doc int) {
	if t.fillers == nil {
		t.searcher, t.fillers, t.shown = s, map[string]*Filler{}, map[uint32]string{}
	}
	seg, _ := s.scope.Locate(doc)
	if seg != t.seg {
		t.seg = seg
		clear(t.shown)
	}
}

func (t *tallier) add(span Span, unit int) {
	t.spell(span)
	f := t.fillers[string(t.text)]
	if f == nil {
		f = &Filler{Text: string(t.text), lastUnit: -1}
		t.fillers[f.Text] = f
	}
	f.Count++
	if f.lastUnit != unit {
		f.Units++
		f.lastUnit = unit
	}
}

// spell puts the words of a span in t.text, with a space for whatever parts them.
func (t *tallier) spell(span Span) {
	t.forms = t.seg.Forms(t.forms, span.Start, span.End)
	t.separators = t.seg.Separators(t.separators, span.Start, span.End-1)
	t.text = t.text[:0]
	for i, form := range t.forms {
		if i > 0 && t.separators[i-1] != segment.NoSeparator {
			t.text = append(t.text, ' ')
		}
		shown, known := t.shown[form]
		if !known {
			shown = t.searcher.withSymbols(t.seg.Form(form))
			t.shown[form] = shown
		}
		t.text = append(t.text, shown...)
	}
}

// withSymbols returns a form as a list of terms shows it, but with its # or $.
func (s *Searcher) withSymbols(form string) string {
	_, symbols := s.analyzer.CutSymbols(form)
	return symbols.Before + s.analyzer.Display(form) + symbols.After
}
