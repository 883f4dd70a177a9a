package segment

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

// Stems remembers an analyzer's stems from one segment to the next, since
// stemming costs more than all else that is done to a form. It is safe for
// concurrent use.
type Stems struct {
	analyzer *analysis.Analyzer
	costly   bool
	mu       sync.Mutex
	words    interner
	stems    stringList
}

// maxStems bounds the memory of Stems.
const maxStems = 1 << 19

// NewStems returns an empty memory of a's stems.
func NewStems(a *analysis.Analyzer) *Stems {
	s := &Stems{analyzer: a, costly: a.Options().Stem == analysis.Snowball}
	s.words.reset()
	return s
}

// expect makes room for the words of a first segment with that many forms.
func (s *Stems) expect(forms int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.words.len() == 0 && s.costly {
		s.words.expect(min(2*forms, maxStems) - 1)
	}
}

// stem replaces each word by its stem.
func (s *Stems) stem(words []string) {
	if !s.costly { // the others are as quick as a look-up
		for i, word := range words {
			words[i] = s.analyzer.Stem(word)
		}
		return
	}
	missing := make([]int, 0, len(words))
	s.mu.Lock()
	for i, word := range words {
		if id, ok := s.words.find(word); ok {
			words[i] = s.stems.at(id)
		} else {
			missing = append(missing, i)
		}
	}
	s.mu.Unlock()
	stems := make([]string, len(missing))
	for j, i := range missing {
		stems[j] = s.analyzer.Stem(words[i])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for j, i := range missing {
		if s.stems.len() < maxStems && int(s.words.intern(words[i])) == s.stems.len() {
			s.stems.add(stems[j])
		}
		words[i] = stems[j]
	}
}

// A draft is a lexicon whose entries are not yet in order.
type draft struct {
	keys         interner
	codes, parts []uint32
	special      uint32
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
	d.keys.expect(forms.Len() / 2)
	if known == nil {
		stems.expect(forms.Len())
	}
	d.keys.intern(Hidden)
	var words []string // wait to be stemmed, a batch at a time
	var waiting []int
	flush := func() {
		stems.stem(words)
		for i, form := range waiting {
			d.codes[form] = d.keys.intern(words[i])
		}
		words, waiting = words[:0], waiting[:0]
	}
	for form := FirstForm; form < forms.Len(); form++ {
		word := a.Normalize(forms.At(form))
		kind := a.Kind(word)
		if kind != analysis.Kept {
			d.codes[form] = d.hide(a, word, kind)
		} else if stem, ok := known.stemOf(form); ok {
			d.codes[form] = d.keys.intern(stem)
		} else if words, waiting = append(words, word), append(waiting, form); len(words) == 256 {
			flush()
		}
	}
	flush()
	return d
}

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
	x.Special, x.codes, x.parts = d.special, store.NewArray(d.codes), store.NewArray(d.parts)
	if d.special&character != 0 { // only the text shows which pairs there are
		r := s.NewReader()
		r.key, r.find = d.keys.at, d.keys.intern
		r.each(func(uint32) {})
	}
	order := d.byteOrder()
	entries := inverse(order)
	d.renumber(entries)
	x.keys = d.keys.reordered(order)
	for int(x.FirstTerm) < len(order) && strings.HasPrefix(x.Key(x.FirstTerm), Hidden) {
		x.FirstTerm++
	}
	ranges := make([]formRange, len(order))
	for form := len(d.codes) - 1; form >= FirstForm; form-- {
		r := &ranges[entryOf(d.codes[form], d.parts)]
		r.low, r.high = uint32(form), max(r.high, uint32(form)+1)
	}
	x.ranges = store.NewArray(ranges)
	r := s.NewReader()
	if d.special&character != 0 { // there is no table yet
		r.find = func(key string) uint32 { return entries[d.keys.intern(key)] }
	}
	s.count(r)
	x.slots = store.NewArray(hashSlots(&x.keys, x.DFs()))
	x.buckets = s.countBuckets()
	x.head = store.NewArray([]totals{x.totals})
}

// Prefix returns the first 8 bytes of a key as a number. Where two keys'
// prefixes differ, they are in the order of the keys.
func Prefix(key string) uint64 {
	var b [8]byte
	copy(b[:], key)
	return binary.BigEndian.Uint64(b[:])
}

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
		parts = append(append(parts, entries[old[0]], old[1]), gather(entries, old[2:][:old[1]])...)
	}
	copy(d.parts, parts)
}

// count finds each entry's df and each document's length.
func (s *Segment) count(r *Reader) {
	type tally struct{ df, last uint32 }
	tallies, lengths := make([]tally, s.Entries()), make([]uint32, s.Docs())
	r.each(func(doc uint32) {
		length, first := lengths[doc], s.FirstTerm
		for _, entry := range r.Entries {
			t := &tallies[entry]
			t.df, t.last = t.df+kernel.One(t.last != doc+1), doc+1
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
		sizes[doc], s.Length, s.Empty = kernel.SizeOf(float64(length)), s.Length+uint64(length), s.Empty+kernel.One(length == 0)
		s.Words -= uint64(s.marks(doc))
	}
	s.df, s.sizes, s.lengths = store.NewArray(df), store.NewArray(sizes), newPatchedArray[uint16](lengths, nil)
}
