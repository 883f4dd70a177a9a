package table

import "unicode/utf8"

// jsonLines encodes JSONL.
type jsonLines struct {
	keys [][]byte // quoted, with their colons
}

func newJSONLines(columns []Column) *jsonLines {
	j := &jsonLines{}
	for _, name := range distinctNames(columns) {
		j.keys = append(j.keys, append(appendJSONString(nil, name), ':'))
	}
	return j
}

// distinctNames returns the columns' names, with _ after any that is taken. A
// field may be named like a column, and readers keep only one of two equal keys.
func distinctNames(columns []Column) (names []string) {
	taken := make(map[string]bool, len(columns))
	for _, c := range columns {
		name := c.Name
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		names = append(names, name)
	}
	return names
}

func (*jsonLines) begin(buf []byte) []byte { return buf }

func (j *jsonLines) row(buf []byte, cells []Cell) ([]byte, error) {
	buf = append(buf, '{')
	for i := range cells {
		buf = append(buf, j.keys[i]...)
		buf = append(appendJSONValue(buf, &cells[i]), ',')
	}
	return append(closeJSON(buf, '}'), '\n'), nil
}

func (*jsonLines) end(buf []byte, _ []string) []byte { return buf }

// jsonDocument encodes JSON.
type jsonDocument struct {
	columns []Column
	caption string
	command string
	started bool
}

func (j *jsonDocument) begin(buf []byte) []byte {
	buf = append(buf, '{')
	if j.command != "" {
		buf = appendJSONString(append(buf, `"command":`...), j.command)
		buf = append(buf, ',')
	}
	buf = appendJSONString(append(buf, `"caption":`...), j.caption)
	buf = append(buf, `,"columns":[`...)
	for _, c := range j.columns {
		buf = appendJSONString(append(buf, `{"name":`...), c.Name)
		buf = appendJSONString(append(buf, `,"kind":`...), c.Kind.String())
		if c.Group {
			buf = append(buf, `,"group":true`...)
		}
		if c.Bar {
			buf = append(buf, `,"bar":true`...)
		}
		if c.Quiet {
			buf = append(buf, `,"quiet":true`...)
		}
		buf = append(buf, "},"...)
	}
	return append(closeJSON(buf, ']'), `,"rows":[`...)
}

func (j *jsonDocument) row(buf []byte, cells []Cell) ([]byte, error) {
	if j.started {
		buf = append(buf, ',')
	}
	j.started = true
	buf = append(buf, "\n["...)
	for i := range cells {
		if c := &cells[i]; len(c.marks) == 0 {
			buf = appendJSONValue(buf, c)
		} else {
			buf = append(buf, '[')
			for piece := range c.pieces() {
				buf = append(appendJSONString(buf, piece), ',')
			}
			buf = closeJSON(buf, ']')
		}
		buf = append(buf, ',')
	}
	return closeJSON(buf, ']'), nil
}

func (*jsonDocument) end(buf []byte, notes []string) []byte {
	buf = append(buf, `],"notes":[`...)
	for _, note := range notes {
		buf = append(appendJSONString(buf, note), ',')
	}
	return append(closeJSON(buf, ']'), "}\n"...)
}

// closeJSON ends a list whose every item was followed by a comma.
func closeJSON(buf []byte, bracket byte) []byte {
	if last := len(buf) - 1; buf[last] == ',' {
		buf = buf[:last]
	}
	return append(buf, bracket)
}

func appendJSONValue(buf []byte, c *Cell) []byte {
	switch c.typ {
	case missing:
		return append(buf, "null"...)
	case textCell:
		return appendJSONString(buf, c.text)
	}
	return c.appendNumber(buf)
}

const hexDigits = "0123456789ABCDEF"

// appendJSONString quotes s. Unlike encoding/json it does not allocate, and it
// escapes all that a terminal would obey.
func appendJSONString(buf []byte, s string) []byte {
	buf = append(buf, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			buf = append(buf, '\\', byte(r))
		case r == '\n':
			buf = append(buf, `\n`...)
		case r == '<' || harmless(r) != r:
			buf = append(buf, '\\', 'u', hexDigits[r>>12], hexDigits[r>>8&15], hexDigits[r>>4&15], hexDigits[r&15])
		default:
			buf = utf8.AppendRune(buf, r)
		}
	}
	return append(buf, '"')
}
