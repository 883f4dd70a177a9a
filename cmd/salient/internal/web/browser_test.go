package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/salient-search/salient/corpus"
)

// A tab is a page of Chromium, on a server of the test's own.
type tab struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func TestInABrowser(t *testing.T) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1200, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	check(t, chromedp.Do(ctx))

	run := func(name string, server http.Handler, test func(*tab)) {
		t.Run(name, func(t *testing.T) {
			site := httptest.NewServer(server)
			defer site.Close()
			watching, stop := context.WithCancel(ctx)
			messages, done := chromedp.Console(watching), make(chan struct{})
			go func() {
				defer close(done)
				for m, err := range messages {
					// The browser logs each refusal, and one test asks for one.
					if err == nil && !strings.Contains(m.URL, "nosuch") {
						t.Errorf("console: %s %s (%s)", m.Type, m.Text, m.URL)
					}
				}
			}()
			defer func() { stop(); <-done }()
			test(&tab{t, ctx, site.URL})
		})
	}
	plain := start(t, stored(t, fruit()))
	run("search, read, set and download", plain, exploring)
	run("every view", plain, everyView)
	run("playground", plain, playing)
	run("slow answers", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/search" && r.URL.Query().Get("q") == "apple" {
			<-r.Context().Done()
			return
		}
		plain.ServeHTTP(w, r)
	}), overtaking)
	run("markup", start(t, stored(t, append(fruit(),
		corpus.Document{ID: markup, Title: markup, Text: "Markup " + markup + " banana.", Fields: []corpus.Field{{Name: "<b>", Value: markup}}},
		corpus.Document{ID: "other", Text: "date", Fields: []corpus.Field{{Name: "<b>", Value: "<i>"}}}))), showingMarkup)
	run("long text", start(t, stored(t, append(fruit(),
		corpus.Document{ID: "novel", Text: strings.Repeat("It was a long day.\n", 50_000) + "A zebra came.\n" + strings.Repeat("And so on.\n", 5000)}))), readingALongText)
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.base + path))
	b.until(`document.querySelector("[aria-busy=false]")`)
}

func (b *tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }
func (b *tab) press(keys string)     { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }
func (b *tab) focus(selector string) { b.t.Helper(); b.do(chromedp.Focus(chromedp.CSS(selector))) }

// eventually waits for a test to give the wanted result.
func (b *tab) eventually(what, want string, get func() string) {
	b.t.Helper()
	for end := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if got := get(); strings.Contains(got, want) {
			return
		} else if time.Now().After(end) {
			b.t.Fatalf("%s is %.500q, want it to hold %q", what, got, want)
		}
	}
}

func (b *tab) gives(script, want string) {
	b.t.Helper()
	b.eventually(script, want, func() string {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
		if err != nil {
			return "an error"
		}
		return got
	})
}

func (b *tab) until(condition string) { b.t.Helper(); b.gives("String(!!("+condition+"))", "true") }

// shows waits until the texts of the chosen elements, joined by |, hold want.
func (b *tab) shows(selector, want string) {
	b.t.Helper()
	b.gives(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("|")`, selector), want)
}

func exploring(b *tab) {
	b.open("/")
	b.press("cherry date")
	b.shows(".hits summary", "score 0.661|score 0.247")
	b.shows(".hits mark", "cherry|cherry|date|cherry")
	b.press("\t" + kb.ArrowRight)
	b.shows(".hits summary", "score 0.909|score 0.478")
	b.shows(".command code", "salient search 'cherry date'")
	b.click(".hits summary")
	b.shows(".hits details[open] td", "cherry|2|2")

	b.focus(".hits h2 a")
	b.press(kb.Enter)
	b.shows(".passage", "banana cherry cherry date")
	b.shows(".margin td", "date×|0.275|1|cherry×|0.203|2")
	b.shows(".neighbours div", "d20.80")

	b.click("#settings-button")
	b.press("sc") // the preset has the focus
	b.gives("location.search", "like=sklearn")
	b.shows(".margin td", "cherry×|0.7")
	b.press(kb.Escape)
	b.focus(".margin .exclude")
	b.press(kb.Enter)
	b.shows(".chip", "without cherry")
	b.shows(".margin .excludable", "date×|banana×")
	b.until(`(history.back(), true)`)
	b.shows(".margin .excludable", "cherry×|date×|banana×")

	b.click(".margin a.term")
	b.shows(".tally", "3 occurrences of cherry in 2 documents")
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	check(b.t, err)
	b.click(".downloads a")
	b.eventually("the download", "doc,line,offset,left,match,right,year\nd2,1,7,banana,cherry,,1902\n", func() string {
		data, _ := os.ReadFile(filepath.Join(folder, "kwic-cherry.csv")) // it is not there at first
		return string(data)
	})
}

func everyView(b *tab) {
	for _, c := range [][3]string{
		{"q=quince", ".state", "No document matches"},
		{"q=banana&where=year%3D1901", ".tally", "1 hit"},
		{"view=collocates&q=date", "td", "cherry×|2"},
		{"view=trend&q=cherry", "td", "1902|3|6"},
		{"view=terms&group-by=year", ".cards h2", "1901|1902"},
		{"view=cloud", "svg a text", "apple"},
		{"view=vocab", "td", "banana×|3|3"},
		{"view=heatmap", "td", "d2|d3|0.795"},
		{"view=compare", ".state a", "year from 1902"},
		{"view=compare&doc=d1&against=doc%3Dd3", "svg a text", "apple"},
		{"view=duplicates", ".state", "No two documents"},
		{"view=about", "blockquote", "Computed with salient"},
		{"view=document&doc=nosuch", ".error", "nosuch"},
	} {
		b.open("/?" + c[0])
		b.shows("#results "+c[1], c[2])
	}
}

// overtaking has a server that never answers the first query.
func overtaking(b *tab) {
	b.open("/")
	b.press("apple")
	b.until(`location.search === "?q=apple" && document.querySelector("[aria-busy=true]")`)
	b.press(" date")
	b.shows(".tally", "2 hits")
	b.until(`(history.back(), true)`)
	b.until(`document.querySelector(".welcome") && document.querySelector(".query").value === ""`)
}

const markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`

func showingMarkup(b *tab) {
	doc := url.QueryEscape(markup)
	for _, c := range [][2]string{
		{"", ".shelf"}, {"q=markup", ".hits h2"}, {"q=markup", ".snippet"}, {"view=document&doc=" + doc, "h1"}, {"view=document&doc=" + doc, ".passage"},
		{"view=kwic&q=markup", ".after"}, {"view=terms", ".cards h2"}, {"view=heatmap", "svg"}, {"view=cloud&doc=" + doc, ".command"},
	} {
		b.open("/?" + c[0])
		b.shows("#results "+c[1], markup[:40])
		b.until(`!document.querySelector("body :is(img, script, b, i)")`)
	}
}

func readingALongText(b *tab) {
	b.open("/?view=kwic&q=zebra")
	b.click(".concordance a")
	b.shows("mark.here", "zebra")
	b.until(`Math.abs(document.querySelector(".here").getBoundingClientRect().top - innerHeight / 2) < 50`)
	b.until(`document.querySelector(".passage").textContent.length < 30000`)
	b.focus("article .pager:last-child button")
	b.press(kb.Enter)
	b.until(`document.querySelector(".passage").textContent.length > 40000`)
}

func playing(b *tab) {
	b.open("/playground")
	b.shows("#words s", "The|over|the|over|the|A|over|the")
	b.shows("#terms .method", "8 terms")
	b.shows("#cosines tbody td", "1.00|0.41|1.00|0.41|1.00|0.41|1.00|0.41|1.00")
	b.shows(".remark", "D1 and D3 are identical")
	b.press(" ")
	b.shows("#terms thead th", "brown|dog|fox|jump|jumps|lazy|never|quick")
	b.shows("#terms .d2 td", "0|0.00|0|1.10|0|0.00|1.10|0")
	b.shows("#terms tfoot td", "2|3|2|1|2|3|1|2|0.41|0.00")
	b.shows("#cosines tbody td", "1.00|0.00|1.00")

	b.focus("[name=stop]")
	b.press(kb.End + strings.Repeat(kb.Backspace, len("the, a, over")))
	b.shows("#terms .method", "11 terms")
	b.press(kb.Escape + "p")
	b.until(`document.documentElement.matches(".presenting")`)
	b.press("?")
	b.shows("dialog[open] h2", "Keys")
	b.press("g")
	b.shows("dialog[open] h2", "guide")
	b.click(`#guide a[href$="bites"]`)
	b.shows(".remark", "D1 and D2 are identical")

	b.open("/playground?example=house&mode=tfidf")
	b.shows(".weightless", "house")
	b.open("/playground?d1=tea+rum&d2=tea+gin+rum&d3=gin+ale&stop=ale")
	b.shows(".remark", "The most similar pair is D1 and D2 (0.816). The least similar pair is D1 and D3 (0).")
}
