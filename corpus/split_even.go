package corpus

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
)

func newEvenSplitter(number string) (*splitter, error) {
	size, err := strconv.Atoi(strings.ReplaceAll(number, ",", ""))
	if err != nil || size < 1 || size > 1e9 {
		return nil, fmt.Errorf("%q is not a number of words from 1 to 1,000,000,000; "+
			"for headings that hold it, write '(%[1]s)'", number)
	}
	parts := func(text string) iter.Seq2[int, int] { return evenParts(text, size) }
	return &splitter{parts: parts, even: true}, nil
}

// evenParts cuts a text into parts of about size words each. It first settles
// how many parts there are to be, so that the last is as long as the rest, and
// then cuts at the sentence ends that lie nearest to the even shares.
func evenParts(text string, size int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		total := 0
		for range wordStarts(text) {
			total++
		}
		parts := max(1, (total+size/2)/size)
		var (
			from, to int // the open part
			passed   int // words up to its end
			finished int // shares that have been cut off
		)
		for p := range pieces(text, size) {
			// Cut before the piece if more than half of it lies past the share's end.
			shares := (2*passed + p.words) * parts / max(2*total, 1)
			if to == 0 {
				from = p.start
			} else if p.words > 0 && shares > finished {
				if !yield(from, to) {
					return
				}
				from, finished = p.start, shares
			}
			to = p.end
			passed += p.words
		}
		if to > 0 {
			yield(from, to)
		}
	}
}

// A piece is a stretch of text that is not to be cut.
type piece struct{ start, end, words int }

// pieces yields a text's sentences. One that is longer than a whole part, as in
// a transcript with no stops, comes word by word.
func pieces(text string, size int) iter.Seq[piece] {
	const longestSentence = 200 // words; a longer one is taken for text with no stops
	return func(yield func(piece) bool) {
		var starts []int
		for start, end := range Sentences(text) {
			starts = starts[:0]
			for at := range wordStarts(text[start:end]) {
				starts = append(starts, start+at)
			}
			words := len(starts)
			if words > max(size, longestSentence) {
				for _, next := range starts[1:] {
					if !yield(piece{start, len(strings.TrimRightFunc(text[:next], unicode.IsSpace)), 1}) {
						return
					}
					start = next
				}
				words = 1
			}
			if !yield(piece{start, end, words}) {
				return
			}
		}
	}
}

// wordStarts yields where each word starts: a stretch between spaces that has a
// letter or digit, or one character of a script that is written without spaces.
func wordStarts(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		start, counted := 0, false
		for i, r := range text {
			switch {
			case unicode.IsSpace(r):
				start, counted = -1, false
				continue
			case r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
				start, counted = i, false
			case start < 0:
				start = i
			}
			if !counted && isWordRune(r) {
				counted = true
				if !yield(start) {
					return
				}
			}
		}
	}
}
