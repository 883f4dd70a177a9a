package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/syntax"
)

// mostUnknown is how many unknown words get a note each.
const mostUnknown = 10

// Notes tell of the words that were ignored or added. The plan must have been weighed.
func (p *Plan) Notes() (notes []string) {
	if dropped := p.query.Dropped; len(dropped) > 0 && !p.query.Root.MatchesEmpty() {
		notes = append(notes, "ignored as stop words: "+wording.Some(wording.Distinct(dropped), 12)+
			"; put + before one to require it, or quote a phrase")
	}
	notes = append(notes, p.query.Hints...)
	unknown := 0
	for i := range p.clauses {
		c := &p.clauses[i]
		if len(c.fuzzy) > 0 {
			notes = append(notes, c.Text+" found "+wording.Some(p.searcher.wordsOf(c.fuzzy), 100))
		}
		for _, part := range c.Parts {
			if part.DF > 0 || unknown == mostUnknown {
				continue
			}
			if note := p.whyUnknown(c, part.Word); note != "" {
				notes = append(notes, note)
				unknown++
			}
		}
	}
	notes = append(notes, p.StemNotes(false)...)
	if len(p.added) > 0 {
		notes = append(notes, "expanded with "+strings.Join(p.added, ", "))
	}
	if len(p.clauses) == 0 {
		notes = append(notes, "the query has no words")
	}
	return notes
}

// whyUnknown says why a word of a clause finds nothing, or "" if the word is not to blame.
func (p *Plan) whyUnknown(c *clause, word syntax.Word) string {
	if word.Key == "" {
		return "no word fits " + c.Text
	}
	if p.searcher.indexDF(word.Key) > 0 {
		if c.isTerm() {
			return fmt.Sprintf("%q is pruned, or is in no chosen document", word.Text)
		}
		return ""
	}
	note := fmt.Sprintf("%q is not in the corpus", word.Text)
	if near := p.searcher.suggest(p.ctx, word.Text); near != "" {
		note += fmt.Sprintf("; did you mean %q?", near)
	}
	return note
}

// whyNone explains a query with no occurrences in the chosen documents, given how
// many documents of the whole index it matches.
func (p *Plan) whyNone(text string, anywhere int) (notes []string) {
	var scores, exact, phrase bool
	for i := range p.clauses {
		c := &p.clauses[i]
		for _, part := range c.Parts {
			if p.countUnits(c) == 0 && len(notes) < mostUnknown {
				notes = append(notes, p.whyUnknown(c, part.Word))
			}
			scores = true
			exact = exact || c.Phrases[0][0].Match == syntax.Exact
			phrase = phrase || len(c.Phrases[0]) > 1
		}
	}
	notes = slices.DeleteFunc(wording.Distinct(notes), func(note string) bool { return note == "" })
	note := text + " does not occur"
	switch {
	case !scores:
		return []string{"the query has no word to look for"}
	case anywhere > 0:
		note += " in the chosen documents, though it does in " + wording.Plural(anywhere, "other")
	case len(notes) > 0:
		return notes
	case len(p.clauses) > 1:
		note = "no document matches " + text
	case phrase:
		note += " as a phrase; put | between words to count each of them"
	case exact:
		note += " as written; `Options.AllForms` takes in its other forms"
	}
	return append(notes, note)
}
