package search

import (
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/syntax"
)

// A clause is one of a query's, bound to every segment.
type clause struct {
	*syntax.Clause
	in     []binding // by segment
	weight float64

	df    int               // of a term
	term  uint32            // its number, where terms may be n-grams
	fuzzy []segment.FormRef // what a fuzzy word found
}

// isTerm reports whether the clause is one term, and not words as they were written.
func (c *clause) isTerm() bool { return c.Key != "" }

// scores reports whether the clause adds to scores, and does not only exclude.
func (c *clause) scores() bool { return len(c.Parts) > 0 }

// A binding is a clause in one segment.
type binding struct {
	// list has every document with the clause. If it is loose, it is only an upper
	// bound: it may have other documents, and its counts may be too high.
	list  postings.List
	loose bool
	run   bool // it is a run of characters, whose pattern is made when it is first needed

	entry    uint32            // whose stored list this is, so that its best hits serve; or 0
	best     *index.Best       // the term's best hits, if they are stored
	patterns []pattern         // of a phrase, of the rarest word of near, or of a term's forms
	near     []segment.FormSet // of words that must be near each other
}

func (p *Plan) bind(c *clause) {
	switch {
	case !c.isTerm():
		p.bindWords(c)
	case p.stats == nil:
		p.bindEntry(c)
	default:
		p.bindTerm(c)
	}
}

// bindEntry binds a term as the index has it.
func (p *Plan) bindEntry(c *clause) {
	for seg, s := range p.segs {
		if entry := s.Find(c.Key); entry != 0 {
			c.in[seg] = binding{list: s.Postings(entry), loose: c.Title, entry: entry}
			c.df += c.in[seg].list.Len
		}
	}
}

// bindTerm binds a term of the plan's own statistics, which may be several words.
func (p *Plan) bindTerm(c *clause) {
	c.term = p.term(c.Key)
	if !p.stats.Has(c.term) {
		return
	}
	c.df = p.stats.DF(c.term)
	var keys []string
	for _, word := range p.stats.Words(c.term) {
		if !p.stats.IsDropped(word) {
			keys = append(keys, p.stats.Key(word))
		}
	}
	for seg, s := range p.segs {
		b := binding{loose: c.Title || p.stats.Joins()}
		unions := make([]union, len(keys))
		for i, key := range keys {
			b.entry = s.Find(key)
			if b.entry != 0 {
				unions[i] = union{s.Postings(b.entry)}
			}
		}
		if len(keys) > 0 {
			b.list = p.lists.intersect(s, unions)
		} else { // a listed phrase of dropped words
			b.list = everywhere(s)
		}
		c.in[seg] = b
	}
}

// exactCounts returns the documents of a segment that have a clause, and its
// counts. They last until the plan's next call. A loose list is made exact.
func (p *Plan) exactCounts(c *clause, seg int) (docs, counts []uint32) {
	b, s := &c.in[seg], p.segs[seg]
	docs, counts = p.lists.decode(&b.list)
	if !b.loose {
		return docs, counts
	}
	n := uint32(0)
	for doc := range s.Prefetching(docs) {
		count := uint32(len(p.finder.inDocument(c, seg, int(doc))))
		docs[n], counts[n] = doc, count
		n += kernel.One(count > 0)
	}
	docs, counts = docs[:n], counts[:n]
	b.list, b.loose = p.lists.newList(s, docs, counts), false
	return docs, counts
}

// countsIn returns which of a segment's docs have a clause, as indexes into docs,
// and its exact counts there.
func (p *Plan) countsIn(c *clause, seg int, docs []uint32) (at, counts []uint32) {
	at, counts = p.lists.prober.Probe(&c.in[seg].list, docs)
	if !c.in[seg].loose {
		return at, counts
	}
	return p.confirm(c, seg, docs, at, counts)
}

// confirm is countsIn for some indexes into docs. It reads the text of each, and
// writes its answer over at and counts.
func (p *Plan) confirm(c *clause, seg int, docs, at, counts []uint32) (_, _ []uint32) {
	n := uint32(0)
	for _, i := range at {
		count := uint32(len(p.finder.inDocument(c, seg, int(docs[i]))))
		at[n], counts[n] = i, count
		n += kernel.One(count > 0)
	}
	return at[:n], counts[:n]
}
