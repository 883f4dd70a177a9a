package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A bar joins alternatives, and is short for OR: "she|he said" is read as
// ("she said" OR "he said"). So each alternative is a clause of its own, which can
// be counted, weighed and explained like any other.

// alternatives returns an item for each way of reading the bars in one, or nil if it has none.
func (b *builder) alternatives(it item) []item {
	if b.Plain || it.chosen || !strings.Contains(it.text, "|") {
		return nil
	}
	readings := []string{""}
	words := choicesIn(it.text)
	for _, choices := range words {
		if len(readings)*len(choices)*len(words) > MaxWords {
			b.err = fmt.Errorf("with each of its alternatives written out, the query has more than %d words; "+
				"write a long list as a regular expression, such as /red|green|blue/", MaxWords)
			return nil
		}
		var longer []string
		for _, start := range readings {
			for _, choice := range choices {
				longer = append(longer, start+" "+choice)
			}
		}
		readings = longer
	}
	items := make([]item, len(readings))
	for i, reading := range readings {
		items[i] = item{
			kind: it.kind, text: strings.TrimSpace(reading), distance: it.distance,
			named: true, afterOr: true, chosen: true,
		}
	}
	return items
}

// choicesIn returns, for each word of a text in turn, the alternatives that it may be.
func choicesIn(text string) (words [][]string) {
	afterBar := false
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" {
			return words
		}
		if text[0] == '|' {
			afterBar, text = true, text[1:]
			continue
		}
		choice, _, _ := strings.Cut(firstField(text), "|")
		if n := regexpLength(text); n > 0 {
			choice = text[:n]
		}
		text = text[len(choice):]
		if last := len(words) - 1; !afterBar || last < 0 {
			words = append(words, []string{choice})
		} else if !slices.Contains(words[last], choice) {
			words[last] = append(words[last], choice)
		}
		afterBar = false
	}
}
