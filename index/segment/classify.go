package segment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

// A draft is a lexicon whose entries are not yet in order.
type draft struct {
	keys         interner
	codes, parts []uint32
	special      uint32
	broken       uint32 // see totals
}

// A Stemmer is an analyzer, or a quicker way to its stems.
type Stemmer interface{ Stem(word string) string }

// KeyOf returns the key of the entry for a word, as Normalize gives it.
func KeyOf(a *analysis.Analyzer, stems Stemmer, word string) string {
	if a.Kind(word) == analysis.Kept {
		return stems.Stem(word)
	}
	return Hidden + word
}

// PairKey returns the key of the entry for two characters, or one alone.
func PairKey(a *analysis.Analyzer, pair string) string {
	if a.Kind(pair) == analysis.Dropped {
		return Hidden + pair
	}
	return pair
}

// classify finds each form's entry, as KeyOf does. known, if not nil, has the
// same forms and the same stems.
func (d *draft) classify(forms *Strings, stems *Stems, known *Segment) *draft {
	a := stems.analyzer
	*d = draft{keys: d.keys, codes: make([]uint32, forms.Len())}
	d.keys.reset()
	d.keys.grow(forms.Len() / 2)
	if known == nil {
		stems.grow(forms.Len())
	}
	d.keys.intern(Hidden)
	// Words are stemmed in batches, since Stems takes a lock.
	var words []string
	var waiting []int // their forms
	flush := func() {
		stems.stem(words)
		d.keys.prefetch(words)
		for i, form := range waiting {
			d.codes[form] = d.keys.intern(words[i])
		}
		words, waiting = words[:0], waiting[:0]
	}
	for form := FirstForm; form < forms.Len(); form++ {
		word := a.Normalize(forms.At(form))
		if isBroken(forms.At(form), word) {
			d.broken++
		}
		kind := a.Kind(word)
		if kind != analysis.Kept {
			d.codes[form] = d.hide(a, word, kind)
		} else if stem, ok := known.stemOf(form); ok {
			d.codes[form] = d.keys.intern(stem)
		} else {
			words = append(words, word)
			waiting = append(waiting, form)
		}
		if len(words) == 256 {
			flush()
		}
	}
	flush()
	return d
}

// isBroken reports whether a hyphen breaks a form at the end of a line. Most
// forms are as long as their words, which rules that out at once.
func isBroken(form, word string) bool {
	if len(form) == len(word) {
		return false
	}
	_, _, ok := analysis.Halves(form)
	return ok
}

// stemOf returns a form's stem, if the segment has it. s may be nil.
func (s *Segment) stemOf(form int) (string, bool) {
	if s == nil {
		return "", false
	}
	entry := s.EntryOf(uint32(form))
	return s.Key(entry), entry >= s.FirstTerm
}

// hide returns the code of a word that is not itself a term.
func (d *draft) hide(a *analysis.Analyzer, word string, kind analysis.Kind) uint32 {
	entry := d.keys.intern(Hidden + word)
	switch kind {
	case analysis.Character:
		d.special |= character
		return character | entry
	case analysis.Compound:
		d.special |= compound
		at, parts := len(d.parts), a.Parts(word)
		d.parts = append(d.parts, entry, uint32(len(parts)))
		for _, part := range parts {
			d.parts = append(d.parts, d.keys.intern(KeyOf(a, a, part)))
		}
		return compound | uint32(at)
	}
	return entry
}

// finishLexicon puts a draft's entries in order, and counts them in the text.
func (s *Segment) finishLexicon(d *draft) {
	x := &s.Lexicon
	x.Special = d.special
	x.Broken = d.broken
	x.codes, x.parts = store.NewArray(d.codes), store.NewArray(d.parts)
	var bigrams []bigram
	if d.special&character != 0 {
		bigrams = s.addCharacterTerms(d)
	}
	order := d.byteOrder()
	x.keys = d.keys.reordered(order)
	if d.special&character == 0 {
		d.keys.stringList = stringList{} // frees their memory
	}
	for int(x.FirstTerm) < len(order) && strings.HasPrefix(x.keys.At(int(x.FirstTerm)), Hidden) {
		x.FirstTerm++
	}
	indexes := inverse(order)
	x.ranges = store.NewArray(d.formRanges(indexes))
	var entries []uint32 // of each key
	x.bigrams, entries = interleave(&x.keys, bigrams)
	numbers := gather(entries, indexes)
	d.renumber(numbers)
	r := s.NewReader()
	if d.special&character != 0 { // Find cannot be used until the slots are made
		r.find = func(key string) uint32 { return numbers[d.keys.intern(key)] }
	}
	df, spaced := s.count(r)
	x.slots = store.NewArray(hashSlots(&x.keys, entries, df))
	x.buckets = s.countBuckets(spaced)
	x.head = store.NewArray([]totals{x.totals})
}

// addCharacterTerms finds the terms that characters make, which only the text shows.
// It returns those that can be bigrams, in order, and adds the others to the draft.
func (s *Segment) addCharacterTerms(d *draft) []bigram {
	var all []bigram
	halves := halvesOf(d.keys.len(), d.keys.at)
	r := s.NewReader()
	r.key, r.find = d.keys.at, d.keys.intern
	r.halves = func() []uint16 { return halves }
	r.findBigrams = func(entries []uint32, bigrams []bigram) {
		all = append(reserved(all, len(bigrams)), bigrams...)
		for i := range entries {
			entries[i] = 1 // any entry will do for now
		}
	}
	r.each(func(uint32) {})
	var text []byte
	return slices.DeleteFunc(sortBigrams(all), func(b bigram) bool {
		text = b.appendTo(text[:0])
		key := PairKey(s.analyzer, view(text))
		if len(key) != len(text) { // it is a stop word
			d.keys.intern(key)
		}
		_, hasKey := d.keys.find(key)
		return hasKey
	})
}

// formRanges returns the range of each entry's forms, at the index given for that entry.
func (d *draft) formRanges(indexes []uint32) []formRange {
	ranges := make([]formRange, len(indexes))
	for form := len(d.codes) - 1; form >= FirstForm; form-- {
		r := &ranges[indexes[entryOf(d.codes[form], d.parts)]]
		r.low = uint32(form)
		r.high = max(r.high, uint32(form)+1)
	}
	return ranges
}

// byteOrder returns the entries, sorted by their keys.
func (d *draft) byteOrder() []uint32 {
	type item struct {
		prefix uint64
		entry  uint32
	}
	items := make([]item, d.keys.len())
	for i := range items {
		items[i] = item{Prefix(d.keys.at(uint32(i))), uint32(i)}
	}
	slices.SortFunc(items, func(a, b item) int {
		if a.prefix != b.prefix {
			return cmp.Compare(a.prefix, b.prefix)
		}
		return strings.Compare(d.keys.at(a.entry), d.keys.at(b.entry))
	})
	order := make([]uint32, len(items))
	for i, it := range items {
		order[i] = it.entry
	}
	return order
}

// renumber gives the entries new numbers, and puts the parts of compounds in
// the order of their forms.
func (d *draft) renumber(entries []uint32) {
	var parts []uint32
	for form, code := range d.codes {
		if code&compound == 0 {
			d.codes[form] = code&character | entries[code&^character]
			continue
		}
		old := d.parts[code&^compound:]
		d.codes[form] = compound | uint32(len(parts))
		own, count := old[0], old[1]
		parts = append(parts, entries[own], count)
		parts = append(parts, gather(entries, old[2:][:count])...)
	}
	copy(d.parts, parts)
}

// count finds each entry's df and each document's length. It returns the first, and
// how often only white space parts two characters.
func (s *Segment) count(r *Reader) (df []uint32, spaced int) {
	type tally struct{ df, last uint32 } // last is the latest document to hold the entry, plus 1
	tallies, lengths := make([]tally, s.Entries()), make([]uint32, s.Docs())
	blank := s.blankSeparators()
	r.each(func(doc uint32) {
		for _, p := range r.parted {
			spaced += int(kernel.One(blank[p.separator]))
		}
		length, first := lengths[doc], s.FirstTerm
		for _, entry := range r.Entries {
			t := &tallies[entry]
			t.df += kernel.One(t.last != doc+1)
			t.last = doc + 1
			length += kernel.One(entry >= first)
		}
		lengths[doc] = length
	})
	df, sizes := make([]uint32, len(tallies)), make([]kernel.Size, len(lengths))
	for entry, t := range tallies {
		df[entry] = t.df
	}
	s.Words = uint64(s.Positions())
	for doc, length := range lengths {
		sizes[doc] = kernel.SizeOf(float64(length))
		s.Length += uint64(length)
		s.Words -= uint64(s.marks(doc))
		if length == 0 {
			s.Empty++
		}
	}
	s.df = newPatchedArray[uint16](df, nil)
	s.sizes = store.NewArray(sizes)
	s.lengths = newPatchedArray[uint16](lengths, nil)
	return df, spaced
}
