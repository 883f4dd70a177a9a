package scope

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/wording"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/spelling"
)

// A Condition tests the value of one field.
type Condition struct {
	Field string
	// Op is one of = != < <= > >=.
	Op string
	// Values are the alternatives for = and !=, or the one bound.
	Values []string
}

// operators lists the ways to write each operator, with the longer ones first.
var operators = [...]struct{ written, op string }{
	{"!=", "!="}, {"<>", "!="}, {"==", "="}, {"<=", "<="}, {">=", ">="}, {"=", "="}, {"<", "<"}, {">", ">"},
}

// cutOperator cuts text around its first operator. op is "" if there is none.
func cutOperator(text string) (before, op, after string) {
	for at := range len(text) {
		for _, o := range operators {
			if rest, ok := strings.CutPrefix(text[at:], o.written); ok {
				return text[:at], o.op, rest
			}
		}
	}
	return text, "", ""
}

// ParseCondition reads a condition such as party=r,d or year>=1900.
func ParseCondition(text string) (Condition, error) {
	field, op, value := cutOperator(text)
	if field == "" || op == "" {
		return Condition{}, misuse.Errorf("%q is not a condition; write one such as party=r,d or party!=r or 'year>=1900', "+
			"in quotes if it has < or >", text)
	}
	c := Condition{Field: strings.TrimSpace(field), Op: op, Values: []string{strings.TrimSpace(value)}}
	if strings.Contains(value, ",") && !c.orders() { // the whole stays too, as a name may hold a comma
		for part := range strings.SplitSeq(value, ",") {
			c.Values = append(c.Values, strings.TrimSpace(part))
		}
	}
	lower := strings.ToLower(value)
	joined := strings.Contains(lower, " and ") || strings.Contains(lower, " or ")
	if strings.ContainsAny(value, "=<>") && (c.orders() || joined) {
		return c, misuse.Errorf("%q is more than one condition; repeat the flag for each that must hold, "+
			"or list a field's alternatives as in party=r,d", text)
	}
	if c.orders() && c.Values[0] == "" {
		return c, misuse.Errorf("%q has nothing to compare with; write a value after %s", text, c.Op)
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
		missing = missing || value == ""
		whole = whole || value == c.Values[0]
		if doubtful == "" && meets(value) != other(value) {
			doubtful = strings.Clone(value)
			if !isAmbiguous(value) {
				doubtful = bounds[max(0, slices.IndexFunc(bounds, isAmbiguous))]
			}
		}
		if skipped == "" && c.orders() {
			if _, ok := compareValues(n.standard(value), bound); !ok {
				skipped = strings.Clone(value)
			}
		}
	}
	notes, err = n.explain(c.Field, doubtful)
	if err != nil {
		return nil, nil, err
	}
	name := c.Field + c.Op + c.Values[0]
	if whole && len(c.Values) > 1 {
		notes = append(notes, fmt.Sprintf("%s is read both as the value %q and as the list %s",
			name, c.Values[0], wording.Series(bounds)))
	}
	if !c.orders() {
		return meets, notes, nil
	}
	if !isQuantity(bound) {
		notes = append(notes, fmt.Sprintf("%s compares text, as %q is neither a number nor a date like 1914-08-04",
			name, bound))
	}
	if skipped != "" {
		notes = append(notes, fmt.Sprintf("%s leaves out the values that cannot be compared with %s, such as %q",
			name, bound, skipped))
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
			return ok && c.allows(order)
		}
		for i, want := range c.Values {
			order, ok := compareValues(read, bounds[i])
			if ok && order == 0 || c.fitsText(want, value) {
				return c.Op == "="
			}
		}
		return c.Op != "="
	}
}

// allows reports whether the operator holds for a value that is below, at or above its bound.
func (c Condition) allows(order int) bool {
	switch {
	case order < 0:
		return c.Op[0] == '<'
	case order > 0:
		return c.Op[0] == '>'
	}
	return strings.HasSuffix(c.Op, "=")
}

func (c Condition) fitsText(want, value string) bool {
	return value == want || value != "" && spelling.MatchGlob(want, value) || c.Field == "file" && namesFile(want, value)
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
	x, valueIsNumber := number(value)
	y, boundIsNumber := number(bound)
	switch {
	case !valueIsNumber || !boundIsNumber:
		return corpus.Compare(value, bound), value != "" && !boundIsNumber && !isDate(bound)
	case x == y && math.Abs(x) >= 1<<53: // long ids differ in digits that float64 drops
		return corpus.Compare(value, bound), true
	}
	return cmp.Compare(x, y), true
}
