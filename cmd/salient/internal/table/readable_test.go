package table

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"
)

var awkward = []string{
	"tea", "harbour lights", "東京、大阪", "e\u0301glise", "👍🏽", "हिन्दी", "", "  ", `"a", b`, "=1+1", "<&]]>", "a\tb\r\nc",
	"\x1b[2J\x01\x02", "\u202eevil", "\xff\x80", "\uffff", strings.Repeat("x", 70), strings.Repeat("語", 40),
}

func TestReadableGroupsAndBars(t *testing.T) {
	rows := [][]Cell{
		{Text("letters/1.txt"), Int(1), Text("東京"), Float(0.732408), Int(12), Int(1)},
		{Text("letters/1.txt"), Int(2), Text("e\u0301glise"), Float(0.202733), Int(3), Int(2)},
		{Text("letters/2.txt"), Int(1), Text("tea"), Float(0.00001), Int(1), Int(140)},
	}
	same(t, render(t, Readable, termColumns, Options{Caption: "share × idf", Width: 80}, rows, "Cut at 2."), `share × idf

doc            rank  term      score             count   df
letters/1.txt     1  東京      0.732 ██████████     12    1
                  2  `+"e\u0301"+`glise    0.203 ██▊             3    2
letters/2.txt     1  tea     1.0e-05 ▏               1  140

Cut at 2.
`)
	same(t, render(t, Readable, termColumns, Options{Width: 40}, rows), `rank  term      score  count   df
letters/1.txt
   1  東京      0.732     12    1
   2  `+"e\u0301"+`glise    0.203      3    2

letters/2.txt
   1  tea     1.0e-05      1  140
`)
	same(t, render(t, Readable, termColumns, Options{Caption: "share × idf"}, nil, "No terms."), "No terms.\n")
}

func TestReadableSnippets(t *testing.T) {
	rows := [][]Cell{
		{Int(1), Text("a.txt"), Float(8), Marked("The ship came in with green tea,\n and left the harbour at dawn with rum.", []Span{{22, 31}})},
		{Int(2), Text("b.txt"), Float(-3), Text("No tea.")},
	}
	same(t, render(t, Readable, hitColumns, Options{Width: 80}, rows), `rank  doc    score             snippet
   1  a.txt   8.00     │████   The ship came in with «green tea», and left the
                               harbour at dawn with rum.
   2  b.txt  -3.00   ▐█│       No tea.
`)
	painted := strings.NewReplacer(highlight, "<", reset, ">", bold, "", blue, "", yellow, "")
	same(t, painted.Replace(render(t, Readable, hitColumns, Options{Width: 32, Color: true}, rows)), `rank  doc    score>
   1  a.txt   8.00     │████ >
    The ship came in with <green>
    <tea>, and left the harbour at
    dawn with rum.

   2  b.txt  -3.00   ▐█│     >
    No tea.
`)
}

func TestReadableConcordance(t *testing.T) {
	columns := []Column{{Name: "offset", Quiet: true}, {Name: "left", Kind: BeforeColumn}, {Name: "match", Kind: MatchColumn}, {Name: "right", Kind: AfterColumn}}
	same(t, render(t, Readable, columns, Options{Width: 35}, [][]Cell{
		{Int(0), Text(""), Text("fox"), Text(" saw a fox beyond the hedge")},
		{Int(9), Text("far beyond the hedge a "), Text("fox"), Text("")},
		{Int(9), Text("一二三四五六七八九"), Text("狐"), Text("一二三四五六七八九")},
	}), `         left  match  right
               fox    saw a fox be…
… the hedge a  fox
…四五六七八九  狐     一二三四五六…
`)
}

func TestReadableWidensForLaterRows(t *testing.T) {
	rows := make([][]Cell, batchRows+1)
	for i := range rows {
		rows[i] = []Cell{Int(i), Text("a"), Float(1), {}}
	}
	rows[batchRows] = []Cell{Int(123456), Text("a longer id"), Float(2), {}}
	out := render(t, Readable, hitColumns, Options{Width: 80}, rows)
	same(t, out[strings.LastIndex(out, "\n\n"):], `

  rank  doc          score             snippet
123456  a longer id   2.00 █████████▸
`)
}

// At any width, lines fit, ids stay whole, no prose is lost, and colour ends
// with its line.
func TestReadableFits(t *testing.T) {
	codes := regexp.MustCompile("\x1b\\[[0-9;]+m")
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 2))
		columns := []Column{{Name: "doc", Kind: IDColumn, Group: r.IntN(2) == 0}, {Name: "n", Kind: FloatColumn, Bar: true}}
		for range r.IntN(5) {
			columns = append(columns, Column{Name: "c", Kind: []Kind{TextColumn, ProseColumn, BeforeColumn, MatchColumn, AfterColumn}[r.IntN(5)]})
		}
		var rows [][]Cell
		var ids []string
		stars := 0
		for i := range 1 + r.IntN(6) {
			ids = append(ids, fmt.Sprintf("id  %d%s", i, strings.Repeat("/", r.IntN(14))))
			row := []Cell{Text(ids[i]), Float(r.NormFloat64())}
			for _, c := range columns[2:] {
				var text string
				for range r.IntN(6) {
					if text += awkward[r.IntN(len(awkward))] + " "; c.Kind == ProseColumn {
						text += "*"
						stars++
					}
				}
				row = append(row, Marked(text, []Span{{r.IntN(9), r.IntN(90)}}))
			}
			rows = append(rows, row)
		}
		opts := Options{Caption: awkward[r.IntN(len(awkward))], Width: 28 + r.IntN(120), Color: r.IntN(2) == 0}
		out := render(t, Readable, columns, opts, rows)
		for line := range strings.Lines(out) {
			plain, used := codes.ReplaceAllString(line[:len(line)-1], ""), codes.FindAllString(line, -1)
			if displaywidth.String(plain) > opts.Width || Safe(plain) != plain || len(used) > 0 && (!opts.Color || used[len(used)-1] != reset) {
				t.Fatalf("seed %d, %+v: bad line %q", seed, opts, line)
			}
		}
		for _, id := range ids {
			if !strings.Contains(out, id) || strings.Count(out, "*") != stars {
				t.Fatalf("seed %d: %q or some prose is lost in\n%s", seed, id, out)
			}
		}
	}
}
