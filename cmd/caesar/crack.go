package main

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A key shifts capitals and small letters along an alphabet.
type key struct {
	alphabet       []rune // small letters
	capital, small int
}

func (k key) shift(r rune) rune {
	i := slices.Index(k.alphabet, unicode.ToLower(r))
	switch {
	case i < 0:
		return r
	case r == k.alphabet[i]:
		return k.alphabet[(i+k.small)%len(k.alphabet)]
	case r == unicode.ToUpper(k.alphabet[i]):
		return unicode.ToUpper(k.alphabet[(i+k.capital)%len(k.alphabet)])
	}
	return r // İ is not the capital of i
}

// apply keeps every byte that is not a letter of the alphabet, valid UTF-8 or not.
func (k key) apply(text string) string {
	var b strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if shifted := k.shift(r); shifted != r {
			b.WriteRune(shifted)
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// unusual is the surprise, about 1 in 20, of a key with two shifts or with an
// alphabet other than the first. It decides only for very short texts.
const unusual = 3

// crack tries every key, and returns the likeliest text.
func crack(text string, lang *language, splitCase bool) (string, error) {
	words := sample(text)
	if len(words) == 0 {
		return text, nil
	}
	letters := strings.ToLower(strings.Join(words, ""))
	var best key
	least := math.Inf(1)
	for i, alphabet := range lang.alphabets() {
		if !strings.ContainsAny(letters, string(alphabet)) {
			continue
		}
		for small := range alphabet {
			for capital := range alphabet {
				if capital != small && !splitCase {
					continue
				}
				k := key{alphabet, capital, small}
				surprise := 0.0
				if capital != small {
					surprise += unusual
				}
				if i > 0 {
					surprise += unusual
				}
				for w := 0; w < len(words) && surprise < least; w++ { // stops once the key has lost
					surprise += lang.surprise(strings.ToLower(k.apply(words[w])))
				}
				if surprise < least {
					best, least = k, surprise
				}
			}
		}
	}
	if best.alphabet == nil {
		return "", errors.New("the text has no letter of the language's alphabet: " +
			"give --corpus some text in its own language")
	}
	return best.apply(text), nil
}

// sample returns enough words to settle both shifts, however long the text.
func sample(text string) []string {
	const enough = 2000 // bytes of words with capitals, and of words without
	var words []string
	taken := map[bool]int{}
	for word := range wordsOf(text) {
		capitals := strings.ContainsFunc(word, unicode.IsUpper)
		if taken[capitals] < enough {
			word = word[:min(len(word), enough)]
			words = append(words, word)
			taken[capitals] += len(word)
		}
	}
	return words
}
