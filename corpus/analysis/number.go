package analysis

import (
	"slices"
	"strings"
	"unicode"
)

// isNumber reports whether a word is digits, with at most punctuation among them.
func isNumber(word string) bool {
	digits := false
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits = true
		} else if r != '.' && r != ',' && r != '-' {
			return false
		}
	}
	return digits
}

// commaInNumber reports whether the comma at text[i], which stands between two
// digits, is inside one number, and does not part the numbers of a list.
func commaInNumber(text string, i int) bool {
	const longest = 64 // bytes on each side, so that a long list takes linear time
	inNumber := func(r rune) bool { return r == '.' || r == ',' || unicode.IsDigit(r) }
	from, to := max(i-longest, 0), min(i+longest, len(text))
	start := from + len(strings.TrimRightFunc(text[from:i], inNumber))
	end := to - len(strings.TrimLeftFunc(text[i:to], inNumber))
	run := strings.Trim(strings.Map(asciiDigit, text[start:end]), ".,")
	return end-start < longest && isOneNumber(run)
}

// isOneNumber reports whether digits with commas and points among them are one
// number, as 1,000.5 and 1.000,5 and the Indian 10,00,000 are.
func isOneNumber(run string) bool {
	whole, fraction, _ := strings.Cut(run, ".")
	if !strings.ContainsAny(fraction, ".,") && (isGrouped(whole, ",", 3) || isGrouped(whole, ",", 2)) {
		return true
	}
	// Otherwise the comma has to be a decimal one.
	whole, fraction, _ = strings.Cut(run, ",")
	if strings.ContainsAny(fraction, ".,") || strings.Contains(whole, ".") && !isGrouped(whole, ".", 3) {
		return false
	}
	bothLong := len(whole) >= 4 && len(fraction) >= 4                     // 1066,1067
	year := len(fraction) == 4 && fraction >= "1500" && fraction < "2100" // May 5,1914
	return !bothLong && (!year || whole == "0")
}

// isGrouped reports whether digits are parted into groups of the given size,
// but for a last group of three, and a first that may be shorter.
func isGrouped(digits, separator string, size int) bool {
	groups := strings.Split(digits, separator)
	last := len(groups) - 1
	if last == 0 || len(groups[0]) > size || len(groups[last]) != 3 {
		return false
	}
	return !slices.ContainsFunc(groups[1:last], func(group string) bool { return len(group) != size })
}

var (
	units = [...]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}
	tens   = [...]string{2: "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	scales = [...]string{1: "thousand", "million", "billion", "trillion", "quadrillion"}
)

// spellNumber appends the English words for a number: 1,200.5 is one thousand
// two hundred point five. Commas that do not mark thousands part numbers.
func spellNumber(words []string, number string) []string {
	number = strings.Map(asciiDigit, number)
	for piece := range strings.SplitSeq(number, "-") {
		whole, fractions, _ := strings.Cut(piece, ".")
		if marksThousands(whole) {
			whole = strings.ReplaceAll(whole, ",", "")
		}
		for digits := range strings.SplitSeq(whole, ",") {
			words = spellWhole(words, digits)
		}
		for digits := range strings.FieldsFuncSeq(fractions, func(r rune) bool { return r == '.' }) {
			words = spellDigits(append(words, "point"), strings.ReplaceAll(digits, ",", ""))
		}
	}
	return words
}

// NumberWord turns the stem of a spelled-out number back into its word: twenti
// into twenty. Other terms are shown as the text wrote them, but this text may
// have only 20. Any other stem is returned as it is.
func (a *Analyzer) NumberWord(stem string) string {
	if a.opts.Numbers != SpellNumbers || len(stem) < 2 {
		return stem
	}
	for _, word := range slices.Concat(units[:], tens[:], scales[:], []string{"hundred", "point"}) {
		if strings.HasPrefix(word, stem[:2]) && a.Stem(word) == stem {
			return word
		}
	}
	return stem
}

// marksThousands reports whether every fourth character from the end, and no
// other, is a comma.
func marksThousands(digits string) bool {
	for i := range len(digits) {
		if (digits[i] == ',') != ((len(digits)-i)%4 == 0) {
			return false
		}
	}
	return true
}

// spellWhole appends the words for a whole number. One with a leading zero, or
// too long to have a name, is a code, and is read a digit at a time.
func spellWhole(words []string, digits string) []string {
	if strings.HasPrefix(digits, "0") || len(digits) > 3*len(scales) {
		return spellDigits(words, digits)
	}
	n := 0
	for i := range len(digits) {
		n = 10*n + int(digits[i]-'0')
		left := len(digits) - 1 - i
		if left%3 != 0 || n == 0 {
			continue
		}
		if n >= 100 {
			words = append(words, units[n/100], "hundred")
			n %= 100
		}
		if n >= 20 {
			words = append(words, tens[n/10])
			n %= 10
		}
		if n > 0 {
			words = append(words, units[n])
		}
		if left > 0 {
			words = append(words, scales[left/3])
		}
		n = 0
	}
	return words
}

func spellDigits(words []string, digits string) []string {
	for i := range len(digits) {
		words = append(words, units[digits[i]-'0'])
	}
	return words
}

// asciiDigit relies on Unicode's promise that digits come in runs from 0 to 9.
func asciiDigit(r rune) rune {
	if !unicode.IsDigit(r) {
		return r
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}
