package segment

import "github.com/salient-search/salient/index/kernel"

// A Reader turns stretches of a segment's text into entries. It is for one
// goroutine.
type Reader struct {
	// Forms has the form at each position that was read.
	Forms []uint32
	// Entries has what those forms come to, hidden entries too.
	Entries []uint32

	seg          *Segment
	codes, parts []uint32
	origins      []uint32 // for each of Entries, an index into Forms; empty if they match one to one
	paired       []bool   // for each of Forms, whether it is a character that pairs with the next
	parted       []partedPair

	// The rest is for pairing characters.
	key           func(entry uint32) string
	find          func(key string) uint32
	halves        func() []uint16
	findBigrams   func(entries []uint32, bigrams []bigram)
	bigrams       []bigram
	starts, found []uint32 // for each of bigrams, its index in Forms, and its entry
	around, seps  []uint32 // the codes and separators that were read, and one more at each end
	pair          []byte
	recent        []recentPair // a cache of the entries that are not bigrams
	misses        int
}

// A partedPair is the hidden entries of two characters in a row that make no term.
type partedPair struct{ first, second, separator uint32 }

type recentPair struct{ first, second, entry uint32 }

// NewReader returns a reader of the segment.
func (s *Segment) NewReader() *Reader {
	r := &Reader{seg: s, codes: s.codes.All(), parts: s.parts.All()}
	r.key, r.find, r.halves, r.findBigrams = s.Key, s.Find, s.halves, s.findBigrams
	return r
}

// Origin returns the index in Forms of the word that Entries[i] came from.
func (r *Reader) Origin(i int) int {
	if len(r.origins) == 0 {
		return i
	}
	return int(r.origins[i])
}

// IsCharacter reports whether a form is one character of a script without
// spaces. Its entry is then the pair that it starts, if it starts one.
func (r *Reader) IsCharacter(form uint32) bool { return r.codes[form]&character != 0 }

// IsCompound reports whether a form stands for several words.
func (r *Reader) IsCompound(form uint32) bool { return r.codes[form]&compound != 0 }

// IsDropped reports whether a form makes no term.
func (r *Reader) IsDropped(form uint32) bool { return r.codes[form] < r.seg.FirstTerm }

// End returns the index in Forms after the last word that Entries[i] came from.
func (r *Reader) End(i int) int {
	at := r.Origin(i)
	if at < len(r.paired) && r.paired[at] {
		return at + 2
	}
	return at + 1
}

// Read reads the positions from start up to end.
func (r *Reader) Read(start, end int) {
	forms, codes := r.seg.Forms(r.Forms, start, end), r.codes
	entries := kernel.Sized(r.Entries, len(forms))
	for i, form := range forms {
		entries[i] = codes[form]
	}
	r.Forms, r.Entries = forms, entries
	if r.seg.Special&character != 0 {
		r.pairCharacters(start, end)
	}
	if r.seg.Special&compound != 0 {
		r.expandCompounds()
	}
}

// each reads the whole text, a chunk of one document at a time, and calls fn
// with that document's number.
func (r *Reader) each(fn func(doc uint32)) {
	r.seg.ReadAhead()
	starts := r.seg.starts.All()
	for doc, end := range starts[1:] {
		for at := int(starts[doc]); at < int(end); at += chunk {
			r.Read(at, min(at+chunk, int(end)))
			fn(uint32(doc))
		}
	}
}

// pairCharacters gives each character the term that it makes with the next.
// One that stands alone is a term by itself, and the last of a run is hidden.
func (r *Reader) pairCharacters(start, end int) {
	first, last := max(start-1, 0), min(end+1, r.seg.Positions())
	r.around, r.seps = r.seg.Forms(r.around, first, last), r.seg.Separators(r.seps, first, last)
	for i, form := range r.around {
		r.around[i] = r.codes[form]
	}
	codes, seps, halves := r.around, r.seps, r.halves()
	paired, entries := kernel.Sized(r.paired, len(r.Entries)), r.Entries
	bigrams, starts := r.bigrams[:0], r.starts[:0]
	r.parted = r.parted[:0]
	before := start - first // 1 if codes starts with a position that was not read
	follows := before == 1 && len(entries) > 0 && seps[0] == NoSeparator && codes[0]&codes[1]&character != 0
	for i, code := range entries {
		at := before + i
		both := at+1 < len(codes) && code&codes[at+1]&character != 0
		joined := both && seps[at] == NoSeparator
		own := code &^ character
		switch {
		case joined:
			next := codes[at+1] &^ character
			if b := joinHalves(halves[own], halves[next]); b != 0 {
				bigrams, starts = append(bigrams, b), append(starts, uint32(i))
			} else {
				own = r.term(own, next)
			}
		case own != code && !follows:
			own = r.term(own, 0)
		}
		if both && !joined {
			r.parted = append(r.parted, partedPair{code &^ character, codes[at+1] &^ character, seps[at]})
		}
		entries[i], paired[i], follows = own, joined, joined
	}
	r.paired, r.bigrams, r.starts = paired, bigrams, starts
	r.found = kernel.Sized(r.found, len(bigrams))
	r.findBigrams(r.found, bigrams)
	for j, entry := range r.found {
		i := int(starts[j])
		if entry == 0 { // it has a key, as a stop word does
			entry = r.term(entries[i], codes[before+i+1]&^character)
		}
		entries[i] = entry
	}
}

// term returns the entry for two hidden characters together.
func (r *Reader) term(first, second uint32) uint32 {
	if r.recent == nil {
		r.recent = make([]recentPair, 256)
	}
	hash := (first*0x9e3779b1 + second*0x85ebca77) >> 8
	at := &r.recent[hash%uint32(len(r.recent))]
	if at.first != first || at.second != second {
		r.pair = append(r.pair[:0], r.key(first)[len(Hidden):]...)
		r.pair = append(r.pair, r.key(second)[len(Hidden):]...)
		*at = recentPair{first, second, r.find(PairKey(r.seg.analyzer, view(r.pair)))}
		// The cache starts small, for snippets, and grows as it fills.
		r.misses++
		if r.misses > 2*len(r.recent) && len(r.recent) < 1<<18 {
			r.recent = make([]recentPair, 4*len(r.recent))
		}
	}
	return at.entry
}

// expandCompounds replaces each compound by the entries of its parts.
func (r *Reader) expandCompounds() {
	entries := r.around[:0]
	r.origins = r.origins[:0]
	for i, code := range r.Entries {
		parts := r.Entries[i : i+1]
		if code&compound != 0 {
			at := code &^ compound
			parts = r.parts[at+2:][:r.parts[at+1]]
		}
		for _, entry := range parts {
			entries = append(entries, entry)
			r.origins = append(r.origins, uint32(i))
		}
	}
	r.Entries, r.around = entries, r.Entries
}
