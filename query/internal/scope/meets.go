package scope

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query/internal/misuse"
	"github.com/salient-search/salient/query/internal/spelling"
)

// Test returns a function that reports whether a value meets the condition.
//
// It is given all the field's values, in which "" is none. They show whether
// 01/02/2024 is in January, whether a comma parts two values or is in one, and
// whether a value is a slip. Its notes tell of guesses, and of values that cannot be
// compared.
func (c Condition) Test(values iter.Seq[string]) (meets func(value string) bool, notes []string, err error) {
	var composed []string
	for value := range values {
		composed = append(composed, compose(value))
	}
	var test func(string) bool
	if c.orders() {
		test, notes, err = c.testOrder(composed)
	} else {
		test, notes, err = c.testEquality(composed)
	}
	return func(value string) bool { return test(compose(value)) != c.negated }, notes, err
}

func (c Condition) testOrder(values []string) (meets func(string) bool, notes []string, err error) {
	n := notationOf(values, c.wanted[0].text)
	testIn := func(n notation) func(string) bool {
		bound := n.standard(c.wanted[0].text)
		return func(value string) bool {
			order, ok := compareValues(n.read(value, bound), bound)
			return ok && c.allows(order)
		}
	}
	notes, err = c.explainNotation(values, n, testIn)
	bound := n.standard(c.wanted[0].text)
	if !isQuantity(bound) {
		notes = append(notes, fmt.Sprintf("%s compares text, as %q is neither a number nor a date like 1914-08-04",
			c.name(), bound))
	}
	if c.negated { // it keeps the values that cannot be compared, so the notes below would be untrue
		return testIn(n), notes, err
	}
	incomparable := func(value string) bool {
		_, ok := compareValues(n.standard(value), bound)
		return !ok && value != ""
	}
	if value, found := first(values, incomparable); found {
		notes = append(notes, fmt.Sprintf("%s leaves out the values that cannot be compared with %s, such as %q",
			c.name(), bound, value))
	}
	if slices.Contains(values, "") {
		notes = append(notes, c.name()+" leaves out the documents with no "+c.Field)
	}
	return testIn(n), notes, err
}

// allows reports whether the operator holds for a value that is below, at or above its bound.
func (c Condition) allows(order int) bool {
	switch {
	case order < 0:
		return c.op[0] == '<'
	case order > 0:
		return c.op[0] == '>'
	}
	return strings.HasSuffix(c.op, "=")
}

func (c Condition) testEquality(values []string) (meets func(string) bool, notes []string, err error) {
	var n notation
	if quantities := c.quantities(); len(quantities) > 0 {
		n = notationOf(values, quantities...)
	}
	c.wanted, err = c.resolve(values, n)
	if err != nil {
		return nil, nil, err
	}
	testIn := func(n notation) func(string) bool {
		var tests []func(string) bool
		for _, w := range c.wanted {
			tests = append(tests, c.fits(w, n, values))
		}
		return func(value string) bool {
			isWanted := slices.ContainsFunc(tests, func(fits func(string) bool) bool { return fits(value) })
			return isWanted == (c.op == "=")
		}
	}
	if len(c.quantities()) > 0 {
		notes, err = c.explainNotation(values, n, testIn)
		notes = append(notes, c.explainEqualNumbers(values, n)...)
	}
	return testIn(n), notes, err
}

// quantities returns the wanted values that are numbers or dates.
func (c Condition) quantities() (quantities []string) {
	for _, w := range c.wanted {
		if !w.literal && isQuantity(notation{}.standard(w.text)) {
			quantities = append(quantities, w.text)
		}
	}
	return quantities
}

// resolve returns the values that the condition asks for. Its commas are part of one
// value if the field has that value. It refuses to pass over a value that nothing
// has, as that is usually a slip, and the answer would look right.
func (c Condition) resolve(values []string, n notation) ([]wanted, error) {
	var absent []string
	for _, w := range c.wanted {
		if w.text != "" && !slices.ContainsFunc(values, c.fits(w, n, values)) {
			absent = append(absent, w.text)
		}
	}
	if len(c.wanted) > 1 && !c.quoted {
		whole := wanted{text: c.text}
		if slices.ContainsFunc(values, func(value string) bool { return c.fitsText(whole, value) }) {
			if absent == nil {
				return nil, misuse.Errorf("%s may be one value or a list; "+
					"write %s%s%s for the one, or put each of the list in quotes",
					c.name(), c.Field, c.op, quote(c.text))
			}
			whole.literal = !strings.ContainsAny(c.text, "*?")
			return []wanted{whole}, nil
		}
	}
	hasOperator := func(text string) bool { return strings.ContainsAny(text, "=<>") }
	if len(c.wanted) > 1 && slices.ContainsFunc(absent, hasOperator) {
		return nil, errSeveral(c.name())
	}
	// An empty answer shows the slip by itself, so that needs no error.
	keepsNothing := len(absent) == len(c.wanted) && !c.excludes()
	if absent != nil && !keepsNothing {
		return nil, misuse.Errorf("in %s, no document has the value %q%s",
			c.name(), absent[0], c.describeValues(absent[0], values))
	}
	return c.wanted, nil
}

// fits returns the test of whether a value is one that is wanted.
func (c Condition) fits(w wanted, n notation, values []string) func(value string) bool {
	if w.literal {
		return func(value string) bool { return value == w.text }
	}
	want := n.standard(w.text)
	// As numbers 007 and 7 are equal, but where the field has what was typed, they are two codes.
	typedIsThere := isQuantity(want) && slices.Contains(values, w.text)
	return func(value string) bool {
		if c.fitsText(w, value) {
			return true
		}
		if typedIsThere && (isCode(value) || isCode(w.text)) {
			return false
		}
		order, ok := compareValues(n.read(value, want), want)
		return ok && order == 0
	}
}

func (c Condition) fitsText(w wanted, value string) bool {
	if value == w.text || value != "" && spelling.MatchGlob(w.text, value) {
		return true
	}
	return c.Field == "file" && namesFile(w.text, value)
}

// isCode reports whether s reads as a number, but is written as no quantity would be: 007, +44 or 12E4.
func isCode(s string) bool {
	_, ok := number(s)
	padded := len(s) > 1 && s[0] == '0' && s[1] != '.'
	return ok && (padded || strings.ContainsAny(s, "+eE"))
}

// explainNotation says how a value was read, if the other notation would keep other documents.
func (c Condition) explainNotation(values []string, n notation, testIn func(notation) func(string) bool) ([]string, error) {
	meets, otherwise := testIn(n), testIn(n.other())
	doubtful, found := first(values, func(value string) bool { return meets(value) != otherwise(value) })
	if !found {
		return nil, nil
	}
	if !isAmbiguous(doubtful) { // then it is the condition that has two readings
		i := slices.IndexFunc(c.wanted, func(w wanted) bool { return isAmbiguous(w.text) })
		doubtful = c.wanted[max(i, 0)].text
	}
	return n.explain(c.Field, doubtful)
}

// explainEqualNumbers tells of a field that writes a wanted number in two ways, as
// 1.1 and 1.10, which may be two sections of a book.
func (c Condition) explainEqualNumbers(values []string, n notation) []string {
	for _, text := range c.quantities() {
		if _, isNumber := number(text); !isNumber || !slices.Contains(values, text) {
			continue
		}
		fits := c.fits(wanted{text: text}, n, values)
		other, found := first(values, func(value string) bool {
			_, isNumber := number(value)
			return isNumber && value != text && fits(value)
		})
		if found {
			return []string{fmt.Sprintf("%s takes %s as the same number as %s; write %s%s%s for that spelling alone",
				c.name(), other, text, c.Field, c.op, quote(text))}
		}
	}
	return nil
}

// describeValues lists some of a field's values, after a hint at the one that a user may have meant.
func (c Condition) describeValues(typed string, values []string) string {
	names := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
	hint := spelling.DidYouMean(typed, names)
	if c.op == "=" && strings.IndexAny(typed, "<>") == 0 {
		hint = fmt.Sprintf(" (did you mean %s%c=%s?)", c.Field, typed[0], typed[1:])
	}
	slices.SortFunc(names, compareText)
	names = slices.Compact(names)
	if len(names) > 12 {
		names = slices.Concat(names[:6], []string{"…"}, names[len(names)-5:])
	}
	return hint + "; the values of " + c.Field + " are " + strings.Join(names, ", ")
}

// first returns the first of values that passes a test.
func first(values []string, test func(string) bool) (value string, found bool) {
	if i := slices.IndexFunc(values, test); i >= 0 {
		return values[i], true
	}
	return "", false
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
