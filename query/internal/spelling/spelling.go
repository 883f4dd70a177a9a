// Package spelling compares words and names by their letters.
package spelling

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// MaxEdits is the most edits by which two words can be near each other.
	MaxEdits = 2
	// MaxLength is the longest word, in characters, that is compared by edits.
	MaxLength = 100
)

// Edits returns the Levenshtein distance: how many characters must be put in,
// taken out or replaced to turn a into b. Once that is sure to be more than most,
// it gives up and returns some number above most.
func Edits(a []rune, b string, most int) int {
	length := utf8.RuneCountInString(b)
	if length > len(a)+most || length < len(a)-most {
		return most + 1
	}
	// row[i] is the distance from a[:i] to as much of b as has been read.
	var buf [32]int
	row := buf[:0]
	for i := range len(a) + 1 {
		row = append(row, i)
	}
	for _, r := range b {
		diagonal := row[0]
		row[0]++
		least := row[0]
		for i, c := range a {
			replace := diagonal
			if c != r {
				replace++
			}
			diagonal = row[i+1]
			row[i+1] = min(replace, row[i]+1, row[i+1]+1)
			least = min(least, row[i+1])
		}
		if least > most {
			return least
		}
	}
	return row[len(a)]
}

// Slips returns how many edits are likely to be slips in a word of this length.
func Slips(word []rune) int { return min(len(word)/3, MaxEdits) }

// DidYouMean returns a hint that gives the likeliest of names, or "".
func DidYouMean(name string, names []string) string {
	lower := strings.ToLower(name)
	want := []rune(lower)
	best, fewest := "", max(Slips(want), 1)+1
	for _, other := range names {
		otherLower := strings.ToLower(other)
		edits := Edits(want, otherLower, fewest)
		if edits == 2 && sameLetters(lower, otherLower) { // two of them are swapped
			edits = 1
		}
		switch {
		case edits < fewest && edits < len(want):
			best, fewest = other, edits
		case edits >= fewest && best == "" && len(want) > 2 && strings.Contains(otherLower, lower):
			best = other
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

func sameLetters(a, b string) bool {
	x, y := []rune(a), []rune(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}

// MatchGlob reports whether text fits a pattern in which * stands for any
// characters and ? for one. Unlike path.Match, it has no errors, and * crosses
// slashes.
func MatchGlob(pattern, text string) bool {
	// After a mismatch, the last star takes one more character, and the rest is tried again.
	afterStar, retry := -1, 0
	for p, t := 0, 0; t < len(text) || p < len(pattern); {
		both := p < len(pattern) && t < len(text)
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, retry = p, t
		case both && pattern[p] == '?':
			_, size := utf8.DecodeRuneInString(text[t:])
			p, t = p+1, t+size
		case both && pattern[p] == text[t]:
			p, t = p+1, t+1
		case afterStar >= 0 && retry < len(text):
			_, size := utf8.DecodeRuneInString(text[retry:])
			retry += size
			p, t = afterStar, retry
		default:
			return false
		}
	}
	return true
}
