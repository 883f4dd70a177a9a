package corpus

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentences yields the byte ranges of text's sentences, without the space
// around them. A blank line always ends one, a single line end never does, and
// neither does the point after "Mrs." or an initial.
func Sentences(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start, end := range paragraphs(text) {
			end = start + len(strings.TrimRightFunc(text[start:end], unicode.IsSpace))
			for start < end {
				start = end - len(strings.TrimLeftFunc(text[start:end], unicode.IsSpace))
				stop := start + sentenceLength(text[start:end])
				if !yield(start, stop) {
					return
				}
				start = stop
			}
		}
	}
}

// The word lists are model-written. Each word has a space on both sides.
const (
	// titles come before a name, or otherwise never end a sentence.
	titles = " Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Revd Hon Fr Gen Col Capt Cmdr Lt Lieut Maj Sgt Cpl" +
		" Pvt Adm Brig Gov Sen Rep Pres Supt Mt Ft Wm Thos Chas Geo Jas" +
		" Sra Srta Dra Hr Sig MR MRS DR e.g i.e cf viz vs v" +
		" z.B d.h u.a z.T bzw vgl Vgl bspw evtl ggf inkl sog geb gest Frl Dipl Ing Hrsg "
	// shortForms end a sentence only if one of the openers follows.
	shortForms = " St Jr Sr Esq Co Corp Inc Ltd Bros Dept Univ Ave Rd Blvd etc al approx" +
		" Calif Mass Conn Fla Ill Mich Pa Va usw Jh Str Mio Mrd Chr ca "
	// counters do not end a sentence if a number follows.
	counters = " No no Nos Nr Vol vol vols Ch ch Chap chap Fig fig Figs Art art Sec sec Eq pp ca Op" +
		" Abs Abb Anm Bd Kap Jg Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec "
	// openers often start a sentence, and are never names.
	openers = " The A An This That These Those There It He She They We I You His Her Their Our" +
		" But And Yet In On At If When Then What As" +
		" Der Die Das Ein Eine Er Sie Es Wir Ich Aber Und Dann Im Doch "
	// German writes a point after an ordinal number, and a capital on the noun
	// that follows. An ordinal is known by the word before it or the word after.
	beforeOrdinals = " am im vom zum zur beim ins der den dem des die das ein eine einem einen einer" +
		" sein seine seinem seinen seiner ihr ihre ihrem ihren ihrer jeden jedem "
	afterOrdinals = " Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember" +
		" Jahrhundert Jahrhunderts Jh Auflage Aufl "
)

func listed(list, word string) bool {
	return word != "" && len(word) < 16 && strings.Contains(list, " "+word+" ")
}

func isStop(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '.' || r == '!' || r == '?'
	}
	return r == '…' || r >= 0x500 && unicode.Is(unicode.Sentence_Terminal, r)
}

func isCloser(r rune) bool {
	return strings.ContainsRune(`"'_*`, r) || unicode.In(r, unicode.Pe, unicode.Pf)
}

// sentenceLength finds the end of a paragraph's first sentence.
func sentenceLength(text string) int {
	for end := 0; ; {
		stop := strings.IndexFunc(text[end:], isStop)
		if stop < 0 {
			return len(text)
		}
		stop += end
		wide := firstRune(text[stop:]) >= 0x3000 // Chinese and Japanese put no space after a stop
		rest := skipClosers(text[stop:], wide)
		end = len(text) - len(rest)
		if wide || rest == "" {
			return end
		}
		next := strings.TrimLeftFunc(rest, unicode.IsSpace)
		if len(next) == len(rest) || isStop(firstRune(next)) { // as in 3.5 or . . .
			continue
		}
		next = next[:min(len(next), 32)] // enough for the next word
		next = strings.TrimLeftFunc(next, func(r rune) bool { return !isWordRune(r) })
		if unicode.IsLower(firstRune(next)) {
			continue
		}
		if text[stop:end] != "." || pointEnds(text[:stop], next) {
			return end
		}
	}
}

// skipClosers returns what follows the stops, quotes and brackets at the start of text.
func skipClosers(text string, wide bool) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		german := !wide && (r == '“' || r == '«') // German closes a quotation with these
		return isStop(r) || isCloser(r) || german
	})
	// French puts a space before its closing quote.
	after, ok := strings.CutPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), "»")
	if ok && (after == "" || unicode.IsSpace(firstRune(after))) {
		return after
	}
	return rest
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// lastWord cuts text before its last word, which may hold points and apostrophes.
func lastWord(text string) (before, word string) {
	before = strings.TrimRightFunc(text, func(r rune) bool {
		return isWordRune(r) || r == '.' || r == '\'' || r == '’'
	})
	return before, strings.TrimLeft(text[len(before):], ".'’")
}

// isOrdinal reports whether a word is a German ordinal, as in am 3. Mai.
func isOrdinal(previous, word, next string) bool {
	arabic := len(word) <= 3 && digits(word) == len(word)
	roman := strings.Trim(word, "IVX") == "" && word != "I"
	if word == "" || !arabic && !roman || listed(openers, next) {
		return false
	}
	return listed(beforeOrdinals, strings.ToLower(previous)) || listed(afterOrdinals, next)
}

func isLetterAndPoint(word string) bool {
	return utf8.RuneCountInString(word) == 2 && unicode.IsLetter(firstRune(word)) && strings.HasSuffix(word, ".")
}

// pointEnds reports whether a point between sentence and next is a full stop.
func pointEnds(sentence, next string) bool {
	before, word := lastWord(sentence)
	afterNext := strings.TrimLeftFunc(next, isWordRune)
	nextWord := next[:len(next)-len(afterNext)]
	nextIsShort := strings.HasPrefix(afterNext, ".") // it has a point of its own
	lastPart := word[strings.LastIndexByte(word, '.')+1:]
	oneLetter := utf8.RuneCountInString(lastPart) == 1 && unicode.IsLetter(firstRune(lastPart))
	_, previous := lastWord(strings.TrimRightFunc(before, unicode.IsSpace))
	switch {
	case listed(titles, word), isOrdinal(previous, word, nextWord):
		return false
	case digits(nextWord) > 0 && (oneLetter || listed(counters, word)):
		return false
	case before == "" && len(word) <= 3 && digits(word) == len(word): // the number of an item
		return false
	case oneLetter && nextIsShort && utf8.RuneCountInString(nextWord) == 1 && unicode.IsLower(firstRune(word)):
		return false // inside a spaced abbreviation, such as z. B.
	case word == "I": // an initial beside a name, else the pronoun
		afterName := unicode.IsUpper(firstRune(previous))
		beforeInitial := nextIsShort && len(nextWord) <= 1
		if before != "" && !afterName && !beforeInitial {
			return true
		}
		fallthrough
	case oneLetter && (word != lastPart || unicode.IsUpper(firstRune(word)) || isLetterAndPoint(previous)),
		listed(shortForms, word):
		// An initial or a short form, as in J. Smith, the U.S. Army, u. a. Goethe and St. Mark.
		return listed(openers, nextWord) && !nextIsShort
	}
	return true
}
