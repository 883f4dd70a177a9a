package corpus

import (
	"strings"
	"testing"
)

func TestEncodings(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := "café 😀" + end + "tea" + end
		for _, saved := range []string{text, "\uFEFF" + text, inUTF16("\uFEFF"+text, false), inUTF16("\uFEFF"+text, true)} {
			for _, encoding := range []string{"", "windows-1252"} {
				readOne(t, "NOTES.TXT", saved, Options{Encoding: encoding}).want(t, text)
			}
		}
	}
	for _, text := range []string{strings.Repeat("a", 5000) + "é", "a few\x00 NUL bytes\x00\x00", strings.Repeat("an old word processor\x03 ", 50) + "\x00", "ab" + strings.Repeat("\x00", 99), strings.Repeat("x", 70000) + " tea"} {
		readOne(t, "a.txt", text, Options{}).want(t, text)
	}
}

func TestLegacyEncoding(t *testing.T) {
	f := files{"a.txt": "café", "b.txt": "one\ncaf\xE9 \x93x\x94", "c.txt": "thé"}
	r := read(t, f.source(Options{}))
	equal(t, "the rest", r.ids(), []string{"a.txt", "c.txt"})
	mentions(t, r.errors, "b.txt: not UTF-8", "line 2", "`Options.Encoding`")
	read(t, f.source(Options{Encoding: "windows-1252"})).want(t, "café", "one\ncafé “x”", "thé")
	mentions(t, read(t, f.source(Options{Encoding: "shift_jis"})).notes, "b.txt", "check `Options.Encoding`")
}

func TestUnmarkedUTF16(t *testing.T) {
	for _, text := range []string{"plain words", "привет мир", "привет"} {
		for name, big := range map[string]bool{"utf-16le": false, "utf-16be": true} {
			f := files{"a.txt": inUTF16(text, big), "b.txt": "tea"}
			mentions(t, read(t, f.source(Options{})).errors, "`Options.Encoding` "+name)
			mentions(t, read(t, f.source(Options{Encoding: "windows-1252"})).errors, "`Options.Encoding` "+name)
			read(t, f.source(Options{Encoding: name})).want(t, text, "tea")
		}
	}
}

func TestReadText(t *testing.T) {
	files{"marked": "\uFEFFthé\r\n", "old": "th\xE9"}.write(t)
	text, err := ReadText("marked", "")
	must(t, err)
	equal(t, "text", text, "thé\r\n")
	_, err = ReadText("old", "")
	mentions(t, []string{err.Error()}, "old: not UTF-8")
	text, _ = ReadText("old", "latin1")
	equal(t, "text", text, "thé")
}

func TestFirstLine(t *testing.T) {
	title := func(text string) (string, int) {
		d := readOne(t, "a.txt", text, Options{Title: firstLine}).docs[0]
		return d.Title, d.Heading
	}
	got, end := title("\r\n  The Title \r\nbody")
	equal(t, "title", got, "The Title")
	equal(t, "heading", end, 14)
	got, _ = title(strings.Repeat("word ", 1000))
	equal(t, "a long line", got, strings.Repeat("word ", 99)+"word")
	_, end = title(" \n")
	equal(t, "no line", end, 0)
}

func TestHTML(t *testing.T) {
	for page, want := range map[string]string{
		"<title> A &amp;\n B</title><style>p{}</style><h1>Head</h1><p>dr<b>an</b>k\n  tea<script>x<y</script><!-- no -->": "A & B|Head\n\ndrank tea",
		"<table><tr><td>a<td>b<tr><td>c</table>d<br>e<ul><li>f<li>g</ul>":                                                 "a\tb\n\nc\n\nd\ne\n\nf\n\ng",
		`<div><p hidden>no</div><p style="DISPLAY: none">no<p>yes<svg><title>no</title></svg>`:                            "yes",
		"<pre>a\n  b</pre>":                             "a\n  b",
		`<script src="a.js"/><p>kept</p>`:               "kept",
		"<meta charset=koi8-r><p>\xDE\xC1\xCA &eacute;": "чай é",
		"<meta charset=iso-8859-1><p>thé":               "thé",
	} {
		readOne(t, "a.html", page, Options{}).want(t, want)
	}
	mentions(t, readOne(t, "a.html", strings.Repeat("<div>", 1000), Options{}).errors, "512")
}

func TestXML(t *testing.T) {
	for file, want := range map[string]string{
		`<TEI><teiHeader><titleStmt><title>The <hi>Log</hi></title><author>no</author></titleStmt></teiHeader><text>` +
			`<p><hi>T</hi>ea<note>hot</note> for chol
			<lb break="no"/> era, <choice> <sic>ye</sic> <corr>the</corr> </choice> end</p><lg><l>one</l><l><w>two</w><w>words</w></l></lg></text></TEI>`: "The Log|Tea for cholera, the end\n\none\ntwo words\n\nhot",
		`<r><a>x</a><b2>y</b2><c2><![CDATA[<z>]]> & &eacute;</c2></r>`:                                        "x\n\ny\n\n<z> & é",
		"<?xml version=\"1.1\" encoding=\"ISO-8859-1\"?><r>th\xE9</r>":                                        "thé",
		`<!DOCTYPE r [<!ENTITY s "&#383;"><!ENTITY b "&s;&s;"><!ENTITY f SYSTEM "a.txt">]><r>&s; &b; &f;</r>`: "ſ &s;&s; &f;",
	} {
		readOne(t, "a.xml", file, Options{}).want(t, want)
	}
	mentions(t, readOne(t, "a.xml", "<r>\n<p>cut", Options{}).errors, "line 2", "`Options.Type` txt")
}

func TestDOCX(t *testing.T) {
	body := `<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>dr</w:t></w:r><w:ins><w:r><w:t>ank </w:t></w:r></w:ins>` +
		`<w:del><w:r><w:delText>no</w:delText></w:r></w:del><w:r><w:instrText>PAGE</w:instrText><w:t>a</w:t><w:noBreakHyphen/><w:t>b</w:t><w:tab/><w:t>c</w:t></w:r></w:p>` +
		`<w:p><mc:Choice><w:t>box</w:t></mc:Choice><mc:Fallback><w:t>box</w:t></mc:Fallback></w:p>`
	readOne(t, "a.docx", docx(body, "<w:p><w:t>note</w:t></w:p>"), Options{}).want(t, "drank a-b\tc\n\nbox\n\nnote")
	read(t, Source{Path: "testdata/saved.docx"}).want(t, "Harbour log\n\nZoë drank tea & rum.\n\nleft\n\nright\n\nThe ship sailed.")
	mentions(t, readOne(t, "a.docx", "text", Options{}).errors, "save it again")
	mentions(t, readOne(t, "a.docx", xlsx("", ""), Options{}).errors, "not of the type")
	mentions(t, readOne(t, "a.txt", docx(body, ""), Options{Encoding: "latin1"}).errors, "not text but a zip")
}

func TestPDF(t *testing.T) {
	need(t, "pdftotext")
	r := read(t, Source{Path: "testdata/saved.pdf", Options: Options{Split: "line"}})
	first, last := r.docs[0], r.docs[len(r.docs)-1]
	equal(t, "texts", first.Text+"|"+last.Text, "Harbour log|The ship sailed.")
	equal(t, "pages", []int{first.Place.Page, last.Place.Page}, []int{1, 2})
	const blank = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>endobj\ntrailer<</Root 1 0 R>>"
	mentions(t, readOne(t, "scan.pdf", blank, Options{}).errors, "scan.pdf", "no text layer", "OCR")
	mentions(t, readOne(t, "cut.pdf", "%PDF-1.4", Options{}).errors, "cut.pdf: pdftotext cannot read it")
}

func TestPDFWithoutPoppler(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	mentions(t, read(t, Source{Path: "testdata/saved.pdf"}).errors, "saved.pdf", "install poppler")
}
