package analysis

import (
	"strings"
	"unicode/utf8"

	bleve "github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/in"
	germanstem "github.com/blevesearch/snowballstem/german"
	en "github.com/kljensen/snowball/english"
)

// This file has the stemmers that take more than one call of a library.

// stemEnglish returns at once a word whose last letters end no English suffix.
// The stemmer would try its suffixes one by one, which is slow.
func stemEnglish(word string) string {
	if plain, _ := scanASCII(word); plain && len(word) > 2 {
		switch end := word[len(word)-2:]; end {
		case "ed", "ng", "al", "ul", "ll", "er", "or", "on", "sm", "ic", "nt":
		default:
			if !strings.Contains("seyi", end[1:]) {
				return word
			}
		}
	}
	return en.Stem(word, true)
}

// stemGerman is Snowball's German2, which reads ae, oe and ue as ä, ö and ü.
func stemGerman(word string) string {
	if strings.Contains(word, "ae") || strings.Contains(word, "oe") || strings.Contains(word, "ue") {
		word = withUmlauts(word)
	}
	return run(germanstem.Stem, word)
}

func withUmlauts(word string) string {
	isVowel := func(r rune) bool { return strings.ContainsRune("aeiouyäöü", r) }
	letters := []rune(word)
	out := make([]rune, 0, len(letters))
	afterVowel := false
	for i := 0; i < len(letters); i++ {
		r, next := letters[i], rune(0)
		if i+1 < len(letters) {
			next = letters[i+1]
		}
		consonant := (r == 'u' || r == 'y') && afterVowel && isVowel(next) // as in Bauer
		afterQ := r == 'u' && i > 0 && letters[i-1] == 'q'                 // as in Quelle
		if plain := strings.IndexRune("aou", r); plain >= 0 && next == 'e' && !consonant && !afterQ {
			r = []rune("äöü")[plain]
			i++
		}
		out = append(out, r)
		afterVowel = isVowel(r) && !consonant
	}
	return string(out)
}

// stemHindi evens out the ways to write one sound, then removes a suffix.
func stemHindi(word string) string {
	tokens := bleve.TokenStream{{Term: []byte(word)}}
	tokens = in.NewIndicNormalizeFilter().Filter(tokens)
	tokens = hi.NewHindiNormalizeFilter().Filter(tokens)
	tokens = hi.NewHindiStemmerFilter().Filter(tokens)
	return string(tokens[0].Term)
}

// persianEndings are model-written: plurals, comparatives and the indefinite,
// longest first, and spelled as normalised words are, with the Arabic yeh.
const persianEndings = "هايي ترين هاي ها تر ان ات ي"

// stemPersian removes endings for as long as enough of the word is left. Going
// on after the first gives a word that only seems to have an ending, such as
// خيابان (street), the same stem as its own plural.
func stemPersian(word string) string {
	for ending := range strings.FieldsSeq(persianEndings) {
		least := 3                           // letters
		if strings.HasPrefix(ending, "ها") { // which seldom ends a word by chance
			least = 2
		}
		stem, ok := strings.CutSuffix(word, ending)
		if ok && utf8.RuneCountInString(stem) >= least {
			return stemPersian(stem)
		}
	}
	return word
}

// The Korean endings are model-written: particles, the plural, and the common
// forms of the verbs "be", "do" and "become" that are written onto a noun. Many
// have one shape after a vowel and another after a consonant. Each list has the
// longest first.
const (
	koreanAfterVowel     = "로부터 였다 라고 라는 로서 로써 가 는 를 와 로 랑"
	koreanAfterConsonant = "으로부터 으로서 으로써 이었다 이라고 이라는 으로 이나 이랑 이며 이고 이 은 을 과"
	koreanAfterRieul     = "로부터 로서 로써 로" // ㄹ counts as a vowel for these
	koreanAfterAny       = "했습니다 하였다 합니다 입니다 됩니다 되었다 에게서 이에요 " +
		"에서 에게 한테 께서 부터 까지 처럼 보다 마다 조차 밖에 이다 예요 " +
		"하다 한다 했다 하는 하고 하여 해서 하며 하지 하기 했던 되다 된다 됐다 되는 되어 에 의 도 만 들"
)

// stemKorean removes endings one after another, as they can be stacked. A noun
// whose last syllable only looks like an ending loses it too, but does so in
// all its forms, which therefore still meet.
func stemKorean(word string) string {
	const (
		noFinal    = 0
		finalRieul = 8
	)
	stem := word
	try := func(endings string, fits func(final rune) bool) {
		for ending := range strings.FieldsSeq(endings) {
			rest, ok := strings.CutSuffix(word, ending)
			if !ok || rest == "" || len(rest) >= len(stem) {
				continue
			}
			last, _ := utf8.DecodeLastRuneInString(rest)
			// Unicode orders syllables so that the final consonant is a remainder.
			if isSyllable := '가' <= last && last <= '힣'; !isSyllable || fits((last-'가')%28) {
				stem = rest
			}
		}
	}
	try(koreanAfterVowel, func(final rune) bool { return final == noFinal })
	try(koreanAfterConsonant, func(final rune) bool { return final != noFinal })
	try(koreanAfterRieul, func(final rune) bool { return final == finalRieul })
	try(koreanAfterAny, func(rune) bool { return true })
	if stem == word {
		return word
	}
	return stemKorean(stem)
}
