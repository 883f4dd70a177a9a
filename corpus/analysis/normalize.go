package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// dottedI is what lowering İ gives outside Turkish: an i with a second dot.
const dottedI = "i\u0307"

// Normalize returns the word that a form stands for. It is never empty, and
// never starts with a byte below 0x20.
func (a *Analyzer) Normalize(form string) string {
	if plain, capitals := scanASCII(form); plain && !capitals {
		return printable(form)
	}
	simple, capitals := scanSimple(form)
	if !simple || a.opts.Literal {
		return a.normalize(form)
	}
	word := form
	if capitals && a.opts.Case == Fold {
		word = a.lang.lower(word)
	}
	return a.keepApart(a.respell(word), word)
}

// MayStart reports, much sooner than Normalize could, whether a form's word may
// start with an ASCII letter, in either case.
func (a *Analyzer) MayStart(form string, letter byte) bool {
	const small = 'a' - 'A'
	if !isASCIILetter(form[0]) || form[0]|small == letter|small {
		return true
	}
	if len(a.lang.elisions) == 0 {
		return false
	}
	plain, _ := scanASCII(form)
	return !plain // l'homme starts with h
}

// normalize is Normalize for any form. It takes ten times as long.
func (a *Analyzer) normalize(form string) string {
	form, _ = a.CutSymbols(form)
	if a.opts.Literal {
		return printable(a.literal(form))
	}
	written := a.foldCase(a.lang.tidy(form))
	word := a.keepApart(a.respell(plainScript(written)), written)
	if isInitialism(word) && !strings.HasSuffix(word, ".") {
		word += "."
	}
	return printable(word)
}

// NormalizePiece is Normalize for a piece of a word, such as a wildcard has.
func (a *Analyzer) NormalizePiece(piece string) string {
	if a.opts.Literal {
		return a.literal(piece)
	}
	return a.respell(plainScript(a.foldCase(a.lang.tidy(piece))))
}

// literal does the little that the presets do.
func (a *Analyzer) literal(word string) string {
	if a.opts.Case == Fold {
		word = lower(word)
	}
	if a.opts.Accents == Fold {
		word = foldLatin(word)
	}
	return word
}

func (a *Analyzer) foldCase(word string) string {
	if a.opts.Case == Keep {
		return word
	}
	return a.lang.fold(word)
}

// respell settles on one of the spellings that a language's writers mix freely,
// and removes accents if the options say so.
func (a *Analyzer) respell(word string) string {
	if a.opts.Accents == Fold && a.lang.name == german {
		return foldAccents(word) // ü is then u, not ue
	}
	for i := 0; i < len(a.lang.spellings); i += 2 {
		word = strings.ReplaceAll(word, a.lang.spellings[i], a.lang.spellings[i+1])
	}
	if a.opts.Accents == Fold {
		return foldAccents(word)
	}
	return word
}

// keepApart gives a word back its accents if it would be an English stop word
// without them. French thé is not the, and Vietnamese mẹ is not me.
func (a *Analyzer) keepApart(word, written string) string {
	if a.lang.name == english && word != written && a.functionWords()[strings.ToLower(word)] {
		return written
	}
	return word
}

// Display returns a form as people should see it in a list of terms: in lower
// case, with its accents, and without its symbols or the traces of typesetting.
func (a *Analyzer) Display(form string) string {
	if a.opts.Literal {
		return a.Normalize(form)
	}
	if simple, _ := scanSimple(form); !simple {
		form, _ = a.CutSymbols(form)
		if isAddress(form) || startsWithEmoji(form) { // any change could spoil these
			return form
		}
		form = a.lang.tidy(form)
	}
	if a.opts.Case == Fold {
		form = a.lang.lower(form)
	}
	return printable(form)
}

// printable guards against strings that are not forms, such as a lone joiner.
func printable(word string) string {
	if word == "" || word[0] < ' ' {
		return string(utf8.RuneError) + word
	}
	return word
}

// scanASCII reports whether s is all ASCII letters and digits, and if so
// whether some are capitals.
func scanASCII(s string) (plain, capitals bool) {
	for i := range len(s) {
		switch b := s[i]; {
		case 'a' <= b && b <= 'z', isASCIIDigit(b):
		case 'A' <= b && b <= 'Z':
			capitals = true
		default:
			return false, false
		}
	}
	return true, capitals
}

// scanSimple reports whether s has only digits and letters that need no tidying
// and fold to their lower case, and if so whether some may be capitals.
func scanSimple(s string) (simple, capitals bool) {
	for _, r := range s {
		switch {
		case 'a' <= r && r <= 'z', 'а' <= r && r <= 'џ', '0' <= r && r <= '9',
			'à' <= r && r <= 'ÿ', '一' <= r && r <= '鿿':
		case 'A' <= r && r <= 'Z', 'Ѐ' <= r && r <= 'Я', 'À' <= r && r <= 'Þ',
			'Ā' <= r && r <= 'į', 'Ł' <= r && r <= 'ň', 'Ŋ' <= r && r <= 'ž':
			capitals = true
		default:
			return false, false
		}
	}
	return true, capitals
}

// tidy undoes typesetting: line-end hyphens, invisible characters, ligatures
// and other compatibility characters, and the kinds of apostrophe. It also drops
// what the language attaches with an apostrophe.
func (l *language) tidy(form string) string {
	broken := strings.ContainsFunc(form, unicode.IsSpace)
	form = strings.Map(func(r rune) rune {
		switch c := classOf(r); {
		case c == apostrophe:
			return '\''
		case r == '״', r == '”':
			return '"'
		case c == invisible, c == mark && unicode.Is(unicode.Variation_Selector, r),
			broken && (unicode.IsSpace(r) || breaksWord(r)):
			return -1
		}
		return r
	}, form)
	form = norm.NFKC.String(form)
	if l.name == turkish {
		return cutTurkishEnding(form)
	}
	for len(l.elisions) > 0 {
		first, rest, _ := strings.Cut(form, "'")
		if rest == "" || !slices.Contains(l.elisions, strings.ToLower(first)) {
			break
		}
		form = rest
	}
	return form
}

// cutTurkishEnding drops the ending that an apostrophe parts from a name, as in
// Ankara'da. What follows the apostrophe of O'Brien is no ending.
func cutTurkishEnding(form string) string {
	for i := 1; i < len(form); i++ {
		if form[i] != '\'' {
			continue
		}
		ending, _, _ := strings.Cut(form[i+1:], "'")
		first, _ := utf8.DecodeRuneInString(ending)
		if !unicode.IsUpper(first) || !strings.ContainsFunc(ending, unicode.IsLower) {
			return form[:i]
		}
	}
	return form
}

// lower is Unicode's full lower-casing, as in Python and R. Unlike
// [strings.ToLower] it knows final sigma, and keeps the dot of İ. The package
// x/text/cases does the same, but slows every program's start; the tests check
// that lower and fold agree with it.
func lower(s string) string {
	if isASCII(s) || !strings.ContainsAny(s, "Σİ") {
		return strings.ToLower(s)
	}
	pieces := strings.Split(strings.ReplaceAll(s, "İ", dottedI), "Σ")
	var b strings.Builder
	for i, piece := range pieces {
		if i > 0 {
			// A sigma is final if a letter comes before it and none after it.
			before := strings.TrimRightFunc(pieces[i-1], ignoresCase)
			after := strings.TrimLeftFunc(piece, ignoresCase)
			prev, _ := utf8.DecodeLastRuneInString(before)
			next, _ := utf8.DecodeRuneInString(after)
			letterBefore := isCased(prev) || before == "" && i > 1
			letterAfter := isCased(next) || after == "" && i < len(pieces)-1
			if letterBefore && !letterAfter {
				b.WriteRune('ς')
			} else {
				b.WriteRune('σ')
			}
		}
		b.WriteString(strings.ToLower(piece))
	}
	return b.String()
}

// ignoresCase reports whether r is passed over in deciding if a sigma ends a word.
func ignoresCase(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Cf, unicode.Lm) || strings.ContainsRune("'’.:·", r)
}

// lower returns s in lower case, as the language writes it.
func (l *language) lower(s string) string {
	if l.name == turkish {
		s = strings.ReplaceAll(s, "I", "ı")
	}
	return strings.ReplaceAll(lower(s), dottedI, "i")
}

// fold goes further than lower, to make ß ss and ς σ.
func (l *language) fold(s string) string {
	s = l.lower(s)
	if isASCII(s) {
		return s
	}
	if strings.ContainsFunc(s, func(r rune) bool { return 0x1f80 <= r && r <= 0x1fff }) {
		s = norm.NFD.String(s) // so that an iota written under a Greek vowel folds to a full one
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r < 0x345 || 0x400 <= r && r < 0x530 { // folding changes no other Latin or Cyrillic small letter
			return r
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, strings.ReplaceAll(s, "ß", "ss")))
}

func isInitialism(word string) bool {
	return strings.Contains(word, ".") && initialismEnd(word, 0) == len(word)
}
