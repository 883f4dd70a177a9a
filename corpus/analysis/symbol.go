package analysis

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// This file has emoji, which are words, and symbols that are written onto a
// word, as in #flood, @ann, $100 and 50%. Such a symbol belongs to the form but
// not to the word. So flood finds #flood too, while a query for #flood can pick
// out the forms that have the symbol.

// Symbols are those at the two ends of a form. They are not for users.
type Symbols struct{ Before, After string }

// Within reports whether other has every symbol that s has.
func (s Symbols) Within(other Symbols) bool {
	return (s.Before == "" || s.Before == other.Before) && (s.After == "" || s.After == other.After)
}

// CutSymbols returns a form without its symbols, and those symbols.
func (a *Analyzer) CutSymbols(form string) (string, Symbols) {
	var s Symbols
	if a.opts.Words != Unicode {
		return form, s
	}
	first, size := utf8.DecodeRuneInString(form)
	if precedesWord(first) && size < len(form) {
		s.Before, form = plainSymbol(first), form[size:]
	}
	last, size := utf8.DecodeLastRuneInString(form)
	if followsNumber(last) && size < len(form) {
		s.After, form = plainSymbol(last), form[:len(form)-size]
	}
	return form, s
}

func precedesWord(r rune) bool {
	switch r {
	case '#', '@', '＃', '＠', '§', '№':
		return true
	}
	return isCurrency(r)
}

func followsNumber(r rune) bool {
	switch r {
	case '%', '％', '٪', '‰', '°':
		return true
	}
	return isCurrency(r)
}

func isCurrency(r rune) bool { return r == '$' || r >= '¢' && unicode.Is(unicode.Sc, r) }

// plainSymbol turns the wide and Arabic shapes of a symbol into the usual one.
func plainSymbol(r rune) string {
	switch {
	case r == '٪':
		return "%"
	case '！' <= r && r <= '～':
		return string(r - '！' + '!')
	}
	return string(r)
}

// symbolEnd returns the end of the form whose symbol is at text[i], or 0 if that
// symbol is not written onto a word.
func symbolEnd(text string, i int) int {
	symbol, size := utf8.DecodeRuneInString(text[i:])
	previous, _ := utf8.DecodeLastRuneInString(text[:i])
	first, _ := classAt(text, i+size)
	mention := plainSymbol(symbol) == "@"
	switch {
	case !precedesWord(symbol), first != letter && first != digit && first != spaceless:
		return 0
	case mention && (classOf(previous) == letter || classOf(previous) == digit): // as in ann@home
		return 0
	}
	_, end := nextForm(text, i+size)
	// A tag or a user's name runs on over underscores: @ann_lee is not @ann.
	isTag := first != spaceless && (mention || plainSymbol(symbol) == "#")
	for isTag && strings.HasPrefix(text[end:], "_") {
		rest := strings.TrimLeft(text[end:], "_")
		next, _ := classAt(rest, 0)
		if next != letter && next != digit {
			break
		}
		end = wordEnd(text, len(text)-len(rest), next)
	}
	return end
}

// olderEmoji are the symbols below U+10000 to which Unicode gives the property
// Emoji, less those that are mostly punctuation or bullets, such as © and ▪.
const olderEmoji = "⌚⌛⌨⏏⏩⏪⏫⏬⏭⏮⏯⏰⏱⏲⏳⏸⏹⏺☀☁☂☃☄☎☑☔☕☘☝☠☢☣☦☪☮☯☸☹☺♀♂♈♉♊♋♌♍♎♏♐♑♒♓♟♠♣♥♦♨♻♾♿" +
	"⚒⚓⚔⚕⚖⚗⚙⚛⚜⚠⚡⚧⚪⚫⚰⚱⚽⚾⛄⛅⛈⛎⛏⛑⛓⛔⛩⛪⛰⛱⛲⛳⛴⛵⛷⛸⛹⛺⛽✂✅✈✉✊✋✌✍✏✒✔✖✝✡✨✳✴❄❇❌❎❓❔❕❗❣❤" +
	"➕➖➗➡➰➿⬅⬆⬇⬛⬜⭐⭕"

func isEmoji(r rune) bool {
	switch {
	case r < '⌚':
		return false
	case r <= '⭕':
		return strings.ContainsRune(olderEmoji, r)
	}
	return 0x1f191 <= r && r <= 0x1f19a || // words in squares
		0x1f1e6 <= r && r <= 0x1f1ff || // the letters of flags
		0x1f300 <= r && r <= 0x1f7ff || 0x1f900 <= r && r <= 0x1faff
}

// emojiEnd returns the end of the emoji at text[i], which may be several
// characters: a flag, a hand and its skin tone, or the members of a family.
func emojiEnd(text string, i int) int {
	clusters := graphemes.FromString(text[i:])
	clusters.Next()
	return i + clusters.End()
}

// stemEmoji takes away skin tones.
func stemEmoji(word string) string {
	return strings.Map(func(r rune) rune {
		if 0x1f3fb <= r && r <= 0x1f3ff {
			return -1
		}
		return r
	}, word)
}

func startsWithEmoji(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return isEmoji(first)
}
