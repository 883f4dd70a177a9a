package table

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const fuzzLimit = 1 << 20

// checkRows reads a table, if it opened, and checks what Next promises.
func checkRows(t *testing.T, table *Table, err error) {
	for last := 0; err == nil; {
		var row *Row
		if row, err = table.Next(); err != nil {
			break
		}
		inOrder := slices.IsSortedFunc(row.Cells, func(a, b Cell) int { return a.Column - b.Column })
		if row.Number <= last || !inOrder || row.last() >= len(table.Columns) || len(table.Columns) > MaxColumns {
			t.Fatalf("after row %d comes %v, under %d columns", last, row, len(table.Columns))
		}
		last = row.Number
	}
}

func checkWorkbook(t *testing.T, open func(*zip.Reader, int64) (*Workbook, error), parts map[string]string) {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for name, content := range parts {
		part, _ := w.CreateHeader(&zip.FileHeader{Name: name}) // a buffer never fails
		_, _ = part.Write([]byte(content))
	}
	_ = w.Close()
	z, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	if err != nil {
		t.Fatal(err)
	}
	book, err := open(z, fuzzLimit)
	if err != nil {
		t.Fatal(err)
	}
	table, err := book.Table("", []string{"text"})
	checkRows(t, table, err)
	var all Whole
	if all.AddWorkbook(book) == nil && !utf8.ValidString(all.String()) {
		t.Fatalf("not UTF-8: %q", all.String())
	}
}

func FuzzODS(f *testing.F) {
	f.Add(`<table><table-row><table-cell><p>text</p></table-cell></table-row><table-row number-rows-repeated="2">` +
		`<table-cell number-columns-repeated="2" number-rows-spanned="3" number-columns-spanned="2"><p>a<s c="2"/></p></table-cell>` +
		`<table-cell value-type="time" time-value="PT1H"/><table-cell value-type="float" value="1e3"/></table-row></table><table/>`)
	f.Fuzz(func(t *testing.T, content string) { checkWorkbook(t, ODS, map[string]string{"content.xml": content}) })
}

func FuzzXLSX(f *testing.F) {
	f.Add(`<w><row><c><v>1</v></c><c t="str"><v>_x0041_</v></c></row><row r="2"><c r="A2" t="b"><v>1</v></c></row>` +
		`<row><c r="C3" t="inlineStr"><is><t>a</t></is></c></row><mergeCell ref="A2:B3"/></w>`)
	f.Fuzz(func(t *testing.T, sheet string) {
		checkWorkbook(t, XLSX, map[string]string{
			"_rels/.rels":      `<Relationship Type="officeDocument" Target="w.xml"/>`,
			"_rels/w.xml.rels": `<Relationship Id="a" Target="s.xml"/>`,
			"w.xml":            `<sheet id="a"/>`,
			"s.xml":            sheet,
		})
	})
}

func FuzzParquet(f *testing.F) {
	seed, err := os.ReadFile("../../testdata/saved.parquet")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, file []byte) {
		table, err := Parquet(bytes.NewReader(file), int64(len(file)), fuzzLimit)
		checkRows(t, table, err)
	})
}

func FuzzTSV(f *testing.F) {
	f.Add("Title\n\tb\t\td\n1\t\"x\t2\t3\r\n4\ty\"\t5\t\"\"\"6\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := CSV(strings.NewReader(text), '\t', []string{"text"})
		checkRows(t, table, err)
	})
}

// FuzzWholeJSON looks in the text for every string that encoding/json finds.
func FuzzWholeJSON(f *testing.F) {
	f.Add(`[{"a":"\u00e9","b":[1,{"c":null}]},"d",-1e3]`)
	f.Fuzz(func(t *testing.T, text string) {
		var all Whole
		err := all.AddJSON(strings.NewReader(text))
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) || err != nil && strings.Contains(err.Error(), "limit") {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		for tokens := json.NewDecoder(strings.NewReader(text)); ; {
			token, err := tokens.Token()
			if err != nil {
				break
			}
			if s, ok := token.(string); ok && !strings.Contains(all.String(), s) {
				t.Fatalf("%q is not in %q", s, all.String())
			}
		}
	})
}
