package query

import (
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
)

// A counter reads documents as terms, and counts them. It is for one
// goroutine, and each call overwrites what the last returned.
type counter struct {
	*model
	learn bool // it numbers the n-grams that it meets

	// The stretch of text that was read last.
	seg        int
	segment    *segment.Segment
	reader     *segment.Reader
	start, end int
	words      []uint32 // the number of each of reader.Entries
	tokens     []token  // with a joiner, the terms made of words
	terms      []uint32 // the words, dropped ones too, or else the tokens' terms

	// The document that was counted last, from 1, with terms for its entries.
	bag            segment.Bag
	bagDoc, bagSeg int

	readers []*segment.Reader
	gaps    []gap
	seps    []uint32
	scratch []token
	seen    []uint32 // by term; all 0 between calls
	vector  vector
	namer   namer

	// For its user.
	weights []float64
	places  []int
	bar     bar[float64]
}

// A vector has a unit's distinct terms, in no set order, and their counts.
type vector struct {
	terms, counts []uint32
	length        int // before pruning
	// With a title weight, these give the title's part of the above.
	titles      []uint32
	titleLength int
	// dropped has its distinct dropped words.
	dropped []uint32
}

func (v *vector) title(i int) uint32 {
	if len(v.titles) == 0 {
		return 0
	}
	return v.titles[i]
}

// read reads the places of a segment from start up to end, within one document.
func (k *counter) read(seg, start, end int) {
	if k.readers[seg] == nil {
		k.readers[seg] = k.ix.Segments()[seg].NewReader()
	}
	k.seg, k.segment, k.reader, k.start, k.end = seg, k.ix.Segments()[seg], k.readers[seg], start, end
	k.reader.Read(start, end)
	ids, words := k.vocabulary.IDs(seg), k.reader.Entries
	for i, entry := range words {
		words[i] = ids[entry]
	}
	if k.words = words; k.joiner == nil {
		k.terms = words
		return
	}
	k.tokens = k.joiner.join(k.tokens[:0], &k.scratch, words, k.readGaps(), k.learn)
	k.terms = k.terms[:0]
	for _, t := range k.tokens {
		k.terms = append(k.terms, t.term)
	}
}

// readDoc reads a whole document of the index, unless that was read last.
func (k *counter) readDoc(doc int) {
	seg, local := k.ix.Locate(doc)
	if start, end := k.ix.Segments()[seg].Span(local); seg != k.seg || start != k.start || end != k.end {
		k.read(seg, start, end)
	}
}

// fillBag puts a document in the bag, unless it is there, and reports whether
// it could: that is, whether each of its terms is one form.
func (k *counter) fillBag(doc int) bool {
	if doc+1 == k.bagDoc {
		return true
	}
	seg, local := k.ix.Locate(doc)
	if k.joiner != nil || !k.ix.Segments()[seg].Plain() {
		return false
	}
	k.ix.Segments()[seg].Fill(&k.bag, local)
	ids, entries := k.vocabulary.IDs(seg), k.bag.Entries
	for i, entry := range entries {
		entries[i] = ids[entry]
	}
	k.bagDoc, k.bagSeg = doc+1, seg
	return true
}

// readGaps returns the gap after each of the words.
func (k *counter) readGaps() []gap {
	k.gaps = sized(k.gaps, len(k.words))
	if k.joiner.runOver && k.joiner.known == k.joiner.words {
		return k.gaps // nothing will look
	}
	k.seps = k.segment.Separators(k.seps, k.start, k.end)
	kinds := k.gapKinds[k.seg]()
	for i := range k.gaps {
		k.gaps[i] = kinds[k.seps[k.reader.Origin(i)]]
	}
	for i := 1; i < len(k.gaps) && !k.segment.Plain(); i++ {
		if k.reader.Origin(i-1) == k.reader.Origin(i) { // parts of one word
			k.gaps[i-1] = spaced
		}
	}
	return k.gaps
}

// span returns the places that terms[i] covers.
func (k *counter) span(i int) segment.Span {
	first, last := i, i
	if k.joiner != nil {
		first, last = int(k.tokens[i].first), int(k.tokens[i].last)
	}
	return segment.Span{Start: k.start + k.reader.Origin(first), End: k.start + k.reader.End(last)}
}

// count returns a unit's vector.
func (k *counter) count(unit int) *vector {
	v := &k.vector
	v.terms = v.terms[:0]
	for doc := range k.members(unit) {
		if k.fillBag(doc) {
			v.terms = k.tally(v.terms, k.bag.Entries, k.bag.Counts...)
		} else {
			k.readDoc(doc)
			v.terms = k.tally(v.terms, k.terms)
		}
	}
	k.collect(v)
	v.titles, v.titleLength = v.titles[:0], 0
	if k.settings.Weights.TitleWeight != nil {
		k.countTitles(unit, v)
	}
	return v
}

// tally counts terms in seen, once each or as often as counts says, and appends
// those that are new to distinct.
func (k *counter) tally(distinct, terms []uint32, counts ...uint32) []uint32 {
	if size := int(k.size()); len(k.seen) < size {
		k.seen = append(k.seen, make([]uint32, size-len(k.seen))...)
	}
	n, seen := uint32(len(distinct)), k.seen
	distinct = slices.Grow(distinct, len(terms))[:len(distinct)+len(terms)]
	for i, term := range terms { // no branch on seen: new terms cannot be foreseen
		count, more := seen[term], uint32(1)
		if i < len(counts) {
			more = counts[i]
		}
		seen[term], distinct[n] = count+more, term
		n += kernel.One(count == 0)
	}
	return distinct[:n]
}

// collect moves the counts of v.terms from seen into v.
func (k *counter) collect(v *vector) {
	terms, seen, first := v.terms, k.seen, k.vocabulary.FirstTerm
	counts, dropped := sized(v.counts, len(terms)), sized(v.dropped, len(terms))
	n, length := uint32(0), 0
	for i, term := range terms {
		count, kept := seen[term], kernel.One(term >= first)
		seen[term], terms[n], counts[n], dropped[uint32(i)-n] = 0, term, count, term
		n, length = n+kept, length+int(count*kept)
	}
	v.terms, v.counts, v.dropped, v.length = terms[:n], counts[:n], dropped[:uint32(len(terms))-n], length
	if k.pruned == nil {
		return
	}
	n = 0
	for i, term := range v.terms {
		terms[n], counts[n] = term, counts[i]
		n += kernel.One(!k.pruned.has(term))
	}
	v.terms, v.counts = terms[:n], counts[:n]
}

func (k *counter) countTitles(unit int, v *vector) {
	var distinct []uint32
	for doc := range k.members(unit) {
		seg, local := k.ix.Locate(doc)
		if parts := k.ix.Segments()[seg].Parts(local); parts.Body > parts.Start {
			k.read(seg, parts.Start, parts.Body)
			distinct = k.tally(distinct, k.terms)
		}
	}
	for _, term := range v.terms {
		v.titles = append(v.titles, k.seen[term])
	}
	for _, term := range distinct {
		v.titleLength += int(k.seen[term] * kernel.One(term >= k.vocabulary.FirstTerm))
		k.seen[term] = 0
	}
}
