package corpus

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// texts checks what is read from each content, saved under a name with each kind of line end.
func texts(t *testing.T, name string, wrap func(string) string, cases map[string]string) {
	t.Helper()
	for content, want := range cases {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			r := readOne(t, name, wrap(strings.ReplaceAll(content, "\n", end)), Options{})
			equal(t, "errors", r.errors, nil)
			equal(t, fmt.Sprintf("%q", content), r.contents(), []string{want})
		}
	}
}

func asItIs(s string) string { return s }

func TestSuperscripts(t *testing.T) {
	cases := map[string]string{
		"harbour(1) was": "harbour was", "in 1865(12).": "in 1865.", "calm.([2]) Then": "calm. Then", "calm,(3,4)then": "calm, then",
		"harbour(a) was": "harbour was", "war(*) ended": "war ended", "the 19(th) day": "the 19th day", "M(lle) Roux": "Mlle Roux",
		"Governm(t)": "Governmt", "5 km(2) of": "5 km 2 of", "10(6).": "10 6.", "(1)In the": "1 In the", "a(1)ship": "a 1 ship",
	}
	odt := func(body string) string {
		return files{"content.xml": `<d><style:style style:name="T"><style:text-properties style:text-position="super 58%"/></style:style>` +
			"<office:body><text:p>" + body + "</text:p></office:body></d>"}.zipped()
	}
	const run = "</w:t></w:r><w:r>"
	for _, f := range []struct {
		name, open, close string
		wrap              func(string) string
	}{
		{"a.html", "<sup>", "</sup>", asItIs},
		{"a.html", `<span style="vertical-align: super">`, "</span>", asItIs},
		{"a.xml", `<hi rend="superscript">`, "</hi>", func(s string) string { return "<TEI><p>" + s + "</p></TEI>" }},
		{"a.rtf", `{\super `, "}", func(s string) string { return `{\rtf1 ` + s + "}" }},
		{"a.rtf", `\super `, `\nosupersub `, func(s string) string { return `{\rtf1 ` + s + "}" }},
		{"a.odt", `<text:span text:style-name="T">`, "</text:span>", odt},
		{"a.docx", run + `<w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>`, run + "<w:t>",
			func(s string) string { return docx("<w:p><w:r><w:t>"+s+"</w:t></w:r></w:p>", "") }},
	} {
		for text, want := range cases {
			content := f.wrap(strings.NewReplacer("(", f.open, ")", f.close).Replace(text))
			equal(t, f.name+" "+f.open+text, readOne(t, f.name, content, Options{}).contents(), []string{want})
		}
	}
}

func TestHTMLAsItIsSeen(t *testing.T) {
	texts(t, "a.html", asItIs, map[string]string{
		`I<sup><a href="#n">1</a></sup> and I<a href="#n"><sup>x</sup></a> and I<a href="n.html#n">3</a>.`: "I and I and I.",
		`see page <a href="#p">12</a>, H<sub>2</sub>O`:                                                     "see page 12, H2O",
		"<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp>字<rt>ji</rt></ruby>":                                       "漢字",
		`<p>One <span hidden="hidden"/>two<br/>three<p><a style="display:none"/>four <![CDATA[<five>]]>`:   "One two\nthree\n\nfour <five>",
		`<title/><p style="visibility: hidden">no</p><script>//<![CDATA[ a/> ]]></script><textarea/>yes`:   "yes",
	})
}

func TestTEI(t *testing.T) {
	texts(t, "a.xml", func(s string) string { return "<TEI><text><p>" + s + "</p></text></TEI>" }, map[string]string{
		"The <app>\n<rdg>grey</rdg> <rdg>green</rdg></app> sea":                                  "The grey sea",
		"The <app><rdg>green</rdg><lem>grey</lem><wit>A</wit></app> sea":                         "The grey sea",
		"a <app><rdgGrp><rdg>b</rdg><rdg>c</rdg></rdgGrp><rdg>d</rdg></app>":                     "a b",
		"a <choice><unclear>b</unclear><unclear>c</unclear></choice> d":                          "a b d",
		"<choice><expan>Doctor</expan><abbr>Dr</abbr></choice> Who":                              "Doctor Who",
		"was <del>sad</del><add>glad</add> <restore><del>too</del></restore>":                    "was glad too",
		"calm <gap>\n<desc>in Greek</desc></gap> today<figure><figDesc>a map</figDesc></figure>": "calm today",
		"The old<note><p>See two.</p></note> harbour<note>And three.</note>.":                    "The old harbour.\n\nSee two.\n\nAnd three.",
		`a-<app><rdg><lb break="no"/>é</rdg><lem>b</lem></app>`:                                  "ab",
		"har-\n<lb break=\"no\"/>bour":                                                           "harbour",
		"har<pc>¬</pc>\n<pb break=\"no\"/>\n<fw>12</fw>\n<lb/>bour<lb/>wall":                     "harbour\nwall",
		`war<sup><xref rid="b">1</xref></sup> and war<ref target="#n">2</ref> end`:               "war and war end",
		"<table><row><cell>a</cell><cell>b</cell></row><row><cell>c</cell></row></table>":        "a\tb\n\nc",
	})
}

func TestOtherXML(t *testing.T) {
	texts(t, "a.xml", asItIs, map[string]string{
		`<rss><channel><item><title>Q&amp;amp;A</title><link>http://a.example/b</link><description>&lt;p&gt;tea &amp;amp; ` +
			`&lt;b&gt;rum&lt;/b&gt;</description><encoded> <![CDATA[<h2 class="x">gin</h2>]]> </encoded></item></channel></rss>`: "Q&A\n\ntea & rum\n\ngin",
		`<posts><body>&lt;p class="x"&gt;tea&lt;/p&gt;</body><desc>1 &lt; 2</desc><note>kept</note></posts>`: "tea\n\n1 < 2\n\nkept",
		`<html><head><title>T</title><style>p{}</style></head><body><p>tea</p></body></html>`:                "T|tea",
	})
}

func TestOCRFormats(t *testing.T) {
	equiv := func(s string) string { return "<TextEquiv><Unicode>" + s + "</Unicode></TextEquiv>" }
	for name, c := range map[string][2]string{
		"a.alto": {`<alto><Description><MeasurementUnit>pixel</MeasurementUnit></Description><Page PHYSICAL_IMG_NR="7"><TextBlock><TextLine>
			<String CONTENT="Har" SUBS_TYPE="HypPart1" SUBS_CONTENT="Harbour"/><HYP CONTENT="-"/></TextLine><TextLine>
			<String CONTENT="bour" SUBS_TYPE="HypPart2" SUBS_CONTENT="Harbour"/><SP/><String CONTENT="ne"><ALTERNATIVE>no</ALTERNATIVE></String><HYP/>
			</TextLine><TextLine><String CONTENT="ws"/></TextLine></TextBlock></Page><Page/><Page><TextBlock><String CONTENT="End"/></TextBlock></Page></alto>`,
			"7 Harbour\nne-\nws|9 End"},
		"a.xml": {`<PcGts><Metadata><Creator>no</Creator><TranskribusMetadata pageNr="4"/></Metadata><Page><ReadingOrder><OrderedGroup>
			<RegionRefIndexed index="1" regionRef="a"/><RegionRefIndexed index="0" regionRef="b"/></OrderedGroup></ReadingOrder>
			<TextRegion id="a">` + equiv("End") + `</TextRegion><TextRegion id="b"><TextLine><Word>` + equiv("Harbour") + "</Word>" + equiv("Harbour") +
			"</TextLine><TextLine><Word>" + equiv("news") + "</Word></TextLine>" + equiv("Harbour news") + "</TextRegion></Page></PcGts>",
			"4 Harbour\nnews|4 End"},
		"a.hocr": {`<title>p.tif</title><div class=ocr_page title="image p.tif; ppageno 2"><p><span class=ocr_line><span class=ocrx_word>
			<span>O</span> <span>ld</span></span><span class=ocrx_word>news</span></span></p></div><div class=ocr_page><p>End</div>`,
			"3 Old news|4 End"},
	} {
		r := readOne(t, name, c[0], Options{Split: "paragraph"})
		parts := r.each(func(d Document) string { return fmt.Sprint(d.Place.Page, " ", d.Title, d.Text) })
		equal(t, name, strings.Join(parts, "|"), c[1])
	}
}

func TestDeclaredEncodingWins(t *testing.T) {
	for content, want := range map[string]string{
		"<meta charset=windows-1251><p>\xF7\xE0\xE9":                                     "чай",
		"<!-- <meta charset=koi8-r> --><META CONTENT='text/html; CHARSET=IBM852'>\x9Daj": "Łaj",
		"<meta charset=iso-2022-jp><p>\x1B$B$*Cc\x1B(B":                                  "お茶",
		"<meta charset=utf-8><p>thé café \xFF":                                           "thé café \uFFFD",
		strings.Repeat(" ", 5000) + "<meta charset=koi8-r>\xDE\xC1\xCA":                  "чай",
		inUTF16(`<?xml version="1.0" encoding="UTF-16"?><html><p>чай</p></html>`, false): "чай",
	} {
		for _, encoding := range []string{"", "windows-1252"} {
			readOne(t, "a.html", content, Options{Encoding: encoding}).want(t, want)
		}
	}
	readOne(t, "a.html", "<meta charset=utf-8><p>th\xE9", Options{Encoding: "latin1"}).want(t, "thé") // plainly false
}

func TestWordsOtherContent(t *testing.T) {
	withParts := func(body string) string {
		return files{
			"_rels/.rels":                  links("officeDocument", "word/document.xml"),
			"word/_rels/document.xml.rels": links("styles", "styles.xml", "h", "c.html", "r", "c.rtf", "d", "c.docx", "m", "/c.mht", "s", "data.xml"),
			"word/document.xml":            "<w:document><w:body>" + body + "</w:body></w:document>",
			"word/styles.xml":              `<s><w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style></s>`,
			"word/c.html":                  "<p>html",
			"word/c.rtf":                   `{\rtf1 rtf}`,
			"word/c.docx":                  docx("<w:t>docx</w:t>", ""),
			"c.mht":                        "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>mht",
			"word/data.xml":                "<d><dgm:t><a:p><a:r><a:t>one</a:t></a:r></a:p><a:p><a:r><a:t>two</a:t></a:r></a:p></dgm:t></d>",
		}.zipped()
	}
	run := func(properties, text string) string {
		return "<w:r><w:rPr>" + properties + "</w:rPr><w:t>" + text + "</w:t></w:r>"
	}
	texts(t, "a.docx", withParts, map[string]string{
		`<w:altChunk r:id="h"/><w:altChunk r:id="r"/><w:altChunk r:id="d"/><w:altChunk r:id="m"/><w:altChunk r:id="h"/>`: "html\n\nrtf\n\ndocx\n\nmht",
		`<w:p><mc:Choice><w16se:symEx w16se:char="1F60A"/></mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback>` +
			`<w:sym w:font="Symbol" w:char="F061"/></w:p>`: "😊α",
		"<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>" + run("", "a ") + run("<w:vanish/>", "no ") + run(`<w:vanish w:val="0"/>`, "b ") +
			run(`<w:rStyle w:val="Secret"/>`, "no ") + run(`<w:rPrChange><w:vanish/></w:rPrChange>`, "c") + "</w:p>": "a b c",
		"<w:p>" + run("", "old ") + "<w:r><w:txbxContent><w:p>" + run("", "box") + `</w:p></w:txbxContent><dgm:relIds r:dm="s"/></w:r>` +
			run("", "harbour") + "</w:p>": "old harbour\n\nbox\n\none\n\ntwo",
	})
}

func TestODT(t *testing.T) {
	const hidden = `<style:style style:name="H"><style:text-properties text:display="none"/></style:style>`
	texts(t, "a.odt", func(s string) string {
		return files{"content.xml": "<d>" + hidden + "<office:body>" + s + "</office:body></d>"}.zipped()
	}, map[string]string{
		`<text:tracked-changes><text:p>no</text:p></text:tracked-changes><text:h>a<text:s text:c="999999999"/>b<text:tab/>c</text:h>`:   "a b\tc",
		`<text:p>dr<office:annotation><text:p>no</text:p></office:annotation>ank<text:span text:style-name="H">no</text:span></text:p>`: "drank",
		`<text:p>old <draw:frame><svg:title>no</svg:title><text:p>box</text:p></draw:frame>harbour</text:p>`:                            "old harbour\n\nbox",
	})
	locked := files{"content.xml": "x", "META-INF/manifest.xml": "<manifest:encryption-data/>"}.zipped()
	mentions(t, readOne(t, "a.odt", locked, Options{}).errors, "password")
}

func TestEPUB(t *testing.T) {
	book := files{
		"META-INF/container.xml": `<container><rootfiles><rootfile full-path="b/b.opf"/></rootfiles></container>`,
		"b/b.opf": `<package><metadata><dc:title>T</dc:title><dc:creator>A</dc:creator><dc:creator role="ill">I</dc:creator></metadata><manifest>
			<item id="1" href="a%20b.html"/><item id="2" href="../z.html"/><item id="n" href="n.html" properties="nav"/></manifest>
			<spine><itemref idref="n"/><itemref idref="2"/><itemref idref="1"/><itemref idref="2"/></spine></package>`,
		"b/a b.html": "<title>no</title>second", "z.html": "first", "b/n.html": "contents",
	}
	readOne(t, "a.epub", book.zipped(), Options{}).want(t, "T|first\n\nsecond author=A")
	book["META-INF/encryption.xml"] = `<e><EncryptedData><CipherData><CipherReference URI="z.html"/></CipherData></EncryptedData></e>`
	mentions(t, readOne(t, "a.epub", book.zipped(), Options{}).errors, "DRM")
}

func TestRTF(t *testing.T) {
	const fonts = `{\rtf1\ansi\ansicpg1250{\fonttbl{\f0 Times;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}}{\info{\title no}}`
	texts(t, "a.rtf", func(s string) string { return fonts + s + "}\x00" }, map[string]string{
		`\'9aum {\f1 \'f7\'e0\'e9} {\f2 \'92\'83\'95\\}`:                                          "šum чай 茶表",
		`\u233?t\u233\'e9 {\uc0\u1071 }\uc2\u-10179??\u-8694??`:                                   "été Я😊",
		"dr\nank\\par\n{\\header no}{\\*\\unknown no}{\\v no}{\\deleted no}a\\cell b\\row c\\\nd": "drank\n\na\tb\n\nc\n\nd",
		`{\field{\*\fldinst HYPERLINK "no"}{\fldrslt link}} \{x\} it\rquote s{\pict\bin3 }}}}`:    "link {x} it’s",
	})
	for _, raw := range []string{"thé", "th\xE9"} {
		readOne(t, "a.rtf", `{\rtf1 `+raw+"}", Options{}).want(t, "thé")
	}
	mentions(t, readOne(t, "a.rtf", `{\rtf1 cut`, Options{}).errors, "complete")
	mentions(t, readOne(t, "a.rtf", `{\rtf1`+strings.Repeat("{", 2000), Options{}).errors, "1000 deep")
}

func TestSubtitles(t *testing.T) {
	texts(t, "a.srt", asItIs, map[string]string{
		"1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<font color=red>1984</font>\n\n\nwas &amp; is\n2\n0:00:03.5-->0:00:04\n1 < 2": "1984\nwas & is\n1 < 2",
		"WEBVTT\nKind: x\n\nSTYLE\n::cue{}\n\nintro\n00:01.000 --> 00:02.000 align:left\n<v Ann>Hello\n\nNOTE no\nno\n":         "Hello",
		"WEBVTT\n\n00:01.000 --> 00:02.000\n \none<00:01.500><c> two</c>\n\n00:02.000 --> 00:03.000\none two\nthree\n":          "one two\nthree",
	})
	mentions(t, readOne(t, "a.srt", "just words", Options{}).errors, "no line of times")
}

func TestMarkdown(t *testing.T) {
	for file, want := range map[string]string{
		"---\ntitle: T\ndate: 2020-01-02\ntags: [a, b]\nfile: 007\nby: {name: no}\n---\ntea":     "T|tea date=2020-01-02 tags=a, b file_2=007 by.name=no year=2020",
		"+++\ntitle = 'T'\nn = 3\n+++\ntea":                                                      "T|tea n=3",
		"---\njust a rule\n---\ntea":                                                             "-- just a rule -- tea",
		"[a](http://x.example/b_(c) \"t\") ![é](p.png) [d][r]\n\n[r]: <u>":                       "[a] ![é] [d]",
		"old[^1] harbour\n\n[^1]: note":                                                          "old harbour : note",
		"`[a](b)` a[i][j] f[0](x y) <your name>\n```go\n[a](b)\n```\n[c](d)":                     "`[a](b)` a[i][j] f[0](x y) <your name> [a](b) ``` [c]",
		"H<sub>2</sub>O 19<sup>th</sup> 1865<sup>12</sup> <a\nhref=\"u\">b</a><!-- no\nno --> c": "H2O 19th 1865 12 b c",
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			saved := strings.ReplaceAll(file, "\n", end) + " last"
			if strings.Contains(file, "[r]:") {
				saved = strings.ReplaceAll(file+"\n", "\n", end) + " last"
			}
			r := readOne(t, "a.md", saved, Options{})
			d := &r.docs[0]
			var inFile, inText Place
			inFile.advance(saved)
			inText.advance(d.Text)
			equal(t, "the last word's place", inText, inFile)
			d.Text = strings.TrimSuffix(strings.Join(strings.Fields(d.Text), " "), " last")
			r.want(t, want)
		}
	}
	readOne(t, "a.md", "## A\n\nB\n==\n# C\n- d\n10. e\n|f|g|\n1914 h", Options{}).
		want(t, "##\tA\n\nB\n=\t\n\tC\t\n-\td\n10.\te\n\tf\tg\t\n1914 h")
	readOne(t, "a.md", "---\nname: N\n---\n", Options{Title: "name", Split: "line"}).want(t, "N| name=N part=1")
}

func TestGutenberg(t *testing.T) {
	const preamble = "The Project Gutenberg eBook\n\n*** START OF THE PROJECT GUTENBERG EBOOK A LONG\nTITLE ***\n\n"
	const licence = "*** END OF THE PROJECT GUTENBERG EBOOK A LONG TITLE ***\nLicence\n"
	for _, end := range []string{"\n", "\r\n", "\r"} {
		book := strings.ReplaceAll("Emma\n* * * END OF PART ONE\n", "\n", end)
		file := strings.ReplaceAll(preamble, "\n", end) + book + licence
		r := readOne(t, "a.txt", file, Options{})
		r.want(t, book)
		equal(t, "line", r.docs[0].Place.Line, 6)
		checkPlaces(t, file, r.docs)
		mentions(t, r.notes, "Project Gutenberg")
	}
	long := strings.Repeat("word ", chunkSize/4)
	readOne(t, "a.txt", preamble+long+"\n"+licence, Options{Split: "line"}).want(t, long+" part=1")
	mentions(t, readOne(t, "a.txt", preamble+"one\n"+licence+preamble+"two\n"+licence, Options{}).contents(), "one", "two")
}

func TestBinaryIsNeverText(t *testing.T) {
	noise := make([]byte, 20000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	binaries := map[string]string{
		"binary data":     string(noise),
		"but binary":      strings.Repeat("a script that unpacks itself\n", 200) + string(noise),
		"not text but b":  "\xFF\xFE" + string(noise),
		"binary data; ":   strings.Repeat("\x01\x00\x00\x00\x02\x00\x00\x00name", 100),
		"(.bz2)":          dumped(t, "box.tar.bz2"),
		"(.xz)":           dumped(t, "box.tar.xz"),
		"(.zst)":          dumped(t, "box.tar.zst"),
		"a tar archive":   dumped(t, "box.tar"),
		"a Parquet table": "PAR1\x15\x04",
		"an image":        dumped(t, "scan.png"),
		"old Office file": dumped(t, "writer.doc"),
		"a database":      "SQLite format 3\x00",
	}
	for says, content := range binaries {
		for _, encoding := range []string{"", "windows-1252", "utf-16le", "gbk"} {
			for _, kind := range []string{"txt", "csv", "html", "md"} {
				r := readOne(t, "a.dat", content, Options{Type: kind, Encoding: encoding})
				equal(t, says+" as "+kind+" in "+encoding, len(r.docs), 0)
				if kind == "txt" {
					mentions(t, r.errors, says)
				}
			}
		}
	}
}

// pdfOf makes a PDF whose pages are drawn by the given commands.
func pdfOf(pages ...string) string {
	var kids, objects string
	for i, page := range pages {
		kids += fmt.Sprintf("%d 0 R ", 3+2*i)
		stream := "BT /F 12 Tf 14 TL 72 700 Td " + page + " ET"
		objects += fmt.Sprintf("%d 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/B<</Type/Font/Subtype/Type1/BaseFont/Times-Bold>>>>>>>>endobj\n"+
			"%[2]d 0 obj<</Length %d>>stream\n%s\nendstream endobj\n", 3+2*i, 4+2*i, len(stream), stream)
	}
	return fmt.Sprintf("%%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[%s]/Count %d>>endobj\n%strailer<</Root 1 0 R>>",
		kids, len(pages), objects)
}

func TestPDFKeepsHyphensAndWords(t *testing.T) {
	need(t, "pdftotext")
	file := pdfOf("(In 1914-) ' (1918 the light-) '", `(house & ) ' /B 12 Tf (H) Tj /F 12 Tf (arbour) Tj /F 7 Tf 5 Ts (12) Tj /F 12 Tf 0 Ts ( stood.) Tj /F 8 Tf 3 Ts (3) ' /F 12 Tf 0 Ts (Note) Tj`, "")
	r := readOne(t, "a.pdf", file, Options{})
	r.want(t, "In 1914-\n1918 the light-\n\fhouse & Harbour stood.\n3 Note\f")
	mentions(t, r.notes, "no text on 1 of its 3 pages")
}

func TestSplitByWords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		size, longest := 20+random.IntN(200), 1+random.IntN(15)
		text, words := "", 0
		for range random.IntN(150) {
			n := 1 + random.IntN(longest)
			text += "Word" + strings.Repeat(" — word", n-1) + []string{". ", "?\n\n"}[random.IntN(2)]
			words += n
		}
		r := readOne(t, "a.txt", text, Options{Split: fmt.Sprint(size)})
		checkPlaces(t, text, r.docs)
		parts := max(1, (words+size/2)/size)
		equal(t, "parts", len(r.docs), parts)
		seen := 0
		for _, d := range r.docs {
			n := strings.Count(d.Text, "ord")
			seen += n
			if n < words/parts-longest || n > words/parts+1+longest || n > 0 && !strings.ContainsAny(d.Text[len(d.Text)-1:], ".?") {
				t.Fatalf("a part of %d words, out of %d in %d parts: %q", n, words, parts, d.Text)
			}
		}
		equal(t, "words", seen, words)
	}
	for _, word := range []string{"word ", "字"} {
		third := strings.TrimSpace(strings.Repeat(word, 100))
		readOne(t, "a.txt", strings.Repeat(word, 300), Options{Split: "100"}).want(t, third+" part=1", third+" part=2", third+" part=3")
	}
	mentions(t, []string{fmt.Sprint(Options{Split: "0"}.Validate())}, "not a number of words")
}
