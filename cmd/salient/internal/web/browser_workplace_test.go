package web

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/salient-search/salient/cmd/salient/internal/library"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
)

// A workplace is a server with a library, as a double click starts it. It can be restarted.
type workplace struct {
	folder  string
	current atomic.Pointer[Server]
	// stalled, while it is set, holds up a save until its request is cancelled.
	stalled atomic.Bool
}

func newWorkplace(t *testing.T) *workplace {
	w := new(workplace)
	t.Cleanup(w.stop)
	return w
}

func (w *workplace) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	if w.stalled.Load() && strings.HasSuffix(r.URL.Path, "/save") {
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = io.WriteString(out, `{"done": 1, "total": 4}`+"\n")
		_ = http.NewResponseController(out).Flush()
		<-r.Context().Done()
		return
	}
	w.current.Load().ServeHTTP(out, r)
}

func (w *workplace) stop() {
	if old := w.current.Load(); old != nil {
		old.Close()
	}
}

// begin starts with an empty library.
func (w *workplace) begin(b *tab) {
	w.folder = b.t.TempDir()
	w.restart(b)
}

func (w *workplace) restart(b *tab) {
	b.do(chromedp.Navigate("about:blank"))
	w.stop()
	ix, _, err := index.Build(b.t.Context(), index.Change{Sources: []corpus.Source{library.SampleSource()}})
	check(b.t, err)
	s, err := New(b.t.Context(), Options{Index: ix, Sample: true, Token: token, Library: &library.Library{Folder: w.folder}})
	check(b.t, err)
	w.current.Store(s)
	b.open("/")
	b.loaded = false
	b.until(`document.querySelector(".drop")`)
}

// drop makes a folder of the given names and texts, and drops it on the page.
func (b *tab) drop(folder string, files map[string]string) {
	b.t.Helper()
	folder = filepath.Join(b.t.TempDir(), folder)
	check(b.t, os.Mkdir(folder, 0o700))
	for name, text := range files {
		check(b.t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	b.until(`document.querySelector(".drop")`)
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{folder}, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 200, Y: 200, Data: data})
		check(b.t, err)
	}
	b.until(`document.querySelector(".choices")`)
}

// set gives a control a value, as typing or choosing would.
func (b *tab) set(selector, value string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`const control = document.querySelector(%q); control.value = %q;
		for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }))`, selector, value))
}

// shortcut presses a letter that the page takes for itself. press would type it all the same.
func (b *tab) shortcut(key string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: key})
	check(b.t, err)
}

// saveAndOpen ends the start screen's choices, where they give nothing to report.
func (b *tab) saveAndOpen(want string) {
	b.t.Helper()
	b.click(".choices .primary")
	b.shows("#corpus", want)
	b.settle()
}

const (
	firstLetter  = "Dear Zoë 🌊, the harbour froze in the night.\r\nWe have tea for a week and rum for a month. Write soon.\n"
	secondLetter = "The thaw has come at last, and the packet brought no tea at all.\n"
)

func (w *workplace) starting(b *tab) {
	w.begin(b)
	b.gives("location.pathname", "/start")
	b.audit("the start screen")
	b.drop("letters", map[string]string{
		"1901_zoe.txt": firstLetter + "\nTom", "1902_ann.txt": "Un caf\xe9, <b>vite</b>.", "plan.xyz": "?",
	})
	b.shows("#preview .failed", "1902_ann.txt: not UTF-8")
	b.shows("#preview .omitted", "1 file of unknown type (letters/plan.xyz)")
	b.audit("the choices")
	b.set("#name-pattern", "{year}_{who}")
	b.set("#split", "paragraph")
	b.shows("#preview .facts", "year 1901who zoe")
	b.click(".choices .primary")
	b.shows("h1", "letters is saved")
	b.shows(".failed", "with “Encoding”, such as windows-1252")

	b.follow("button", "Read differently")
	b.gives(`document.querySelector("#name-pattern").value`, "{year}_{who}")
	b.set("#encoding", "windows-1252")
	b.set("#lang", "french")
	b.shows("#preview .snippet", "Un café, <b>vite</b>.")
	b.click(".choices .primary")
	b.shows(".heading p", "It has 3 documents")

	w.restart(b)
	b.shows(".shelf .facts", "3 documents")
	b.follow(".shelf button", "Add files")
	b.drop("tables", map[string]string{"log.csv": "ship,entry\nHope,Ice all round us and no wind\n"})
	b.shows("#text option", "Find it for me (entry)|entry|ship")
	b.set("#name-pattern", "")
	b.set("#split", "")
	b.set("#text", "ship")
	b.shows("#preview .snippet", "Hope")
	b.saveAndOpen("letters · 4 documents")
	b.follow("#sections a", "Search")
	b.focus(".query")
	b.press("vite")
	b.shows("#results", "year 1902")
	b.gives("location.search", "corpus=letters")
	b.shows(".command code", "-i saved:letters")

	b.click("#library")
	b.shows(".sample", "Try the sample")
	b.click(".sample button")
	b.shows("#corpus", "Sample · 21 documents")
	b.shows(".heading", "model-written")
	b.settle()
}

func (w *workplace) marking(b *tab) {
	w.begin(b)
	b.drop("post", map[string]string{"a.txt": firstLetter, "b.txt": secondLetter})
	b.saveAndOpen("post · 2 documents")

	// A selection is taken out to whole words. It follows an emoji and a Windows line end.
	b.open("/?corpus=post&view=document&doc=post/a.txt")
	b.run(`const passage = document.querySelector(".passage"); passage.replaceChildren(passage.textContent);
		const at = passage.textContent.indexOf("ea for a we");
		getSelection().setBaseAndExtent(passage.firstChild, at, passage.firstChild, at + 11)`)
	b.click("#mark-button.primary")
	b.gives(`"[" + document.querySelector("#mark-passage").value + "]"`, "[tea for a week]")
	b.audit("a new mark")
	b.press("stores\t<i>Short</i>\t" + kb.Enter)
	b.gives(`"[" + [...document.querySelectorAll(".kept")].map((e) => e.textContent).join("") + "]"`, "[tea for a week]")
	b.shows(".marking .note", "<i>Short</i>")

	// By keyboard, a hit is marked as its sentence.
	b.visit("corpus=post&view=kwic&q=packet")
	b.follow(".concordance a", "packet")
	b.shortcut("m")
	b.press("news" + kb.Enter)
	b.shows(".excerpt", strings.TrimSpace(secondLetter))
	b.visit("corpus=post&view=document&doc=post/a.txt")
	b.shortcut("m")
	b.press("winter" + kb.Enter)
	b.shows(".marking li", "winterThe whole document")
	b.audit("a marked document")

	b.visit("corpus=post&q=tea&where=tag%3Dwinter")
	b.shows("#results", "1 document matches")
	b.visit("corpus=post&view=terms&group-by=tag")
	b.shows(".cards h2", "stores; winter|news")

	// One letter is edited and the other replaced, and then a note is edited in a spreadsheet.
	w.restart(b)
	b.follow(".shelf button", "Add files")
	b.drop("post", map[string]string{"a.txt": "Monday.\n" + firstLetter, "b.txt": "Minutes of the parish council."})
	b.saveAndOpen("post · 2 documents")
	b.follow("#sections a", "Marks")
	b.shows(".lost blockquote", "The thaw has come")
	b.audit("the marks")
	b.follow(".marks button", "Edit")
	path := filepath.Join(w.folder, "post", "post.marks.csv")
	sheet, err := os.ReadFile(path)
	check(b.t, err)
	check(b.t, os.WriteFile(path, []byte(strings.Replace(string(sheet), "winter,,", "winter,From the sheet,", 1)), 0o600))
	b.press("food" + kb.Enter)
	b.shows(".marks .tag", "food|news|winter")
	b.shows(".marks .note", "<i>Short</i>|From the sheet")

	address, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector(".hand-over a").href`))
	check(b.t, err)
	handed := filepath.Join(b.t.TempDir(), "marks.html")
	check(b.t, os.WriteFile(handed, fetched(b, address), 0o600))
	b.follow(".marks h2 a", "a")
	b.shows("mark.here", "tea for a week")

	b.do(chromedp.Navigate("file://" + filepath.ToSlash(handed)))
	b.shows("article blockquote, article .prose bdi", "tea for a week|<i>Short</i>|The thaw")
	b.shows("article .facts", "lost")
	b.until(`document.scripts.length === 0 && performance.getEntriesByType("resource").length === 0`)
}

func fetched(b *tab, address string) []byte {
	address, _, _ = strings.Cut(address, "#")
	res, err := http.Get(address + "&token=" + token)
	check(b.t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	check(b.t, err)
	return body
}

// twoPages is a PDF with a word on each page. Readers rebuild the table of objects that it lacks.
const twoPages = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 200 200]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 5 0 R>> endobj
4 0 obj <</Type/Page/Parent 2 0 R/Contents 6 0 R>> endobj
5 0 obj <</Length 36>> stream
BT /F 12 Tf 20 100 Td (Calms.) Tj ET
endstream endobj
6 0 obj <</Length 36>> stream
BT /F 12 Tf 20 100 Td (Gales.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
`

func (w *workplace) citing(b *tab) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		b.t.Skip("pdftotext is not on the PATH")
	}
	w.begin(b)
	b.drop("logs", map[string]string{"log.pdf": twoPages, "film.srt": "1\n00:01:02,500 --> 00:01:04,000\nGales ahead!\n"})
	b.saveAndOpen("logs · 2 documents")
	w.restart(b)
	b.open("/?corpus=logs&q=gales")
	b.shows(".hits .cite", "at 01:02")
	b.shows(".hits a.cite", "page 2")
	b.visit("corpus=logs&view=kwic&q=gales")
	b.shows(".concordance .cite", "at 01:02|page 2")
	b.audit("lines with their places")
	b.follow(".concordance a", "log.pdf")
	b.shows(".reading a.cite", "page 2")
	address, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.querySelector("a.cite").href`))
	check(b.t, err)
	if !strings.HasSuffix(address, "#page=2") || string(fetched(b, address)) != twoPages {
		b.t.Errorf("%s is not the PDF at its page", address)
	}
	check(b.t, os.Remove(filepath.Join(w.folder, "logs", "files", "logs", "log.pdf")))
	if page := fetched(b, address); !strings.Contains(string(page), "The original is not there") {
		b.t.Errorf("with the PDF gone, the link gives %s", page)
	}
}

func (w *workplace) stopping(b *tab) {
	w.begin(b)
	b.resize(390, 800)
	b.drop("post", map[string]string{"a.txt": firstLetter})
	b.set("#name", "Winter post")
	b.until(`document.documentElement.scrollWidth <= innerWidth`)
	w.stalled.Store(true)
	b.click(".choices .primary")
	b.shows(".work", "25%")
	b.click(".work button")
	w.stalled.Store(false)
	b.shows("#preview .tally", "1 document from 1 file")
	b.saveAndOpen("Winter post · 1 document")

	w.restart(b)
	b.follow(".shelf button", "Delete")
	b.audit("the question before deleting")
	b.press(kb.Enter) // Cancel has the focus
	b.until(`!document.querySelector("dialog") && document.querySelector(".shelf")`)
	b.follow(".shelf button", "Delete")
	b.click("dialog .primary")
	b.shows("h1", "Start with your texts")
	if _, err := os.Stat(filepath.Join(w.folder, "Winter post")); err == nil {
		b.t.Error("the corpus's folder is still there")
	}
}
