package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/search"
	"github.com/salient-search/salient/query/internal/topk"
)

// This file finds the occurrences of a query, for the questions about how a word is used.

// find finds a query in the named documents, or in all that are kept if there are no names.
func (c *Corpus) find(ctx context.Context, text string, allForms bool, names ...string) (*search.Occurrences, error) {
	if len(names) == 0 {
		return c.words.Occurrences(ctx, text, allForms, c.kept.Documents())
	}
	units, err := c.kept.Pick(names)
	if err != nil {
		return nil, err
	}
	return c.words.Occurrences(ctx, text, allForms, c.kept.MembersOf(units.Ints()...))
}

// occurrences is find, and then noteMatches.
func (c *Corpus) occurrences(ctx context.Context, text string, allForms bool) (*search.Occurrences, error) {
	oc, err := c.find(ctx, text, allForms)
	if err != nil {
		return nil, err
	}
	return oc, c.noteMatches(ctx, text, oc)
}

// noteMatches adds a note of the words that were found, if the query does not spell them out.
func (c *Corpus) noteMatches(ctx context.Context, text string, oc *search.Occurrences) error {
	const mostListed = 100
	if !oc.Varies || oc.Total == 0 {
		return nil
	}
	fillers, err := oc.Tally(ctx, c.all)
	if errors.Is(err, ErrUsage) { // there are too many to tally, which need not stop the question
		return nil
	}
	var listed []string
	for _, f := range topk.Select(fillers, mostListed, search.CompareFillers) {
		listed = append(listed, fmt.Sprintf("%s (%d)", f.Text, f.Count))
	}
	oc.Notes = append(oc.Notes, text+" found "+wording.AndMore(listed, len(fillers)-len(listed)))
	return err
}

// kwicOccurrences returns the occurrences that a concordance's options choose.
func (c *Corpus) kwicOccurrences(ctx context.Context, text string, o KwicOptions) (*search.Occurrences, error) {
	oc, err := c.find(ctx, text, o.AllForms, o.Docs...)
	if err != nil || o.Near == "" || oc.Total == 0 {
		return oc, err
	}
	other, err := c.find(ctx, o.Near, true, o.Docs...)
	if err != nil {
		return nil, err
	}
	window := windowOf(o.Window, o.Left, o.Right)
	near, err := oc.Near(ctx, other, window)
	near.Varies = oc.Varies
	near.Notes = wording.Distinct(slices.Concat(oc.Notes, other.Notes))
	if other.Total > 0 && near.Total == 0 {
		near.Notes = append(near.Notes, fmt.Sprintf("%s is never %s", o.Near, window.Around(text)))
	}
	return near, err
}

// unitsWith returns how many documents or groups have an occurrence.
func (c *Corpus) unitsWith(oc *search.Occurrences) int {
	return c.kept.UnitsWith(slices.Values(oc.Docs)).Count()
}

// The default and the greatest number of words on one side of a window.
const (
	DefaultWindow = 5
	MaxWindow     = 1000
)

// windowOf returns the window that the options Window, Left and Right give.
func windowOf(both, left, right int) search.Window {
	if left > 0 || right > 0 {
		return search.Window{Left: left, Right: right}
	}
	both = cmp.Or(both, DefaultWindow)
	return search.Window{Left: both, Right: both}
}

func checkWindow(sides ...int) error {
	for _, words := range sides {
		if words < 0 || words > MaxWindow {
			return fmt.Errorf("the window is %d words; give 1 to %d", words, MaxWindow)
		}
	}
	return nil
}
