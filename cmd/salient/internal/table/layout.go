package table

import "slices"

// A place is where a readable table shows a column.
type place uint8

const (
	beside  place = iota // in the row
	heading              // on a line of its own, above a run of rows
	under                // on lines of its own, under its row
	nowhere
)

// A slot is the room given to a column.
type slot struct {
	place place
	width int
	bar   bool
}

// Sizes, in terminal cells.
const (
	gap       = 2  // between columns
	barWidth  = 10 // of the longest bar
	indent    = 4  // of what goes under a row
	narrowest = 8  // that a column is ever cut to
	widest    = 100
)

// A layout has a slot for each column.
type layout []slot

// width returns the length of a full row.
func (l layout) width() int {
	total := -gap
	for _, s := range l {
		if s.place == beside {
			total += gap + s.width
			if s.bar {
				total += 1 + barWidth
			}
		}
	}
	return total
}

// comfortable returns the width below which a column is squeezed only as a
// last resort, or 0 if it never is.
func (k Kind) comfortable() int {
	switch k {
	case TextColumn, MatchColumn:
		return 24
	case BeforeColumn, AfterColumn:
		return 28
	case ProseColumn:
		return 48
	}
	return 0
}

// arrange fits columns that would like the natural widths into limit cells, or
// into any number if limit is 0. Only numbers can make a row longer than that.
func arrange(columns []Column, natural []int, limit int) layout {
	l := make(layout, len(columns))
	for i, c := range columns {
		l[i] = slot{width: natural[i], bar: c.Bar}
		if c.Quiet {
			l[i].place = nowhere
		} else if limit == 0 && c.Kind != BeforeColumn {
			l[i].width = min(natural[i], widest) // one huge cell should not pad every row
		}
	}
	if limit > 0 {
		l.squeeze(columns, limit)
		l.spread(natural, limit)
	}
	return l
}

// squeeze gives things up, the least missed first, until the row fits.
func (l layout) squeeze(columns []Column, limit int) {
	tight := func() bool { return l.width() > limit }
	for i, c := range columns {
		if width := c.Kind.comfortable(); width > 0 {
			l[i].width = min(l[i].width, width)
		}
	}
	group := slices.IndexFunc(columns, func(c Column) bool { return c.Group && !c.Quiet })
	if group >= 0 && tight() && !columns[group].Kind.numeric() {
		l[group].place = heading
	}
	if tight() {
		for i, c := range columns {
			if c.Kind == ProseColumn && l[i].place == beside {
				l[i].place = under
			}
		}
	}
	if tight() {
		for i := range l {
			l[i].bar = false
		}
	}
	if tight() {
		for i, c := range columns {
			if c.Kind.comfortable() > 0 {
				l[i].width = min(l[i].width, narrowest)
			}
		}
	}
	for tight() {
		longest := -1
		for i, c := range columns {
			if l[i].place == beside && !c.Kind.numeric() && (longest < 0 || l[i].width >= l[longest].width) {
				longest = i
			}
		}
		if longest < 0 {
			return
		}
		l[longest].place = under
	}
}

// spread hands out the spare cells, to the narrowest column that wants more.
func (l layout) spread(natural []int, limit int) {
	for range limit - l.width() {
		neediest := -1
		for i, s := range l {
			if s.place == beside && s.width < natural[i] && (neediest < 0 || s.width < l[neediest].width) {
				neediest = i
			}
		}
		if neediest < 0 {
			return
		}
		l[neediest].width++
	}
}
