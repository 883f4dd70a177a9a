package main

import (
	_ "embed"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// A language says how likely a word is. It counts letters in pairs, because
// their own frequencies say too little about a short text and nothing about a
// pangram. It counts words too, because the shift of a few capitals turns on
// whether We is likelier than Ve.
type language struct {
	words   map[string]float64
	letters map[rune]float64
	pairs   map[[2]rune]float64

	allWords, allLetters float64
}

// edge counts as a letter at each end of a word.
const edge = '_'

// newLanguage takes the counts of words. Letters are counted once for each
// distinct word, as they are to judge rare words, not common ones.
func newLanguage(words map[string]float64) *language {
	l := &language{words: words, letters: map[rune]float64{}, pairs: map[[2]rune]float64{}}
	for word, n := range words {
		l.allWords += n
		for pair := range pairsOf(word) {
			l.pairs[pair]++
			l.letters[pair[0]]++
			l.allLetters++
		}
	}
	return l
}

// wordsOf keeps the case, and drops apostrophes and combining marks.
func wordsOf(text string) iter.Seq[string] {
	return strings.FieldsSeq(strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || r == '’' || unicode.IsMark(r):
			return -1
		case unicode.IsLetter(r):
			return r
		}
		return ' '
	}, text))
}

func pairsOf(word string) iter.Seq[[2]rune] {
	return func(yield func([2]rune) bool) {
		last := edge
		for _, r := range word + string(edge) {
			if !yield([2]rune{last, r}) {
				return
			}
			last = r
		}
	}
}

// surprise is minus the log of the chance of a word in lower case: that it is
// a known one, or is spelled out a letter at a time.
func (l *language) surprise(word string) float64 {
	const (
		unknown = 0.15 // the share of a text's words that will not have been seen
		doubt   = 20   // a letter's own frequency weighs as much as this many pairs
	)
	spelled := math.Log(unknown)
	for pair := range pairsOf(word) {
		alone := (l.letters[pair[1]] + 0.5) / l.allLetters
		spelled += math.Log((l.pairs[pair] + doubt*alone) / (l.letters[pair[0]] + doubt))
	}
	return -max(spelled, math.Log((1-unknown)*l.words[word]/l.allWords))
}

// alphabets returns those that a cipher in this language might shift along.
// Letters outside the one chosen, such as é, stay as they are.
func (l *language) alphabets() [][]rune {
	const latin = "abcdefghijklmnopqrstuvwxyz"
	var found [][]rune
	for _, a := range [...]struct {
		letters string
		sign    rune // is in regular use only where the alphabet is
	}{
		{latin, 'e'},
		{latin + "æøå", 'ø'},
		{latin + "åäö", 'å'},
		{"abcdefghijklmnñopqrstuvwxyz", 'ñ'},
		{"абвгдежзийклмнопрстуфхцчшщъыьэюя", 'и'},
		{"абвгдеёжзийклмнопрстуфхцчшщъыьэюя", 'и'},
		{"αβγδεζηθικλμνξοπρστυφχψω", 'α'},
	} {
		if l.letters[a.sign] > l.allLetters/2000 {
			found = append(found, []rune(a.letters))
		}
	}
	return found
}

//go:embed english.txt
var englishTable string

// english reads the table, in which a line is a count and the words that have it.
func english() *language {
	words := map[string]float64{}
	for line := range strings.Lines(englishTable) {
		count, list, _ := strings.Cut(line, " ")
		if n, err := strconv.ParseFloat(count, 64); err == nil { // or else a comment
			for word := range strings.FieldsSeq(list) {
				words[word] = n
			}
		}
	}
	return newLanguage(words)
}
