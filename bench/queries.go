package main

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/salient-search/salient/corpus/analysis"
)

const queriesPerKind = 2000

// mainKinds are the kinds of query that the goals are set for.
var mainKinds = []string{"term", "or", "long", "and", "phrase"}

const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}`

// wordPattern takes scripts without spaces two characters at a time. It keeps digits and
// apostrophes, so that words which hold them can be passed over whole.
var wordPattern = regexp.MustCompile(`[` + unspaced + `]{1,2}|(?:[^\PL` + unspaced + `]|[\pM\pN])+(?:['’][\pL\pM]+)*`)

// draw is one random passage, from which one query is made.
type draw struct {
	random *rand.Rand
	text   string
	spans  [][]int  // of every word
	words  []string // the distinct words that are not stop words, in lower case and random order
}

// pick joins between least and most words that pass a test, or none if there are too few.
func (d draw) pick(least, most int, format, separator string, keep func(string) bool) string {
	words := slices.DeleteFunc(slices.Clone(d.words), func(w string) bool { return keep != nil && !keep(w) })
	n := least + d.random.IntN(most-least+1)
	if len(words) < n {
		return ""
	}
	return fmt.Sprintf(format, strings.Join(words[:n], separator))
}

func (d draw) phrase() string {
	n := 2 + d.random.IntN(2)
	if len(d.spans) < n {
		return ""
	}
	first := d.random.IntN(len(d.spans) - n + 1)
	words := strings.Fields(strings.ToLower(d.text[d.spans[first][0]:d.spans[first+n-1][1]]))
	if !onlyLetters(strings.Join(words, "")) {
		return ""
	}
	return `"` + strings.Join(words, " ") + `"`
}

func (d draw) boolean() string {
	if len(d.words) < 4 {
		return ""
	}
	return fmt.Sprintf("(%s OR %s) AND %s AND NOT %s", d.words[0], d.words[1], d.words[2], d.words[3])
}

func (d draw) wildcard() string {
	if word := []rune(d.pick(1, 1, "%s", "", longWord)); len(word) > 0 {
		return string(word[:4]) + "*"
	}
	return ""
}

func longWord(w string) bool { return len([]rune(w)) >= 5 }

func onlyLetters(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}

// writeQueries writes a file for each kind of query, and two lists of words: stop, the stop words
// that the corpus holds, and common, its 300 commonest words.
func (t *texts) writeQueries(folder string, seed uint64, lang string) error {
	// The stop words are salient's, so that it can drop no word that a peer must look up.
	a, err := analysis.New(analysis.Options{Lang: lang})
	if err != nil {
		return err
	}
	isStop := func(word string) bool { return a.Kind(a.Normalize(word)) == analysis.Dropped }
	counts := map[string]int{}
	for word, n := range t.counts {
		counts[strings.ToLower(word)] += n
	}
	kinds := []struct {
		name string
		make func(draw) string
	}{
		{"term", func(d draw) string { return d.pick(1, 1, "%s", "", nil) }},
		{"or", func(d draw) string { return d.pick(2, 4, "%s", " ", nil) }},
		{"long", func(d draw) string { return d.pick(8, 15, "%s", " ", nil) }},
		{"and", func(d draw) string { return d.pick(2, 3, "+%s", " +", nil) }},
		{"phrase", draw.phrase},
		{"rare", func(d draw) string { return d.pick(2, 2, "%s", " ", func(w string) bool { return counts[w] <= 50 }) }},
		{"boolean", draw.boolean},
		{"nearness", func(d draw) string { return d.pick(2, 2, `"%s"~10`, " ", nil) }},
		{"wildcard", draw.wildcard},
		{"fuzzy", func(d draw) string { return d.pick(1, 1, "%s~", "", longWord) }},
	}
	vocabulary := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	files := map[string][]string{
		"common": vocabulary[:min(len(vocabulary), 300)],
		"stop":   slices.DeleteFunc(slices.Clone(vocabulary), func(w string) bool { return !isStop(w) }),
	}
	for i, kind := range kinds {
		random, seen := rand.New(rand.NewPCG(seed, uint64(i))), map[string]bool{"": true}
		for try := 0; len(files[kind.name]) < queriesPerKind && try < 25*queriesPerKind; try++ {
			if q := kind.make(t.draw(random, isStop)); !seen[q] {
				seen[q], files[kind.name] = true, append(files[kind.name], q)
			}
		}
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for name, lines := range files {
		if err := os.WriteFile(filepath.Join(folder, name+".txt"), []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (t *texts) draw(random *rand.Rand, isStop func(string) bool) draw {
	d := draw{random: random, text: t.passages[random.IntN(len(t.passages))]}
	d.spans = wordPattern.FindAllStringIndex(d.text, -1)
	for _, s := range d.spans {
		if w := strings.ToLower(d.text[s[0]:s[1]]); onlyLetters(w) && !isStop(w) && !slices.Contains(d.words, w) {
			d.words = append(d.words, w)
		}
	}
	random.Shuffle(len(d.words), func(i, j int) { d.words[i], d.words[j] = d.words[j], d.words[i] })
	return d
}
