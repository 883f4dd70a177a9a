package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/spelling"
)

// A builder analyses parsed items, and makes a Query of them.
type builder struct {
	Options
	a         *analysis.Analyzer
	keepStops bool // the query has nothing but loose stop words

	q     Query
	words int
	broad int // patterns: see MaxBroad
	err   error

	// Memory for the next query too.
	nodes           []Node // of the root
	parts           []Part // each clause's first
	tokens, counted []Token
	spans           [64]analysis.Span
}

// A scope is what an item inherits from the groups around it.
type scope struct{ title, negated bool }

func (b *builder) reset() {
	clear(b.q.Clauses)
	clear(b.nodes)
	clear(b.parts)
	b.q = Query{Clauses: b.q.Clauses[:0]}
	b.nodes, b.parts = b.nodes[:0], b.parts[:0]
	b.words, b.broad, b.err = 0, 0, nil
}

func (b *builder) build(items []item, keepStops bool) (*Query, error) {
	b.reset()
	b.keepStops = keepStops
	b.nodes = b.group(slices.Grow(b.nodes, 1), items, scope{}) // not nil, as the root is a group
	nodes := b.nodes
	for len(nodes) == 1 && nodes[0].Nodes != nil && nodes[0].Occur != MustNot {
		b.q.Required = b.q.Required || nodes[0].Occur == Must
		nodes = nodes[0].Nodes
	}
	b.q.Root.Nodes = nodes
	if b.words > MaxWords {
		return nil, errTooLong()
	}
	if b.broad > MaxBroad {
		return nil, fmt.Errorf("the query has more than %d patterns that must be tried on every word, such as *ing; "+
			"join them in one regular expression, such as /.*(ing|ed)/", MaxBroad)
	}
	return &b.q, b.err
}

func (b *builder) group(nodes []Node, items []item, outer scope) []Node {
	for i := 0; i < len(items); i++ {
		it := items[i]
		in := scope{outer.title || it.title, outer.negated != (it.occur == MustNot)}
		for ; i+1 < len(items) && b.runsOn(&items[i]) && b.runsOn(&items[i+1]) && !items[i+1].afterOr; i++ {
			it.text += " " + items[i+1].text
		}
		if alternatives := b.alternatives(it); alternatives != nil {
			it.kind, it.items = group, alternatives
		}
		if it.kind != group {
			nodes = b.leaf(nodes, &it, in)
		} else if inner := b.group(nil, it.items, in); len(inner) > 0 {
			nodes = append(nodes, Node{Occur: it.occur, Nodes: inner})
		}
	}
	return nodes
}

// runsOn reports whether an item is read together with its like on either side.
func (b *builder) runsOn(it *item) bool {
	if it.kind != chunk || it.occur != Should || it.title || it.distance >= 0 {
		return false
	}
	if b.AsWritten || b.Join == nil {
		return b.AsWritten
	}
	_, symbols := b.a.CutSymbols(strings.Trim(it.text, ".,;:?!"))
	return !strings.ContainsAny(it.text, "-|") && b.mask(it.text) == it.text && symbols == analysis.Symbols{}
}

// leaf appends the nodes for a chunk or a quotation.
func (b *builder) leaf(nodes []Node, it *item, in scope) []Node {
	b.tokens = b.split(b.tokens[:0], it.text, !b.Plain)
	tokens := b.tokens
	b.hintQuote(it)
	isWord := func(t Token) bool { return t.match != AnyWord }
	if len(tokens) == 0 || it.kind != quoted && !slices.ContainsFunc(tokens, isWord) { // stars alone are punctuation
		return nodes
	}
	loose := it.stray || it.occur == Should && !it.named && !it.title
	written := it.kind == quoted || it.distance >= 0 || b.AsWritten || slices.ContainsFunc(tokens, Token.isPattern)
	// Words joined by punctuation are a phrase, but prose without spaces is not.
	unspaced := slices.ContainsFunc(tokens, func(t Token) bool { return t.kind == analysis.Character })
	prose := b.Plain || loose && (strings.Contains(it.text, " ") || unspaced)
	// A word with a symbol, such as #flood, is looked for as written.
	if tokens[0].symbols != (analysis.Symbols{}) && (!prose || tokens[0].kind == analysis.Character) {
		written = true
	}
	terms := b.terms(tokens)
	if !b.Plain {
		b.hint(it, tokens, !prose || b.AsWritten)
	}
	if written || !prose && (len(tokens) > 1 || !loose && len(terms) > 1) {
		return append(nodes, Node{Occur: it.occur, Clause: b.phrase(it, tokens, terms, in)})
	}
	indexed := true
	if b.Join != nil {
		// Where single words are not terms, a word can still be looked for.
		if joined := b.Join(slices.Clone(terms)); len(joined) > 0 {
			terms = joined
		} else {
			indexed = false
		}
	}
	for _, t := range terms {
		if t.Dropped() && t.kind != analysis.Character && loose && !b.keepStops {
			b.q.Dropped = append(b.q.Dropped, t.Word)
			continue
		}
		word := Word{Match: Inflected, Text: t.Word, Key: t.Key}
		c := Clause{Text: t.Word, Key: t.Key, Near: -1}
		if t.Dropped() || !indexed {
			c.Key, c.Phrases = "", [][]Word{{word}}
		}
		nodes = append(nodes, Node{Occur: it.occur, Clause: b.add(c, in, word)})
	}
	return nodes
}

// add returns the index of c among the clauses, where it scores as words.
func (b *builder) add(c Clause, in scope, words ...Word) int {
	c.Title = in.title
	if c.Title {
		c.Text = "title:" + c.Text
	}
	i := 0
	for ; i < len(b.q.Clauses); i++ {
		if d := &b.q.Clauses[i]; d.Key == c.Key && d.Title == c.Title && (c.Key != "" || d.Text == c.Text) {
			break
		}
	}
	if i == len(b.q.Clauses) {
		b.q.Clauses = append(b.q.Clauses, c)
	}
	if in.negated {
		return i
	}
	parts := &b.q.Clauses[i].Parts
	for _, w := range words {
		j := slices.IndexFunc(*parts, func(p Part) bool { return p.Key == w.Key && (w.Key != "" || p.Word == w) })
		part := Part{Word: w, Repeats: 1, Boost: 1}
		switch {
		case j >= 0:
			(*parts)[j].Repeats++
		case *parts == nil:
			b.parts = append(b.parts, part)
			*parts = slices.Clip(b.parts[len(b.parts)-1:])
		default:
			*parts = append(*parts, part)
		}
	}
	return i
}

// phrase adds a clause for words as they were written.
func (b *builder) phrase(it *item, tokens, terms []Token, in scope) int {
	c := Clause{Near: -1}
	words := make([]Word, len(tokens))
	var shown strings.Builder
	shown.Grow(len(it.text))
	for i, t := range tokens {
		words[i] = b.word(t)
		words[i].Tight = i > 0 && t.Gap == "" && t.kind == analysis.Character && tokens[i-1].kind == analysis.Character
		switch {
		case i == 0:
		case t.Gap == "" || analysis.IsHyphen(t.Gap):
			shown.WriteString(t.Gap)
		default:
			shown.WriteByte(' ')
		}
		shown.WriteString(t.spelled())
	}
	c.Text = shown.String()
	if it.kind == quoted || len(words) > 1 {
		c.Text = `"` + c.Text + `"`
	}
	if it.distance >= 0 {
		c.Text += "~" + strconv.Itoa(it.distance)
	}
	switch last := &words[len(words)-1]; {
	case it.kind == quoted && len(words) > 1:
		c.Near = it.distance
		if c.Near >= 0 && len(words) > MaxNear {
			b.err = fmt.Errorf("the query asks for %d words near each other, and at most %d can be; "+
				"put + before each word to find the documents with all of them", len(words), MaxNear)
		}
	case it.kind == quoted || it.distance < 0 || last.Key == "":
	case it.distance > spelling.MaxEdits:
		b.err = fmt.Errorf("%s asks for %d edits, and a fuzzy word allows at most %d",
			c.Text, it.distance, spelling.MaxEdits)
	default:
		*last = Word{Match: Fuzzy, Text: tokens[len(tokens)-1].Word, Edits: it.distance, Symbols: last.Symbols}
	}
	c.Phrases = [][]Word{words}
	if c.Near < 0 {
		c.Phrases = append(c.Phrases, b.closed(tokens, words)...)
	}
	return b.add(c, in, scoring(words, terms)...)
}

func (b *builder) word(t Token) Word {
	switch {
	case t.isPattern():
		return Word{Match: t.match, Text: t.Word, Symbols: t.symbols}
	case b.AllForms:
		return Word{Match: Inflected, Text: t.Word, Key: t.Key, Symbols: t.symbols}
	}
	return Word{Match: Exact, Text: segment.TrimPossessive(t.Word), Key: t.Key, Symbols: t.symbols}
}

// scoring returns the words that a phrase scores as: its terms and patterns,
// or if it has none, its stop words.
func scoring(words []Word, terms []Token) []Word {
	if words[len(words)-1].Match == Fuzzy {
		terms = terms[:len(terms)-1]
	}
	kept, stops := make([]Word, 0, len(terms)), []Word(nil)
	for _, t := range terms {
		w := Word{Match: Inflected, Text: t.Word, Key: t.Key}
		if t.Dropped() && t.kind != analysis.Character {
			stops = append(stops, w)
		} else if !t.isPattern() {
			kept = append(kept, w)
		}
	}
	for _, w := range words {
		if w.Key == "" && w.Match != AnyWord {
			kept = append(kept, w)
		}
	}
	switch {
	case len(kept) > 0:
		return kept
	case len(stops) > 0:
		return stops
	}
	return words[:1] // it is nothing but stars
}

// closed returns a phrase's other spellings: with each hyphen closed, as at
// the end of a line, and with all of them closed.
func (b *builder) closed(tokens []Token, words []Word) (phrases [][]Word) {
	var hyphens []int
	for i := 1; i < len(tokens); i++ {
		if analysis.IsHyphen(tokens[i].Gap) && words[i].Key != "" && words[i-1].Key != "" {
			hyphens = append(hyphens, i)
		}
	}
	choices := slices.Collect(slices.Chunk(hyphens[:min(len(hyphens), 8)], 1))
	if len(hyphens) > 1 {
		choices = append(choices, hyphens)
	}
	for _, choice := range choices {
		var phrase []Word
		var text string
		for i, w := range words {
			if !slices.Contains(choice, i) {
				phrase = append(phrase, w)
				text = tokens[i].Word
				continue
			}
			text += tokens[i].Word
			joined := &phrase[len(phrase)-1]
			*joined = b.word(Token{Word: text, Key: b.key(text, b.a.Kind(text)), symbols: joined.Symbols})
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}
