package table

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func render(t testing.TB, format Format, columns []Column, opts Options, rows [][]Cell, notes ...string) string {
	t.Helper()
	var out strings.Builder
	w, err := New(&out, format, columns, opts)
	must(t, err)
	for _, row := range rows {
		must(t, w.Row(row...))
	}
	must(t, w.Close(notes...))
	return out.String()
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

var hitColumns = []Column{
	{Name: "rank", Kind: IntColumn}, {Name: "doc", Kind: IDColumn},
	{Name: "score", Kind: FloatColumn, Bar: true}, {Name: "snippet", Kind: ProseColumn},
}

func TestFormats(t *testing.T) {
	rows := [][]Cell{
		{Int(1), Text("my notes.txt"), Float(-1.0 / 3), Marked("é \"tea\",\n<b>", []Span{{4, 7}})},
		{Int(-20), Text("=A1"), Float(1e-7), Float(math.NaN())},
	}
	for format, want := range map[Format]string{
		CSV:  "rank,doc,score,snippet\n1,my notes.txt,-0.3333333333333333,\"é \"\"tea\"\",\n<b>\"\n-20,'=A1,1e-07,\n",
		TSV:  "rank\tdoc\tscore\tsnippet\n1\tmy notes.txt\t-0.3333333333333333\t\"é \"\"tea\"\", <b>\"\n-20\t'=A1\t1e-07\t\n",
		TREC: "1 Q0 my%20notes.txt 1 -0.3333333333333333 salient\n1 Q0 =A1 -20 1e-07 salient\n",
		JSONL: `{"rank":1,"doc":"my notes.txt","score":-0.3333333333333333,"snippet":"é \"tea\",\n\u003Cb>"}
{"rank":-20,"doc":"=A1","score":1e-07,"snippet":null}
`,
		JSON: `{"caption":"bm25","columns":[{"name":"rank","kind":"int"},{"name":"doc","kind":"id"},` +
			`{"name":"score","kind":"float","bar":true},{"name":"snippet","kind":"prose"}],"rows":[
[1,"my notes.txt",-0.3333333333333333,["é \"","tea","\",\n\u003Cb>"]],
[-20,"=A1",1e-07,null]],"notes":["cut"]}
`,
	} {
		same(t, render(t, format, hitColumns, Options{Caption: "bm25"}, rows, "cut"), want)
	}
	same(t, render(t, JSONL, []Column{{Name: "a"}, {Name: "a"}}, Options{}, [][]Cell{{Int(1), Int(2)}}), `{"a":1,"a_":2}`+"\n")
	same(t, render(t, JSON, nil, Options{}, nil), `{"caption":"","columns":[],"rows":[],"notes":[]}`+"\n")
}

func TestNoFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"=SUM(A1)": "'=SUM(A1)", "+cmd": "'+cmd", "-2+3": "'-2+3", "@x": "'@x", " =1": "' =1", "＝1": "'＝1",
		"\t=1": "\"'\t=1\"", "a;=1": `"a;=1"`, "-5.5": "-5.5", "a=b": "a=b", "": `""`, "\x1b[2J": "␛[2J",
	} {
		same(t, render(t, CSV, []Column{{Name: text}}, Options{}, [][]Cell{{Text(text)}}), want+"\n"+want+"\n")
	}
	same(t, render(t, TSV, []Column{{Name: "a,b"}, {Name: "a,=1"}}, Options{}, nil), "a,b\t\"a,=1\"\n")
}

func TestOrdinaryTextNeedsNoEscaping(t *testing.T) {
	for _, separator := range []byte(",\t") {
		d := delimited{separator: separator}
		for i := range 1 << 16 {
			if s := string([]byte{byte(i), byte(i >> 8)}); ordinary(s) {
				same(t, string(d.appendText(nil, s)), s)
			}
		}
	}
}

func TestNumbersRoundTrip(t *testing.T) {
	for n := -20; n < 1100; n++ {
		c := Int(n)
		same(t, string(c.appendNumber(nil)), strconv.Itoa(n))
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		x := math.Float64frombits(r.Uint64())
		if c := Float(x); c.typ != missing {
			if got, err := strconv.ParseFloat(string(c.appendNumber(nil)), 64); got != x {
				t.Fatalf("%g came back as %g, %v", x, got, err)
			}
		}
	}
	zero := Float(math.Copysign(0, -1))
	same(t, string(zero.appendNumber(nil)), "0")
}

// A sheetCell is a cell as read back from a workbook.
type sheetCell struct {
	Ref    string   `xml:"r,attr"`
	Number string   `xml:"v"`
	Text   string   `xml:"is>t"`
	Runs   []string `xml:"is>r>t"`
}

func readSheet(t *testing.T, workbook string) []sheetCell {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	must(t, err)
	var sheet struct {
		Cells []sheetCell `xml:"sheetData>row>c"`
	}
	for _, part := range archive.File {
		r, err := part.Open()
		must(t, err)
		must(t, xml.NewDecoder(r).Decode(&sheet))
	}
	return sheet.Cells
}

// FuzzText reads a text back from each format with the standard library.
func FuzzText(f *testing.F) {
	for _, s := range awkward {
		f.Add(s, 1, 4)
	}
	f.Fuzz(func(t *testing.T, s string, start, end int) {
		if len(s) > maxCellLength {
			t.Skip("too long for a sheet")
		}
		write := func(format Format) string {
			out := render(t, format, hitColumns, Options{Width: 30}, [][]Cell{{Int(1), Text(s), Float(1), Marked(s, []Span{{start, end}, {2, 6}})}})
			if format != XLSX && strings.ContainsFunc(out, func(r rune) bool { return harmless(r) != r && !strings.ContainsRune("\t\r\n", r) }) {
				t.Errorf("%s lets a control through: %q", format, out)
			}
			return out
		}
		write(Readable)
		valid := string([]rune(s))
		var line struct{ Snippet string }
		must(t, json.Unmarshal([]byte(write(JSONL)), &line))
		same(t, line.Snippet, valid)
		var document struct{ Rows [][]json.RawMessage }
		var pieces []string
		must(t, json.Unmarshal([]byte(write(JSON)), &document))
		must(t, json.Unmarshal(document.Rows[0][3], &pieces))
		same(t, strings.Join(pieces, ""), valid)
		for format, separator := range map[Format]rune{CSV: ',', TSV: '\t'} {
			r := csv.NewReader(strings.NewReader(write(format)))
			r.Comma = separator
			records, err := r.ReadAll()
			must(t, err)
			if len(records) != 2 || formula(records[1][1]) || Safe(s) == s && !formula(s) && records[1][1] != s {
				t.Errorf("%s gives %q", format, records)
			}
		}
		if strings.Count(write(TSV), "\n") != 2 || len(strings.Fields(write(TREC))) != 6 {
			t.Errorf("a record is split in %q or %q", write(TSV), write(TREC))
		}
		if cells := readSheet(t, write(XLSX)); Safe(s) == s && !strings.Contains(s, "_x") {
			same(t, cells[5].Text, s)
			same(t, strings.Join(cells[7].Runs, ""), s)
		}
	})
}

func TestSheet(t *testing.T) {
	rows := slices.Repeat([][]Cell{{Int(7), Text("=A1 _x0041_"), Float(-0.5), {}}}, batchRows+5)
	cells := readSheet(t, render(t, XLSX, hitColumns, Options{}, rows))
	same(t, fmt.Sprint(len(cells), cells[len(cells)-3:]), "3019 [{A1006 7  []} {B1006  =A1 _x005F_x0041_ []} {C1006 -0.5  []}]")
}

func TestSheetColumnsAreInOrder(t *testing.T) {
	workbook := render(t, XLSX, hitColumns, Options{}, nil)
	archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	must(t, err)
	part, err := archive.Open("xl/worksheets/sheet1.xml")
	must(t, err)
	var sheet struct {
		Columns []struct {
			Number int `xml:"min,attr"`
		} `xml:"cols>col"`
	}
	must(t, xml.NewDecoder(part).Decode(&sheet))
	same(t, fmt.Sprint(sheet.Columns), "[{1} {2} {3} {4}]")
}

func TestAboutSheet(t *testing.T) {
	var out bytes.Buffer
	w, err := New(&out, XLSX, []Column{{Name: "term"}}, Options{About: [][2]string{{"Question", "=terms \x1b"}}})
	must(t, err)
	must(t, errors.Join(w.Row(Text("tea")), w.Close("Showing 1 term.")))
	book, err := excelize.OpenReader(&out)
	must(t, err)
	same(t, fmt.Sprint(book.GetSheetList()), "[salient About]")
	same(t, fmt.Sprint(book.GetRows(rowsSheet)), "[[term] [tea]] <nil>")
	same(t, fmt.Sprint(book.GetRows(aboutSheet)), "[[Question =terms ␛] [Note Showing 1 term.]] <nil>")
}

func TestDiscardLeavesNoTemporaryFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	files := func() string {
		entries, err := os.ReadDir(dir)
		must(t, err)
		return strconv.Itoa(len(entries))
	}
	w, err := New(io.Discard, XLSX, []Column{{Name: "text"}}, Options{})
	must(t, err)
	for range 1 + excelize.StreamChunkSize/maxCellLength {
		must(t, w.Row(Text(strings.Repeat("a", maxCellLength))))
	}
	same(t, files(), "1")
	w.Discard()
	same(t, files(), "0")
}

func TestRefusals(t *testing.T) {
	start := func(format Format, columns int) error {
		_, err := New(io.Discard, format, make([]Column, columns), Options{})
		return err
	}
	add := func(earlier int, cells ...Cell) error {
		w, err := New(io.Discard, XLSX, []Column{{Name: "text"}}, Options{})
		must(t, err)
		w.enc.(*workbook).rows += earlier
		if err = w.Row(cells...); !errors.Is(w.Close(), err) {
			t.Errorf("Close forgot %v", err)
		}
		return err
	}
	must(t, errors.Join(start(XLSX, maxSheetColumns), add(maxSheetRows-2, Text(strings.Repeat("語", maxCellLength)))))
	_, byName := FormatNamed("xml", Streams())
	_, byFile := FormatOfFile("out.svg", []Format{CSV, XLSX})
	for want, err := range map[string]error{
		"16385 columns":                start(XLSX, maxSheetColumns+1),
		"1048575 rows":                 add(maxSheetRows-1, Int(1)),
		`"text" in row 2`:              add(0, Text(strings.Repeat("👍", 1<<14))),
		"a row has 2 cells":            add(0, Int(1), Int(2)),
		"only ranked documents":        start(TREC, 3),
		"does not hold a table":        start(SVG, 1),
		"use table, csv, tsv or jsonl": byName,
		"end it with .csv or .xlsx":    byFile,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChoosingAFormat(t *testing.T) {
	for path, want := range map[string]Format{"a.b/OUT.CSV": CSV, "out.txt": Readable} {
		got, err := FormatOfFile(path, Streams())
		must(t, err)
		same(t, string(got), string(want))
	}
	got, err := FormatNamed("TSV", Streams())
	must(t, err)
	same(t, string(got), "tsv")
}

func TestAClosedPipeStopsTheRows(t *testing.T) {
	r, pipe := io.Pipe()
	must(t, r.Close())
	w, err := New(pipe, CSV, []Column{{Name: "a"}}, Options{})
	must(t, err)
	if err := w.Row(Text(strings.Repeat("a", flushSize))); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestSafe(t *testing.T) {
	const s = "a\x1b[1m\u009b\u202e\xff\tb\r\nc\rפ\u200f"
	same(t, Safe(s), "a␛[1m���␉b␍␊c␍פ\u200f")
	same(t, SafeLines(s), "a␛[1m���\tb\nc\nפ\u200f")
}

func TestMatrix(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.mtx")
	f, err := os.Create(path)
	must(t, err)
	m := NewMatrix(f, "count\nidf")
	must(t, errors.Join(m.Add(0, 2, 0.25), m.Add(1, 0, -3), m.Close(3, 4), f.Close()))
	got, err := os.ReadFile(path)
	must(t, err)
	same(t, string(got), fmt.Sprintf("%%%%MatrixMarket matrix coordinate real general\n%% count␊idf\n%-*s\n1 3 0.25\n2 1 -3\n", sizeWidth, "3 4 2"))

	var labels bytes.Buffer
	must(t, WriteLabels(&labels, []string{"a\nb", "c"}))
	same(t, labels.String(), "a␊b\nc\n")
	docs, terms := LabelPaths("x.mtx")
	same(t, docs+" "+terms, "x.docs.txt x.terms.txt")
}

var termColumns = []Column{
	{Name: "doc", Kind: IDColumn, Group: true}, {Name: "rank", Kind: IntColumn}, {Name: "term"},
	{Name: "score", Kind: FloatColumn, Bar: true}, {Name: "count", Kind: IntColumn}, {Name: "df", Kind: IntColumn},
}

func writeTerms(t testing.TB, format Format, rows int) {
	words := [...]string{"harbour", "tea", "cochrane", "lighthouse", "café", "village", "asylum"}
	w, err := New(io.Discard, format, termColumns, Options{Width: 80})
	must(t, err)
	for i := range rows {
		if err := w.Row(Text("articles/01234.txt"), Int(i%10+1), Text(words[i%len(words)]), Float(7/float64(i+99)), Int(i%23), Int(i%900)); err != nil {
			t.Fatal(err)
		}
	}
	must(t, w.Close())
}

var everyFormat = []Format{Readable, CSV, TSV, JSONL, JSON, TREC, XLSX}

func TestRowsDoNotAllocate(t *testing.T) {
	const rows = 10_000
	for _, format := range everyFormat[:slices.Index(everyFormat, XLSX)] { // excelize allocates for each cell
		if n := testing.AllocsPerRun(1, func() { writeTerms(t, format, rows) }); n > rows/20 {
			t.Errorf("%s: %g allocations for %d rows", format, n, rows)
		}
	}
}

func BenchmarkTerms(b *testing.B) {
	for _, format := range everyFormat {
		b.Run(string(format), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				writeTerms(b, format, 86_000)
			}
		})
	}
}
