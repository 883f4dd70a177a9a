package corpus

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"unicode/utf8"
)

func TestOrderAcrossWorkers(t *testing.T) {
	f := files{}
	var want []string
	for i := range 300 {
		name, rows := fmt.Sprintf("%d.csv", i), 1+i%100/99*30000
		f[name] = "text\n" + strings.Repeat("some words\n", rows)
		for row := range rows {
			want = append(want, fmt.Sprintf("%s:%d", name, row+2))
		}
	}
	equal(t, "ids", read(t, f.source(Options{})).ids(), want)
}

type countingFS struct {
	fs.FS
	opened atomic.Int64
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened.Add(1)
	return c.FS.Open(name)
}

// synctest fails a test that leaves a goroutine behind.
func TestLookAheadAndStopping(t *testing.T) {
	f, megabyte := files{}, strings.Repeat("x", 1<<20)
	for i := range 50 {
		f[fmt.Sprint(i, ".txt")] = megabyte
	}
	s := f.source(Options{})
	counter := &countingFS{FS: s.FS}
	s.FS = counter
	synctest.Test(t, func(t *testing.T) {
		l, err := s.List(t.Context())
		must(t, err)
		counter.opened.Store(0)
		for range Read(t.Context(), l.Files) {
			synctest.Wait()
			break
		}
		equal(t, "megabytes read ahead", counter.opened.Load(), lookAhead>>20)

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		batches := 0
		for range Read(ctx, l.Files) {
			batches++
			cancel()
		}
		equal(t, "batches", batches, 1)
	})
}

func TestStdin(t *testing.T) {
	for kind, content := range map[string]string{
		"": "tea", "gz": gzipped("tea"), "csv": "text\ntea", "jsonl.gz": gzipped(`{"text":"tea"}`),
		"docx": docx("<w:t>tea</w:t>", ""), "zip": files{"a.html": "<p>tea", "b.jpg": ""}.zipped(),
	} {
		r := read(t, Source{Path: "-", Stdin: strings.NewReader(content), Options: Options{Type: kind}})
		r.want(t, "tea")
		mentions(t, r.ids(), "stdin")
	}
	synctest.Test(t, func(t *testing.T) { // cancelling does not wait for silent input
		silent, w := io.Pipe()
		defer w.Close()
		ctx, cancel := context.WithCancel(t.Context())
		l, err := Source{Path: "-", Stdin: silent}.List(ctx)
		must(t, err)
		go func() { synctest.Wait(); cancel() }()
		for b := range Read(ctx, l.Files) {
			t.Errorf("got %+v", b)
		}
	})
}

// An endless table must come in batches, not be read to its end.
func TestTablesAreStreamed(t *testing.T) {
	for kind, parts := range map[string][2]string{"csv": {"text\n", "a row\n"}, "jsonl": {"", "{\"text\":\"a\"}\n"}, "json": {"[", `{"text":"a"},`}} {
		rows := &endless{text: strings.Repeat(parts[1], 1000)}
		l, err := Source{Path: "-", Stdin: io.MultiReader(strings.NewReader(parts[0]), rows), Options: Options{Type: kind}}.List(t.Context())
		must(t, err)
		for b := range Read(t.Context(), l.Files) {
			equal(t, kind, len(b.Docs) > 0 && !b.Last && b.Bytes < 2<<20, true)
			break
		}
	}
}

type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestLongTextIsNotCopied(t *testing.T) {
	const size = 16 << 20
	files{"a.txt": strings.Repeat("tea ", size/4)}.write(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r := read(t, Source{Path: "a.txt"})
	runtime.ReadMemStats(&after)
	equal(t, "length", len(r.docs[0].Text), size)
	if used := after.TotalAlloc - before.TotalAlloc; used > size+1<<20 {
		t.Errorf("allocated %d bytes", used)
	}
	if runtime.GOOS != "windows" { // where the file would not be sparse
		must(t, os.Truncate("a.txt", 1<<30+1))
		mentions(t, read(t, Source{Path: "a.txt"}).errors, "limit of 1 GB", "`Options.Split`")
	}
}

func TestZip(t *testing.T) {
	archive := files{
		"10.txt": "ten", "2.txt.gz": gzipped("two"), "../../up.txt": "up", `w\caf` + "\x82.docx": docx("<w:t>word</w:t>", ""), "bad.txt": "\xE9",
		"__MACOSX/._a.txt": "", "t.csv": "text\nrow", "w/": "",
	}.zipped()
	files{"d/a.zip": archive}.write(t)
	r := read(t, Source{Path: "d"})
	equal(t, "ids", r.ids(), []string{"d/a.zip/2.txt.gz", "d/a.zip/10.txt", "d/a.zip/up.txt", "d/a.zip/w/café.docx"})
	equal(t, "texts", r.contents(), []string{"two", "ten", "up", "word"})
	equal(t, "fields", r.docs[3].Fields, []Field{{"file", "café.docx"}, {"folder", "d/a.zip/w"}})
	mentions(t, r.errors, "d/a.zip/bad.txt: not UTF-8")
	mentions(t, r.skipped, "1 hidden", "1 holding tables")
	read(t, Source{Path: "d/a.zip", Options: Options{Include: []string{"*.csv"}}}).want(t, "row")

	r = readOne(t, "a.zip", files{"a.csv": "text\na", "b.csv": "n,text\n1,b\n2,c,d", "c.csv": "text\ne"}.zipped(), Options{})
	equal(t, "a member that fails leaves nothing", r.contents(), []string{"a", "e"})
	mentions(t, r.errors, "a.zip/b.csv: line 3")
}

func TestBadArchives(t *testing.T) {
	var bomb bytes.Buffer
	z := zip.NewWriter(&bomb)
	_, err := z.CreateRaw(&zip.FileHeader{Name: "a.txt", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	must(t, err)
	must(t, z.Close())
	whole := gzipped(strings.Repeat("text\n", 1000))
	for name, c := range map[string][2]string{
		"bomb.zip":     {bomb.String(), "expands past the limit"},
		"bomb.docx":    {bomb.String(), "expands past the limit"},
		"cut.txt.gz":   {whole[:len(whole)-5], "complete"},
		"cut.csv.gz":   {whole[:len(whole)-5], "complete"},
		"flip.txt.gz":  {whole[:len(whole)-1] + "x", "damaged"},
		"plain.txt.gz": {"not compressed", "not in gzip format"},
		"a.tar.gz":     {whole, "not a tar archive"},
	} {
		r := readOne(t, name, c[0], Options{Include: []string{"*"}})
		mentions(t, r.errors, name, c[1])
		equal(t, "documents", len(r.docs), 0)
	}
}

func TestGzipExpansion(t *testing.T) {
	r := reader{ctx: t.Context(), expanded: freeExpansion - 10}
	in, err := r.decompress(input{Reader: strings.NewReader(gzipped("more than ten bytes"))}, compressionOf("gz"))
	must(t, err)
	_, err = in.all()
	equal(t, "error", err, errExpansion)
}

// FuzzRead checks that no content makes a reader panic or break a promise.
func FuzzRead(f *testing.F) {
	slide := func(s string) string {
		return files{
			"_rels/.rels": links("officeDocument", "ppt/p.xml"), "ppt/_rels/p.xml.rels": links("s", "s.xml"),
			"ppt/p.xml": `<p><sldId r:id="s"/></p>`, "ppt/s.xml": s,
		}.zipped()
	}
	book := func(s string) string {
		return files{"META-INF/container.xml": `<c><rootfiles><rootfile full-path="b"/></rootfiles></c>`, "b": s, "a": "<p>a"}.zipped()
	}
	readers := []struct {
		name, seed string
		wrap       func(string) string
	}{
		{"a.txt", "\uFEFF*** START OF THE PROJECT GUTENBERG X ***\nOne. Two\r\n*** END OF THE PROJECT GUTENBERG", nil},
		{"a.csv", "T\n\nid,text\n1,\"a\"\"\nb\"\n", nil},
		{"a.tsv", "a\tb\n\"c\td", nil},
		{"a.json", `[{"text":"\u00e9","a":{"b":[1,{}]}},{"c":2}]`, nil},
		{"a.html", `<meta charset=gbk><title>t</title><p class=ocr_page>a<td>b<sup><a href="#">1</a></sup><i/><![CDATA[x]]>`, nil},
		{"a.xml", `<TEI><p>a-<hi rend="sup"><lb break="no"/>1</hi><app><rdg>b<note>c</note></rdg><lem>é</lem></app></p></TEI>`, nil},
		{"a.xml", `<alto><Page/><String CONTENT="a" SUBS_TYPE="HypPart1" SUBS_CONTENT="ab"/><HYP/><Page/></alto>`, nil},
		{"a.xml", `<PcGts><RegionRef regionRef="a"/><TextRegion id="a"><TextEquiv><Unicode>a</Unicode></TextEquiv></TextRegion></PcGts>`, nil},
		{"a.xml", `<rss><item>&lt;p&gt;a</item></rss>`, nil},
		{"a.md", "---\na: [b]\ndate: 2020-01-02\n---\n[a](b) [c][d] `e` <sup>é</sup>[^1]<!-- x -->\n```\n\n```\n[d]: e", nil},
		{"a.srt", "1\n00:00:01,000 --> 00:00:02,000\n<i>é</i>\n\n2\n0:03.5 --> 0:04\nb", nil},
		{"a.rtf", `{\rtf1{\fonttbl{\f1\fcharset128 M;}}\f1\'92\'83\u233?{\super 1}{\footnote a}\bin1 x\par}`, nil},
		{"a.eml", "Subject: =?utf-8?q?a?=\nTo: A <a@b>\n" + multipart("mixed", "\n> a\nb", attachment("filename*=gbk''a%E9.txt", "a")), nil},
		{"a.mbox", "From a 1:00\nSubject: a\n\n>From b\n\nFrom -\nDate: 3 May 99 23:10\n\nb", nil},
		{"a.zip", files{"a.txt": "a"}.zipped(), nil},
		{"a.tar", tarred(f, &tar.Header{Name: "a.txt", Uname: "a"}), nil},
		{"unknown", gzipped("From: a\nMIME-Version: 1\n\na"), nil},
		{"a.docx", `<w:p><w:r><w:vertAlign w:val="superscript"/><w:t>é</w:t><w:br/><w:txbxContent><w:sym w:char="41"/></w:txbxContent></w:r></w:p>`,
			func(s string) string { return docx(s, "") }},
		{"a.odt", `<style name="a"><text-properties display="none"/></style><body><p>a<span style-name="a">é<frame><p>b</p></frame></span><note/></p></body>`,
			func(s string) string { return files{"content.xml": s}.zipped() }},
		{"a.pptx", `<p><r><rPr baseline="1"/><t>a</t></r><br/></p>`, slide},
		{"a.epub", `<p><metadata><title>t</title></metadata><manifest><item id="a" href="a"/></manifest><spine><itemref idref="a"/></spine></p>`, book},
		{"a.xlsx", "<row>" + inline("text") + `</row><row r="3"><c t="s"><v>0</v></c><c r="C3" s="1"><v>4.5</v></c></row>`,
			func(s string) string { return xlsx("<si><t>a_x0041_</t></si>", s) }},
	}
	options := []Options{{}, {Split: "sentence", Title: firstLine}, {Encoding: "shift_jis"}, {Split: "^a"}, {Split: "3", Quoted: "drop"}}
	for i, r := range readers {
		f.Add(uint8(i), uint8(i), r.seed)
	}
	f.Fuzz(func(t *testing.T, format, option uint8, content string) {
		r := readers[int(format)%len(readers)]
		if r.wrap != nil {
			content = r.wrap(content)
		}
		o := options[int(option)%len(options)]
		o.Include = []string{"*"}
		ids := map[string]bool{}
		for _, d := range readOne(t, r.name, content, o).docs {
			valid := !ids[d.ID] && d.Place.Line > 0 && utf8.ValidString(d.Text) && utf8.ValidString(d.Title) && utf8.ValidString(d.ID) &&
				(d.Heading == 0 || strings.TrimSpace(d.Text[:d.Heading]) == d.Title)
			for i, f := range d.Fields {
				valid = valid && fieldIndex(d.Fields, f.Name) == i && utf8.ValidString(f.Value)
			}
			if !valid {
				t.Fatalf("%#v", d)
			}
			ids[d.ID] = true
		}
	})
}

// The members of a compressed tar are read from a spool, and not from the file.
func TestCancellingWithinTar(t *testing.T) {
	var headers []*tar.Header
	for i := range 100 {
		headers = append(headers, &tar.Header{Name: fmt.Sprint(i, ".txt"), Uname: "tea"})
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	src, err := Source{Path: "a.tar"}.prepare()
	must(t, err)
	r := reader{ctx: ctx, source: src}
	err = r.readTar(input{Reader: strings.NewReader(tarred(t, headers...))})
	equal(t, "error", err, context.Canceled)
	equal(t, "documents", len(r.batch.Docs), 0)
}
