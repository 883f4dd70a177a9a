package chart

import (
	"math"
	"strings"
	"testing"
)

// panelsOf puts each line in a panel, with its values made percentages.
func panelsOf(lines []Line) (panels []Panel) {
	for _, l := range lines {
		panel := Panel{Line{Name: l.Name}, []string{l.Name, l.Name}}
		for _, y := range l.Values {
			panel.Values = append(panel.Values, math.Mod(math.Abs(y), 100))
		}
		panels = append(panels, panel)
	}
	return panels
}

func TestTrendsShareOneScale(t *testing.T) {
	long := append([]string{"tariff", "duty"}, strings.Repeat("w", 60))
	svg := Trends(Caption{}, "party", []string{"d", "r"}, []Panel{
		{Line{Name: "Topic 1", Values: []float64{40, 20}}, long}, {Line{Name: "Topic 2", Values: []float64{10, 5}}, nil},
	})
	check(t, svg)
	columns := marks(t, svg, "rect")
	for i, want := range []float64{1, 0.5, 0.25, 0.125} {
		if got := columns[i].number("height") / columns[0].number("height"); math.Abs(got-want) > 0.01 {
			t.Errorf("column %d is %v of the first, want %v", i, got, want)
		}
	}
	if !strings.Contains(string(svg), ">tariff, duty</text>") {
		t.Error("the terms that fit are not shown whole")
	}
}
