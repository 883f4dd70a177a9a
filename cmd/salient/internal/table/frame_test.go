package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// decoded returns a series' cells as Go values.
func decoded(s Series) (cells []any) {
	texts := bytes.Split(s.Extra, []byte{TextEnd})
	for row := range len(s.Values) / 8 {
		bits := binary.LittleEndian.Uint64(s.Values[8*row:])
		var cell any
		switch {
		case s.Type == "text" && int64(bits) >= 0:
			cell = string(texts[bits])
		case s.Type == "float" && !math.IsNaN(math.Float64frombits(bits)):
			cell = math.Float64frombits(bits)
		case s.Type == "int" && (s.Extra == nil || s.Extra[row] == 0):
			cell = int64(bits)
		}
		cells = append(cells, cell)
	}
	return cells
}

func seriesOf(t rapid.TB, kind Kind, cells []Cell) Series {
	f := NewFrame([]Column{{Name: "x", Kind: kind}})
	for _, cell := range cells {
		if err := f.Row(cell); err != nil {
			t.Fatal(err)
		}
	}
	return f.Series()[0]
}

func TestFrameGivesAColumnTheNarrowestType(t *testing.T) {
	for _, c := range []struct {
		kind  Kind
		cells []Cell
		want  string
	}{
		{IntColumn, nil, "int []interface {}(nil)"},
		{FloatColumn, []Cell{{}}, "float []interface {}{interface {}(nil)}"},
		{TextColumn, []Cell{{}}, "text []interface {}{interface {}(nil)}"},
		{TextColumn, []Cell{Int(-3), {}}, "int []interface {}{-3, interface {}(nil)}"},
		{TextColumn, []Cell{Int(3), Float(0.5)}, "float []interface {}{3, 0.5}"},
		{TextColumn, []Cell{Int(12), Text("007"), Float(0.5)}, `text []interface {}{"12", "007", "0.5"}`},
		{TextColumn, []Cell{Text(""), Text("=1\n\x00"), Text("a\xffb")}, "text []interface {}{\"\", \"=1\\n\\x00\", \"a\ufffdb\"}"},
	} {
		s := seriesOf(t, c.kind, c.cells)
		if got := fmt.Sprintf("%s %#v", s.Type, decoded(s)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestFrameKeepsTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var cells []Cell
		var want []any
		for _, text := range rapid.SliceOf(rapid.StringN(0, 2, -1)).Draw(t, "texts") {
			for range rapid.IntRange(1, 3).Draw(t, "run") {
				cells, want = append(cells, Text(text)), append(want, text)
			}
		}
		if got := decoded(seriesOf(t, TextColumn, cells)); !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestSparseCountsEmptyRows(t *testing.T) {
	var m Sparse
	const many = blockSize // so that both arrays take several blocks
	for column := range many {
		_ = m.Add(1, column, float64(column)/2)
	}
	_ = m.Add(3, 7, -1)
	starts, columns, values := m.Arrays(5)
	got := decoded(Series{Type: "int", Values: slices.Concat(starts...)})
	if want := fmt.Sprint([]int{0, 0, many, many, many + 1, many + 1}); fmt.Sprint(got) != want {
		t.Errorf("the rows start at %v, want %v", got, want)
	}
	allColumns, allValues := slices.Concat(columns...), decoded(Series{Type: "float", Values: slices.Concat(values...)})
	for i := range many {
		if int(binary.LittleEndian.Uint32(allColumns[4*i:])) != i || allValues[i] != float64(i)/2 {
			t.Fatalf("entry %d is wrong", i)
		}
	}
}
