package corpus

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// need skips a test if a program is not installed.
func need(t testing.TB, programs ...string) {
	t.Helper()
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			t.Skip(name, "is not installed")
		}
	}
}

// ownCache keeps a test's OCR out of the user's cache.
func ownCache(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
}

func dumped(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", "dump", name))
	must(t, err)
	return string(content)
}

// planted is a word that make_dump.py put in one document, and that document's
// id, and its title and fields as contents shows them.
type planted struct{ word, id, title, fields string }

const sender = " from=Zoë Brandt <zoe@example.org> to=Ann Lee <ann@example.org>, bob@example.org" +
	" cc=clerk@example.org date=2022-05-03T09:30:00 year=2022"

func (r result) find(t *testing.T, words []planted) {
	t.Helper()
	equal(t, "errors", r.errors, nil)
	for _, p := range words {
		var found []planted
		for _, d := range r.docs {
			if slices.Contains(strings.FieldsFunc(d.Text, func(r rune) bool { return !isWordRune(r) }), p.word) {
				fields := result{docs: []Document{{Fields: d.Fields}}}.contents()[0]
				found = append(found, planted{p.word, strings.TrimPrefix(d.ID, "dump/"), d.Title, fields})
			}
		}
		equal(t, p.word, found, []planted{p})
	}
}

func TestDump(t *testing.T) {
	const attached = " message=dump/letter.eml" + sender
	needingPrograms := []string{"*.{doc,xls,pdf,png}"}
	read(t, Source{Path: "testdata/dump", Options: Options{Tables: "whole", Ignore: needingPrograms}}).find(t, []planted{
		{"albatross", "pandoc.odt", "", ""},
		{"barnacle", "pandoc.docx", "", ""},
		{"cormorant", "pandoc.rtf", "", ""},
		{"dolphin", "writer.odt", "", ""},
		{"egret", "writer.rtf", "", ""},
		{"halibut", "book.epub", "Tides", " author=Ann Lee"},
		{"ibis", "slides.pptx", "", ""},
		{"jellyfish", "slides.pptx", "", ""},
		{"auk", "talk.odp", "", ""},
		{"kittiwake", "talk.odp", "", ""},
		{"mackerel", "ledger.ods", "", ""},
		{"narwhal", "notes.md", "Tides", " author=Ann Lee"},
		{"otter", "film.srt", "", ""},
		{"osprey", "film.vtt", "", ""},
		{"turtle", "alto.xml", "", ""},
		{"walrus", "page.hocr", "", ""},
		{"puffin", "letter.eml", "Café accounts", sender},
		{"quahog", "letter.eml", "Café accounts", sender},
		{"razorbill", "letter.eml/Bericht für Zoë.odt", "", attached},
		{"sardine", "letter.eml/costs.csv", "", attached},
		{"seahorse", "letter.eml/papers.zip/inner/note.txt", "", attached},
		{"starfish", "letter.eml/part-4.eml", "Forwarded", attached},
		{"Морж", "inbox.mbox:2", "Второе", sender},
		{"urchin", "maildir.tgz/Maildir/new/1651563000.M1P1.example", "New", sender},
		{"vole", "maildir.tgz/Maildir/.Sent/new/1651563000.M1P1.example", "Sent", sender},
		{"whelk", "box.tar/box/a.txt", "", ""},
		{"wrasse", "box.tar.gz/box/a.txt", "", ""},
		{"winkle", "box.tar.bz2/box/a.txt", "", ""},
		{"xiphias", "box.tar.xz/box/a.txt", "", ""},
		{"yellowfin", "box.tar.zst/box/a.txt", "", ""},
		{"zander", "outer.zip/inner.tar.xz/deep.txt", "", ""},
	})
}

func TestDumpThroughPrograms(t *testing.T) {
	need(t, "soffice", "pdftotext", "tesseract")
	ownCache(t)
	o := Options{Tables: "whole", OCR: "en", Include: []string{"*.{doc,xls,pdf,png}"}}
	r := read(t, Source{Path: "testdata/dump", Options: o})
	r.find(t, []planted{
		{"flounder", "writer.doc", "", ""},
		{"gannet", "writer.pdf", "", ""},
		{"limpet", "ledger.xls", "", ""},
		{"penguin", "scan.png", "", ""},
		{"salmon", "scan.pdf", "", ""},
	})
	mentions(t, r.contents(), report("flounder"), "The old harbour held a gannet on the 19th of May 1865, said Zoë and Иван.")
}

// report is the text that make_dump.py saves in every format.
func report(word string) string {
	return "Harbour report\n\nThe old harbour held a " + word + " on the 19th of May 1865, said Zoë and Иван.\n\nSee the ledger."
}

func TestOneTextInEveryFormat(t *testing.T) {
	for name, word := range map[string]string{
		"pandoc.odt": "albatross", "pandoc.docx": "barnacle", "pandoc.rtf": "cormorant", "writer.odt": "dolphin", "writer.rtf": "egret",
	} {
		d := readOne(t, name, dumped(t, name), Options{}).docs[0]
		equal(t, name, strings.ReplaceAll(d.Text, "\u00A0", ""), report(word)) // which pandoc puts after a note's number
	}
	book := readOne(t, "a.epub", dumped(t, "book.epub"), Options{}).contents()
	mentions(t, book, strings.TrimSuffix(report("halibut"), "See the ledger."), "See the ledger.\n\nSecond chapter\n\nThe end.")
	for _, name := range []string{"slides.pptx", "talk.odp"} {
		r := readOne(t, name, dumped(t, name), Options{Split: "paragraph"})
		pages := r.each(func(d Document) string { return strings.Repeat("*", d.Place.Page) + d.Text[:2] })
		equal(t, name, pages, []string{"*On", "*Fi", "**Tw", "**An", "**Me"})
	}
}

// A name that says nothing, or the wrong thing, must not change the text.
func TestFormatFromContent(t *testing.T) {
	for name, others := range map[string][]string{
		"pandoc.docx": {"x", "x.doc"}, "pandoc.odt": {"x"}, "writer.rtf": {"x", "x.doc"}, "book.epub": {"x"}, "slides.pptx": {"x", "x.ppt"},
		"inbox.mbox": {"Inbox", "mbox"}, "box.tar": {"x"}, "box.tar.xz": {"x", "x.TXZ"}, "box.tar.bz2": {"x.bz2", "x.tbz2"}, "outer.zip": {"x"},
	} {
		content := dumped(t, name)
		for _, other := range others {
			readOne(t, other, content, Options{Include: []string{"*"}}).want(t, readOne(t, name, content, Options{}).contents()...)
		}
	}
	readOne(t, "a.doc", "<html><p>tea", Options{}).want(t, "tea")
	readOne(t, "a.doc", "tea", Options{}).want(t, "tea")
	readOne(t, "a.xls", "n\ttext\n1\ttea\n", Options{}).want(t, "tea n=1")
	readOne(t, "memo", "From: Ann\nTo: Bob\n\ntea", Options{Include: []string{"*"}}).want(t, "From: Ann\nTo: Bob\n\ntea")
}

func TestMissingPrograms(t *testing.T) {
	if _, err := os.Stat("/Applications/LibreOffice.app"); err == nil {
		t.Skip("LibreOffice is found outside the PATH")
	}
	ownCache(t)
	t.Setenv("PATH", t.TempDir())
	r := read(t, Source{Path: "testdata/dump", Options: Options{Tables: "rows", OCR: "eng"}})
	equal(t, "files that failed", len(r.errors), 5)
	mentions(t, r.errors, "writer.doc: reading a .doc file needs soffice", "libreoffice-writer", "ledger.xls", "libreoffice-calc",
		"scan.png: reading a scan needs tesseract", "tesseract-ocr", "writer.pdf", "poppler-utils")
	mentions(t, r.contents(), "albatross")
}

func TestScansAreReadOnce(t *testing.T) {
	need(t, "tesseract")
	ownCache(t)
	const text = "The keeper saw a penguin near the old harbour.\n"
	scan := dumped(t, "scan.png")
	r := read(t, files{"a.png": scan, "a.txt": "tea"}.source(Options{}))
	equal(t, "without the option", r.skipped, []string{"1 being images: a.png"})
	mentions(t, readOne(t, "a.png", scan, Options{OCR: "eng+xyz"}).errors, "tesseract-ocr-xyz")
	mentions(t, readOne(t, "list.png", "testdata/dump/scan.png\n", Options{OCR: "eng"}).errors, "not an image")
	readOne(t, "a.png", scan, Options{OCR: "eng"}).want(t, text)

	t.Setenv("PATH", t.TempDir()) // so that Tesseract cannot run again
	archive := files{"1.png": scan, "2.txt": "tea", "3.png": scan, "4.png": "\x89PNG cut"}.zipped()
	r = readOne(t, "a.zip", archive, Options{OCR: "eng"})
	equal(t, "texts", r.contents(), []string{text, "tea", text})
	mentions(t, r.errors, "a.zip/4.png")
}

func TestSubtitlesKnowTheirTimes(t *testing.T) {
	for _, name := range []string{"film.srt", "film.vtt"} {
		d := readOne(t, name, dumped(t, name), Options{}).docs[0]
		for offset, want := range map[int]time.Duration{0: time.Second, 5: time.Second, 6: 62500 * time.Millisecond} {
			equal(t, name, Place{Offset: offset}.WithTime(d.Cues), Place{Offset: offset, Timed: true, Time: want})
		}
		part := readOne(t, name, dumped(t, name), Options{Split: "line"}).docs[1]
		equal(t, "a part's time", part.Place.WithTime(part.Cues).Time, 62500*time.Millisecond)
		equal(t, "a part's cues", len(part.Cues), cueSize)
	}
	equal(t, "other texts", Place{}.WithTime("").Timed, false)
}

// A picture that is linked to a server would tell its owner who reads the document.
func TestOldOfficeFileReachesNoServer(t *testing.T) {
	need(t, "soffice")
	requests := make(chan string, 100)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/read.png" {
			requests <- r.Method + " " + r.URL.Path + " by " + r.UserAgent()
		}
	}))
	files{"a.html": `<p>tea <img src="` + server.URL + `/made.png" width=50 height=50>`}.write(t)
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(absolute("profile"))
	must(t, exec.Command("soffice", profile, "--headless", "--convert-to", "doc:MS Word 97", "a.html").Run())
	saved, err := os.ReadFile("a.doc")
	must(t, err)
	// The LibreOffice that made the file asked for the picture too, and on a busy
	// computer its requests may be handled late. So the link now gets another name.
	doc := strings.NewReplacer("made.png", "read.png", inUTF16("made.png", false), inUTF16("read.png", false)).Replace(string(saved))
	mentions(t, []string{strings.ReplaceAll(doc, "\x00", "")}, server.URL+"/read.png")

	// In an archive the second file is converted with the profile that the first one left.
	readOne(t, "a.zip", files{"1.doc": doc, "2.doc": doc}.zipped(), Options{}).want(t, "tea ", "tea ")
	server.Close()
	close(requests)
	for request := range requests {
		t.Error(request)
	}
}
