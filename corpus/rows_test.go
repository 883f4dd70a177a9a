package corpus

import (
	"strings"
	"testing"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "id,who,text\n1,Ann,\"thé, rum\"\n2,Bob,gin\n"
	for name, saved := range map[string]string{
		"clean":        clean,
		"BOM":          "\uFEFF\"id\"" + clean[2:],
		"UTF-16":       inUTF16("\uFEFF"+clean, false),
		"CRLF":         strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":           strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":   "id;who;text\n1;Ann;thé, rum\n2;Bob;gin",
		"tabs":         "id\twho\ttext\n1\tAnn\tthé, rum\n2\tBob\tgin",
		"sep":          "sep=;\r\nid;who;text\n1;Ann;thé, rum\n2;Bob;gin",
		"spaces":       "id, who,  Text \n1, Ann, \"thé, rum\" \n2, Bob, gin",
		"empty rows":   "\n,,\nid,who,text\n\n1,Ann,\"thé, rum\"\n , ,\n2,Bob,gin\n,,\n\x1A",
		"title":        "Drinks\n" + clean,
		"padded title": "Drinks,,\nExported:,today,\n,,\n" + clean,
		"wide title":   "Drinks, by person, by day\n\nid;who;text\n1;Ann;thé, rum\n2;Bob;gin",
		"comment":      "# made by a, b, c\n" + clean,
		"last comma":   strings.ReplaceAll(clean, "\n", ",\n"),
	} {
		t.Run(name, func(t *testing.T) {
			for _, saved := range []string{saved, strings.Replace(saved, "text", "said", 1)} {
				r := readOne(t, "a.csv", saved, Options{ID: "id"})
				r.want(t, "thé, rum who=Ann", "gin who=Bob")
				equal(t, "ids", r.ids(), []string{"1", "2"})
			}
		})
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		name, content string
		options       Options
		want          []string
	}{
		{"a.csv", "n,text\n1,\"Hi\" he said\n2,a 5\" nail\n3,\"a \"\"b\"\"\"\n4,end", Options{}, []string{`"Hi" he said n=1`, `a 5" nail n=2`, `a "b" n=3`, "end n=4"}},
		{"a.tsv", "n\ttext\n1\t\"Hi\n2\ta 5\" nail\n", Options{}, []string{`"Hi n=1`, `a 5" nail n=2`}},
		{"a.csv", "text\nwell, yes\nno, never\n\"a, b\"", Options{}, []string{"well, yes", "no, never", "a, b"}},
		{"a.csv", "n,text\n1,\n2\n,=SUM(A1) <script>\x1B[0m", Options{}, []string{" n=1", " n=2", "=SUM(A1) <script>\x1B[0m"}},
		{"a.csv", ",file,x,X,text\n0,f,1,2,t", Options{}, []string{"t column_1=0 file_2=f x=1 X_2=2"}},
		{"a.csv", "a,b,c\nT,one,two\nU,,three", Options{Text: []string{"C", "b"}, Title: "a"}, []string{"T|two\n\none", "U|three"}},
		{"a.csv", "text,year\nt,1900\nu,", Options{NamePattern: "{year}"}, []string{"t year=1900", "u year=a"}},
		{"a.csv", "when,who,said\n1 2 3 4 5 6,Ann Lee,東京に行く", Options{}, []string{"東京に行く when=1 2 3 4 5 6 who=Ann Lee"}},
		{"a.csv", "text\n" + strings.Repeat("a", 70000) + "caf\xE9", Options{Encoding: "latin1"}, []string{strings.Repeat("a", 70000) + "café"}},
		{"a.jsonl", `{"text":"a\n\u00e9\ud83d\ude00\ud83d","n":1.50,"u":{"k":true},"l":["x",2],"o":[{"a":1}],"z":null}` + "\r\n\r\n{}\n" + `{"new":NaN,"n":2}`,
			Options{}, []string{"a\né😀\uFFFD n=1.50 u.k=true l=x, 2 o=[{\"a\":1}]", " n=2"}},
		{"a.json", "[\n{\"body\": \"one two\"}\n]", Options{}, []string{"one two"}},
		{"a.json", `{"body":"x"}`, Options{Text: []string{"body"}}, []string{"x"}},
		{"a.json", "[]", Options{}, nil},
		{"a.csv", "", Options{}, nil},
	} {
		readOne(t, c.name, c.content, c.options).want(t, c.want...)
	}
}

func TestRowsThatFail(t *testing.T) {
	for _, c := range []struct {
		name, content string
		options       Options
		says          string
	}{
		{"a.csv", "n,text\n1,ok\n2,\"Hi he said\n3,a 5\" nail\n4,x", Options{}, "line 3: a cell starts with a quote"},
		{"a.csv", "n,text\n1,\"cut", Options{}, "line 2: a cell starts with a quote"},
		{"a.csv", "text,n\nok,1\nwell, yes,2\n", Options{}, "line 3 has 3 cells, but the header has 2"},
		{"a.csv", "n,text\n1,a\n,b", Options{ID: "n"}, `line 3 has nothing in the column "n"`},
		{"a.csv", "n,body\n1,a", Options{Text: []string{"bdy"}}, "no column \"bdy\"; give `Options.Text` one of \"n\", \"body\""},
		{"a.csv", "n,text\n1,a", Options{Title: "x"}, "give `Options.Title`"},
		{"a.csv", "n,text\n1,caf\xE9", Options{}, "line 2); name its encoding"},
		{"a.csv", "text\né" + strings.Repeat("\na", 40000) + "\xE9", Options{Encoding: "latin1"}, "line 40002); it starts as UTF-8"},
		{"a.csv", "sep=,\ntext" + strings.Repeat(",a", 20000), Options{}, "16384 columns"},
		{"a.csv", "text" + strings.Repeat(",a", 20000) + "\nb" + strings.Repeat(",a", 20000), Options{}, "16384 columns"},
		{"a.jsonl", "{\"text\":\"a\"}\n{\"text\":\"b\"\n{\"text\":\"c\"}", Options{}, "line 3: found '{'"},
		{"a.jsonl", `{"text":"C:\dir"}`, Options{}, "an escape"},
		{"a.jsonl", `{"text":"a","text":"b"}`, Options{}, "comes twice"},
		{"a.jsonl", strings.Repeat(`{"a":`, 1000), Options{}, "levels of nesting"},
		{"a.json", `[{"text":"a"},`, Options{}, "ends too early"},
		{"a.json", `["a"]`, Options{}, "needs an object"},
		{"a.json", `{"data":[{"text":"a"}]}`, Options{}, "holds one object"},
		{"a.xlsx", xlsx("", ""), Options{Sheet: "9"}, "`Options.Sheet` one of \"Cover\", \"Data\""},
		{"a.xlsx", xlsx("", `<row><c t="s"><v>4</v></c></row>`), Options{}, "lost a string"},
	} {
		r := readOne(t, c.name, c.content, c.options)
		mentions(t, r.errors, c.name+": ", c.says)
		equal(t, "documents", len(r.docs), 0)
	}
}

// The indexer names both lines of a repeated id from Place.
func TestRowNumbersAndLines(t *testing.T) {
	const rows = "sep=,\nid,text\nx,\"a\r\nb\"\n\nx,c"
	equal(t, "ids", readOne(t, "a.csv", rows, Options{}).ids(), []string{"a.csv:2", "a.csv:4"})
	r := readOne(t, "a.csv", rows, Options{ID: "id"})
	equal(t, "ids", r.ids(), []string{"x", "x"})
	equal(t, "places", []Place{r.docs[0].Place, r.docs[1].Place}, []Place{{Line: 3, Row: true}, {Line: 6, Row: true}})
	equal(t, "lines", readOne(t, "a.jsonl", "{\"text\":1}\n\n{\"text\":2}{\"text\":3}", Options{}).ids(), []string{"a.jsonl:1", "a.jsonl:3", "a.jsonl:4"})
	r = readOne(t, "a.json", "[\n{\n\"text\":1},\n{\"text\":2}]", Options{})
	equal(t, "elements", r.ids(), []string{"a.json:1", "a.json:2"})
	equal(t, "line", r.docs[1].Place.Line, 4)
}

func TestTableNotes(t *testing.T) {
	equal(t, "notes", readOne(t, "a.csv", "Title\nwho,said,n\nAnn,a few words,1\nBob,,2", Options{}).notes, []string{
		"a.csv: took the column \"said\" as the text; `Options.Text` names another",
		"a.csv: rows with no text, kept as empty documents: 1, the first on line 4",
		"a.csv: took row 2 as the header, and left out what is above it",
	})
}

func TestXLSX(t *testing.T) {
	r := read(t, Source{Path: "testdata/saved.xlsx"})
	r.want(t, "Tea, café and “rum” id=1 speaker=Zoë date=2024-01-15 time=13:30:00 score=3.5 ok=TRUE",
		"two\nlines id=2 date=1851-02-20 score=0.1", `She said "no" & left id=3 speaker=Ann score=1200 ok=FALSE`)
	equal(t, "ids", r.ids(), []string{"saved.xlsx:2", "saved.xlsx:3", "saved.xlsx:5"})

	book := xlsx(`<si><r><t>a_x000D_</t></r><r><t>_x005F_x0041_</t></r><rPh><t>no</t></rPh></si>`,
		"<row>"+inline("text", "a", "b")+`</row><row r="7"><c t="s"><v>0</v></c><c r="C7" s="2"><v>45306.5</v></c><c r="AA7"><v>0.30000000000000004</v></c></row>`+
			`<row><c t="str"><f>X</f><v>f</v></c><c s="3"><v>501</v></c><c s="4"><v>1.2E3</v></c></row>`+
			`<row><c><f>X</f></c><c s="1"><v>1</v></c></row>`)
	r = readOne(t, "a.xlsx", book, Options{})
	r.want(t, "a\r_x0041_ b=2024-01-15T12:00:00 column_27=0.3", "f a=00501 b=1200", " a=1900-01-01")
	equal(t, "place", r.docs[1].Place, Place{Line: 8, Row: true})
	mentions(t, r.notes, `read only the sheet "Data" of "Cover", "Data"`, "formulas with no saved result, as in row 9")
	readOne(t, "a.xlsx", book, Options{Sheet: "cover"}).want(t, "a cover")
	readOne(t, "a.xlsx", book, Options{Sheet: "1"}).want(t, "a cover")
}
