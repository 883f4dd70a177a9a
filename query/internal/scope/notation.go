package scope

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/salient-search/salient/query/internal/misuse"
)

// The lengths of an ISO year, month and day.
const (
	yearLength  = len("1914")
	monthLength = len("1914-08")
	dayLength   = len("1914-08-04")
)

const digits = "0123456789"

// A notation is how a field writes numbers and dates. Spreadsheets save them as
// their country does, so 01/02/2024 and 1,200 each have two readings, and only
// the field's other values can tell which is meant.
type notation struct {
	european bool // the day comes first, and a comma starts the decimals
	settled  bool // some values fit only this notation, and none only the other
}

// notationOf returns the notation that fits most of a field's values, and of some more.
func notationOf(values []string, more ...string) notation {
	var americans, europeans int
	vote := func(value string) {
		american, european := readings(value)
		switch {
		case european == "" && american != "":
			americans++
		case american == "" && european != "":
			europeans++
		}
	}
	for _, value := range values {
		vote(value)
	}
	for _, value := range more {
		vote(value)
	}
	return notation{european: europeans > americans, settled: (americans == 0) != (europeans == 0)}
}

func (n notation) other() notation { return notation{european: !n.european} }

// standard returns a value as a plain number or an ISO date, if it is either.
func (n notation) standard(value string) string {
	american, european := readings(value)
	if n.european {
		return cmp.Or(european, american, strings.TrimSpace(value))
	}
	return cmp.Or(american, european, strings.TrimSpace(value))
}

// read returns a value as it is to be compared with a bound that is in standard form.
func (n notation) read(value, bound string) string {
	if !isQuantity(bound) {
		return strings.TrimSpace(value)
	}
	return n.standard(value)
}

// explain says how a value was read, when its other reading would change the
// answer. It guesses at a number, as three decimals are rare, but not at a date.
func (n notation) explain(field, value string) (notes []string, err error) {
	read, other := n.standard(value), n.other().standard(value)
	switch {
	case read == other || read == value:
		return nil, nil
	case !n.settled && isDate(read) && len(read) > yearLength:
		return nil, misuse.Errorf("%q may be %s or %s, and the values of %s do not settle which; "+
			"write dates in that form, in the table and in conditions", value, read, other, field)
	}
	return []string{fmt.Sprintf("read the %s %q as %s, not %s", field, value, read, other)}, nil
}

// isAmbiguous reports whether a value has two readings.
func isAmbiguous(value string) bool {
	american, european := readings(value)
	return american != european && american != "" && european != ""
}

// longestQuantity is the most bytes in a number or a date. Longer values are not parsed.
const longestQuantity = 40

// readings returns a value's standard form in each notation, or "" where it
// does not fit.
func readings(value string) (american, european string) {
	value = strings.TrimSpace(value)
	switch {
	case isDate(value):
		return value, value
	case len(value) > longestQuantity || !strings.ContainsAny(value, digits):
		return "", ""
	case strings.Trim(value, digits) == "":
		return value, value
	}
	amount := strings.TrimFunc(value, func(r rune) bool {
		return r == '%' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r)
	})
	american, european = ungroup(amount, ",", "."), ungroup(amount, ".", ",")
	if american != "" || european != "" {
		return american, european
	}
	return dateReadings(value)
}

// ungroup returns a number with no marks between its thousands and a full stop
// before its decimals, or "" if it is not written with the given marks.
func ungroup(s, thousands, point string) string {
	whole, decimals, hasDecimals := strings.Cut(s, point)
	marks := thousands + "' \u00a0\u202f"
	if strings.ContainsAny(whole, marks) {
		groups := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(marks, r) })
		if !areThousands(groups) {
			return ""
		}
		whole = strings.Join(groups, "")
	}
	if hasDecimals {
		whole += "." + decimals
	}
	if _, ok := number(whole); !ok {
		return ""
	}
	return whole
}

// areThousands reports whether groups of digits have the lengths of those in 12,345,678.
func areThousands(groups []string) bool {
	if len(groups) < 2 || slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return false
	}
	first := strings.TrimLeft(groups[0], "+-")
	return first != "" && len(first) <= 3 && first[0] != '0'
}

// dateReadings is readings for a day with its year in full, such as 31/01/2024
// or Jan 31, 2024 2:05 PM.
func dateReadings(value string) (american, european string) {
	parts := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("/.-, ", r) })
	if len(parts) < 3 {
		return "", ""
	}
	clock, ok := isoClock(strings.Join(parts[3:], ""))
	if !ok {
		return "", ""
	}
	first, second, third := parts[0], parts[1], parts[2]
	american, european = isoDate(third, first, second, clock), isoDate(third, second, first, clock)
	switch {
	case len(first) > 2 || len(second) > 2: // a leading year, or a month's name, leaves no doubt
		only := cmp.Or(isoDate(first, second, third, clock), american, european)
		return only, only
	case strings.HasPrefix(value, first+".") && european != "": // full stops go with the day first
		return european, european
	}
	return american, european
}

// isoDate returns a day in ISO form with clock after it, or "" if there is no such day.
func isoDate(year, month, day, clock string) string {
	layout := "2006 1 2"
	if len(month) >= 3 {
		layout, month = "2006 Jan 2", month[:3]
	}
	if len(year) != yearLength {
		return ""
	}
	t, err := time.Parse(layout, year+" "+month+" "+day)
	if err != nil {
		return ""
	}
	return t.Format(time.DateOnly) + clock
}

// isoClock returns a time of day, if there is one, as it follows an ISO date.
func isoClock(s string) (clock string, ok bool) {
	if s == "" {
		return "", true
	}
	for _, layout := range [...]string{"15:04", "15:04:05", "3:04PM", "3:04:05PM"} {
		if t, err := time.Parse(layout, strings.ToUpper(s)); err == nil {
			return t.Format(" " + time.TimeOnly), true
		}
	}
	return "", false
}

// isQuantity reports whether s is a plain number or an ISO date.
func isQuantity(s string) bool {
	_, ok := number(s)
	return ok || isDate(s)
}

func number(s string) (float64, bool) {
	if s == "" || strings.ContainsAny(s, "nNxX_") { // not NaN, Inf or Go's own spellings
		return 0, false
	}
	x, err := strconv.ParseFloat(s, 64)
	return x, err == nil
}

// isDate reports whether s is an ISO year, month or day, the last perhaps with a time.
func isDate(s string) bool {
	const shape = "0000-00-00"
	if len(s) > dayLength && (s[dayLength] == 'T' || s[dayLength] == ' ') {
		s = s[:dayLength]
	}
	if len(s) != yearLength && len(s) != monthLength && len(s) != dayLength {
		return false
	}
	for i := range len(s) {
		isDigit := '0' <= s[i] && s[i] <= '9'
		if shape[i] == '0' && !isDigit || shape[i] == '-' && s[i] != '-' {
			return false
		}
	}
	return true
}
