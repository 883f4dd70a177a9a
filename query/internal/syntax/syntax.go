// Package syntax turns the text of a query into clauses, with no index at hand.
// docs/queries.md describes the language. Prose is never a syntax error: only
// a query past a limit is refused.
package syntax

import (
	"fmt"
	"math"
	"slices"

	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/index/weight"
)

// The limits of a query.
const (
	MaxWords = 2000
	MaxDepth = 32 // of brackets
	MaxNear  = 32 // words that must be near each other
	// MaxBroad is how many patterns may have to be tried on every word of the corpus:
	// regular expressions, and wildcards that do not start with NarrowPrefix letters.
	MaxBroad     = 32
	NarrowPrefix = 3
)

func errTooLong() error {
	return fmt.Errorf("the query has more than %d words; shorten it, or give the text to salient similar --to", MaxWords)
}

// Options say how to read a query.
type Options struct {
	// Plain reads every query as loose words.
	Plain bool
	// AsWritten reads loose words as a phrase, for counting occurrences.
	AsWritten bool
	// AllForms lets the words of a phrase match in any inflection.
	AllForms bool
	// Join, if not nil, returns the terms that a run of loose words comes to,
	// where terms can be n-grams or listed phrases.
	Join func([]Token) []Token
	// Stems, if not nil, is a quicker way to the analyzer's own stems.
	Stems segment.Stemmer
}

// A Query is a tree of conditions on clauses.
type Query struct {
	Root Node
	// Required says that Root is a group that had + before it.
	Required bool
	// Clauses are distinct, and in the order of the text.
	Clauses []Clause
	// Dropped has the loose stop words that were left out.
	Dropped []string
	// Hints say how punctuation was read, where it may have been meant otherwise.
	Hints []string
}

// Occur says how a node bears on its group.
type Occur uint8

// A group matches if all its Must nodes do and none of its MustNot nodes. If
// it has Should nodes and no Must nodes, one of those has to match too.
const (
	Should Occur = iota
	Must
	MustNot
)

// A Node is a clause or a group of nodes.
type Node struct {
	Occur  Occur
	Clause int    // an index into Query.Clauses, if Nodes is nil
	Nodes  []Node // not nil in a group
}

// IsClause reports whether the node is a clause, and not a group.
func (n *Node) IsClause() bool { return n.Nodes == nil }

// A Clause is something to count in each document: a term, or words as written.
type Clause struct {
	// Text is the clause as it is shown to people.
	Text string
	// Key is the term, or "" if the clause has Phrases.
	Key string
	// Phrases are the ways that it may be written. Each has one word or more.
	Phrases [][]Word
	// Near is how many other words may come between a phrase's, which may then
	// be in any order. It is -1 for an exact phrase.
	Near  int
	Title bool // only in the title
	// Parts are the terms that it scores as, each with the clause's count.
	// There are none if the clause only excludes.
	Parts []Part
}

// A Word of a phrase stands for the forms that it matches.
type Word struct {
	Match Match
	Text  string
	Key   string // of its entry, for Exact and Inflected
	Edits int    // for Fuzzy
	// Symbols are those that a form must be written with, as in #flood or 50%.
	Symbols analysis.Symbols
	// Tight says that no punctuation may come before it, as between the
	// characters of one word in a script without spaces.
	Tight bool
}

// Match is a way for a Word to match forms.
type Match uint8

// The ways to match.
const (
	Exact     Match = iota // the same word, but for case and a final 's
	Inflected              // any form of the same term
	Wildcard               // * stands for any characters, and ? for one
	Regexp                 // Text is a regular expression between slashes
	AnyWord                // a lone *
	Fuzzy                  // within some edits
)

// A Part is a term that a clause scores as.
type Part struct {
	Word
	// Repeats is how often the query has it.
	Repeats int
	// Boost scales its weight, and is 1 unless the query was expanded.
	Boost float64
	// DF is for the caller to fill in, and Weigh then sets IDF and Weight.
	DF          int
	IDF, Weight float64
}

// Weight returns what a document's impact for the clause is multiplied by.
func (c *Clause) Weight() float64 {
	var w float64
	for i := range c.Parts {
		w += c.Parts[i].Weight
	}
	return w
}

// Weigh weighs each part by its DF among n documents. A part that no document
// holds weighs nothing.
func (q *Query) Weigh(ranker weight.Ranker, scheme *weight.Scheme, n int) {
	var sum weight.Sum
	q.eachPart(func(p *Part) {
		p.IDF, p.Weight = 0, 0
		if p.DF == 0 {
			return
		}
		p.IDF = scheme.IDF(p.DF, n)
		p.Weight = p.Boost * p.IDF
		switch ranker {
		case weight.Match: // distinct terms
		case weight.Cosine: // the query is weighed as a document
			p.Weight *= scheme.TF(p.Repeats, 1)
			scheme.AddToNorm(&sum, p.Weight)
		default:
			p.Weight *= float64(p.Repeats)
		}
	})
	if norm := scheme.NormOf(sum); ranker == weight.Cosine && norm > 0 {
		q.eachPart(func(p *Part) { p.Weight = p.Weight / norm * p.IDF })
	}
}

// Cap returns the highest score that a ranker gives.
func Cap(ranker weight.Ranker) float64 {
	if ranker == weight.Cosine {
		return 1
	}
	return math.Inf(1)
}

func (q *Query) eachPart(fn func(*Part)) {
	for i := range q.Clauses {
		for j := range q.Clauses[i].Parts {
			fn(&q.Clauses[i].Parts[j])
		}
	}
}

// Parse reads a query under an analysis.
func Parse(text string, a *analysis.Analyzer, o Options) (*Query, error) {
	return new(Parser).Parse(text, a, o)
}

// A Parser reads one query after another into the same memory, as getting more would take
// a tenth of a short search. It is for one goroutine.
type Parser struct {
	items   []item
	builder builder
}

// Parse is like the function Parse, for a query that lasts until Reset.
func (p *Parser) Parse(text string, a *analysis.Analyzer, o Options) (q *Query, err error) {
	if len(text) > 128*MaxWords {
		return nil, errTooLong()
	}
	p.items = append(p.items[:0], item{text: text, distance: -1})
	items := p.items
	if !o.Plain {
		p.items, err = scan(p.items[:0], text, a)
		if err != nil {
			return nil, err
		}
		items = p.items
		if o.AsWritten {
			items = joinWords(items)
		}
		n := nester{items}
		items = n.sequence(items[:0]) // it can share the memory, as it writes no faster than it reads
	}
	b := &p.builder
	b.Options, b.a = o, a
	q, err = b.build(items, false)
	if err == nil && len(q.Dropped) > 0 && !q.scores() {
		q, err = b.build(items, true)
		b.addHint(onlyStopWords)
	}
	return q, err
}

// Reset forgets the last query, whose terms may point into an index that is about to be closed.
func (p *Parser) Reset() {
	clear(p.items)
	p.builder.Options, p.builder.a = Options{}, nil
	p.builder.reset()
}

// scores reports whether the query asks for anything, and not only against.
func (q *Query) scores() bool {
	for i := range q.Clauses {
		if len(q.Clauses[i].Parts) > 0 {
			return true
		}
	}
	return false
}

// MatchesEmpty reports whether a document with none of the clauses matches.
func (n *Node) MatchesEmpty() bool {
	must, should, some := false, false, false
	for i := range n.Nodes {
		switch child := &n.Nodes[i]; child.Occur {
		case Should:
			should = true
			some = some || child.MatchesEmpty()
		case Must:
			must = true
			if !child.MatchesEmpty() {
				return false
			}
		case MustNot:
			if child.MatchesEmpty() {
				return false
			}
		}
	}
	return len(n.Nodes) > 0 && (must || !should || some)
}

// Expand adds terms, which take the given share of the query's weight, each in
// proportion to its strength. They find more documents only for loose words:
// other conditions still hold.
func (q *Query) Expand(terms []Word, strengths []float64, share float64) {
	if len(terms) == 0 {
		return
	}
	var words, total float64
	q.eachPart(func(p *Part) {
		p.Boost *= 1 - share
		if p.DF > 0 {
			words += float64(p.Repeats)
		}
	})
	for _, s := range strengths {
		total += s
	}
	isCondition := func(n Node) bool { return n.Occur != Should || !n.IsClause() || q.Clauses[n.Clause].Title }
	if slices.ContainsFunc(q.Root.Nodes, isCondition) {
		q.Root = Node{Nodes: []Node{{Occur: Must, Nodes: q.Root.Nodes}}}
	}
	for i, term := range terms {
		q.Root.Nodes = append(q.Root.Nodes, Node{Clause: len(q.Clauses)})
		part := Part{Word: term, Repeats: 1, Boost: share * words * strengths[i] / total}
		q.Clauses = append(q.Clauses, Clause{Text: term.Text, Key: term.Key, Near: -1, Parts: []Part{part}})
	}
}
