package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/vectors"
)

// A stem can merge different words: internment finds international. This file tells
// the user when that happens.

// otherWords returns the words besides its own that a term finds, from about the
// commonest, and whether its own word is in the corpus at all. With no lemmas to tell
// words from inflections, they are the spellings that are commoner than its own.
func (p *Plan) otherWords(c *clause) (others []string, occurs bool) {
	if !c.isTerm() || !c.scores() || strings.Contains(c.Key, " ") || slices.Contains(p.added, c.Parts[0].Text) {
		return nil, true
	}
	a := p.searcher.analyzer
	own, hasLemmas := a.Headword(c.Parts[0].Text)
	seen := map[string]bool{}
	for _, f := range p.formsOf(c) {
		text := f.seg.Form(f.form)
		headword, _ := a.Headword(text)
		if headword == own {
			occurs = true
		} else if !seen[headword] && (hasLemmas || !occurs) {
			seen[headword] = true
			others = append(others, strings.Clone(a.Display(text)))
		}
	}
	return others, occurs
}

type formIn struct {
	seg  *segment.Segment
	form uint32
}

// formsOf returns a term's forms in all segments. Each segment numbers its forms from
// the commonest, so that is roughly their order.
func (p *Plan) formsOf(c *clause) (forms []formIn) {
	for seg, s := range p.segs {
		if entry := c.in[seg].entry; entry != 0 {
			for _, form := range s.FormsOf(nil, entry) {
				forms = append(forms, formIn{s, form})
			}
		}
	}
	slices.SortStableFunc(forms, func(a, b formIn) int { return int(a.form) - int(b.form) })
	return forms
}

// StemNotes says which other words the query's stems find. If the documents are only
// some hits from a larger corpus, it does not say that a word is not in the corpus.
func (p *Plan) StemNotes(onlyHits bool) (notes []string) {
	const mostTerms, mostWords = 5, 4
	var also []string
	example := ""
	for i := 0; i < len(p.clauses) && len(notes)+len(also) < mostTerms; i++ {
		c := &p.clauses[i]
		others, occurs := p.otherWords(c)
		if len(others) == 0 {
			continue
		}
		word := c.Parts[0].Text
		if !occurs && !onlyHits {
			notes = append(notes, fmt.Sprintf("%q is not in the corpus, but it has the same stem as %s, and so finds that; "+
				"in quotes, a word finds only itself", word, wording.Some(others, mostWords)))
			continue
		}
		also = append(also, word+" also finds "+wording.Some(others, mostWords))
		example = cmp.Or(example, word)
	}
	if len(also) > 0 {
		notes = append(notes, fmt.Sprintf("by its stem, %s; in quotes, as %q, a word finds only itself",
			strings.Join(also, "; "), example))
	}
	return notes
}

// labeller returns a function that says what a term finds in a unit: the query's own
// word, unless that would be untrue of the count.
func (p *Plan) labeller(c *clause) (func(unit int, word string) string, error) {
	if others, _ := p.otherWords(c); len(others) == 0 {
		return func(_ int, word string) string { return word }, nil
	}
	st, err := p.searcher.space.Stats(p.ctx)
	if err != nil {
		return nil, err
	}
	terms := []uint32{st.Find(c.Key)}
	return func(unit int, word string) string {
		k := st.Counter()
		defer k.Release()
		label := k.Labels(terms, unit)[0]
		own, _ := st.Analyzer.Headword(word)
		if found, _ := st.Analyzer.Headword(label); found == own && !strings.Contains(label, vectors.LabelSeparator) {
			return word
		}
		return label
	}, nil
}
