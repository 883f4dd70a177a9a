package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/syntax"
)

// remarks tells of the words that were ignored or added.
func (p *plan) remarks() (notes []string) {
	if dropped := p.query.Dropped; len(dropped) > 0 && !p.query.Root.MatchesEmpty() {
		notes = append(notes, "ignored as stop words: "+wording.Some(distinct(dropped), 12)+"; put + before one to require it, or quote a phrase")
	}
	notes = append(notes, p.query.Hints...)
	unknown := 0
	for i := range p.clauses {
		c := &p.clauses[i]
		if len(c.spellings) > 0 {
			slices.Sort(c.spellings)
			notes = append(notes, c.Text+" found "+wording.Some(slices.Compact(c.spellings), 100))
		}
		for _, part := range c.Parts {
			if part.DF == 0 && unknown < 10 {
				if note := p.unknown(c, part.Word); note != "" {
					notes, unknown = append(notes, note), unknown+1
				}
			}
		}
	}
	if len(p.added) > 0 {
		notes = append(notes, "expanded with "+strings.Join(p.added, ", "))
	}
	if len(p.clauses) == 0 {
		notes = append(notes, "the query has no words")
	}
	return notes
}

// unknown says why a word of a clause finds nothing.
func (p *plan) unknown(c *clause, word syntax.Word) string {
	switch {
	case word.Key == "":
		return "no word fits " + c.Text
	case p.indexDF(word.Key) > 0 && c.Key != "":
		return fmt.Sprintf("%q is pruned, or is in no chosen document", word.Text)
	case p.indexDF(word.Key) > 0:
		return ""
	}
	note := fmt.Sprintf("%q is not in the corpus", word.Text)
	if near := p.nearestWord(word.Text); near != "" {
		note += fmt.Sprintf("; did you mean %q?", near)
	}
	return note
}
