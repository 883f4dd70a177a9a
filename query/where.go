package query

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-search/salient/corpus"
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
		return Condition{}, usagef("%q is not a condition; write one such as party=r,d or party!=r or 'year>=1900', in quotes if it has < or >", text)
	}
	c, value := Condition{Field: strings.TrimSpace(text[:at]), Op: text[at : at+1]}, text[at+1:]
	if rest, ok := strings.CutPrefix(value, "="); ok {
		c.Op, value = strings.Replace(c.Op+"=", "==", "=", 1), rest
	}
	c.Values = []string{strings.TrimSpace(value)}
	if strings.Contains(value, ",") && !c.orders() { // the whole too, as a name may hold a comma
		for part := range strings.SplitSeq(value, ",") {
			c.Values = append(c.Values, strings.TrimSpace(part))
		}
	}
	if c.orders() && c.Values[0] == "" {
		return c, usagef("%q has nothing to compare with; write a value after %s", text, c.Op)
	}
	return c, nil
}

func (c Condition) orders() bool { return c.Op[0] == '<' || c.Op[0] == '>' }

// Holds reports whether a value meets the condition. "" is no value.
func (c Condition) Holds(value string) bool {
	if !c.orders() {
		return (c.Op == "=") == slices.ContainsFunc(c.Values, func(want string) bool {
			order, ok := compareValues(value, want)
			return ok && order == 0 || value == want || value != "" && matchGlob(want, value) || c.Field == "file" && namesFile(want, value)
		})
	}
	order, ok := compareValues(value, c.Values[0])
	return ok && (order == 0 && len(c.Op) == 2 || order < 0 && c.Op[0] == '<' || order > 0 && c.Op[0] == '>')
}

// compareValues orders a value against a bound: as dates, to the precision of
// the bound; as numbers; or as text. A number and a word do not compare.
func compareValues(value, bound string) (order int, ok bool) {
	value = strings.TrimSpace(value)
	if isDate(value) && isDate(bound) {
		n := min(len(value), len(bound))
		return strings.Compare(strings.Replace(value[:n], "T", " ", 1), strings.Replace(bound[:n], "T", " ", 1)), true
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
	if len(s) != 4 && len(s) != 7 && len(s) < len(shape) || len(s) > len(shape) && s[len(shape)] != 'T' && s[len(shape)] != ' ' {
		return false
	}
	for i := range min(len(s), len(shape)) {
		if shape[i] == '-' != (s[i] == '-') || s[i] != '-' && (s[i] < '0' || s[i] > '9') {
			return false
		}
	}
	return true
}

// meeting returns the documents that meet a condition.
func (c *Corpus) meeting(text string) (bitset, error) {
	cond, err := ParseCondition(text)
	if err != nil {
		return nil, err
	}
	f, err := c.field(cond.Field)
	if err != nil {
		return nil, err
	}
	cond.Field = f.name
	docs := newBitset(c.ix.Len())
	for doc, class := range c.classify(f, func(value string) int32 { return int32(one(cond.Holds(value))) }) {
		docs[doc/64] |= uint64(class) << (doc % 64)
	}
	return docs, nil
}

// explainNone says why no document meets a condition.
func (c *Corpus) explainNone(text string) string {
	cond, _ := ParseCondition(text)
	f, _ := c.field(cond.Field)
	values, _ := c.values(f, nil)
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Value
	}
	hint := didYouMean(cond.Values[0], names)
	slices.SortFunc(names, corpus.Compare)
	if len(names) > 12 {
		names = slices.Concat(names[:6], []string{"…"}, names[len(names)-5:])
	}
	return "no document has " + text + hint + "; the values of " + f.name + " are " + strings.Join(names, ", ")
}

func (c *Corpus) applyFilter(ctx context.Context) error {
	var filter bitset
	keep := func(docs bitset) {
		if filter == nil {
			filter = docs
		}
		filter.intersect(docs)
	}
	for _, cond := range c.settings.Where {
		docs, err := c.meeting(cond)
		if err != nil {
			return err
		}
		if keep(docs); docs.count() == 0 {
			c.notef("%s", c.explainNone(cond))
		}
	}
	if text := c.settings.Matching; text != "" {
		docs, err := c.matching(ctx, text)
		if err != nil {
			return err
		}
		if keep(docs); docs.count() == 0 {
			c.notef("no document matches %q", text)
		}
	}
	if c.filter = filter; filter != nil && len(c.notes) == 0 && filter.count() == 0 {
		c.notef("no document meets all of the conditions together")
	}
	return nil
}
