package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
)

// People see words, never stems. A namer finds how some terms were most often
// written in the documents that its counter shows it.
type namer struct {
	places   []uint32 // by term: its place among those wanted, from 1
	counts   []uint32 // by form of the segment at hand
	forms    []namedForm
	seg      int
	variants []variant
	text     []byte
}

type namedForm struct{ form, place uint32 }

// A variant is one way that a term was written.
type variant struct {
	place uint32
	count int
	text  string
}

// names returns how a unit most often writes each of terms.
func (k *counter) names(unit int, terms []uint32) []string {
	k.want(terms)
	for doc := range k.members(unit) {
		k.look(doc)
	}
	return k.choose(terms, k.found(terms))
}

// initials returns, for each of terms, the lowest and the highest that the
// segment.Prefix of its name's first word can be.
func (k *counter) initials(unit int, terms []uint32) (low, high []uint64) {
	low, high = slices.Repeat([]uint64{math.MaxUint64}, len(terms)), make([]uint64, len(terms))
	k.want(terms)
	for doc := range k.members(unit) {
		k.readDoc(doc)
		for i, term := range k.terms {
			at := int(k.namer.places[term]) - 1
			if at < 0 {
				continue
			}
			if !k.segment.Plain() { // a name may not start with a whole form
				low[at], high[at] = 0, math.MaxUint64
				continue
			}
			prefix := segment.Prefix(k.analyzer.Display(k.segment.Form(k.reader.Forms[k.span(i).Start-k.start])))
			low[at], high[at] = min(low[at], prefix), max(high[at], prefix)
		}
	}
	k.found(terms)
	return low, high
}

// corpusNames returns how all units together most often write each of terms.
func (m *model) corpusNames(ctx context.Context, terms []uint32) ([]string, error) {
	counters := make([]*counter, parallel.Workers())
	for i := range counters {
		counters[i] = m.counter()
		counters[i].want(terms)
	}
	err := m.eachUnit(ctx, len(counters), m.len(), func(worker int, _ *counter, unit int) {
		for doc := range m.members(unit) {
			counters[worker].look(doc)
		}
	})
	var variants []variant
	for _, k := range counters {
		variants = append(variants, k.found(terms)...)
		m.counters.Put(k)
	}
	return m.choose(terms, variants), err
}

func (k *counter) want(terms []uint32) {
	n := &k.namer
	if n.places == nil {
		n.places = make([]uint32, k.size())
	}
	for i, term := range terms {
		n.places[term] = uint32(i + 1)
	}
	n.variants = n.variants[:0]
}

// look notes how a document writes the wanted terms.
func (k *counter) look(doc int) {
	places := k.namer.places
	if k.fillBag(doc) {
		for i, term := range k.bag.Entries {
			if place := places[term]; place != 0 {
				k.addForm(place, k.bagSeg, k.bag.Forms[i], k.bag.Counts[i])
			}
		}
		return
	}
	k.readDoc(doc)
	for i, term := range k.terms {
		place := places[term]
		if place == 0 {
			continue
		}
		span := k.span(i)
		if form := k.reader.Forms[span.Start-k.start]; span.End == span.Start+1 && !k.reader.IsCompound(form) {
			k.addForm(place, k.seg, form, 1)
		} else {
			k.addVariant(place, term, span.Start-k.start, span.End-k.start)
		}
	}
}

// addForm notes a term that is one form.
func (k *counter) addForm(place uint32, seg int, form, count uint32) {
	n := &k.namer
	if n.seg != seg || n.counts == nil {
		k.flushForms()
		n.seg, n.counts = seg, sized(n.counts, k.ix.Segments()[seg].FormCount())
	}
	if n.counts[form] += count; n.counts[form] == count {
		n.forms = append(n.forms, namedForm{form, place})
	}
}

// addVariant notes a term that covers several forms, or a part of one.
func (k *counter) addVariant(place, term uint32, start, end int) {
	n, r := &k.namer, k.reader
	text := n.text[:0]
	for i, form := range r.Forms[start:end] {
		if r.IsCompound(form) {
			return // it has no spelling of its own, so choose spells its words
		}
		if k.joiner != nil && k.joiner.runOver && term >= k.joiner.known && r.IsDropped(form) {
			continue
		}
		if i > 0 && (!r.IsCharacter(form) || !r.IsCharacter(r.Forms[start+i-1])) {
			text = append(text, ' ')
		}
		text = append(text, k.analyzer.Display(k.segment.Form(form))...)
	}
	if len(n.variants) == cap(n.variants) && len(n.variants) > 1<<12 {
		n.variants = slices.Grow(mergeVariants(n.variants), len(n.variants)/2)
	}
	n.text, n.variants = text, append(n.variants, variant{place, 1, string(text)})
}

func (k *counter) flushForms() {
	n := &k.namer
	for _, f := range n.forms {
		text := k.analyzer.Display(k.ix.Segments()[n.seg].Form(f.form))
		n.variants = append(n.variants, variant{f.place, int(n.counts[f.form]), text})
		n.counts[f.form] = 0
	}
	n.forms = n.forms[:0]
}

// found ends the looking for terms, and returns their variants.
func (k *counter) found(terms []uint32) []variant {
	k.flushForms()
	for _, term := range terms {
		k.namer.places[term] = 0
	}
	return k.namer.variants
}

// mergeVariants sorts variants, and adds up those that are the same.
func mergeVariants(variants []variant) []variant {
	slices.SortFunc(variants, func(a, b variant) int {
		if a.place != b.place {
			return cmp.Compare(a.place, b.place)
		}
		return strings.Compare(a.text, b.text)
	})
	merged := variants[:0]
	for _, v := range variants {
		if last := len(merged) - 1; last >= 0 && merged[last].place == v.place && merged[last].text == v.text {
			merged[last].count += v.count
		} else {
			merged = append(merged, v)
		}
	}
	return merged
}

// choose returns a copy of each term's commonest variant. Ties go to the
// shortest, and then to byte order.
func (m *model) choose(terms []uint32, variants []variant) []string {
	names, most := make([]string, len(terms)), 0
	for _, v := range mergeVariants(variants) {
		name := &names[v.place-1]
		if *name == "" || v.count > most || v.count == most && utf8.RuneCountInString(v.text) < utf8.RuneCountInString(*name) {
			*name, most = v.text, v.count
		}
	}
	for i, name := range names {
		if name == "" {
			words := strings.Split(m.spelled(terms[i]), " ")
			for j, word := range words {
				words[j] = m.analyzer.NumberWord(word)
			}
			name = strings.Join(words, " ")
		}
		names[i] = strings.Clone(name)
	}
	return names
}

// spelled returns a term's own words.
func (m *model) spelled(term uint32) string {
	var words []string
	for _, entry := range m.joiner.spell(nil, term) {
		words = append(words, m.word(entry))
	}
	return strings.Join(words, " ")
}
