package corpus

import (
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
		"__MACOSX/._a.txt": "", "t.csv": "text\nrow", "in.zip": "", "w/": "",
	}.zipped()
	files{"d/a.zip": archive}.write(t)
	r := read(t, Source{Path: "d"})
	equal(t, "ids", r.ids(), []string{"d/a.zip/2.txt.gz", "d/a.zip/10.txt", "d/a.zip/up.txt", "d/a.zip/w/café.docx"})
	equal(t, "texts", r.contents(), []string{"two", "ten", "up", "word"})
	equal(t, "fields", r.docs[3].Fields, []Field{{"file", "café.docx"}, {"folder", "d/a.zip/w"}})
	mentions(t, r.errors, "d/a.zip/bad.txt: not UTF-8")
	mentions(t, r.skipped, "1 hidden", "1 holding tables", "1 being archives inside")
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
		"a.tar.gz":     {whole, "unpack it"},
	} {
		r := readOne(t, name, c[0], Options{Include: []string{"*"}})
		mentions(t, r.errors, name, c[1])
		equal(t, "documents", len(r.docs), 0)
	}
}

func TestGzipExpansion(t *testing.T) {
	r := reader{expanded: freeExpansion - 10}
	in, err := r.decompress(input{Reader: strings.NewReader(gzipped("more than ten bytes"))}, compressionOf("gz"))
	must(t, err)
	_, err = in.all()
	equal(t, "error", err, errExpansion)
}

// FuzzRead checks that no content makes a reader panic or break a promise.
func FuzzRead(f *testing.F) {
	wrappers := []struct {
		name string
		wrap func(string) string
	}{
		{"a.txt", nil}, {"a.csv", nil}, {"a.tsv", nil}, {"a.json", nil}, {"a.html", nil}, {"a.xml", nil}, {"a.zip", nil},
		{"a.docx", func(s string) string { return docx(s, "") }},
		{"a.xlsx", func(s string) string { return xlsx("<si><t>a_x0041_</t></si>", s) }},
	}
	for i, seed := range []string{
		"\uFEFFOne. Two\r\n", "T\n\nid,text\n1,\"a\"\"\nb\"\n", "a\tb\n\"c\td", `[{"text":"\u00e9","a":{"b":[1,{}]}},{"c":2}]`, "<title>t</title><p>a<td>b",
		`<TEI><p>a<lb break="no"/><choice><sic>b</sic></choice></p></TEI>`, files{"a.txt": "a"}.zipped(), "<w:p><w:t>a</w:t><w:br/></w:p>",
		"<row>" + inline("text") + `</row><row r="3"><c t="s"><v>0</v></c><c r="C3" s="1"><v>4.5</v></c></row>`,
	} {
		f.Add(uint8(i), uint8(i), seed)
	}
	options := []Options{{}, {Split: "sentence", Title: firstLine}, {Encoding: "shift_jis"}, {Split: "^a"}}
	f.Fuzz(func(t *testing.T, format, option uint8, content string) {
		w := wrappers[int(format)%len(wrappers)]
		if w.wrap != nil {
			content = w.wrap(content)
		}
		ids := map[string]bool{}
		for _, d := range readOne(t, w.name, content, options[int(option)%len(options)]).docs {
			valid := !ids[d.ID] && d.Place.Line > 0 && utf8.ValidString(d.Text) && utf8.ValidString(d.Title) && utf8.ValidString(d.ID) &&
				(d.Heading == 0 || strings.TrimSpace(d.Text[:d.Heading]) == d.Title)
			for i, f := range d.Fields {
				valid = valid && fieldIndex(d.Fields, f.Name) == i && utf8.ValidString(f.Value)
			}
			if ids[d.ID] = true; !valid {
				t.Fatalf("%#v", d)
			}
		}
	})
}
