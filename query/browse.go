package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query/internal/offsets"
	"github.com/salient-search/salient/query/internal/search"
)

// This file has what a program needs to let a reader leaf through a corpus.

// Matches returns the bytes of a document's or group's text that a search
// highlights, in order. name is as in TermsOptions.Docs, and the first that it fits is taken.
func (c *Corpus) Matches(ctx context.Context, text, name string, o SearchOptions) ([]Span, error) {
	return withPlan(ctx, c, text, o, true, func(p *search.Plan) ([]Span, error) {
		units, err := c.searched.Pick([]string{name})
		if err != nil {
			return nil, err
		}
		return p.Matches(units.Ints()[0]), nil
	})
}

// PlaceAfter returns the place in a file that follows some text, which starts at start.
func PlaceAfter(start corpus.Place, text string) corpus.Place { return offsets.Advance(start, text) }

// Longest is Refs in another order: those with most words come first.
func (c *Corpus) Longest(skip, limit int) ([]Ref, error) {
	return answer(context.Background(), c, noOptions{}, func() (refs []Ref, _ error) {
		units, words := make([]int, c.Len()), make([]int, c.Len())
		for unit := range units {
			units[unit], words[unit] = unit, int(c.kept.UnitWords(unit, nil))
		}
		slices.SortFunc(units, func(a, b int) int { return cmp.Or(words[b]-words[a], a-b) })
		for i := max(skip, 0); i < len(units) && len(refs) < limit; i++ {
			refs = append(refs, refTo(c.kept, units[i]))
		}
		return refs, nil
	})
}

// openingWords is how many words an opening has, and openingBytes its most bytes.
const (
	openingWords = 28
	openingBytes = 400
)

// Glance returns how many words one of Refs has, and the first few on one line,
// with "…" if there are more. It does not read the rest of the text.
func (c *Corpus) Glance(r Ref) (words int, opening string, err error) {
	err = c.ix.Guard(func() error {
		words = int(c.kept.UnitWords(r.unit, nil))
		seg, local := c.kept.Locate(c.kept.First(r.unit))
		parts := seg.Parts(local)
		end := min(parts.Body+1+openingWords, parts.End)
		text := seg.Restore(nil, parts.Body, end, nil)
		kept := strings.ToValidUTF8(string(text[:min(len(text), openingBytes)]), "")
		opening = strings.Join(strings.Fields(kept), " ")
		if end < parts.End || len(kept) < len(text) {
			opening += "…"
		}
		return nil
	})
	return words, opening, err
}
