package query

import (
	"slices"

	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/syntax"
)

// A clause is one of a query's, bound to every segment.
type clause struct {
	*syntax.Clause
	in     []binding
	df     int    // of a term
	term   uint32 // its number, where terms may be n-grams
	weight float64
	// spellings has the words that a fuzzy word found.
	spellings []string
}

// A binding is a clause in one segment.
type binding struct {
	// list has every document with the clause. If loose, it may have others,
	// and its counts may be too high.
	list  postings.List
	loose bool

	entry    uint32            // of a term
	best     *index.Best       // its best hits, if stored
	patterns []pattern         // of a phrase, of the rarest of near, or of a term's forms
	near     []segment.FormSet // of words near each other
}

func (p *plan) bind(c *clause) {
	switch {
	case c.Key == "":
		words := make([][]wordFinder, len(c.Phrases))
		for i, phrase := range c.Phrases {
			for _, w := range phrase {
				words[i] = append(words[i], p.newWordFinder(w, &c.spellings))
			}
		}
		if len(words) == 1 && len(words[0]) == 1 {
			p.scanHidden(words[0][0].keys)
		}
		for seg := 0; seg < len(c.in) && p.ctx.Err() == nil; seg++ {
			p.bindPhrase(c, seg, words)
		}
	case p.model == nil:
		for seg, s := range p.ix.Segments() {
			if entry := s.Find(c.Key); entry != 0 {
				c.in[seg] = binding{list: s.Postings(entry), loose: c.Title, entry: entry}
				c.df += c.in[seg].list.Len
			}
		}
	default:
		if c.term = p.term(c.Key); p.model.has(c.term) {
			c.df = int(p.model.df[c.term])
			p.bindJoined(c)
		}
	}
}

// bindJoined binds a term of the model, which may be several words.
func (p *plan) bindJoined(c *clause) {
	words := p.model.joiner.spell(nil, c.term)
	for seg, s := range p.ix.Segments() {
		var lists []union
		b := binding{loose: c.Title || p.model.joiner != nil}
		for _, word := range words {
			if word < p.model.vocabulary.FirstTerm {
				continue
			}
			if b.entry = s.Find(p.model.vocabulary.Key(word)); b.entry == 0 {
				lists = append(lists, nil)
			} else {
				lists = append(lists, union{s.Postings(b.entry)})
			}
		}
		if c.in[seg] = b; len(lists) > 0 {
			c.in[seg].list = p.intersect(s, lists)
		} else { // a listed phrase of dropped words
			c.in[seg].list = everywhere(s)
		}
	}
}

// everywhere returns a loose list that rules nothing out.
func everywhere(s *segment.Segment) postings.List {
	docs, counts := make([]uint32, s.Docs()), make([]uint32, s.Docs())
	for doc := range docs {
		docs[doc], counts[doc] = uint32(doc), uint32(s.DocWords(doc))+1
	}
	return postings.New(docs, counts, s.Docs())
}

// A union is lists whose counts add up.
type union []postings.List

func (u union) len() (n int) {
	for i := range u {
		n += u[i].Len
	}
	return n
}

// intersect returns the documents in every union, each with its lowest count.
// Only the shortest is merged: the others are probed.
func (p *plan) intersect(s *segment.Segment, unions []union) postings.List {
	slices.SortFunc(unions, func(a, b union) int { return a.len() - b.len() })
	lead := p.unite(s, unions[0])
	if len(unions) == 1 || lead.Len == 0 {
		return lead
	}
	docs, counts := lead.Decode(p.docs, p.counts)
	p.docs, p.counts = docs, counts
	sums, _ := p.zeroed(len(docs))
	for _, u := range unions[1:] {
		for i := range u {
			at, found := p.prober.Probe(&u[i], docs)
			for n, j := range at {
				sums[j] += found[n]
			}
		}
		n := uint32(0)
		for j, sum := range sums[:len(docs)] {
			docs[n], counts[n], sums[j] = docs[j], min(counts[j], sum), 0
			n += kernel.One(sum > 0)
		}
		docs, counts = docs[:n], counts[:n]
	}
	return postings.New(docs, counts, s.Docs())
}

// unite returns the documents in any list, each with the sum of its counts.
func (p *plan) unite(s *segment.Segment, lists union) postings.List {
	lists = slices.DeleteFunc(lists, func(l postings.List) bool { return l.Len == 0 })
	switch len(lists) {
	case 0:
		return postings.List{}
	case 1:
		return lists[0]
	}
	sums, marked := p.zeroed(s.Docs())
	for i := range lists {
		p.docs, p.counts = lists[i].Decode(p.docs, p.counts)
		for j, doc := range p.docs {
			sums[doc] += p.counts[j]
			marked.add(doc)
		}
	}
	p.docs, p.counts = p.docs[:0], p.counts[:0]
	for doc := range marked.all() {
		p.docs, p.counts, sums[doc] = append(p.docs, doc), append(p.counts, sums[doc]), 0
	}
	clear(marked)
	return postings.New(p.docs, p.counts, s.Docs())
}

// zeroed returns a number and a bit for each of n documents. They are 0, and
// must be left so.
func (s *scratch) zeroed(n int) ([]uint32, bitset) {
	if len(s.sums) < n {
		s.sums, s.marked = make([]uint32, n), newBitset(n)
	}
	return s.sums[:n], s.marked[:(n+63)/64]
}

// exactCounts returns the documents of a segment that have a clause, and its
// counts. They last until the plan's next call.
func (p *plan) exactCounts(c *clause, seg int) (docs, counts []uint32) {
	b := &c.in[seg]
	p.docs, p.counts = b.list.Decode(p.docs, p.counts)
	if !b.loose {
		return p.docs, p.counts
	}
	n := uint32(0)
	for doc := range p.ix.Segments()[seg].Prefetching(p.docs) {
		count := uint32(len(p.occurrences(c, seg, int(doc))))
		p.docs[n], p.counts[n] = doc, count
		n += kernel.One(count > 0)
	}
	b.list, b.loose = postings.New(p.docs[:n], p.counts[:n], p.ix.Segments()[seg].Docs()), false
	return p.docs[:n], p.counts[:n]
}

// countsIn is Probe with exact counts.
func (p *plan) countsIn(c *clause, seg int, docs []uint32) (at, counts []uint32) {
	if at, counts = p.prober.Probe(&c.in[seg].list, docs); !c.in[seg].loose {
		return at, counts
	}
	return p.confirm(c, seg, docs, at, counts)
}

// confirm keeps those of some places in docs whose text has a clause, and fills
// in its counts there.
func (p *plan) confirm(c *clause, seg int, docs, at, counts []uint32) (_, _ []uint32) {
	n := uint32(0)
	for _, i := range at {
		at[n], counts[n] = i, uint32(len(p.occurrences(c, seg, int(docs[i]))))
		n += kernel.One(counts[n] > 0)
	}
	return at[:n], counts[:n]
}

// occurrences returns the places of a clause in a document, in order. They
// last until its next call.
func (p *plan) occurrences(c *clause, seg, doc int) []segment.Span {
	s := p.ix.Segments()[seg]
	start, end := s.Span(doc)
	if c.Title {
		end = s.Parts(doc).Body
	}
	return p.find(c, seg, start, end)
}

// find is occurrences for the places from start up to end. Unless the clause
// is a term, they may cover several documents.
func (p *plan) find(c *clause, seg, start, end int) []segment.Span {
	s, b := p.ix.Segments()[seg], &c.in[seg]
	p.spans = p.spans[:0]
	switch {
	case b.near != nil:
		p.findNear(s, b, c.Near, start, end)
	case c.Key == "":
		for i := range b.patterns {
			p.findPattern(s, &b.patterns[i], start, end)
		}
		if len(b.patterns) > 1 {
			slices.SortFunc(p.spans, func(a, b segment.Span) int { return a.Start - b.Start })
		}
	case b.list.Len > 0:
		p.findTerm(c, seg, start, end)
	}
	return p.spans
}

func (p *plan) findTerm(c *clause, seg, start, end int) {
	if p.model != nil && p.model.joiner != nil {
		k := p.model.counter()
		defer p.model.counters.Put(k)
		if seg != k.seg || start != k.start || end != k.end {
			k.read(seg, start, end)
		}
		for i, term := range k.terms {
			if term == c.term {
				p.spans = append(p.spans, k.span(i))
			}
		}
		return
	}
	if s, b := p.ix.Segments()[seg], &c.in[seg]; s.Plain() { // the term is its forms
		if b.patterns == nil {
			b.patterns = []pattern{newPattern([]segment.FormSet{segment.NewFormSet(s.FormsOf(nil, b.entry))}, nil)}
		}
		p.findPattern(s, &b.patterns[0], start, end)
		return
	}
	if p.reader == nil || p.readerSeg != seg {
		p.reader, p.readerSeg = p.ix.Segments()[seg].NewReader(), seg
	}
	for ; start < end; start += 4096 {
		p.reader.Read(start, min(start+4096, end))
		for i, entry := range p.reader.Entries {
			if entry == c.in[seg].entry {
				p.spans = append(p.spans, segment.Span{Start: start + p.reader.Origin(i), End: start + p.reader.End(i)})
			}
		}
	}
}
