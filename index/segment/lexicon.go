package segment

import (
	"sync/atomic"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

// Hidden starts the key of an entry that is not a term: a stop word, any other
// dropped word, or one character of a script without spaces. Such entries sort
// first. They have a df but no postings, and add nothing to a length.
const Hidden = "\x00"

// A form's code is the number of its entry, with these flags in the top bits.
const (
	character = 1 << 31 // the form is a character that makes terms with its neighbours
	compound  = 1 << 30 // the form is several words, and the number is an index into Lexicon.parts
)

// A Lexicon lists a segment's entries in byte order: the hidden ones, then the
// terms. Entry 0 stands for the marks between the parts of documents.
type Lexicon struct {
	totals
	head    store.Array[totals]
	df      patchedArray[uint16]
	bigrams bigramList
	// These three are only for the entries that are not bigrams.
	keys   Strings
	slots  store.Array[uint32]    // a hash table of entries, with 0 for none
	ranges store.Array[formRange] // the range in which each entry's forms lie

	codes store.Array[uint32] // of each form
	// parts has, for each compound form, its own entry, a count, and that many entries.
	parts   store.Array[uint32]
	lengths patchedArray[uint16]     // each document's terms
	sizes   store.Array[kernel.Size] // the same, rounded for searches

	bigramTable    func() bigramTable
	bigramSearches atomic.Int64 // so far, until they are many
}

type totals struct {
	Length    uint64 // the terms in all documents
	Words     uint64 // the words in all documents, dropped ones too
	FirstTerm uint32 // the first entry that is not hidden
	Empty     uint32 // documents with no terms
	Special   uint32 // the flags of all codes together
	Broken    uint32 // forms that a hyphen breaks at the end of a line
	buckets   buckets
}

type formRange struct{ low, high uint32 }

func (x *Lexicon) bind(l *store.Layout) {
	store.Bind(l, &x.head)
	store.Bind(l, &x.parts)
	store.Bind(l, &x.slots)
	x.keys.bind(l)
	x.bigrams.bind(l)
	x.df.bind(l)
	store.Bind(l, &x.ranges)
	store.Bind(l, &x.codes)
	x.lengths.bind(l)
	store.Bind(l, &x.sizes)
}

// Entries returns the number of entries.
func (x *Lexicon) Entries() int { return x.keys.Len() + x.bigrams.len() }

// locate returns the bigram that an entry is, or else 0 and its index in keys.
func (x *Lexicon) locate(entry uint32) (b bigram, index int) {
	if x.bigrams.len() == 0 || entry < x.FirstTerm {
		return 0, int(entry)
	}
	return x.bigrams.locate(entry, x.bigrams.runAt(entry))
}

// Key returns an entry's key: a term, or Hidden and a word.
func (x *Lexicon) Key(entry uint32) string {
	b, index := x.locate(entry)
	if b != 0 {
		return view(b.appendTo(make([]byte, 0, bigramLen)))
	}
	return x.keys.At(index)
}

// DF returns how many of the segment's documents hold an entry.
func (x *Lexicon) DF(entry uint32) int { return int(x.df.at(int(entry))) }

// DFs returns, in buf, the DF of every entry.
func (x *Lexicon) DFs(buf []uint32) []uint32 { return x.df.read(buf, 0, x.Entries()) }

// Sizes returns every document's number of terms, rounded.
func (x *Lexicon) Sizes() []kernel.Size { return x.sizes.All() }

// DocLength returns a document's number of terms.
func (x *Lexicon) DocLength(doc int) int { return int(x.lengths.at(doc)) }

// entryOf returns the entry that a form with the given code belongs to.
func entryOf(code uint32, parts []uint32) uint32 {
	if code&compound != 0 {
		return parts[code&^compound]
	}
	return code &^ character
}

// EntryOf returns the entry that a form belongs to.
func (x *Lexicon) EntryOf(form uint32) uint32 { return entryOf(x.codes.At(int(form)), x.parts.All()) }

// FormsOf appends the forms that belong to an entry.
func (x *Lexicon) FormsOf(forms []uint32, entry uint32) []uint32 {
	b, index := x.locate(entry)
	if b != 0 {
		return forms
	}
	r, parts := x.ranges.At(index), x.parts.All()
	for i, code := range x.codes.Slice(int(r.low), int(r.high)) {
		if entryOf(code, parts) == entry {
			forms = append(forms, r.low+uint32(i))
		}
	}
	return forms
}

// HasBrokenWords reports whether a hyphen breaks any form at the end of a line.
func (x *Lexicon) HasBrokenWords() bool { return x.Broken > 0 }

// Plain reports whether each word makes exactly one entry, whatever is around
// it: there are no compounds, and no characters that pair.
func (x *Lexicon) Plain() bool { return x.Special == 0 }
