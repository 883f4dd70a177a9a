package vectors

import (
	"iter"
	"slices"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/syntax"
)

// A Vector has a unit's distinct terms, in no set order, and their counts.
type Vector struct {
	Terms, Counts []uint32
	// Length counts all the unit's terms, with repeats, before pruning.
	Length Count

	titles  []uint32 // with a title weight, the part of each count that is in titles
	dropped []uint32 // the unit's distinct dropped words
}

// A Count is a count in a unit. With a title weight, it has the part that is in titles too.
type Count struct{ All, Title int }

// Count returns the count of Terms[i].
func (v *Vector) Count(i int) Count {
	if len(v.titles) == 0 {
		return Count{All: int(v.Counts[i])}
	}
	return Count{All: int(v.Counts[i]), Title: int(v.titles[i])}
}

// A Counter reads units as terms, and counts them. It is for one goroutine, and
// each call may overwrite what an earlier one returned.
type Counter struct {
	stats   *Stats
	tokens  Tokens
	bag     bag
	tally   []uint32 // by term; all 0 between calls
	vector  Vector
	speller Speller
	done    <-chan struct{} // is closed if the work is cancelled
}

// A bag has the distinct forms of one document, with terms in place of entries.
type bag struct {
	segment.Bag
	doc, seg int
}

// Counter returns a counter. Releasing it saves the next caller from making one.
func (st *Stats) Counter() *Counter {
	if k, ok := st.counters.Get().(*Counter); ok {
		return k
	}
	tokens := Tokens{stats: st, readers: make([]*segment.Reader, len(st.ix.Segments()))}
	return &Counter{stats: st, tokens: tokens, bag: bag{doc: -1}}
}

// Release ends the use of the counter, and of all that it returned.
func (k *Counter) Release() {
	k.done = nil
	k.stats.counters.Put(k)
}

// members yields a unit's documents. One group can be the whole corpus, so it stops
// early if the work is cancelled, and Each then discards the result.
func (k *Counter) members(unit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for doc := range k.stats.Scope.Members(unit) {
			select {
			case <-k.done:
				return
			default:
			}
			if !yield(doc) {
				return
			}
		}
	}
}

// Read returns the terms of a document of the index, in order.
func (k *Counter) Read(doc int) *Tokens {
	seg, local := k.stats.ix.Locate(doc)
	start, end := k.stats.ix.Segments()[seg].Span(local)
	return k.ReadSpan(seg, start, end)
}

// ReadSpan is Read for a segment's positions from start up to end, within one document.
func (k *Counter) ReadSpan(seg, start, end int) *Tokens {
	k.tokens.read(seg, start, end)
	return &k.tokens
}

// fillBag puts a document in the bag, and reports whether it could: that is,
// whether each of its terms is one form. That is quicker than reading it in order.
func (k *Counter) fillBag(doc int) bool {
	if doc == k.bag.doc {
		return true
	}
	seg, local := k.stats.ix.Locate(doc)
	s := k.stats.ix.Segments()[seg]
	if k.stats.joins || !s.Plain() {
		return false
	}
	s.Fill(&k.bag.Bag, local)
	k.stats.renumber(seg, k.bag.Entries)
	k.bag.doc, k.bag.seg = doc, seg
	return true
}

// Count returns a unit's vector.
func (k *Counter) Count(unit int) *Vector {
	v := &k.vector
	v.Terms = v.Terms[:0]
	for doc := range k.members(unit) {
		v.Terms = k.addDocument(v.Terms, doc)
	}
	k.collect(v)
	if k.stats.Formulas.TitleWeight != nil {
		k.countTitles(unit, v)
	}
	return v
}

// CountText returns the vector of a text from outside the corpus. It has only the
// terms that the space has.
func (k *Counter) CountText(tokens []syntax.Token) *Vector {
	terms := slices.DeleteFunc(k.stats.termsOfText(tokens), func(term uint32) bool { return !k.stats.Has(term) })
	v := &Vector{Terms: k.add(nil, terms, nil)}
	k.collect(v)
	if share := k.stats.Formulas.TitleWeight; share != nil && *share == 1 { // as a body it would weigh nothing
		v.titles, v.Length.Title = v.Counts, v.Length.All
	}
	return v
}

// addDocument is add for the terms of a document.
func (k *Counter) addDocument(distinct []uint32, doc int) []uint32 {
	if k.fillBag(doc) {
		return k.add(distinct, k.bag.Entries, k.bag.Counts)
	}
	return k.add(distinct, k.Read(doc).Terms, nil)
}

// add adds terms to the tally, as often as counts says or else once each. It
// appends those that are new to distinct.
func (k *Counter) add(distinct, terms, counts []uint32) []uint32 {
	if more := int(k.stats.Size()) - len(k.tally); more > 0 {
		k.tally = append(k.tally, make([]uint32, more)...)
	}
	tally, n := k.tally, uint32(len(distinct))
	distinct = slices.Grow(distinct, len(terms))[:len(distinct)+len(terms)]
	// The processor cannot foresee which terms are new, so there is no branch on
	// that: each term is written down, and is kept only if it is new.
	for i, term := range terms {
		count := uint32(1)
		if i < len(counts) {
			count = counts[i]
		}
		before := tally[term]
		tally[term] = before + count
		distinct[n] = term
		n += kernel.One(before == 0)
	}
	return distinct[:n]
}

// collect moves the counts of v.Terms from the tally into v, and sets dropped
// words and pruned terms aside. Like add, it has no branches to guess wrong.
func (k *Counter) collect(v *Vector) {
	terms, tally, firstTerm := v.Terms, k.tally, k.stats.vocabulary.FirstTerm
	counts, dropped := kernel.Sized(v.Counts, len(terms)), kernel.Sized(v.dropped, len(terms))
	n, length := uint32(0), 0
	for i, term := range terms {
		count, isTerm := tally[term], kernel.One(term >= firstTerm)
		tally[term] = 0
		terms[n], counts[n] = term, count
		dropped[uint32(i)-n] = term
		n += isTerm
		length += int(count * isTerm)
	}
	v.dropped = dropped[:uint32(len(terms))-n]
	if pruned := k.stats.pruned; pruned != nil {
		unpruned := terms[:n]
		n = 0
		for i, term := range unpruned {
			terms[n], counts[n] = term, counts[i]
			n += kernel.One(!pruned.Has(term))
		}
	}
	v.Terms, v.Counts = terms[:n], counts[:n]
	v.Length, v.titles = Count{All: length}, v.titles[:0]
}

// countTitles adds to v the part of its counts that is in titles.
func (k *Counter) countTitles(unit int, v *Vector) {
	var distinct []uint32
	for doc := range k.stats.Scope.Members(unit) {
		seg, local := k.stats.ix.Locate(doc)
		parts := k.stats.ix.Segments()[seg].Parts(local)
		if parts.Body > parts.Start {
			distinct = k.add(distinct, k.ReadSpan(seg, parts.Start, parts.Body).Terms, nil)
		}
	}
	for _, term := range v.Terms {
		v.titles = append(v.titles, k.tally[term])
	}
	for _, term := range distinct {
		if !k.stats.IsDropped(term) {
			v.Length.Title += int(k.tally[term])
		}
		k.tally[term] = 0
	}
}

// Slots tell at once where a term is in a list. They have, by term, its index in
// the list plus 1, or 0 if it is not there.
type Slots []uint32

// Fill notes the terms of a list. The slots must be clear.
func (s *Slots) Fill(st *Stats, terms []uint32) {
	if *s == nil {
		*s = make(Slots, st.Size())
	}
	for i, term := range terms {
		(*s)[term] = uint32(i + 1)
	}
}

// Clear undoes Fill.
func (s Slots) Clear(terms []uint32) {
	for _, term := range terms {
		s[term] = 0
	}
}
