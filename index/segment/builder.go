package segment

import (
	"math"
	"math/bits"
	"runtime"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

const (
	// MaxDocs is the most documents in a segment. A search's scores for that
	// many stay in the processor's cache.
	MaxDocs = 1 << docBits
	docBits = 17
	// maxForms bounds the memory for text in which few words repeat.
	maxForms = 1 << 18
	// hugeWords is more words than any segment has, but for one of a huge document.
	hugeWords = 1 << 24
)

// A Builder makes one segment after another, in the same memory.
type Builder struct {
	stems             *Stems
	metadata          metadataBuilder
	forms, separators interner
	words, breaks     []uint32
	starts            []uint32
	irregular         []uint64
	draft             draft
	inverter          inverter

	spans, gaps [512]analysis.Span
}

// NewBuilder returns a builder that analyses text as stems does.
func NewBuilder(stems *Stems) *Builder {
	b := &Builder{stems: stems}
	b.reset()
	return b
}

func (b *Builder) reset() {
	b.metadata.reset()
	b.forms.reset()
	b.separators.reset()
	for range FirstForm {
		b.forms.add("")
	}
	b.separators.intern(" ")
	b.separators.intern("")
	b.words, b.breaks = b.words[:0], b.breaks[:0]
	b.starts, b.irregular = []uint32{0}, nil // the last segment keeps those
}

// Docs returns the documents added since the last Finish.
func (b *Builder) Docs() int { return len(b.starts) - 1 }

// Full reports whether the segment should take no more documents.
func (b *Builder) Full() bool { return b.Docs() >= MaxDocs || b.forms.len() >= maxForms }

// Grow makes room for a segment of about that many bytes of text, to save
// growing by steps.
func (b *Builder) Grow(bytes int) {
	b.reserve(bytes)
	b.forms.grow(12 * int(math.Sqrt(float64(bytes)))) // Heaps' law
	b.irregular = slices.Grow(b.irregular, bytes/4/64)
}

func (b *Builder) reserve(bytes int) {
	b.words, b.breaks = reserved(b.words, bytes/4), reserved(b.breaks, bytes/16)
}

// reserved is slices.Grow, but leaves the new room untouched, so that what is
// never used takes no memory.
func reserved[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(make([]T, 0, max(len(s)+n, 2*len(s))), s...)
}

// Add adds a document.
func (b *Builder) Add(d *corpus.Document) {
	b.reserve(len(d.Text))
	b.metadata.add(d)
	if d.Heading > 0 {
		b.addPart(headingMark, d.Text[:d.Heading])
	} else if d.Title != "" {
		b.addPart(titleMark, d.Title)
	}
	b.addPart(bodyMark, d.Text[d.Heading:])
	b.starts = append(b.starts, uint32(len(b.words)))
}

func (b *Builder) addPart(mark uint32, text string) {
	b.words = append(b.words, mark)
	var last uint32 // where the latest word ends
	for from := 0; from < len(text); {
		var spans []analysis.Span
		spans, from = b.stems.analyzer.Split(b.spans[:0], text, from)
		at := len(b.words)
		b.words = slices.Grow(b.words, len(spans))[:at+len(spans)]
		b.forms.internAll(b.words[at:], text, spans)
		last = b.addGaps(text, spans, last, at-1)
	}
	if text[last:] != " " {
		b.markIrregular(len(b.words)-1, 1)
		b.breaks = append(b.breaks, b.separators.intern(text[last:]))
	}
}

// addGaps records the separator before each span. The first starts at byte
// last, after the word at position. It returns where the last span ends.
func (b *Builder) addGaps(text string, spans []analysis.Span, last uint32, position int) uint32 {
	var n uint32
	for ; len(spans) > 0; position += 64 {
		var mask uint64
		part := spans[:min(64, len(spans))]
		// Punctuation cannot be predicted, so there is no branch: each gap is
		// written, but kept only if it is anything but one space.
		for i, s := range part {
			odd := kernel.One(s.Start-last != 1) | kernel.One(text[last] != ' ')
			b.gaps[n%uint32(len(b.gaps))] = analysis.Span{Start: last, End: s.Start}
			mask |= uint64(odd) << (i % 64)
			n += odd
			last = s.End
		}
		b.markIrregular(position, mask)
		spans = spans[len(part):]
	}
	at := len(b.breaks)
	b.breaks = slices.Grow(b.breaks, int(n))[:at+int(n)]
	b.separators.internAll(b.breaks[at:], text, b.gaps[:n])
	return last
}

// markIrregular sets the bits of mask, the lowest of which stands for position.
func (b *Builder) markIrregular(position int, mask uint64) {
	b.coverIrregular(position + 64)
	b.irregular[position/64] |= mask << (position % 64)
	b.irregular[position/64+1] |= mask >> (64 - position%64)
}

// coverIrregular makes sure that there is a bit for position.
func (b *Builder) coverIrregular(position int) {
	for len(b.irregular) <= position/64 {
		b.irregular = append(b.irregular, 0)
	}
}

// Finish returns a segment of the documents added, and starts the next. With
// invert, it makes the postings now, in memory that it has at hand.
func (b *Builder) Finish(invert bool) *Segment {
	// Working memory is kept for the next segment, unless one huge document has made
	// it huge. Then each part is freed as soon as it has served.
	huge := cap(b.words) > hugeWords || b.forms.len() > 2*maxForms
	free := func(drop func()) {
		if huge {
			drop()
			runtime.GC()
		}
	}
	free(func() { b.forms.slots = nil })
	d := b.draft.classify(new(b.forms.done()), b.stems, nil)
	if d.special&character == 0 { // or else there are more keys to come
		free(func() { d.keys.slots = nil })
	}
	order := d.formOrder(b.words)
	d.codes = gather(d.codes, order)
	s := newSegment(b.text(order), b.stems.analyzer)
	free(func() { b.forms, b.words, b.breaks = interner{}, nil, nil })
	s.finishLexicon(d)
	free(func() { b.draft = draft{} })
	if invert {
		b.inverter.keys = b.words // borrowed as scratch
		s.setLists(b.inverter.invert(s))
		b.words = b.inverter.keys
		free(func() { b.words, b.inverter = nil, inverter{} })
	}
	b.reset()
	return s
}

// text returns the text layer, with the forms in the given order.
func (b *Builder) text(order []uint32) *Text {
	b.coverIrregular(len(b.words))
	regular := b.chooseRegular()
	text := &Text{
		regular:    store.NewArray([]uint32{regular}),
		starts:     store.NewArray(b.starts),
		forms:      b.forms.reordered(order),
		words:      newPatchedArray[uint16](b.words, inverse(order)),
		separators: b.separators.done(),
		irregular:  store.NewArray(b.irregular),
		ranks:      store.NewArray(ranksOf(b.irregular)),
		breaks:     newPatchedArray[uint8](b.breaks, nil),
	}
	b.metadata.finish(&text.Metadata)
	return text
}

// chooseRegular returns the separator that is not to be stored. If that is not the
// space, it makes irregular and breaks anew.
func (b *Builder) chooseRegular() uint32 {
	spaces, empty := len(b.words)-len(b.breaks), 0
	for _, separator := range b.breaks {
		empty += int(kernel.One(separator == NoSeparator))
	}
	if empty <= spaces {
		return space
	}
	old := b.breaks
	b.breaks = make([]uint32, 0, len(b.words)-empty)
	for position := range b.words {
		word, bit := &b.irregular[position/64], uint64(1)<<(position%64)
		separator := uint32(space)
		if *word&bit != 0 {
			separator, old = old[0], old[1:]
		}
		*word &^= bit
		if separator != NoSeparator {
			*word |= bit
			b.breaks = append(b.breaks, separator)
		}
	}
	return NoSeparator
}

// ranksOf returns how many bits of set come before each multiple of rankStep.
func ranksOf(set []uint64) []uint32 {
	ranks := make([]uint32, 0, len(set)*64/rankStep+1)
	rank := 0
	for i, word := range set {
		if i%(rankStep/64) == 0 {
			ranks = append(ranks, uint32(rank))
		}
		rank += bits.OnesCount64(word)
	}
	return ranks
}

// formOrder returns the forms in the order that they are stored: each term's
// together, so that one range finds them, and common terms first, so that the
// forms past 16 bits are rare ones.
func (d *draft) formOrder(words []uint32) []uint32 {
	counts := make([]uint32, len(d.codes))
	for _, form := range words {
		counts[form]++
	}
	// A group is the forms of one entry: their occurrences, how many they are, and
	// where the next of them goes.
	type group struct{ count, forms, next uint32 }
	groups := make([]group, d.keys.len())
	for form := FirstForm; form < len(d.codes); form++ {
		g := &groups[entryOf(d.codes[form], d.parts)]
		g.count += counts[form]
		g.forms++
	}
	// A rough order is enough, so this is a counting sort by the number of bits in
	// a group's count.
	var tiers [34]uint32
	tiers[0] = FirstForm
	for _, g := range groups {
		tiers[bits.LeadingZeros32(g.count)+1] += g.forms
	}
	accumulate(tiers[:])
	for i := range groups {
		tier := &tiers[bits.LeadingZeros32(groups[i].count)]
		groups[i].next = *tier
		*tier += groups[i].forms
	}
	order := counts // which are needed no more
	copy(order, []uint32{bodyMark, titleMark, headingMark})
	for form := FirstForm; form < len(d.codes); form++ {
		g := &groups[entryOf(d.codes[form], d.parts)]
		order[g.next] = uint32(form)
		g.next++
	}
	return order
}

// gather returns values in the given order.
func gather(values, order []uint32) []uint32 {
	out := make([]uint32, len(order))
	for i, j := range order {
		out[i] = values[j]
	}
	return out
}

// inverse returns the index in order of each number.
func inverse(order []uint32) []uint32 {
	out := make([]uint32, len(order))
	for i, j := range order {
		out[j] = uint32(i)
	}
	return out
}
