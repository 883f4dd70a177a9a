package web

import (
	"context"
	"slices"
	"strings"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/query"
)

const (
	maxCopies    = 20 // that one request compares
	excerptWords = 60 // the most that an excerpt shows
	aroundWords  = 6  // that are shown on each side of a difference
)

// A comparison of copies tells how each differs from the first. Its excerpts
// are like a table's cells: lists in which every second string is highlighted.
type comparison struct {
	Opening []string     `json:"opening"`
	Copies  []difference `json:"copies"`
}

type difference struct {
	Adds  []string `json:"adds"`  // the copy's words that the first lacks, or null
	Lacks []string `json:"lacks"` // the first's words that the copy lacks, or null
}

func (s *Server) differences(ctx context.Context, p params, out *reply) error {
	f := newFlags()
	ids := f.StringArray("doc", nil, "")
	return s.under(ctx, p, f, func(_ *edition, c *query.Corpus, _ []Argument) error {
		if len(*ids) < 2 || len(*ids) > maxCopies {
			return ask.Usagef("differences needs 2 to %d documents; give each one's id as doc", maxCopies)
		}
		var original []string
		var result comparison
		for i, id := range *ids {
			d, err := first(c.Documents(ctx, []string{id}))
			if err != nil {
				return err
			}
			words := strings.Fields(d.Text)
			if i == 0 {
				original = words
				continue
			}
			result.Copies = append(result.Copies, difference{changes(words, original), changes(original, words)})
		}
		result.Opening = excerpt(original, make([]bool, len(original)), slices.Repeat([]bool{true}, len(original)))
		return out.writeJSON(result)
	})
}

// changes returns an excerpt of the words that the other text lacks, or nil if there are none.
func changes(words, other []string) []string {
	changed := unshared(words, other)
	if !slices.Contains(changed, true) {
		return nil
	}
	shown := make([]bool, len(words))
	for i := range words {
		around := changed[max(0, i-aroundWords):min(len(words), i+aroundWords+1)]
		shown[i] = slices.Contains(around, true)
	}
	return excerpt(words, changed, shown)
}

// unshared reports, for each word, whether it is in no run of three words that
// the other text has too. Duplicates are found by such runs, and unlike an
// alignment they take one pass. Empty words stand for what is beyond the ends.
func unshared(words, other []string) []bool {
	padded := func(words []string) []string { return slices.Concat([]string{"", ""}, words, []string{"", ""}) }
	other = padded(other)
	triples := make(map[[3]string]bool, len(other))
	for i := range len(other) - 2 {
		triples[[3]string(other[i:])] = true
	}
	words = padded(words)
	changed := slices.Repeat([]bool{true}, len(words))
	for i := range len(words) - 2 {
		if triples[[3]string(words[i:])] {
			clear(changed[i : i+3])
		}
	}
	return changed[2 : len(changed)-2]
}

// excerpt joins the first of the words that are to be shown, with "…" for the others.
func excerpt(words []string, highlighted, shown []bool) []string {
	cell := []string{""}
	add := func(text string, highlight bool) {
		last := len(cell) - 1
		switch {
		case highlight == (last%2 == 1):
			cell[last] += " " + text
		case highlight:
			cell[last] += " "
			cell = append(cell, text)
		default:
			cell = append(cell, " "+text)
		}
	}
	count, inGap := 0, false
	for i, word := range words {
		if shown[i] && count < excerptWords {
			add(word[:runeStart(word, 200)], highlighted[i]) // a text without spaces is one long word
			count++
			inGap = false
		} else if !inGap {
			add("…", false)
			inGap = true
		}
	}
	cell[0] = strings.TrimPrefix(cell[0], " ")
	return cell
}
