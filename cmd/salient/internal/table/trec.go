package table

import (
	"errors"
	"slices"
	"unicode"
	"unicode/utf8"
)

// trec encodes TREC. Its fields are indexes of columns; query may be -1.
type trec struct{ query, doc, rank, score int }

func newTREC(columns []Column) (*trec, error) {
	find := func(name string) int {
		return slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
	}
	t := &trec{find("query"), find("doc"), find("rank"), find("score")}
	if min(t.doc, t.rank, t.score) < 0 {
		return nil, errors.New("format trec holds only ranked documents; use csv, tsv or jsonl")
	}
	return t, nil
}

func (*trec) begin(buf []byte) []byte { return buf }

func (t *trec) row(buf []byte, cells []Cell) ([]byte, error) {
	if t.query < 0 {
		buf = append(buf, '1')
	} else {
		buf = appendToken(buf, &cells[t.query])
	}
	buf = appendToken(append(buf, " Q0 "...), &cells[t.doc])
	buf = appendToken(append(buf, ' '), &cells[t.rank])
	buf = appendToken(append(buf, ' '), &cells[t.score])
	return append(buf, " salient\n"...), nil
}

func (*trec) end(buf []byte, _ []string) []byte { return buf }

// appendToken appends c as one word. A percent sign stays as it is, since ids
// that are URLs must still match the judgments.
func appendToken(buf []byte, c *Cell) []byte {
	if c.typ == intCell || c.typ == floatCell {
		return c.appendNumber(buf)
	}
	if c.text == "" {
		return append(buf, '-')
	}
	for _, r := range c.text {
		if !unicode.IsSpace(r) && harmless(r) == r {
			buf = utf8.AppendRune(buf, r)
			continue
		}
		for _, b := range []byte(string(r)) {
			buf = append(buf, '%', hexDigits[b>>4], hexDigits[b&15])
		}
	}
	return buf
}
