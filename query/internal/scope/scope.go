// Package scope says which documents a question is about.
//
// A question may take all the documents of an index, or those that meet some
// conditions, or groups of them, such as all the speeches of one party. Whatever
// it treats as one document is called a unit. Units are numbered from 0.
//
// Like everything that reads an index, these functions must run inside its Guard.
package scope

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
)

// A Scope is a list of units. It never changes, and is safe for concurrent use.
type Scope struct {
	ix    *index.Index
	whole bool     // each document of the index is a unit, so the lists below are not needed
	docs  []uint32 // the members of each unit in turn
	// With groups, starts has where each unit's members start in docs, and then
	// the end. names has each group's id, or "" for a document that is in no group.
	starts []int
	names  []string

	unitOf func() []int32 // by document, or -1

	added  []*added // the fields of the tables that were joined
	decade *added
}

// All returns the scope in which each document of the index is a unit.
func All(ix *index.Index) *Scope {
	s := &Scope{ix: ix, whole: true}
	s.decade = s.newDecade()
	return s
}

// Only returns the scope, with the same fields, in which each of docs is a unit.
func (s *Scope) Only(docs bitset.Set) *Scope {
	members := slices.AppendSeq(make([]uint32, 0, docs.Count()), docs.All())
	return newScope(s, members, nil, nil)
}

// newScope returns other units, with the index and the fields of from.
func newScope(from *Scope, docs []uint32, starts []int, names []string) *Scope {
	s := &Scope{ix: from.ix, added: from.added, decade: from.decade, docs: docs, starts: starts, names: names}
	s.unitOf = sync.OnceValue(func() []int32 {
		unitOf := slices.Repeat([]int32{-1}, s.ix.Len())
		for unit := range s.Len() {
			for doc := range s.Members(unit) {
				unitOf[doc] = int32(unit)
			}
		}
		return unitOf
	})
	return s
}

// On returns the same units in an index of the same documents, such as one under
// another analysis.
func (s *Scope) On(ix *index.Index) *Scope {
	other := *s
	other.ix = ix
	return &other
}

// Index returns the index that the documents are in.
func (s *Scope) Index() *index.Index { return s.ix }

// Whole reports whether the units are just the index's documents, with the same numbers.
func (s *Scope) Whole() bool { return s.whole }

// Grouped reports whether a unit may have several members.
func (s *Scope) Grouped() bool { return s.starts != nil }

// IsGroup reports whether a unit was made by grouping or merging.
func (s *Scope) IsGroup(unit int) bool { return s.Grouped() && s.names[unit] != "" }

// Len returns the number of units.
func (s *Scope) Len() int {
	if s.Grouped() {
		return len(s.names)
	}
	return s.docCount()
}

func (s *Scope) docCount() int {
	if s.whole {
		return s.ix.Len()
	}
	return len(s.docs)
}

// Members yields the documents of a unit, in order.
func (s *Scope) Members(unit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !s.Grouped() {
			yield(s.First(unit))
			return
		}
		for _, doc := range s.docs[s.starts[unit]:s.starts[unit+1]] {
			if !yield(int(doc)) {
				return
			}
		}
	}
}

// MemberCount returns how many documents a unit has.
func (s *Scope) MemberCount(unit int) int {
	if !s.Grouped() {
		return 1
	}
	return s.starts[unit+1] - s.starts[unit]
}

// First returns a unit's first document.
func (s *Scope) First(unit int) int {
	switch {
	case s.whole:
		return unit
	case s.Grouped():
		return int(s.docs[s.starts[unit]])
	}
	return int(s.docs[unit])
}

// UnitOf returns the unit that a document is in, or -1.
func (s *Scope) UnitOf(doc int) int {
	if s.whole {
		return doc
	}
	return int(s.unitOf()[doc])
}

// Documents returns the documents that are in any unit.
func (s *Scope) Documents() bitset.Set {
	if s.whole {
		return bitset.Full(s.ix.Len())
	}
	docs := bitset.New(s.ix.Len())
	for _, doc := range s.docs {
		docs.Add(doc)
	}
	return docs
}

// MembersOf returns the documents that are in the given units.
func (s *Scope) MembersOf(units ...int) bitset.Set {
	docs := bitset.New(s.ix.Len())
	for _, unit := range units {
		for doc := range s.Members(unit) {
			docs.Add(uint32(doc))
		}
	}
	return docs
}

// UnitsWith returns the units that hold the given documents, which must all be in one.
func (s *Scope) UnitsWith(docs iter.Seq[uint32]) bitset.Set {
	units := bitset.New(s.Len())
	for doc := range docs {
		units.Add(uint32(s.UnitOf(int(doc))))
	}
	return units
}

// Locate returns a document's segment, and its number there.
func (s *Scope) Locate(doc int) (*segment.Segment, int) {
	seg, local := s.ix.Locate(doc)
	return s.ix.Segments()[seg], local
}

// ID returns a document's id, or a group's name.
func (s *Scope) ID(unit int) string {
	if s.IsGroup(unit) {
		return s.names[unit]
	}
	seg, local := s.Locate(s.First(unit))
	return seg.ID(local)
}

// ids yields each unit with its id, which the next one may overwrite.
func (s *Scope) ids() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if s.whole {
			for doc, id := range s.ix.IDs() {
				if !yield(doc, unsafe.String(unsafe.SliceData(id), len(id))) {
					return
				}
			}
			return
		}
		for unit := range s.Len() {
			if !yield(unit, s.ID(unit)) {
				return
			}
		}
	}
}

// Words returns the number of words in all units, dropped ones too.
func (s *Scope) Words() (words int64) {
	if s.whole {
		return s.ix.Totals().Words
	}
	for _, doc := range s.docs {
		seg, local := s.Locate(int(doc))
		words += int64(seg.DocWords(local))
	}
	return words
}

// UnitWords is Words for one unit. If among is not nil, only the members in that set count.
func (s *Scope) UnitWords(unit int, among bitset.Set) (words int64) {
	for doc := range s.Members(unit) {
		if among == nil || among.Has(uint32(doc)) {
			seg, local := s.Locate(doc)
			words += int64(seg.DocWords(local))
		}
	}
	return words
}

// RoughWords estimates Words at once, from the mean length of the index's documents.
func (s *Scope) RoughWords() int64 {
	mean := s.ix.Totals().Words / int64(max(s.ix.Len(), 1))
	return mean * int64(s.docCount())
}

// Text returns a unit's text. Each member of a group starts a new line.
func (s *Scope) Text(unit int) string {
	var text []byte
	for doc := range s.Members(unit) {
		text = s.AppendMember(text, doc, nil)
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// AppendMember appends a document to the text of its unit, on a new line. If
// words is not nil, it gets the bytes that each position of the document takes.
func (s *Scope) AppendMember(text []byte, doc int, words *[]segment.Span) []byte {
	const bytesPerWord = 6
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	seg, local := s.Locate(doc)
	parts := seg.Parts(local)
	text = slices.Grow(text, bytesPerWord*(parts.End-parts.Text))
	return seg.Restore(text, parts.Text, parts.End, words)
}

// HasTitles reports whether any document of the index has a title.
func (s *Scope) HasTitles() bool {
	for doc := range s.ix.Len() {
		seg, local := s.Locate(doc)
		if seg.Title(local) != "" {
			return true
		}
	}
	return false
}

// Value returns a copy of a unit's value of a field, or "" if its members do not agree.
func (s *Scope) Value(unit int, f Field) string {
	if f.IsID() {
		return s.ID(unit)
	}
	value := s.valueOf(f, s.First(unit))
	if s.IsGroup(unit) {
		for doc := range s.Members(unit) {
			if compose(s.valueOf(f, doc)) != compose(value) {
				return ""
			}
		}
	}
	return strings.Clone(value)
}

// Fields returns the stored and joined fields on which a unit's members agree.
func (s *Scope) Fields(unit int) []corpus.Field {
	seg, local := s.Locate(s.First(unit))
	fields := seg.Fields(local)
	if s.IsGroup(unit) {
		fields = slices.DeleteFunc(fields, func(f corpus.Field) bool { return s.Value(unit, Stored(f.Name)) == "" })
	}
	for _, a := range s.added {
		fields = slices.DeleteFunc(fields, func(f corpus.Field) bool { return f.Name == a.name })
		if value := s.Value(unit, Field{Name: a.name, added: a}); value != "" {
			fields = append(fields, corpus.Field{Name: a.name, Value: value})
		}
	}
	return fields
}
