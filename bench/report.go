package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// figure is one measurement: seconds, bytes or a score.
type figure struct {
	value   float64
	hits    float64
	counted bool // hits was measured
	err     error
}

type unit struct {
	name  string
	scale float64
}

var (
	seconds      = unit{" s", 1}
	milliseconds = unit{" ms", 1e3}
	microseconds = unit{" µs", 1e6}
	megabytes    = unit{" MB", 1e-6}
	number       = unit{"", 1}
)

// goal says how salient's figure is compared with the best other one, and what it should be.
// The zero goal shows how many times faster salient is, and asks nothing.
type goal struct {
	kind  goalKind
	bound float64
}

type goalKind int

const (
	faster  goalKind = iota // theirs ÷ ours is at least the bound
	within                  // ours ÷ theirs is at most the bound
	under                   // ours is below the bound
	atLeast                 // ours ÷ theirs is at least the bound
	near                    // ours is no further below theirs than the bound
	noLess                  // ours is at least theirs, whatever their signs
)

type row struct {
	name    string
	unit    unit
	goal    goal
	against string // the column that the ratio is taken to; the least of the others if empty
	figures map[string]figure
}

func newRow(name string, u unit, g goal) row {
	return row{name: name, unit: u, goal: g, figures: map[string]figure{}}
}

func (r row) value(column string) float64 {
	if f, ok := r.figures[column]; ok && f.err == nil {
		return f.value
	}
	return math.NaN()
}

// judge returns the ratio, goal and verdict, each empty where a figure is lacking.
func (r row) judge() (ratio, target, verdict string) {
	ours, theirs, bound := r.value(salient), r.value(r.against), r.goal.bound
	for column := range r.figures {
		if v := r.value(column); r.against == "" && column != salient && (v < theirs || math.IsNaN(theirs)) {
			theirs = v
		}
	}
	quotient, met := ours/theirs, false
	switch r.goal.kind {
	case faster:
		quotient = theirs / ours
		target, met = fmt.Sprintf("≥ %g×", bound), quotient >= bound
	case within:
		target, met = fmt.Sprintf("≤ %.3g×", bound), quotient <= bound
	case atLeast:
		target, met = fmt.Sprintf("≥ %g×", bound), quotient >= bound
	case near:
		target, met = fmt.Sprintf("within %g", bound), ours >= theirs-bound
	case noLess:
		target, met = "no less", ours >= theirs
	case under:
		target, met = fmt.Sprintf("< %g%s", bound*r.unit.scale, r.unit.name), ours < bound
	}
	if !math.IsNaN(quotient) {
		ratio = digits(quotient) + "×"
	}
	switch {
	case bound == 0 && r.goal.kind != noLess:
		return ratio, "", ""
	case math.IsNaN(ours), r.goal.kind != under && math.IsNaN(theirs):
		return ratio, target, ""
	case met:
		return ratio, target, "yes"
	}
	return ratio, target, "**no**"
}

// digits shows three significant digits, or all of a larger whole number.
func digits(v float64) string {
	if v >= 99.95 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

func (r row) cell(column string) string {
	f, ok := r.figures[column]
	if !ok {
		return ""
	}
	if f.err != nil {
		return "failed"
	}
	s := digits(f.value*r.unit.scale) + r.unit.name
	if f.counted {
		s += " (" + digits(f.hits) + ")"
	}
	return s
}

// geometricMean sums up rows in those columns that all of them have.
func geometricMean(name string, rows []row, g goal) row {
	mean := newRow(name, rows[0].unit, g)
	for column := range rows[0].figures {
		sum := 0.0
		for _, r := range rows {
			sum += math.Log(r.value(column))
		}
		if !math.IsNaN(sum) {
			mean.figures[column] = figure{value: math.Exp(sum / float64(len(rows)))}
		}
	}
	return mean
}

// printTable writes rows as Markdown.
func printTable(w io.Writer, title string, rows []row) {
	if len(rows) == 0 {
		return
	}
	var others []string
	for _, r := range rows {
		for column := range r.figures {
			if column != salient && !slices.Contains(others, column) {
				others = append(others, column)
			}
		}
	}
	slices.Sort(others)
	columns := append([]string{salient}, others...)
	fmt.Fprintf(w, "\n### %s\n\n| Job | %s | Ratio | Goal | Met |\n|---|%s---|---|\n", title, strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)+1))
	for _, r := range rows {
		cells := []string{r.name}
		for _, column := range columns {
			cells = append(cells, r.cell(column))
		}
		ratio, target, verdict := r.judge()
		fmt.Fprintf(w, "| %s |\n", strings.Join(append(cells, ratio, target, verdict), " | "))
	}
}
