package web

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func exploring(b *tab) {
	b.open("/")
	b.press("cherry date" + kb.Enter)
	b.shows(".hits summary", "score 0.661|score 0.247")
	b.shows(".hits mark", "cherry|cherry|date|cherry")
	b.follow("#controls summary", "Method")
	b.press("\t" + kb.ArrowRight)
	b.shows(".hits summary", "score 0.909|score 0.478")
	b.shows(".command code", "salient search 'cherry date'")
	b.click(".hits summary")
	b.shows(".hits details[open] td", "cherry|2|4|2")
	b.shows(".hits details[open] .method", "N = 3, mean length = 3.0")

	b.follow(".hits h2 a", "d3")
	b.shows(".passage", "banana cherry cherry date")
	b.shows(".margin td", "date×|0.275|1|cherry×|0.203|2")
	b.shows(".neighbours div", "d20.")

	b.click("#settings-button")
	b.press("sc") // the preset has the focus
	b.gives("location.search", "like=sklearn")
	b.shows(".margin td", "cherry×|0.7")
	b.press(kb.Escape)
	b.follow(".margin .exclude", "×")
	b.shows(".chip", "without cherry")
	b.shows(".margin .excludable", "date×|banana×")
	b.back()
	b.shows(".margin .excludable", "cherry×|date×|banana×")

	b.follow(".margin a.term", "cherry")
	b.follow(".narrowed a", "Widen")
	b.shows(".tally", "3 occurrences of cherry in 2 documents")
	folder := b.t.TempDir()
	behaviour := browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, behaviour)
	check(b.t, err)
	b.click(".hand-over a")
	b.eventually("the file to hand over", "salient kwic cherry", func() string {
		data, _ := os.ReadFile(filepath.Join(folder, "kwic-cherry.html"))
		return string(data)
	})
	b.click(".downloads a")
	b.eventually("the download", "\ufeffdoc,line,offset,left,match,right,year\nd2,1,7,banana,cherry,,1902\n", func() string {
		data, _ := os.ReadFile(filepath.Join(folder, "kwic-cherry.csv")) // it is not there at first
		return string(data)
	})
}

// views has an address for each view of the speeches, and something that it has to show.
var views = []struct{ query, selector, want string }{
	{"", ".sizes a", "12 documents|"},
	{"view=documents&in=party%3Dr", ".tally", "6 documents"},
	{"view=vocab", "td", "rest×|1,440|12"},
	{"view=about", "blockquote", "Computed with salient"},
	{"view=search", "dd", "any ending"},
	{"q=tariff&where=year%3D1900", ".tally", "1 document matches"},
	{"q=quince", ".state", "No document matches"},
	{"view=document&doc=s1920&q=peace&match=1", "mark.here", "peace"},
	{"view=document&doc=nosuch", ".error", "nosuch"},
	{"view=kwic&q=peace", ".tally", "2 occurrences"},
	{"view=collocates&q=tariff", "td", "guards×|"},
	{"view=trend&q=tariff", "td", "1900|2|"},
	{"view=trend&q=freedom&lines=party&smooth=3", "td", "1900|r|10|"},
	{"view=collocates&q=tariff&against=terrorists", "svg a text", "guards"},
	{"view=tally&q=%22guards+the+*%22", "td", "guards the farm|12|6"},
	{"view=dispersion&q=tariff|ships", "svg a title", "ships in s1905"},
	{"view=terms&group-by=party", ".cards h2", "r|d"},
	{"view=cloud", "svg a text", "tariff"},
	{"view=compare", ".state a", "year from 1930"},
	{"view=compare&doc=s1900&against=doc%3Ds1905", "svg a text", "freedom"},
	{"view=heatmap", "td", "s1900|s1930|1.0"},
	{"view=topics&topics=2", ".topics h2", "Topic 2"},
	{"view=topics&topics=2&by=year", "svg a", "Topic 1"},
	{"view=topics&topics=2&topic=2", ".hits", "of this stretch"},
	{"view=style", "svg a text", "1900"},
	{"view=style&by=party&doc=s1900", ".hits h2", "r|d"},
	{"view=reuse&across=party", ".pair blockquote", "year of work"},
	{"view=marks", ".state", "Nothing is marked yet"},
	{"view=duplicates", ".copies", "the same text"},
}

func everyView(b *tab) {
	for _, v := range views {
		b.visit(v.query)
		b.shows("#results "+v.selector, v.want)
		b.run(`window.saves = null; Promise.all([...document.querySelectorAll("a[download]")].map(
			async ({ href }) => ((await fetch(href)).ok ? "" : href))).then((failed) => { window.saves = failed.join("") + "." })`)
		b.gives(`"failed: " + window.saves`, "failed: .")
	}
}

// accessibility runs axe-core on every view, light and dark, with all that can be opened open.
func accessibility(b *tab) {
	if os.Getenv("SALIENT_AXE") == "" {
		b.t.Skip("SALIENT_AXE does not name axe-core's axe.min.js")
	}
	b.open("/playground?mode=tfidf")
	b.audit("the playground")

	b.open("/")
	for _, v := range views {
		b.visit(v.query)
		b.audit("?" + v.query)
	}
	b.visit("view=search&where=party%3Dr")
	b.click("#settings-button")
	b.audit("the settings")
}

// audit runs axe-core, if there is one, on the page as it stands.
func (b *tab) audit(name string) {
	if os.Getenv("SALIENT_AXE") == "" {
		return
	}
	axe, err := os.ReadFile(os.Getenv("SALIENT_AXE"))
	check(b.t, err)
	loaded, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`"axe" in window`))
	check(b.t, err)
	if !loaded {
		b.run(string(axe))
	}
	scheme := func(name string) {
		features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		check(b.t, err)
	}
	audit := func(path, options string) {
		b.run(`window.faults = null; axe.run(` + options + `).then(({ violations }) => {
			const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
			window.faults = serious.map(({ id, nodes }) => id + ": " + nodes[0].html).join("\n");
		})`)
		b.until(`window.faults !== null`)
		faults, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`window.faults`))
		if err != nil || faults != "" {
			b.t.Errorf("%s: %v %s", path, err, faults)
		}
	}
	b.run(`for (const fold of document.querySelectorAll("main details")) fold.open = true`)
	b.settle()
	scheme("dark")
	audit(name+" in the dark", `{ runOnly: ["color-contrast"] }`)
	scheme("light")
	audit(name, "")
}

// stalling never answers a search for apple.
func stalling(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/search" && r.URL.Query().Get("q") == "apple" {
			<-r.Context().Done()
			return
		}
		server.ServeHTTP(w, r)
	})
}

func overtaking(b *tab) {
	b.visit("view=search")
	b.press("apple")
	b.until(`location.search.endsWith("q=apple") && document.querySelector("[aria-busy=true]")`)
	b.until(`getComputedStyle(document.querySelector("#stop")).visibility === "visible"`)
	b.click("#stop")
	b.shows(".state h2", "Stopped")
	b.focus(".query")
	b.press(kb.End + " date")
	b.shows(".tally", "2 documents match")
	b.back()
	b.until(`document.querySelector(".syntax") && document.querySelector(".query").value === ""`)
}

func showingMarkup(b *tab) {
	doc := url.QueryEscape(markup)
	for _, c := range [][2]string{
		{"view=documents", ".hits"}, {"q=markup", ".hits h2"}, {"q=markup", ".snippet"},
		{"view=document&doc=" + doc, "h1"}, {"view=document&doc=" + doc, ".passage"},
		{"view=kwic&q=markup&doc=" + doc, ".after"}, {"view=terms", ".cards h2"}, {"view=heatmap", "svg"},
		{"view=cloud&doc=" + doc, ".command"},
	} {
		b.visit(c[0])
		b.shows("#results "+c[1], markup[:40])
		b.until(`!document.querySelector("body :is(img, script, i), #results b:not(.reading b)")`)
	}
}

func unlocking(b *tab) {
	b.do(chromedp.Navigate(b.base + "/?q=cherry&nosuch"))
	b.shows("h1", "need a token")
	b.focus("input")
	b.press("http://127.0.0.1:1/?token=" + token + kb.Enter)
	b.shows(".tally", "2 documents match")
	b.until(`!location.search.includes("token")`)
}

func onAPhone(b *tab) {
	b.resize(390, 800)
	for _, v := range views {
		b.visit(v.query)
		b.until(`document.documentElement.scrollWidth <= innerWidth`)
		b.until(`[...document.querySelectorAll("svg text")].every(
			(text) => text.getAttribute("font-size") * text.getScreenCTM().inverse().a ** -1 >= 8.5 || text.hasAttribute("transform"))`)
	}
}
