package web

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A pair is two of the playground's texts, by number.
type pair struct{ a, b int }

func textName(i int) string { return fmt.Sprint("D", i+1) }

func (p pair) String() string { return textName(p.a) + " and " + textName(p.b) }

// remarks names the texts whose cosine is 1 or, if there are none, the most and
// the least similar pairs. It also says why a text is like nothing, even itself.
func (l *lesson) remarks() []string {
	var pairs []pair
	for _, p := range []pair{{0, 1}, {0, 2}, {1, 2}} {
		if l.Cosines[p.a][p.a] > 0 && l.Cosines[p.b][p.b] > 0 {
			pairs = append(pairs, p)
		}
	}
	said := []string{}
	for _, p := range pairs {
		if l.Cosines[p.a][p.b] == 1 {
			said = append(said, p.String()+" "+l.likeness(p)+": their cosine is 1")
		}
	}
	if len(said) == 0 && len(pairs) > 1 {
		said = l.extremes(pairs)
	}
	for i := range l.Cosines {
		if l.Cosines[i][i] == 0 {
			said = append(said, "no word of "+textName(i)+" weighs anything, so its cosines are all 0")
		}
	}
	return said
}

// likeness says why a pair has a cosine of 1.
func (l *lesson) likeness(p pair) string {
	differs := func(t lessonTerm) bool { return t.Counts[p.a] != t.Counts[p.b] }
	weightless := func(t lessonTerm) bool { return t.IDF == 0 }
	switch {
	case !slices.ContainsFunc(l.Terms, differs):
		return "are identical as bags of words"
	case slices.ContainsFunc(l.Terms, weightless):
		return "have the same proportions of the words that weigh anything"
	}
	return "have the same words in the same proportions"
}

// extremes names the most and the least similar pairs. It goes by the figures
// as the page rounds them, so pairs that look tied are called so.
func (l *lesson) extremes(pairs []pair) []string {
	byScore := map[float64][]string{}
	most, least := 0.0, 1.0
	for _, p := range pairs {
		score := math.Round(100*l.Cosines[p.a][p.b]) / 100
		byScore[score] = append(byScore[score], p.String())
		most, least = max(most, score), min(least, score)
	}
	if most == least {
		return []string{fmt.Sprintf("every pair has a cosine of %.2f", most)}
	}
	name := func(which string, score float64) string {
		tied := byScore[score]
		if len(tied) == 1 {
			return fmt.Sprintf("the %s similar pair is %s (%.2f)", which, tied[0], score)
		}
		return fmt.Sprintf("two pairs tie as the %s similar: %s (%.2f)", which, strings.Join(tied, ", and "), score)
	}
	return []string{name("most", most), name("least", least)}
}
