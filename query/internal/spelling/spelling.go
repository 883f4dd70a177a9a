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

// Edits returns how many edits turn a into b. An edit puts in, takes out or replaces
// a character, or swaps two that stand together: the optimal string alignment
// distance, after Damerau. Once that is sure to be more than most, it gives up and
// returns some number above most.
func Edits(a []rune, b string, most int) int {
	length := utf8.RuneCountInString(b)
	if length > len(a)+most || length < len(a)-most {
		return most + 1
	}
	// row[i] is the distance from a[:i] to as much of b as has been read. last and
	// beforeLast are the same for one and two characters less.
	var buf [3 * 32]int
	n := len(a) + 1
	rows := slices.Grow(buf[:0], 3*n)[:3*n]
	row, last, beforeLast := rows[:n], rows[n:2*n], rows[2*n:]
	for i := range row {
		row[i] = i
	}
	previous := rune(-1)
	for _, r := range b {
		row, last, beforeLast = beforeLast, row, last
		row[0] = last[0] + 1
		least := row[0]
		for i, c := range a {
			edits := last[i]
			if c != r {
				edits = 1 + min(last[i], last[i+1], row[i])
			}
			if i > 0 && c == previous && a[i-1] == r {
				edits = min(edits, 1+beforeLast[i-1])
			}
			row[i+1] = edits
			least = min(least, edits)
		}
		if least > most {
			return least
		}
		previous = r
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
