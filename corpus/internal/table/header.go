package table

import (
	"bytes"
	"slices"
)

// maxTitleRows is how far down a header is looked for.
const maxTitleRows = 30

// header takes the columns' names from the first row that is no title.
// A row that holds one of the wanted names is never a title.
func (t *Table) header(wanted []string) error {
	if err := t.sample(); err != nil || len(t.Sample) == 0 {
		return err
	}
	at := headerIndex(t.Sample, wanted)
	head := t.Sample[at]
	if at > 0 {
		t.note("took row %d as the header, and left out what is above it", head.Number)
	}
	t.Sample = t.Sample[at+1:]
	t.widen(max(head.width, head.last()+1))
	for _, c := range head.Cells {
		t.Columns[c.Column] = string(c.Value)
	}
	if !t.closed {
		for _, row := range t.Sample {
			t.widen(row.last() + 1)
		}
	}
	return nil
}

// headerIndex passes over titles and comments, which have few cells for the
// table, or stand above a row with a wanted name.
func headerIndex(rows []Row, wanted []string) int {
	counts := make([]int, len(rows))
	for i, row := range rows {
		counts[i] = len(row.Cells)
	}
	slices.Sort(counts)
	usual := counts[len(counts)*3/4]
	for i, row := range rows[:min(len(rows)-1, maxTitleRows)] {
		n, next := len(row.Cells), rows[i+1]
		apart := next.Number > row.Number+1
		narrower := n < len(next.Cells)
		comment := row.Cells[0].Value[0] == '#' && len(row.Cells[0].Value) > 1
		sparse := n < usual && (n == 1 || 2*n <= usual || apart && narrower || comment)
		aboveHeader := (narrower || apart || comment) && next.names(wanted)
		aboveTable := !apart && !comment && 2*len(next.Cells) > usual
		switch {
		case row.names(wanted):
			return i
		case aboveHeader:
		case !sparse, aboveTable && hasBlankNames(row, next, rows[i+2:]):
			return i
		}
	}
	if last := len(rows) - 1; rows[last].names(wanted) {
		return last
	}
	return 0
}

// hasBlankNames reports whether a row of few cells is a header that leaves
// some columns unnamed, and not a title above the real header, next.
func hasBlankNames(row, next Row, below []Row) bool {
	cutShort := row.width > 0 && row.width <= next.last() // a CSV header has a separator for every column
	label := bytes.HasSuffix(bytes.TrimSpace(row.Cells[0].Value), []byte(":"))
	if cutShort || label {
		return false
	}
	below = below[:min(len(below), 20)]
	likeData := false
	for _, c := range next.Cells[:min(len(next.Cells), 100)] {
		overNumbers, repeated := compareWithColumn(c, below)
		if overNumbers && !isNumeric(c.Value) {
			return false // only a name differs so from its column
		}
		likeData = likeData || overNumbers || repeated
	}
	// A title starts at the left, and seldom reaches the last column.
	return row.last() >= next.last() || likeData && len(row.Cells) > 1
}

// compareWithColumn reports whether the values under a cell are all numeric,
// and whether one of them is the same as it.
func compareWithColumn(c Cell, below []Row) (overNumbers, repeated bool) {
	values, numbers := 0, 0
	for _, row := range below {
		value := row.Value(c.Column)
		if value == nil {
			continue
		}
		values++
		if isNumeric(value) {
			numbers++
		}
		repeated = repeated || bytes.Equal(value, c.Value)
	}
	return values > 0 && numbers == values, repeated
}

// isNumeric reports whether a value is a number, a date or a time.
func isNumeric(value []byte) bool { return len(bytes.Trim(value, "0123456789+-.,/: ")) == 0 }

// names reports whether one of the row's cells is a wanted name.
func (r *Row) names(wanted []string) bool {
	return slices.ContainsFunc(r.Cells, func(c Cell) bool {
		return len(c.Value) < 1000 && isWanted(string(c.Value), wanted)
	})
}

func isWanted(name string, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(w string) bool { return SameName(name, w) })
}
