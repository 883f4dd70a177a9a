package query

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
)

// A Condition tests the value of one field.
type Condition struct {
	Field string
	// Op is one of = != < <= > >=.
	Op string
	// Values are the alternatives for = and !=, or the one bound.
	Values []string
}

// ParseCondition reads a condition such as party=r,d or year>=1900.
func ParseCondition(text string) (Condition, error) {
	at := strings.IndexAny(text, "=<>")
	if at > 0 && text[at] == '=' && text[at-1] == '!' {
		at--
	}
	if at <= 0 {
		return Condition{}, Usagef("%q is not a condition; write one such as party=r,d or party!=r or 'year>=1900', in quotes if it has < or >", text)
	}
	c, value := Condition{Field: strings.TrimSpace(text[:at]), Op: text[at : at+1]}, text[at+1:]
	if rest, ok := strings.CutPrefix(text[at:], "<>"); ok { // as spreadsheets write it
		c.Op, value = "!=", rest
	} else if rest, ok := strings.CutPrefix(value, "="); ok {
		c.Op, value = strings.Replace(c.Op+"=", "==", "=", 1), rest
	}
	c.Values = []string{strings.TrimSpace(value)}
	if strings.Contains(value, ",") && !c.orders() { // the whole too, as a name may hold a comma
		for part := range strings.SplitSeq(value, ",") {
			c.Values = append(c.Values, strings.TrimSpace(part))
		}
	}
	if lower := strings.ToLower(value); strings.ContainsAny(value, "=<>") && (c.orders() || strings.Contains(lower, " and ") || strings.Contains(lower, " or ")) {
		return c, Usagef("%q is more than one condition; repeat the flag for each that must hold, or list a field's alternatives as in party=r,d", text)
	}
	if c.orders() && c.Values[0] == "" {
		return c, Usagef("%q has nothing to compare with; write a value after %s", text, c.Op)
	}
	return c, nil
}

func (c Condition) orders() bool { return c.Op[0] == '<' || c.Op[0] == '>' }

// Test returns a function that reports whether a value meets the condition. It
// is given all the field's values, in which "" is none, since they show whether
// 01/02/2024 is in January, and 1,200 over a thousand. Its notes tell of guesses
// and of values that cannot be compared.
func (c Condition) Test(values iter.Seq[string]) (meets func(value string) bool, notes []string, err error) {
	bounds := c.Values
	if len(bounds) > 1 { // a list, whose whole is only ever text
		bounds = bounds[1:]
	}
	if !c.orders() && !slices.ContainsFunc(bounds, func(s string) bool { return isQuantity(notation{}.standard(s)) }) {
		return c.in(notation{}), nil, nil
	}
	n := notationOf(values, bounds...)
	meets = c.in(n)
	other, bound := c.in(n.other()), n.standard(bounds[0])
	var doubtful, skipped string
	var missing, whole bool
	for value := range values {
		missing, whole = missing || value == "", whole || value == c.Values[0]
		if doubtful == "" && meets(value) != other(value) {
			if doubtful = strings.Clone(value); !isAmbiguous(value) {
				doubtful = bounds[max(0, slices.IndexFunc(bounds, isAmbiguous))]
			}
		}
		if skipped == "" && c.orders() {
			if _, ok := compareValues(n.standard(value), bound); !ok {
				skipped = strings.Clone(value)
			}
		}
	}
	if notes, err = n.explain(c.Field, doubtful); err != nil {
		return nil, nil, err
	}
	name := c.Field + c.Op + c.Values[0]
	if whole && len(c.Values) > 1 {
		notes = append(notes, fmt.Sprintf("%s is read both as the value %q and as the list %s", name, c.Values[0], wording.Series(bounds)))
	}
	if !c.orders() {
		return meets, notes, nil
	}
	if !isQuantity(bound) {
		notes = append(notes, fmt.Sprintf("%s compares text, as %q is neither a number nor a date like 1914-08-04", name, bound))
	}
	if skipped != "" {
		notes = append(notes, fmt.Sprintf("%s leaves out the values that cannot be compared with %s, such as %q", name, bound, skipped))
	}
	if missing {
		notes = append(notes, name+" leaves out the documents with no "+c.Field)
	}
	return meets, notes, nil
}

// in returns the test of a value, where numbers and dates are in a notation.
func (c Condition) in(n notation) func(value string) bool {
	bounds, quantities := slices.Clone(c.Values), false
	for i, bound := range bounds {
		if i > 0 || len(bounds) == 1 {
			bounds[i] = n.standard(bound)
		}
		quantities = quantities || isQuantity(bounds[i])
	}
	return func(value string) bool {
		read := strings.TrimSpace(value)
		if quantities {
			read = n.standard(read)
		}
		if c.orders() {
			order, ok := compareValues(read, bounds[0])
			return ok && (order == 0 && len(c.Op) == 2 || order < 0 && c.Op[0] == '<' || order > 0 && c.Op[0] == '>')
		}
		for i, want := range c.Values {
			order, ok := compareValues(read, bounds[i])
			if ok && order == 0 || value == want || value != "" && matchGlob(want, value) || c.Field == "file" && namesFile(want, value) {
				return c.Op == "="
			}
		}
		return c.Op != "="
	}
}

// compareValues orders a value against a bound, both in standard form: as
// dates, to the precision of the bound; as numbers; or as text. A number and a
// word do not compare, and nor does a year with a day in it.
func compareValues(value, bound string) (order int, ok bool) {
	if isDate(value) && isDate(bound) {
		n := min(len(value), len(bound))
		order = strings.Compare(strings.Replace(value[:n], "T", " ", 1), strings.Replace(bound[:n], "T", " ", 1))
		return order, order != 0 || n >= min(len(bound), dayLength)
	}
	y, boundIsNumber := number(bound)
	if x, ok := number(value); ok && boundIsNumber {
		if x == y && math.Abs(x) >= 1<<53 { // long ids differ in digits that float64 drops
			return corpus.Compare(value, bound), true
		}
		return cmp.Compare(x, y), true
	}
	return corpus.Compare(value, bound), value != "" && !boundIsNumber && !isDate(bound)
}
