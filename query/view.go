package query

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/salient-search/salient/index/segment"
)

// A view says what counts as a document. To tell them from the index's own
// documents, the code calls those units. Its methods must run inside Guard.
type view struct {
	*Corpus
	units *units // nil if they are the index's documents

	model  lazy[*model]
	unitOf func() []int32 // of each document, or -1
}

// units lists the documents in each unit.
type units struct {
	docs   []uint32
	starts []int    // where each unit's documents start in docs; nil if each has one
	names  []string // of groups; "" for a document that is still itself
}

func (c *Corpus) newView(u *units) *view {
	v := &view{Corpus: c, units: u}
	v.unitOf = sync.OnceValue(func() []int32 {
		of := slices.Repeat([]int32{-1}, c.ix.Len())
		for unit := range v.len() {
			for doc := range v.members(unit) {
				of[doc] = int32(unit)
			}
		}
		return of
	})
	return v
}

// bare returns every document, with no n-grams or pruning. Finding words needs
// no statistics, and this view works out none.
func (c *Corpus) bare() *view { return (&Corpus{analyzer: c.analyzer, ix: c.ix}).newView(nil) }

// singles returns a unit for each of docs.
func singles(docs bitset) *units {
	return &units{docs: slices.AppendSeq(make([]uint32, 0, docs.count()), docs.all())}
}

func (v *view) grouped() bool { return v.units != nil && v.units.starts != nil }

func (v *view) len() int {
	switch {
	case v.units == nil:
		return v.ix.Len()
	case v.grouped():
		return len(v.units.names)
	}
	return len(v.units.docs)
}

// members yields the documents of a unit, in order.
func (v *view) members(unit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !v.grouped() {
			yield(v.first(unit))
			return
		}
		for _, doc := range v.units.docs[v.units.starts[unit]:v.units.starts[unit+1]] {
			if !yield(int(doc)) {
				return
			}
		}
	}
}

// first returns a unit's first document.
func (v *view) first(unit int) int {
	switch {
	case v.units == nil:
		return unit
	case v.grouped():
		return int(v.units.docs[v.units.starts[unit]])
	}
	return int(v.units.docs[unit])
}

// isGroup reports whether a unit was made by grouping or merging.
func (v *view) isGroup(unit int) bool { return v.grouped() && v.units.names[unit] != "" }

// locate returns a document's segment, and its number there.
func (c *Corpus) locate(doc int) (*segment.Segment, int) {
	seg, local := c.ix.Locate(doc)
	return c.ix.Segments()[seg], local
}

func (v *view) ref(unit int) Ref {
	if v.isGroup(unit) {
		return Ref{v.units.names[unit], v, unit}
	}
	s, doc := v.locate(v.first(unit))
	return Ref{s.ID(doc), v, unit}
}

// ids yields each unit with its id, which the next may overwrite.
func (v *view) ids() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if v.units == nil {
			for doc, id := range v.ix.IDs() {
				if !yield(doc, unsafe.String(unsafe.SliceData(id), len(id))) {
					return
				}
			}
			return
		}
		for unit := range v.len() {
			if !yield(unit, v.ref(unit).ID) {
				return
			}
		}
	}
}

// value returns a copy of the value of a field on which a unit's members agree.
func (v *view) value(unit int, f field) string {
	if f == (field{name: "doc"}) {
		return v.ref(unit).ID
	}
	value := f.value(v.locate(v.first(unit)))
	for doc := range v.members(unit) {
		if v.isGroup(unit) && f.value(v.locate(doc)) != value {
			return ""
		}
	}
	return strings.Clone(value)
}

// text returns a unit's text. A group's members each start a new line.
func (v *view) text(unit int) string {
	var text []byte
	for doc := range v.members(unit) {
		text = startLine(text)
		s, local := v.locate(doc)
		parts := s.Parts(local)
		text = s.Restore(slices.Grow(text, 6*(parts.End-parts.Text)), parts.Text, parts.End, nil)
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// startLine readies a group's text for its next member.
func startLine(text []byte) []byte {
	if len(text) > 0 && text[len(text)-1] != '\n' {
		return append(text, '\n')
	}
	return text
}

// documents returns the documents that are in any unit.
func (v *view) documents() bitset {
	if v.units == nil {
		return fullBitset(v.ix.Len())
	}
	docs := newBitset(v.ix.Len())
	for _, doc := range v.units.docs {
		docs.add(doc)
	}
	return docs
}

// unitFor returns the unit that a document is in, or -1.
func (v *view) unitFor(doc int) int {
	if v.units == nil {
		return doc
	}
	return int(v.unitOf()[doc])
}

// membersOf returns the documents that are in some units.
func (v *view) membersOf(units []int) bitset {
	docs := newBitset(v.ix.Len())
	for _, unit := range units {
		for doc := range v.members(unit) {
			docs.add(uint32(doc))
		}
	}
	return docs
}
