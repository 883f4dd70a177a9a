package corpus

import (
	"os"
	"strings"
	"testing"
)

func saved(t testing.TB, name string) string {
	t.Helper()
	b, err := os.ReadFile("testdata/" + name)
	must(t, err)
	return string(b)
}

func ods(sheets string) string {
	return files{"content.xml": "<document-content><body><spreadsheet>" + sheets + "</spreadsheet></body></document-content>"}.zipped()
}

// LibreOffice saved one workbook in both formats. It has a cover, a hidden sheet,
// a merged title, merged cells, a comment, and numbers that are shown rounded.
func TestSavedWorkbooks(t *testing.T) {
	for _, name := range []string{"saved.ods", "merged.xlsx"} {
		book := saved(t, name)
		r := readOne(t, name, book, Options{})
		r.want(t, "Tea,  café and “rum” party=red date=1915-03-04 time=13:30:00 score=1234.567 zip=00501 ok=TRUE share=0.25",
			"two\nlines party=red date=2024-01-15T12:00:00 score=0.3", "same party=blue", "same party=blue")
		equal(t, "ids", r.ids(), []string{name + ":3", name + ":4", name + ":6", name + ":7"})
		mentions(t, r.notes, `read only the sheet "Data" of "Cover", "Old", "Data"`)
		readOne(t, name, book, Options{Sheet: "2"}).want(t, "hidden words")
		readOne(t, name, book, Options{Sheet: "cover"}).want(t, "a cover")
		readOne(t, name, book, Options{Tables: "whole"}).want(t, "about\n\na cover\n\ntext\n\nhidden words\n\nDrinks\n\n"+
			"party\ttext\tdate\ttime\tscore\tzip\tok\tshare\n\n"+
			"red\tTea,  café and “rum”\t1915-03-04\t13:30:00\t1234.567\t00501\tTRUE\t0.25\n\n"+
			"two\nlines\t2024-01-15T12:00:00\t0.3\n\nblue\tsame\n\nblue\tsame\n\nCover\tOld\tData\n")
	}
}

func TestMergedCellsCoverRowsAndColumns(t *testing.T) {
	rows := "<row>" + inline("from", "to", "text") + `</row><row r="2">` + inline("Ann", "", "a") + "</row><row>" +
		inline("", "", "b") + "</row><row/><row>" + inline("", "", "c") + "</row>"
	merges := `<x:mergeCells><x:mergeCell ref='A2:B4'/><x:mergeCell ref="nonsense"/></x:mergeCells>`
	readOne(t, "a.xlsx", xlsx("", rows+merges), Options{}).want(t, "a from=Ann to=Ann", "b from=Ann to=Ann", "c")
}

func TestWorkbookAtTheRoot(t *testing.T) {
	readOne(t, "a.xlsx", files{
		"_rels/.rels":             links("officeDocument", "workbook.xml"),
		"_rels/workbook.xml.rels": links("a", "s.xml"),
		"workbook.xml":            `<workbook><sheet name="S" r:id="a"/></workbook>`,
		"s.xml":                   "<worksheet><row>" + inline("text") + "</row><row>" + inline("tea") + "</row></worksheet>",
	}.zipped(), Options{}).want(t, "tea")
}

func TestODSRepeats(t *testing.T) {
	const header = `<table-row><table-cell><p>said</p></table-cell><table-cell><p>a</p></table-cell></table-row>`
	r := readOne(t, "a.ods", ods(`<table name="Empty"/><table name="S">`+header+
		`<table-row number-rows-repeated="3"><table-cell number-columns-repeated="99999"/></table-row>`+
		`<table-row-group><table-row number-rows-repeated="2">`+
		`<table-cell number-columns-repeated="2"><p>x<s c="2"/><span>y</span></p></table-cell>`+
		`</table-row></table-row-group></table><table name="Last"/>`), Options{})
	r.want(t, "x  y a=x  y", "x  y a=x  y")
	equal(t, "ids", r.ids(), []string{"a.ods:5", "a.ods:6"})
	mentions(t, r.notes, `read only the sheet "S" of "Empty", "S", "Last"`)
}

// pyarrow saved the file, in two groups of rows.
func TestParquet(t *testing.T) {
	file := saved(t, "saved.parquet")
	for name, content := range map[string]string{"a.parquet": file, "a.PARQUET.gz": gzipped(file)} {
		r := readOne(t, name, content, Options{ID: "id"})
		r.want(t, "Tea, café and “rum” who=Zoë date=2024-01-15 at=1969-12-31T23:59:58.5 time=13:30:00 score=3.5 small=0.1 "+
			"ok=TRUE price=-0.50 tags=a, b user.name=Ann user.langs=en",
			"two\nlines date=1851-02-20 at=1900-01-01", " who=Zoë score=1200 ok=FALSE price=12.34")
		equal(t, "ids", r.ids(), []string{"1", "2", "3"})
		mentions(t, r.notes, `left out what is not text in the column "image"`)
	}
}

func TestBadWorkbooks(t *testing.T) {
	parquet := saved(t, "saved.parquet")
	cell := "<table-cell number-columns-repeated='16000'><p>" + strings.Repeat("a", 20000) + "</p></table-cell>"
	for _, c := range []struct{ name, content, says string }{
		{"a.parquet", parquet[:len(parquet)/2], "not Parquet"},
		{"a.parquet", parquet[:4] + strings.Repeat("\xFF", 300) + parquet[304:], "damaged"},
		{"a.ods", ods("<table><table-row>" + cell + "</table-row></table>"), "far more than a file of its size"},
		{"a.ods", ods("<table><table-row>" + cell + cell + "</table-row></table>"), "16384 columns"},
		{"a.ods", files{"content.xml": "<a><table><table-row>"}.zipped(), "ends too early"},
		{"a.ods", files{"META-INF/manifest.xml": "<m><encryption-data/></m>"}.zipped(), "password"},
		{"a.xlsx", docx("", ""), "not of the type"},
	} {
		for _, tables := range []string{"", "whole"} {
			mentions(t, readOne(t, c.name, c.content, Options{Tables: tables}).errors, c.says)
		}
	}
}

func TestQuotesAmongTabs(t *testing.T) {
	for text, want := range map[string][]string{
		"n\ttext\n1\t\"Never\n2\tcalm\n\n3\twe left.\"\n4\tend": {`"Never n=1`, "calm n=2", `we left." n=3`, "end n=4"},
		"text\tn\tm\r\n\"Never\t1\r\ncalm\t2\t5\"\r\n":          {`"Never n=1`, `calm n=2 m=5"`},
		"text\tn\n\"Hi\t5\"\n":                                  {`"Hi n=5"`},
		// These were quoted by their writer.
		"n\ttext\n1\t\"two\nlines\"\n2\t\"a\tb\"":       {"two\nlines n=1", "a\tb n=2"},
		"n\ttext\n1\t\"One.\n\tTwo.\"":                  {"One.\n\tTwo. n=1"},
		"n\ttext\n1\t\"a \"\"b\"\"\"\n2\t\"c\n3\td\"\n": {`a "b" n=1`, "c\n3\td n=2"},
	} {
		readOne(t, "a.tsv", text, Options{}).want(t, want...)
	}
}

func TestHeaderWithBlankNames(t *testing.T) {
	for text, want := range map[string][]string{
		",said,,who\n1,a b,1900,Ann\n2,c d,1901,Bob": {"a b column_1=1 column_3=1900 who=Ann", "c d column_1=2 column_3=1901 who=Bob"},
		",said\n0,a b\n1,c d":                        {"a b column_1=0", "c d column_1=1"},
		"said,who,,\na b,A,1,x\nc d,B,2,y":           {"a b who=A column_3=1 column_4=x", "c d who=B column_3=2 column_4=y"},
		// These are titles.
		"Report,,,Page 1\nsaid,a,b,c\nx y,1,2,3\nz z,4,5,6": {"x y a=1 b=2 c=3", "z z a=4 b=5 c=6"},
		",Sales,\nsaid,1990,1991\nx y,1,2\nz z,4,5":         {"x y 1990=1 1991=2", "z z 1990=4 1991=5"},
		"Source:,Ann,,\nsaid,1,2,3\nx y,1,2,3\nz z,4,5,6":   {"x y 1=1 2=2 3=3", "z z 1=4 2=5 3=6"},
	} {
		readOne(t, "a.csv", text, Options{}).want(t, want...)
	}
}

func TestWholeTables(t *testing.T) {
	dump := files{
		"d/a.txt":   "a letter",
		"d/b.csv":   "Title\nwho;said\nAnn;\"tea; rum\";more\nBob;gin",
		"d/c.json":  `{"data":[{"said":"caf\u00e9","n":NaN},{"said":"gin","l":["x",["y"]]}]}`,
		"d/d.jsonl": `"bare"` + "\n[1]",
		"d/e.zip":   files{"f.txt": "a note", "g.tsv": "a\tb"}.zipped(),
	}
	dump.write(t)
	r := read(t, Source{Path: "d", Options: Options{Tables: "whole"}})
	r.want(t, "a letter", "Title\n\nwho\tsaid\n\nAnn\ttea; rum\tmore\n\nBob\tgin\n\n", "data\tsaid\tcafé\tn\n\ngin\tl\tx\ty\n\n",
		"bare\n\n1\n\n", "a note", "a\tb\n\n")
	equal(t, "id", r.docs[1].ID, "d/b.csv")

	files{"r/a.txt": "a letter", "r/b.csv": "text\ntea"}.write(t)
	read(t, Source{Path: "r", Options: Options{Tables: "rows"}}).want(t, "a letter", "tea")

	for says, o := range map[string]Options{"use rows or whole": {Tables: "all"}, "every sheet": {Tables: "whole", ID: "n"}} {
		if err := o.Validate(); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
