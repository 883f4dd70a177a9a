// Package names finds proper names by their capitals.
//
// A word starts with a capital at the start of a sentence, whatever it is. So only its
// uses in mid-sentence count, and it is a name if nearly all of those have a capital.
package names

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/analysis"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/parallel"
	"github.com/salient-search/salient/index/segment"
	"github.com/salient-search/salient/query/internal/bitset"
)

// LeastPercent is the share of a name's uses in mid-sentence that have a capital.
const LeastPercent = 90

// Names are what Find found.
type Names struct {
	// Words are as analysis.Options.Names takes them, from the commonest.
	Words []string
	// Share is how much of all that stands in mid-sentence they make up.
	Share float64
}

// uses counts a word in mid-sentence.
type uses struct{ all, capitalised int64 }

// Find returns the names in a whole index, which must be cut into words as the analyzer would.
func Find(ctx context.Context, ix *index.Index, a *analysis.Analyzer) (Names, error) {
	segs := ix.Segments()
	counts := parallel.Map(len(segs), func(i int) []uint32 { return countMidSentence(ctx, segs[i]) })
	if err := ctx.Err(); err != nil {
		return Names{}, err
	}
	// Few words ever have a capital there, so only those are looked for among the other forms.
	candidates := map[string]*uses{}
	var all, named int64
	for i, seg := range segs {
		for form, count := range counts[i] {
			all += int64(count)
			if count == 0 || !hasCapital(seg.Form(uint32(form))) {
				continue
			}
			word := a.AsName(seg.Form(uint32(form)))
			if candidates[word] == nil {
				candidates[strings.Clone(word)] = new(uses)
			}
			candidates[word].all += int64(count)
			candidates[word].capitalised += int64(count)
		}
	}
	for i, seg := range segs {
		for form, count := range counts[i] {
			if count == 0 || hasCapital(seg.Form(uint32(form))) {
				continue
			}
			if u := candidates[a.AsName(seg.Form(uint32(form)))]; u != nil {
				u.all += int64(count)
			}
		}
	}
	type name struct {
		word  string
		count int64
	}
	var found []name
	for word, u := range candidates {
		if 100*u.capitalised >= LeastPercent*u.all && !a.IsFunctionWord(word) { // "I" is no name
			found = append(found, name{word, u.all})
			named += u.all
		}
	}
	slices.SortFunc(found, func(x, y name) int {
		if x.count != y.count {
			return cmp.Compare(y.count, x.count)
		}
		return strings.Compare(x.word, y.word)
	})
	result := Names{Share: float64(named) / float64(max(all, 1))}
	for _, n := range found {
		result.Words = append(result.Words, n.word)
	}
	return result, nil
}

// hasCapital looks past the first letter too, for the sake of d'Artagnan.
func hasCapital(form string) bool { return strings.ContainsFunc(form, unicode.IsUpper) }

// A gap is what the separator between two words says of the second.
type gap uint8

const (
	mayStart   gap = iota // a sentence, a quotation or a line of verse may start here
	runsOn                // only spaces, perhaps after a comma or a semicolon
	afterPoint            // a point and spaces, which run on if they follow a title or an initial
)

func gapOf(separator string) gap {
	mark, spaces := "", separator
	if strings.IndexAny(separator, ",;.") == 0 {
		mark, spaces = separator[:1], separator[1:]
	}
	switch {
	case spaces == "" || strings.Trim(spaces, " \u00a0") != "":
		return mayStart
	case mark == ".":
		return afterPoint
	}
	return runsOn
}

// isTitleOrInitial reports whether a form has a capital, and a sentence goes on over the point
// after it, as it does after Mr.
func isTitleOrInitial(form string) bool {
	if !hasCapital(form) {
		return false
	}
	text := form + ". Name"
	for _, end := range corpus.Sentences(text) {
		return end == len(text)
	}
	return false
}

// countMidSentence counts each form of a segment where it is in mid-sentence. It passes
// over titles, which often have a capital on every word.
func countMidSentence(ctx context.Context, s *segment.Segment) []uint32 {
	const chunk = 2048
	gaps := make([]gap, s.SeparatorCount())
	for i := range gaps {
		gaps[i] = gapOf(s.Separator(uint32(i)))
	}
	judged, abbreviations := bitset.New(s.FormCount()), bitset.New(s.FormCount())
	goesOn := func(form uint32) bool {
		if !judged.Has(form) && isTitleOrInitial(s.Form(form)) {
			abbreviations.Add(form)
		}
		judged.Add(form)
		return abbreviations.Has(form)
	}
	s.ReadAhead()
	counts := make([]uint32, s.FormCount())
	var forms, separators []uint32
	for doc := 0; doc < s.Docs() && ctx.Err() == nil; doc++ {
		parts := s.Parts(doc)
		for start := parts.Body + 1; start+1 < parts.End; start += chunk { // the body starts with a mark
			end := min(start+chunk+1, parts.End) // one more, since each step looks at two words
			forms = s.Forms(forms, start, end)
			separators = s.Separators(separators, start, end-1)
			for i, separator := range separators {
				g := gaps[separator]
				if g == runsOn || g == afterPoint && goesOn(forms[i]) {
					counts[forms[i+1]]++
				}
			}
		}
	}
	return counts
}
