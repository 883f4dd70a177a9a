package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// Rows are measured a batch at a time, before any of them is shown.
const (
	batchRows  = 1000
	batchBytes = 1 << 20
)

// readable encodes a table for people. The first batch of rows settles the
// rounding and the bars' scale; a later one can only widen columns.
type readable struct {
	columns []Column
	opts    Options

	batch []entry // row after row
	text  []byte  // of the batch's entries

	scales  []scale
	natural []int // each column's widest entry so far
	layout  layout
	groups  [][]byte // each Group column's last value
	pending [][]byte // what each column has yet to show of the current row
	fresh   bool     // no row has followed the header yet
}

// An entry is a cell that waits to be shown.
type entry struct {
	start, end int // in readable.text
	value      float64
	typ        cellType
}

func newReadable(columns []Column, opts Options) *readable {
	n := len(columns)
	return &readable{columns: columns, opts: opts,
		natural: make([]int, n), groups: make([][]byte, n), pending: make([][]byte, n)}
}

func (*readable) begin(buf []byte) []byte { return buf }

func (r *readable) row(buf []byte, cells []Cell) ([]byte, error) {
	for i := range cells {
		c, start := &cells[i], len(r.text)
		switch kind := r.columns[i].Kind; {
		case r.columns[i].Quiet:
		case c.typ == intCell:
			r.text = c.appendNumber(r.text)
		case c.typ != textCell: // floats wait for their scale
		case kind == IDColumn:
			r.text = appendSafe(r.text, c.text) // its spaces may be all that tells it from another
		case !r.opts.Color:
			r.text = appendProse(r.text, c, '«', '»')
		case kind == MatchColumn && len(c.marks) == 0:
			r.text = append(r.text, markOn)
			r.text = appendProse(r.text, c, markOn, markOff)
			r.text = append(r.text, markOff)
		default:
			r.text = appendProse(r.text, c, markOn, markOff)
		}
		r.batch = append(r.batch, entry{start, len(r.text), c.value(), c.typ})
	}
	if len(r.batch) >= batchRows*len(cells) || len(r.text) >= batchBytes {
		buf = r.appendBatch(buf)
	}
	return buf, nil
}

func (r *readable) end(buf []byte, notes []string) []byte {
	buf = r.appendBatch(buf)
	if r.layout != nil && len(notes) > 0 {
		buf = append(buf, '\n')
	}
	for _, note := range notes {
		buf = r.appendRemark(buf, note)
	}
	return buf
}

func (r *readable) appendBatch(buf []byte) []byte {
	if len(r.batch) == 0 {
		return buf
	}
	first := r.layout == nil
	if first {
		r.settle()
		if r.opts.Caption != "" {
			buf = append(r.appendRemark(buf, r.opts.Caption), '\n')
		}
	}
	r.measure()
	old := r.layout
	r.layout = arrange(r.columns, r.natural, r.opts.Width)
	if first {
		buf = r.appendHeader(buf)
	} else if r.opts.Width > 0 && !slices.Equal(old, r.layout) {
		buf = r.appendHeader(append(buf, '\n'))
	}
	for row := range slices.Chunk(r.batch, len(r.columns)) {
		buf = r.appendRow(buf, row)
	}
	r.batch, r.text = r.batch[:0], r.text[:0]
	return buf
}

// settle sets the scales, and starts each column at the width of its name.
func (r *readable) settle() {
	var values []float64
	for i, c := range r.columns {
		values = values[:0]
		for j := i; j < len(r.batch); j += len(r.columns) {
			values = append(values, r.batch[j].value)
		}
		r.scales = append(r.scales, newScale(values))
		r.natural[i] = displaywidth.String(Safe(c.Name))
	}
}

// measure rounds the batch's floats, and widens the columns to hold it.
func (r *readable) measure() {
	for j := range r.batch {
		e, i := &r.batch[j], j%len(r.columns)
		if e.typ == floatCell {
			e.start = len(r.text)
			r.text = r.scales[i].appendRounded(r.text, e.value)
			e.end = len(r.text)
		}
		r.natural[i] = max(r.natural[i], displaywidth.Bytes(r.text[e.start:e.end]))
	}
}

// appendRemark appends a caption or note.
func (r *readable) appendRemark(buf []byte, remark string) []byte {
	for paragraph := range strings.SplitSeq(SafeLines(remark), "\n") {
		for rest := []byte(strings.Map(inline, paragraph)); len(rest) > 0; {
			var line []byte
			line, rest = r.wrap(rest, r.opts.Width)
			buf = append(r.appendStyled(buf, faint, line), '\n')
		}
	}
	return buf
}

func (r *readable) appendHeader(buf []byte) []byte {
	var line []byte
	for i, c := range r.columns {
		if s := r.layout[i]; s.place == beside {
			line = r.appendCut(line, i, []byte(Safe(c.Name)))
			if s.bar {
				line = appendRepeated(line, " ", 1+barWidth)
			}
			line = appendRepeated(line, " ", gap)
		}
	}
	r.fresh = true
	return append(r.appendStyled(buf, bold, bytes.TrimRight(line, " ")), '\n')
}

func (r *readable) appendRow(buf []byte, row []entry) []byte {
	var title []byte
	apart := false // whether a blank line sets this row off from the last
	changed := r.fresh
	for i, e := range row {
		text := r.text[e.start:e.end]
		if r.columns[i].Group {
			// A new group starts the groups inside it afresh.
			changed = changed || !bytes.Equal(text, r.groups[i])
			if changed {
				r.groups[i] = append(r.groups[i][:0], text...)
			} else {
				text = nil
			}
		}
		r.pending[i] = text
		switch r.layout[i].place {
		case heading:
			title = text
			apart = apart || changed
		case under:
			apart = true
		}
	}
	if apart && !r.fresh {
		buf = append(buf, '\n')
	}
	r.fresh = false
	if len(title) > 0 {
		buf = append(r.appendStyled(buf, bold, title), '\n')
	}
	buf = r.appendLine(buf, row)
	for r.unfinished() {
		buf = r.appendLine(buf, nil)
	}
	return r.appendUnder(buf)
}

// unfinished reports whether wrapped prose needs another line of the row.
func (r *readable) unfinished() bool {
	for i, s := range r.layout {
		if s.place == beside && len(r.pending[i]) > 0 {
			return true
		}
	}
	return false
}

// appendLine appends one line of the pending row. Only the first has entries,
// for the bars.
func (r *readable) appendLine(buf []byte, row []entry) []byte {
	for i, s := range r.layout {
		if s.place != beside {
			continue
		}
		if r.columns[i].Kind == ProseColumn {
			line, rest := r.wrap(r.pending[i], s.width)
			buf = appendPainted(buf, line, rest)
			buf = appendRepeated(buf, " ", s.width-displaywidth.Bytes(line))
			r.pending[i] = rest
		} else {
			buf = r.appendCut(buf, i, r.pending[i])
			r.pending[i] = nil
		}
		if s.bar && row != nil && row[i].typ != missing {
			buf = r.appendBar(append(buf, ' '), i, row[i].value)
		} else if s.bar {
			buf = appendRepeated(buf, " ", 1+barWidth)
		}
		buf = appendRepeated(buf, " ", gap)
	}
	return endLine(buf)
}

// appendCut appends text, aligned in its column and cut to fit it.
func (r *readable) appendCut(buf []byte, column int, text []byte) []byte {
	kind, width := r.columns[column].Kind, r.layout[column].width
	spare := width - displaywidth.Bytes(text)
	switch cut := spare < 0 && r.opts.Width > 0; {
	case cut && kind == BeforeColumn:
		text = suffix(text, width-1)
		buf = append(appendRepeated(buf, " ", width-1-displaywidth.Bytes(text)), ellipsis...)
		return appendPainted(buf, text, nil)
	case cut:
		n := prefix(text, width-1)
		buf = append(appendPainted(buf, text[:n], text[n:]), ellipsis...)
		return appendRepeated(buf, " ", width-1-displaywidth.Bytes(text[:n]))
	case kind.numeric() || kind == BeforeColumn:
		return appendPainted(appendRepeated(buf, " ", spare), text, nil)
	}
	return appendRepeated(appendPainted(buf, text, nil), " ", spare)
}

// appendUnder appends the columns that found no room in the row. A lone prose
// column explains itself; any other goes under its name.
func (r *readable) appendUnder(buf []byte) []byte {
	count := 0
	for _, s := range r.layout {
		if s.place == under {
			count++
		}
	}
	for i, c := range r.columns {
		if r.layout[i].place != under || len(r.pending[i]) == 0 {
			continue
		}
		rest := r.pending[i]
		if count > 1 || c.Kind != ProseColumn {
			label := appendSafe(r.text[len(r.text):], c.Name) // the spare room of the batch's buffer saves an allocation
			label = append(label, ": "...)
			rest = append(label, rest...)
		}
		for len(rest) > 0 {
			line := rest
			rest = nil
			if c.Kind != IDColumn {
				line, rest = r.wrap(line, min(r.opts.Width, widest)-indent)
			}
			buf = appendRepeated(buf, " ", indent)
			buf = endLine(appendPainted(buf, line, rest))
		}
	}
	return buf
}

// wrap splits off a line of text, unless lines have no limit.
func (r *readable) wrap(text []byte, width int) (line, rest []byte) {
	if r.opts.Width == 0 {
		return text, nil
	}
	return wrap(text, width)
}

func (r *readable) appendBar(buf []byte, column int, x float64) []byte {
	if !r.opts.Color {
		return r.scales[column].appendBar(buf, x)
	}
	color := blue
	if x < 0 {
		color = yellow
	}
	return append(r.scales[column].appendBar(append(buf, color...), x), reset...)
}

func (r *readable) appendStyled(buf []byte, style string, text []byte) []byte {
	if !r.opts.Color {
		return append(buf, text...)
	}
	return append(appendPainted(append(buf, style...), text, nil), reset...)
}
