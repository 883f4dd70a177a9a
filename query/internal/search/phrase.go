package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salient-search/salient/index/kernel"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/postings"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/syntax"
)

// bindWords binds a clause of words as they were written.
func (p *Plan) bindWords(c *clause) {
	if isRun(c) {
		for seg := 0; seg < len(c.in) && !p.cancelled(); seg++ {
			if !p.bindRun(c, seg) {
				p.bindPhrases(c, seg, p.matchers(c))
			}
		}
		return
	}
	phrases := p.matchers(c)
	oneWord := len(phrases) == 1 && len(phrases[0]) == 1 && phrases[0][0].Match != syntax.AnyWord
	if oneWord {
		p.scanDropped(phrases[0][0].Key)
	}
	for seg := 0; seg < len(c.in) && !p.cancelled(); seg++ {
		if oneWord {
			p.bindWord(c, seg, &phrases[0][0])
		} else {
			p.bindPhrases(c, seg, phrases)
		}
	}
}

// matchers returns each way in which a clause may be written.
func (p *Plan) matchers(c *clause) [][]matcher {
	phrases := make([][]matcher, len(c.Phrases))
	for i, phrase := range c.Phrases {
		phrases[i] = make([]matcher, len(phrase))
		for j := range phrase {
			if first := slices.Index(phrase, phrase[j]); first < j { // a repeated word is searched for once
				phrases[i][j] = phrases[i][first]
				continue
			}
			phrases[i][j] = p.searcher.newMatcher(p.ctx, &phrase[j])
			if phrase[j].Match == syntax.Fuzzy {
				c.fuzzy = append(c.fuzzy, phrases[i][j].search()...)
			}
		}
	}
	if c.Near < 0 {
		phrases = append(phrases, p.brokenReadings(phrases[0])...)
	}
	return phrases
}

func (p *Plan) bindWord(c *clause, seg int, m *matcher) {
	s := p.segs[seg]
	if word := m.in(s, seg); len(word.entries) > 0 {
		list, entry := p.countForms(s, word)
		c.in[seg] = binding{list: list, loose: c.Title, entry: entry, patterns: []pattern{anyOf(word.forms)}}
	}
}

// bindPhrases binds a clause that may be written as any of some phrases.
func (p *Plan) bindPhrases(c *clause, seg int, phrases [][]matcher) {
	s, b := p.segs[seg], &c.in[seg]
	var bounded union
	unbounded, exact := false, !c.Title && c.Near < 0
	for _, phrase := range phrases {
		words := p.matchAll(seg, phrase)
		if words == nil {
			continue
		}
		b.addPattern(phrase, words, c.Near >= 0)
		if list, ok := p.byPositions(s, words, c.Near); ok {
			bounded = append(bounded, list)
			// Two readings may find the same broken word, which then must not count twice.
			exact = exact && len(b.patterns) == 1 && b.patterns[0].tight == nil
			continue
		}
		exact = false
		if bounds := upperBounds(s, phrase, words, c.Near < 0); len(bounds) > 0 {
			bounded = append(bounded, p.lists.intersect(s, bounds))
		} else {
			unbounded = true
		}
	}
	if unbounded {
		b.list, b.loose = p.scan(c, seg), c.Title
	} else {
		b.list, b.loose = p.lists.unite(s, bounded), !exact
	}
}

// matchAll returns the match of each word of a phrase, or nil if the segment lacks one.
func (p *Plan) matchAll(seg int, phrase []matcher) []match {
	words := make([]match, len(phrase))
	for i := range phrase {
		words[i] = phrase[i].in(p.segs[seg], seg)
		if len(words[i].entries) == 0 || p.cancelled() {
			return nil
		}
	}
	return words
}

func (b *binding) addPattern(phrase []matcher, words []match, near bool) {
	sets := make([]segment.FormSet, len(words))
	var tight []int
	for i := range words {
		sets[i] = words[i].forms
		if phrase[i].Tight {
			tight = append(tight, i-1)
		}
	}
	if !near {
		b.patterns = append(b.patterns, pattern{segment.NewPattern(sets), tight})
		return
	}
	// Forms are numbered from the commonest.
	rarest := slices.MaxFunc(sets, func(a, b segment.FormSet) int { return cmp.Compare(a.Forms[0], b.Forms[0]) })
	b.near, b.patterns = sets, []pattern{anyOf(rarest)}
}

// upperBounds returns unions that each have every document with a phrase, and at
// least its count there: those of its terms, and of its pairs of common words.
func upperBounds(s *segment.Segment, phrase []matcher, words []match, adjacent bool) (bounds []union) {
	isCommon := func(i int) bool {
		isRare := func(entry uint32) bool { return !s.HasPairs(entry) }
		return phrase[i].Match == syntax.Exact && !slices.ContainsFunc(words[i].entries, isRare)
	}
	for i, word := range words {
		if word.entries[0] >= s.FirstTerm { // dropped words have no postings
			u := make(union, len(word.entries))
			for j, entry := range word.entries {
				u[j] = s.Postings(entry)
			}
			bounds = append(bounds, u)
		}
		if adjacent && i > 0 && isCommon(i-1) && isCommon(i) {
			if pairs := s.PairPostings(phrase[i-1].Text, phrase[i].Text, phrase[i].Tight); pairs != nil {
				bounds = append(bounds, pairs)
			}
		}
	}
	return bounds
}

// scan returns the postings of a clause from a segment's whole stream.
func (p *Plan) scan(c *clause, seg int) postings.List {
	var starts []int
	return p.segs[seg].Scan(func(start, end int) []int {
		starts = starts[:0]
		for _, span := range p.finder.between(c, seg, start, end) {
			starts = append(starts, span.Start)
		}
		return starts
	})
}

// fewDropped is how many dropped words are worth a scan of the stream each. The
// segment keeps the postings from such a scan for later searches.
const fewDropped = 8

// countForms returns the exact postings of a set of forms. Where the set has all of
// an entry's forms, the entry's postings serve. The others are found in the stream. If
// the postings are just those of one term, it returns that too.
func (p *Plan) countForms(s *segment.Segment, word match) (list postings.List, term uint32) {
	var scattered []uint32 // forms to be found in one scan of the stream
	var room [16]uint32
	s.PrefetchEntries(word.entries)
	pile, listed := &p.lists.pile, s.PositionList()
	scans := listed == nil && scansSooner(s, word.entries)
	for i, entry := range word.entries {
		forms := s.FormsOf(room[:0], entry)
		all := len(forms)
		forms = slices.DeleteFunc(forms, func(form uint32) bool { return !word.forms.Has(form) })
		whole, isTerm := len(forms) == all, entry >= s.FirstTerm
		switch {
		case isTerm && whole && s.Plain() && len(word.entries) == 1:
			return s.Postings(entry), entry
		case isTerm && whole && s.Plain():
			pile.Add(s.Postings(entry))
		case isTerm && listed != nil:
			for _, form := range forms {
				pile.Add(listed.Postings(form))
			}
		case isTerm && !scans:
			pile.Add(p.countIn(s, s.Postings(entry), slices.Clone(forms)))
		case !isTerm && whole && i < fewDropped:
			pile.Add(s.HiddenPostings(entry))
		default:
			scattered = append(scattered, forms...)
		}
	}
	if scattered != nil {
		pile.Add(s.ScanForms(scattered))
	}
	return p.lists.sumPile(s), 0
}

// scansSooner reports whether one scan for the forms of many terms, as *ness has, is
// quicker than reading the documents of each term in turn.
func scansSooner(s *segment.Segment, entries []uint32) bool {
	const slower = 8 // a scan for many forms, beside one for a few
	cost := 0
	for _, entry := range entries {
		if entry >= s.FirstTerm {
			cost += s.ReadingCost(entry)
		}
	}
	return cost > slower*s.Positions()
}

// countIn returns the postings of some forms in the documents of a list.
func (p *Plan) countIn(s *segment.Segment, list postings.List, forms []uint32) postings.List {
	pat := anyOf(segment.NewFormSet(forms))
	docs, counts := p.lists.decode(&list)
	n := uint32(0)
	for doc := range s.Prefetching(docs) {
		start, end := s.Span(int(doc))
		count := uint32(len(p.finder.locate(s, &pat, start, end)))
		docs[n], counts[n] = doc, count
		n += kernel.One(count > 0)
	}
	return p.lists.newList(s, docs[:n], counts[:n])
}

// scanDropped makes the postings of a key on all cores, if it is that of a dropped word.
// Those take a scan of the stream.
func (p *Plan) scanDropped(key string) {
	if !strings.HasPrefix(key, segment.Hidden) {
		return
	}
	if len(p.segs) == 0 || p.segs[0].HasHiddenPostings(p.segs[0].Find(key)) {
		return // an earlier search has made them
	}
	parallel.For(parallel.Workers(), len(p.segs), func(_, seg int) {
		if entry := p.segs[seg].Find(key); entry != 0 {
			p.segs[seg].HiddenPostings(entry)
		}
	})
}
