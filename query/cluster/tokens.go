package cluster

import (
	"bytes"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/vectors"
)

// The cluster only splits tokens at spaces. Some start with a mark.
const (
	// hashed stands for a word that it would cut up.
	hashed = "#"
	// boundary, in words, keeps a phrase from running from a title into a body.
	boundary = "|"
	// parted, in words, is a character of a script without spaces that
	// follows punctuation, and so cannot be inside a word.
	parted = "^"
	// Words has "it" for "it's" too, as phrases ignore a final 's. Where a text
	// has such a form, terms counts the two apart, as possessive and as bare.
	possessive = "'"
	bare       = "="
)

// token returns a term or a word as the cluster has it. JSON needs no escape for it.
func token(text string) string {
	const longest = 200 // the tokenizer cuts at 255
	if text == "" || len(text) > longest || strings.Contains(hashed+boundary+parted+possessive+bare, text[:1]) ||
		strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || unicode.IsSpace(r) }) {
		return hashed + digest(text)
	}
	return text
}

// brokenToken stands for a word that a hyphen broke into these halves.
func brokenToken(first, second string) string { return token(first + "\n" + second) }

// A counter finds documents' terms with the builder of a file's segments. It
// is for one goroutine.
type counter struct {
	*segment.Counter // of the current document
	analyzer         *analysis.Analyzer
	builder          *segment.Builder
	seg              *segment.Segment
	keys             []key      // by entry
	forms            []spelling // by form, made when first met
	doc              int
	possessed        map[string]bool
	seps             []uint32
	words            []byte
}

type key struct {
	text, token string
	hash        uint64
	idf         [2]float64 // under each of cosineSchemes, once norms has been called
}

type spelling struct {
	word       string
	possessive bool
	broken     string // its brokenToken, if it has one
}

func newCounter(a *analysis.Analyzer, stems *segment.Stems) *counter {
	return &counter{analyzer: a, builder: segment.NewBuilder(stems), possessed: map[string]bool{}}
}

// each makes each of docs in turn the current document.
func (k *counter) each(docs []corpus.Document, fn func(i int)) {
	for done := 0; done < len(docs); done += k.seg.Docs() {
		for i := done; i < len(docs) && (i == done || !k.builder.Full()); i++ {
			k.builder.Add(&docs[i])
		}
		k.seg = k.builder.Finish(false)
		k.Counter = k.seg.NewCounter()
		k.forms = make([]spelling, k.seg.FormCount())
		k.keys = make([]key, k.seg.Entries())
		for entry := k.seg.FirstTerm; int(entry) < len(k.keys); entry++ {
			text := k.seg.Key(entry)
			k.keys[entry] = key{text: text, token: token(text), hash: xxhash.Sum64String(text)}
		}
		for k.doc = range k.seg.Docs() {
			k.Count(k.doc)
			fn(done + k.doc)
		}
	}
}

// hashBits keeps the sum of 2³¹ hashes exact in the float64 that the cluster adds in.
const hashBits = 22

// measure returns the current document's length, and a hash of its terms and counts.
func (k *counter) measure() (length, hash int) {
	var sum uint64
	for _, entry := range k.Terms {
		sum += k.keys[entry].hash * uint64(k.Counts[entry])
	}
	// Mixing makes the total differ if a term moves to another document.
	return k.seg.DocLength(k.doc), int((sum ^ sum>>32) * 0x9e3779b97f4a7c15 >> (64 - hashBits))
}

// appendLine appends the current document, given its text and labels, with all
// that the cluster searches and adds up. Terms are for counting, and words for
// phrases. A text with a word that is broken at a line's end has its words once
// more, since a phrase finds that word by its halves too. The title has its own of each.
func (k *counter) appendLine(line []byte, s *stored) []byte {
	parts := k.seg.Parts(k.doc)
	s.Format = format
	s.Length, s.Hash = k.measure()
	s.Size = k.seg.DocWords(k.doc)
	line = bytes.TrimSuffix(appendLine(line, s), []byte("}\n"))
	line = k.appendTokens(line, "", parts.Start, parts.End)
	if parts.Body > parts.Start {
		line = k.appendTokens(line, "title_", parts.Start, parts.Body)
	}
	return append(line, "}\n"...)
}

func (k *counter) appendTokens(line []byte, prefix string, start, end int) []byte {
	r, words := k.Reader, k.words[:0]
	terms := append(line, `,"`+prefix+`terms":"`...)
	r.Read(start, end)
	for _, entry := range r.Entries {
		if entry >= k.seg.FirstTerm {
			terms = append(append(terms, k.keys[entry].token...), ' ')
		}
	}
	var broken []byte // the words again, as far as words[copied], with the broken ones as such
	copied := 0
	for i, form := range r.Forms {
		if form < segment.FirstForm {
			if i > 0 {
				words = append(words, boundary+" "...)
			}
			continue
		}
		if r.IsCharacter(form) {
			k.seps = k.seg.Separators(k.seps, start+i-1, start+i)
			if vectors.Punctuates(k.seg.Separator(k.seps[0])) {
				words = append(words, parted...)
			}
		}
		f := k.spell(form)
		if f.broken != "" {
			broken = append(append(broken, words[copied:]...), f.broken...)
			copied = len(words) + len(f.word)
		}
		words = append(append(words, f.word...), ' ')
		if f.possessive {
			terms = append(terms, possessive+f.word+" "...)
			k.possessed[f.word] = true
		}
	}
	for i := 0; i < len(r.Forms) && len(k.possessed) > 0; i++ {
		if f := &k.forms[r.Forms[i]]; !f.possessive && r.IsDropped(r.Forms[i]) && k.possessed[f.word] {
			terms = append(terms, bare+f.word+" "...)
		}
	}
	clear(k.possessed)
	k.words = words
	line = append(terms, `","`+prefix+`words":"`...)
	line = append(line, words...)
	if broken != nil {
		line = append(line, `","`+prefix+`broken":"`...)
		line = append(append(line, broken...), words[copied:]...)
	}
	return append(line, '"')
}

func (k *counter) spell(form uint32) *spelling {
	f := &k.forms[form]
	if f.word == "" {
		word := k.analyzer.Normalize(k.seg.Form(form))
		f.word, f.possessive = token(segment.TrimPossessive(word)), segment.TrimPossessive(word) != word
		if first, second, ok := analysis.Halves(k.seg.Form(form)); ok {
			half := func(text string) string { return segment.TrimPossessive(k.analyzer.Normalize(text)) }
			f.broken = brokenToken(half(first), half(second))
		}
	}
	return f
}
