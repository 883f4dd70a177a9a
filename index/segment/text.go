package segment

import (
	"iter"
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/store"
)

// A document is a title or a heading, if it has one, and then a body. Each of
// those parts starts with a mark, which is a form with no text. The marks keep a
// phrase from running from one part into the next. Also, a separator is stored
// after a word, so white space at the start of a part needs a mark to follow.
const (
	bodyMark = iota
	titleMark
	headingMark // a title that is the start of the document's text
	// FirstForm is the number of the first form that is a word.
	FirstForm
)

// The first separators.
const (
	space = iota
	// NoSeparator is the number of the empty separator.
	NoSeparator
)

// rankStep is the words between entries of Text.ranks.
const rankStep = 512

// A Text is the exact text of a run of documents, as a stream of words. A
// word's position is its index in the stream.
type Text struct {
	Metadata
	starts store.Array[uint32]  // each document's first position, and the stream's end
	forms  Strings              // the distinct words, as written
	words  patchedArray[uint16] // the form at each position

	// Four words in five are followed by one space, so only the other separators are stored.
	// In a script without spaces, the regular separator is the empty one instead.
	separators Strings
	regular    store.Array[uint32] // one number
	irregular  store.Array[uint64] // a bit for each position followed by anything else
	ranks      store.Array[uint32] // how many of those bits come before each rankStep
	breaks     patchedArray[uint8] // the separator for each such bit

	formsExpected atomic.Bool
	scanned       atomic.Int64 // positions so far, until they are many
	restored      atomic.Int64 // how many words Restore has given, counted up to manyWords
}

func (t *Text) bind(l *store.Layout) {
	t.Metadata.bind(l)
	store.Bind(l, &t.starts)
	t.forms.bind(l)
	t.separators.bind(l)
	store.Bind(l, &t.regular)
	store.Bind(l, &t.ranks)
	store.Bind(l, &t.irregular)
	t.breaks.bind(l)
	t.words.bind(l)
}

// Docs returns the number of documents.
func (t *Text) Docs() int { return t.starts.Len() - 1 }

// Positions returns the length of the stream.
func (t *Text) Positions() int { return t.words.codes.Len() }

// FormCount returns the number of forms.
func (t *Text) FormCount() int { return t.forms.Len() }

// Form returns a form as it was written.
func (t *Text) Form(form uint32) string { return t.forms.At(int(form)) }

// SeparatorCount returns the number of distinct separators.
func (t *Text) SeparatorCount() int { return t.separators.Len() }

// Separator returns a separator as it was written.
func (t *Text) Separator(sep uint32) string { return t.separators.At(int(sep)) }

// Span returns the positions of a document.
func (t *Text) Span(doc int) (start, end int) {
	span := t.starts.Slice(doc, doc+2)
	return int(span[0]), int(span[1])
}

// Parts are positions in a document. Its title runs from Start up to Body, and
// its body from there up to End. Text is where Document.Text starts: at Body, or
// at Start if the title is a heading.
type Parts struct{ Start, Text, Body, End int }

// Parts returns the positions of a document's parts.
func (t *Text) Parts(doc int) Parts {
	start, end := t.Span(doc)
	if end > t.Positions() {
		store.Damaged("a document ends past its text")
	}
	p := Parts{start, start, start, end}
	for t.words.codes.At(p.Body) != bodyMark {
		p.Body++
	}
	if t.words.codes.At(start) == titleMark {
		p.Text = p.Body
	}
	return p
}

// marks returns how many of a document's positions are not words.
func (t *Text) marks(doc int) int {
	start, _ := t.Span(doc)
	if t.words.codes.At(start) == bodyMark {
		return 1
	}
	return 2
}

// DocWords returns the number of words in a document, dropped ones too.
func (t *Text) DocWords(doc int) int {
	start, end := t.Span(doc)
	return end - start - t.marks(doc)
}

// ReadAhead reads the whole stream ahead, for a caller that will go through it.
func (t *Text) ReadAhead() { t.words.codes.All() }

// PrefetchDocs starts to bring the first words of each of docs into the processor's
// cache, so that it waits for them all at once and not for each in turn.
func (t *Text) PrefetchDocs(docs []uint32) {
	starts, stream := t.starts.All(), t.words.codes.Unchecked()
	for _, doc := range docs {
		t.words.codes.Expect(int(starts[doc]), int(starts[doc+1]))
		kernel.Prefetch(stream[starts[doc]:min(starts[doc+1], starts[doc]+256)])
	}
}

// Prefetching yields each of docs, having prefetched the next few, for a caller that will
// read them all.
func (t *Text) Prefetching(docs []uint32) iter.Seq[uint32] {
	const batch = 8
	return func(yield func(uint32) bool) {
		for i, doc := range docs {
			if i%batch == 0 && i+2*batch <= len(docs) {
				t.PrefetchDocs(docs[i+batch:][:batch])
			}
			if !yield(doc) {
				return
			}
		}
	}
}

// Forms returns, in buf, the form at each position from start up to end.
func (t *Text) Forms(buf []uint32, start, end int) []uint32 { return t.words.read(buf, start, end) }

// Separators returns, in buf, the separator after each position from start up to end.
func (t *Text) Separators(buf []uint32, start, end int) []uint32 {
	buf = kernel.Sized(buf, end-start)
	if regular := t.regular.At(0); regular == space {
		clear(buf)
	} else {
		for i := range buf {
			buf[i] = regular
		}
	}
	if start == end {
		return buf
	}
	position := start / rankStep * rankStep
	rank := int(t.ranks.At(start / rankStep)) // the irregular separators before position
	for _, word := range t.irregular.Slice(position/64, (end+63)/64) {
		if position < start { // count the bits before start, and clear them
			skip := start - position
			rest := word >> skip << skip
			rank += bits.OnesCount64(word ^ rest)
			word = rest
		}
		for _, code := range t.breaks.codes.Slice(rank, rank+bits.OnesCount64(word)) {
			i := position + bits.TrailingZeros64(word) - start
			if i < len(buf) {
				buf[i] = t.breaks.widen(code, rank)
			}
			word &= word - 1 // clears the lowest bit
			rank++
		}
		position += 64
	}
	return buf
}

// SeparatorAt returns the separator after one position.
func (t *Text) SeparatorAt(position int) uint32 {
	var buf [1]uint32
	return t.Separators(buf[:], position, position+1)[0]
}

// chunk is the positions that are decoded at a time, to stay in the cache.
const chunk = 2048

// Restore verifies the checksum of each form as it reads it, which suits a
// command that shows ten snippets. After manyWords it verifies them all at once
// and then reads them directly, which is a third quicker in a server.
const manyWords = 8192

// Restore appends to text the words from start up to end, each with the
// separator after it. If spans is not nil, it gets where each word lies in text.
func (t *Text) Restore(text []byte, start, end int, spans *[]Span) []byte {
	t.expectForms()
	many := t.restored.Load() > manyWords
	if !many {
		many = t.restored.Add(int64(end-start)) > manyWords
	}
	forms, separators := t.forms.table(many), t.separators.table(many)
	var formBuf, sepBuf [256]uint32
	for ; start < end; start += len(formBuf) {
		stop := min(start+len(formBuf), end)
		seps := t.Separators(sepBuf[:], start, stop)
		for i, form := range t.Forms(formBuf[:], start, stop) {
			at := len(text)
			text = append(text, forms.at(form)...)
			if spans != nil {
				*spans = append(*spans, Span{at, len(text)})
			}
			if seps[i] == space {
				text = append(text, ' ')
			} else if seps[i] != NoSeparator {
				text = append(text, separators.at(seps[i])...)
			}
		}
	}
	return text
}

// A Span is a range of bytes or positions, from Start up to End.
type Span struct{ Start, End int }

// Slice returns the text of the words from start up to end.
func (t *Text) Slice(start, end int) string {
	return view(t.Restore(make([]byte, 0, 6*(end-start)), start, end, nil))
}

// Title returns a document's title.
func (t *Text) Title(doc int) string {
	p := t.Parts(doc)
	title := t.Slice(p.Start, p.Body)
	if p.Text == p.Start {
		return strings.TrimSpace(title)
	}
	return title
}

// Document returns a document as it was added. It does not point into the file.
func (t *Text) Document(doc int) corpus.Document {
	p := t.Parts(doc)
	text := t.Restore(make([]byte, 0, 6*(p.End-p.Text)), p.Text, p.Body, nil)
	heading := len(text)
	text = t.Restore(text, p.Body, p.End, nil)
	return corpus.Document{
		ID:      t.ID(doc),
		Title:   t.Title(doc),
		Text:    view(text),
		Heading: heading,
		Fields:  t.Fields(doc),
		Place:   t.Place(doc),
		Cues:    t.Cues(doc),
	}
}

// Starts returns each document's first position, and then the end of the stream.
func (t *Text) Starts() []uint32 { return t.starts.All() }
