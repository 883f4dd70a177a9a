package segment

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/store"
)

// In a script without spaces, every two characters in a row make a term. A few novels
// have hundreds of thousands of such terms, most of them met only once. So they are kept
// as numbers, at two bytes each, with no key, hash slot or range of forms. The few pairs
// that cannot be such a number are ordinary entries.

// A bigram is two code points, each of three bytes in UTF-8, as the halves of a number.
// Bigrams sort as their text does. 0 is no bigram.
type bigram uint32

const bigramLen = 6 // bytes of text

// halfOf returns a character as half of a bigram, or 0 if it cannot be one.
func halfOf(text string) uint16 {
	r, size := utf8.DecodeRuneInString(text)
	if size != bigramLen/2 || size != len(text) {
		return 0
	}
	return uint16(r)
}

func joinHalves(first, second uint16) bigram {
	if first == 0 || second == 0 {
		return 0
	}
	return bigram(first)<<16 | bigram(second)
}

func bigramOf(key string) bigram {
	if len(key) != bigramLen {
		return 0
	}
	return joinHalves(halfOf(key[:bigramLen/2]), halfOf(key[bigramLen/2:]))
}

// halvesOf returns halfOf for the word of each of the first n keys that is hidden.
func halvesOf(n int, key func(entry uint32) string) []uint16 {
	halves := make([]uint16, n)
	for entry := range halves {
		if word, ok := strings.CutPrefix(key(uint32(entry)), Hidden); ok {
			halves[entry] = halfOf(word)
		}
	}
	return halves
}

func (b bigram) appendTo(text []byte) []byte {
	return utf8.AppendRune(utf8.AppendRune(text, rune(b>>16)), rune(uint16(b)))
}

// prefix returns Prefix the bigram's text.
func (b bigram) prefix() uint64 {
	encode := func(r uint64) uint64 { return 0xe08080 | r>>12<<16 | r>>6&63<<8 | r&63 }
	return encode(uint64(b>>16))<<40 | encode(uint64(uint16(b)))<<16
}

// sortBigrams returns the distinct bigrams in order, by a radix sort. It overwrites all.
func sortBigrams(all []bigram) []bigram {
	if len(all) < 1<<12 {
		slices.Sort(all)
		return slices.Compact(all)
	}
	other, next := make([]bigram, len(all)), make([]uint32, 1<<16+1)
	for _, shift := range []uint{0, 16} {
		clear(next)
		for _, b := range all {
			next[int(uint16(b>>shift))+1]++
		}
		accumulate(next)
		for _, b := range all {
			at := &next[uint16(b>>shift)]
			other[*at] = b
			*at++
		}
		all, other = other, all
	}
	return slices.Compact(all)
}

// A bigramList has the entries that are bigrams. They lie among the others, in byte order.
type bigramList struct {
	runs    store.Array[bigramRun]
	seconds store.Array[uint16] // each one's second character
}

// A bigramRun is entries in a row that are bigrams with the same first character.
type bigramRun struct {
	first      bigram
	entry      uint32 // of the first
	start, end uint32 // in seconds
}

func (r *bigramRun) with(second uint16) bigram { return r.first&^math.MaxUint16 | bigram(second) }

// interleave numbers some sorted keys and some sorted bigrams together. It returns
// the list of the bigrams, and the entry of each key.
func interleave(keys *Strings, bigrams []bigram) (bigramList, []uint32) {
	var runs []bigramRun
	seconds, entries := make([]uint16, len(bigrams)), make([]uint32, 0, keys.Len())
	for i, b := range bigrams {
		starts := i == 0 || b>>16 != bigrams[i-1]>>16
		for len(entries) < keys.Len() && Prefix(keys.At(len(entries))) < b.prefix() {
			entries = append(entries, uint32(len(entries)+i))
			starts = true
		}
		if starts {
			runs = append(runs, bigramRun{first: b, entry: uint32(len(entries) + i), start: uint32(i)})
		}
		runs[len(runs)-1].end = uint32(i + 1)
		seconds[i] = uint16(b)
	}
	for len(entries) < keys.Len() {
		entries = append(entries, uint32(len(entries)+len(bigrams)))
	}
	return bigramList{store.NewArray(runs), store.NewArray(seconds)}, entries
}

func (l *bigramList) bind(layout *store.Layout) {
	store.Bind(layout, &l.runs)
	store.Bind(layout, &l.seconds)
}

func (l *bigramList) len() int { return l.seconds.Len() }

func (l *bigramList) equal(other *bigramList) bool {
	return same(&l.runs, &other.runs) && same(&l.seconds, &other.seconds)
}

// runAt returns the last run that starts at or before an entry, or -1.
func (l *bigramList) runAt(entry uint32) int {
	runs := l.runs.All()
	if len(runs) == 0 || entry < runs[0].entry {
		return -1
	}
	return sort.Search(len(runs), func(i int) bool { return runs[i].entry > entry }) - 1
}

// locate returns the bigram that an entry is, or else 0 and the entry's index among
// those that have keys. at is runAt(entry).
func (l *bigramList) locate(entry uint32, at int) (b bigram, index int) {
	if at < 0 {
		return 0, int(entry)
	}
	run := l.runs.At(at)
	if i := run.start + entry - run.entry; i < run.end {
		return run.with(l.seconds.At(int(i))), 0
	}
	return 0, int(entry - run.end)
}

// find returns a bigram's entry, or 0.
func (l *bigramList) find(b bigram) uint32 {
	runs := l.runs.All()
	at := sort.Search(len(runs), func(i int) bool { return runs[i].first > b }) - 1
	if at < 0 || runs[at].first>>16 != b>>16 {
		return 0
	}
	run := &runs[at]
	i, ok := slices.BinarySearch(l.seconds.Slice(int(run.start), int(run.end)), uint16(b))
	if !ok {
		return 0
	}
	return run.entry + uint32(i)
}

// IsBigram reports whether an entry is a bigram. Such a term occurs just where its
// two characters have no separator between them.
func (x *Lexicon) IsBigram(entry uint32) bool {
	b, _ := x.locate(entry)
	return b != 0
}

// BigramKeys returns the keys of the hidden entries for a bigram's characters.
func (x *Lexicon) BigramKeys(entry uint32) (first, second string) {
	key := x.Key(entry)
	return Hidden + key[:bigramLen/2], Hidden + key[bigramLen/2:]
}

// A bigramTable is a hash table of a bigramList, in memory.
type bigramTable []bigramSlot

type bigramSlot struct {
	bigram bigram
	entry  uint32
}

func (l *bigramList) table() bigramTable {
	t := make(bigramTable, 2*l.len()+1)
	clear(t) // as in interner.resize
	added := 0
	for _, run := range l.runs.All() {
		seconds := l.seconds.Slice(int(run.start), int(run.end))
		added += len(seconds)
		if added > l.len() { // the table must never be full
			store.Damaged("its pairs of characters overlap")
		}
		for i, second := range seconds {
			b := run.with(second)
			*t.slot(b) = bigramSlot{b, run.entry + uint32(i)}
		}
	}
	return t
}

func (t bigramTable) home(b bigram) int {
	return home(uint32(uint64(b)*0x9e3779b97f4a7c15>>32), len(t))
}

// slot returns the slot that holds a bigram, or would.
func (t bigramTable) slot(b bigram) *bigramSlot {
	i := t.home(b)
	for t[i].bigram != b && t[i].bigram != 0 {
		i++
		if i == len(t) {
			i = 0
		}
	}
	return &t[i]
}

// tableFor returns the table in which to find n bigrams, or nil. The list is searched
// until that has taken as long as making a table would.
func (x *Lexicon) tableFor(n int) bigramTable {
	const insertsPerSearch = 8
	enough := int64(x.bigrams.len() / insertsPerSearch)
	if x.bigramSearches.Load() <= enough && x.bigramSearches.Add(int64(n)) <= enough {
		return nil
	}
	return x.bigramTable()
}

// findBigram returns a bigram's entry, or 0.
func (x *Lexicon) findBigram(b bigram) uint32 {
	if b == 0 || x.bigrams.len() == 0 {
		return 0
	}
	if t := x.tableFor(1); t != nil {
		return t.slot(b).entry
	}
	return x.bigrams.find(b)
}

// findBigrams is findBigram for many.
func (x *Lexicon) findBigrams(entries []uint32, bigrams []bigram) {
	t := x.tableFor(len(bigrams))
	if t == nil {
		for i, b := range bigrams {
			entries[i] = x.bigrams.find(b)
		}
		return
	}
	// The first loop only fetches. It has no branch, so the processor waits for many slots at once.
	for i, b := range bigrams {
		entries[i] = t[t.home(b)].entry
	}
	for i, b := range bigrams {
		entries[i] = t.slot(b).entry
	}
}
