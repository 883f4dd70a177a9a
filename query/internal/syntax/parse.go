package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-search/salient/corpus/analysis"
)

// An item is a piece of a query's text, or a group of them.
type item struct {
	kind     itemKind
	occur    Occur
	signed   bool // it has + or - before it
	title    bool
	named    bool // an operator has it as an operand, so it is not a loose word
	stray    bool // it is an operator with nothing to work on, and so always a loose word
	afterOr  bool // OR comes before it
	chosen   bool // it is one of the alternatives of another, so its bars have been read
	distance int  // after ~, or -1
	text     string
	items    []item
}

type itemKind uint8

const (
	chunk itemKind = iota // text with no space in it
	quoted
	group
	opening
	closing
	and
	or
	not
)

func isQuote(r rune) bool {
	switch r {
	case '"', '“', '”', '„', '«', '»':
		return true
	}
	return false
}

// scan cuts text into items. What has no partner, such as a lone quote, is
// left in a chunk as punctuation.
func scan(items []item, text string, a *analysis.Analyzer) ([]item, error) {
	var open []int
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" {
			break
		}
		it := item{distance: -1}
		text = it.prefixes(text)
		switch body, rest, ok := cutQuoted(text); {
		case ok:
			it.kind, it.text = quoted, body
			it.distance, text = cutDistance(rest, 10)
		case text[0] == '(':
			it.kind, text = opening, text[1:]
			open = append(open, len(items))
			if len(open) > MaxDepth {
				return nil, fmt.Errorf("the query has brackets more than %d deep; "+
					"simplify it, or use `SearchOptions.Plain`", MaxDepth)
			}
		case text[0] == ')' && len(open) > 0:
			it.kind, text = closing, text[1:]
			open = open[:len(open)-1]
		default:
			text = it.takeChunk(text, a)
		}
		items = append(items, it)
		if len(items) > 4*MaxWords {
			return nil, errTooLong()
		}
	}
	for _, i := range open {
		items[i] = item{distance: -1}
	}
	return items, nil
}

// prefixes takes +, - and title: from the start of text, if something follows.
func (it *item) prefixes(text string) string {
	follows := func(rest string) bool {
		r, _ := utf8.DecodeRuneInString(rest)
		return rest != "" && !unicode.IsSpace(r) && r != '-' && r != '+' && r != ')'
	}
	if (text[0] == '+' || text[0] == '-') && follows(text[1:]) {
		it.occur = Must
		if text[0] == '-' {
			it.occur = MustNot
		}
		it.signed, text = true, text[1:]
	}
	const n = len("title:")
	if len(text) > n && text[n-1] == ':' && strings.EqualFold(text[:n], "title:") && follows(text[n:]) {
		it.title, text = true, text[n:]
	}
	return text
}

func cutQuoted(text string) (body, rest string, ok bool) {
	r, size := utf8.DecodeRuneInString(text)
	if !isQuote(r) {
		return "", "", false
	}
	end := strings.IndexFunc(text[size:], isQuote)
	if end < 0 {
		return "", "", false
	}
	_, closer := utf8.DecodeRuneInString(text[size+end:])
	return text[size : size+end], text[size+end+closer:], true
}

// cutDistance takes ~ or ~N from the start of text.
func cutDistance(text string, otherwise int) (distance int, rest string) {
	digits, ok := strings.CutPrefix(text, "~")
	if !ok {
		return -1, text
	}
	rest = strings.TrimLeft(digits, "0123456789")
	if len(rest) == len(digits) {
		return otherwise, rest
	}
	n, _ := strconv.ParseInt(digits[:len(digits)-len(rest)], 10, 32) // too many digits give the highest number
	return int(n), rest
}

func (it *item) takeChunk(text string, a *analysis.Analyzer) (rest string) {
	end := len(text)
	// In an address or a regular expression, brackets and ~ are no operators.
	literal := max(a.AddressLength(text), regexpLength(text))
	for i, r := range text {
		if r == '|' && i >= literal {
			literal = i + 1 + regexpLength(text[i+1:])
		}
		if i == 0 || i < literal || !mayEndChunk(r) {
			continue
		}
		if unicode.IsSpace(r) || r == '(' || r == ')' || opensQuote(text[:i], text[i:]) {
			end = i
			break
		}
	}
	it.text = text[:end]
	if it.occur == Should && !it.title {
		switch it.text {
		case "AND":
			it.kind = and
		case "OR":
			it.kind = or
		case "NOT":
			it.kind = not
		}
	}
	if i := strings.LastIndexByte(it.text, '~'); i > 0 && i >= literal {
		if distance, after := cutDistance(it.text[i:], 1); strings.TrimLeft(after, ".,;:?!") == "" {
			it.text, it.distance = it.text[:i], distance
		}
	}
	return text[end:]
}

// mayEndChunk rules out most letters and digits at once. It passes the three ranges that
// hold all the spaces, brackets and quotation marks.
func mayEndChunk(r rune) bool {
	const oghamSpace, ideographicSpace = '\u1680', '\u3000'
	return r <= ')' || utf8.RuneSelf <= r && r <= '»' || oghamSpace <= r && r <= ideographicSpace
}

// opensQuote reports whether a quotation starts right after punctuation, as in
// said:"no". After a letter or digit, or before a space, a quote is no opening.
func opensQuote(before, text string) bool {
	if !strings.ContainsAny(before[len(before)-1:], ",;:[{=") && !strings.HasSuffix(before, "—") {
		return false
	}
	body, _, ok := cutQuoted(text)
	first, _ := utf8.DecodeRuneInString(body)
	return ok && !unicode.IsSpace(first)
}

// joinWords makes each run of plain chunks one, so that an operator takes the
// whole phrase. Only a phrase's last word can be fuzzy.
func joinWords(items []item) []item {
	plain := func(it item) bool { return it.kind == chunk && it.occur == Should && !it.title }
	out := items[:0]
	for _, it := range items {
		if last := len(out) - 1; last >= 0 && plain(it) && plain(out[last]) && out[last].distance < 0 {
			it.text = out[last].text + " " + it.text
			out = out[:last]
		}
		out = append(out, it)
	}
	return out
}

// A nester nests items. Items side by side, or with OR between, are choices,
// and AND binds tighter. An operator that lacks an operand is a word.
type nester struct{ items []item }

func (p *nester) next(kind itemKind) bool { return len(p.items) > 0 && p.items[0].kind == kind }

// operator takes the given operator, if it is next and an operand follows.
func (p *nester) operator(kind itemKind) bool {
	if !p.next(kind) || len(p.items) < 2 {
		return false
	}
	if after := p.items[1].kind; after == closing || after == and || after == or {
		return false
	}
	p.items = p.items[1:]
	return true
}

// sequence parses up to a closing bracket, and appends to out.
func (p *nester) sequence(out []item) []item {
	for len(p.items) > 0 && !p.next(closing) {
		after := len(out) > 0 && p.operator(or)
		it := p.conjunction()
		if after || p.next(or) && len(p.items) > 1 {
			it.named = true
			if it.occur == MustNot { // a OR NOT b
				it = item{kind: group, items: []item{it}}
			}
		}
		it.afterOr = after
		out = append(out, it)
	}
	return out
}

func (p *nester) conjunction() item {
	first := p.operand()
	if !p.operator(and) {
		return first
	}
	all := []item{first, p.operand()}
	for p.operator(and) {
		all = append(all, p.operand())
	}
	for i := range all {
		if all[i].occur == Should {
			all[i].occur = Must
		}
	}
	return item{kind: group, items: all}
}

func (p *nester) operand() item {
	negated := false
	for p.operator(not) {
		negated = !negated
	}
	it := p.items[0]
	p.items = p.items[1:]
	switch it.kind {
	case opening:
		it.kind, it.items = group, p.sequence(nil)
		p.items = p.items[1:]
	case and, or, not:
		it.kind, it.stray = chunk, !negated
	}
	if negated && it.occur == MustNot {
		it.occur = Must
	} else if negated {
		it.occur = MustNot
	}
	return it
}
