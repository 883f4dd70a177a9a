package scope

import (
	"strings"

	"github.com/salient-search/salient/query/internal/misuse"
)

// A Condition tests the value of one field.
type Condition struct {
	Field string

	negated bool
	op      string   // one of = != < <= > >=
	wanted  []wanted // the alternatives for = and !=, or the one bound
	text    string   // all that follows the operator
	quoted  bool     // some of it is in quotation marks
}

// A wanted is one value in a condition.
type wanted struct {
	text    string
	literal bool // it was quoted, so it is no glob, number or date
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

// ParseCondition reads a condition such as party=r,d or year>=1900 or
// who="Smith, Ann". With "not " before it, it keeps all the other documents.
func ParseCondition(text string) (Condition, error) {
	rest, negated := strings.CutPrefix(compose(text), "not ")
	field, op, value := cutOperator(rest)
	c := Condition{Field: strings.TrimSpace(field), negated: negated, op: op, text: strings.TrimSpace(value)}
	if c.Field == "" || op == "" {
		return c, misuse.Errorf("%q is not a condition; write one such as party=r,d or party!=r or 'year>=1900', "+
			"in quotes if it has < or >", text)
	}
	for rest, more := c.text, true; more; {
		var w wanted
		w, rest, more = cutValue(rest, !c.orders())
		c.wanted = append(c.wanted, w)
		c.quoted = c.quoted || w.literal
	}
	lower := strings.ToLower(value)
	joined := strings.Contains(lower, " and ") || strings.Contains(lower, " or ")
	if !c.quoted && strings.ContainsAny(value, "=<>") && (c.orders() || joined) {
		return c, errSeveral(text)
	}
	if c.orders() && c.wanted[0].text == "" {
		return c, misuse.Errorf("%q has nothing to compare with; write a value after %s", text, op)
	}
	return c, nil
}

func errSeveral(text string) error {
	return misuse.Errorf("%q is more than one condition; give `Settings.Where` once for each that must hold, "+
		"or list a field's alternatives as in party=r,d", text)
}

// cutValue takes the first value from text. In a list, a comma ends it, and more
// reports whether one did.
func cutValue(text string, list bool) (w wanted, rest string, more bool) {
	text = strings.TrimSpace(text)
	if inner, after, ok := cutQuoted(text); ok {
		rest, more = strings.CutPrefix(strings.TrimSpace(after), ",")
		if rest == "" && !more || list && more {
			return wanted{inner, true}, rest, more
		}
	}
	if !list {
		return wanted{text: text}, "", false
	}
	text, rest, more = strings.Cut(text, ",")
	return wanted{text: strings.TrimSpace(text)}, rest, more
}

// cutQuoted takes a quoted value from the start of text. As in CSV, "" inside it is one ".
func cutQuoted(text string) (inner, rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, `"`)
	for ok {
		var piece string
		piece, rest, ok = strings.Cut(rest, `"`)
		inner += piece
		if !strings.HasPrefix(rest, `"`) {
			break
		}
		inner += `"`
		rest = rest[1:]
	}
	return inner, rest, ok
}

func quote(value string) string { return `"` + strings.ReplaceAll(value, `"`, `""`) + `"` }

func (c Condition) orders() bool { return c.op[0] == '<' || c.op[0] == '>' }

// name returns the condition as notes show it.
func (c Condition) name() string { return c.Field + c.op + c.text }

// excludes reports whether the condition names the values that it does not want.
func (c Condition) excludes() bool { return c.negated != (c.op == "!=") }
