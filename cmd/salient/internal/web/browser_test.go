package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a page of Chromium, on a server of the test's own.
type tab struct {
	t    *testing.T
	ctx  context.Context
	base string
	// loaded says that the explorer is open.
	loaded bool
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

	for _, c := range browserCases(t) {
		t.Run(c.name, func(t *testing.T) {
			site := httptest.NewServer(c.server)
			defer site.Close()
			defer watchConsole(ctx, t)()
			b := &tab{t: t, ctx: ctx, base: site.URL}
			b.resize(1200, 900)
			c.test(b)
		})
	}
}

// A browserCase is a test that drives the one browser.
type browserCase struct {
	name   string
	server http.Handler
	test   func(*tab)
}

func browserCases(t *testing.T) []browserCase {
	plain, talks := start(t, stored(t, fruit())), start(t, stored(t, speeches()))
	long := start(t, stored(t, append(fruit(), novel())))
	home := newWorkplace(t)
	return []browserCase{
		{"from a folder to a saved corpus", home, home.starting},
		{"marking and handing over", home, home.marking},
		{"citing", home, home.citing},
		{"stopping and deleting", home, home.stopping},
		{"search, read, set and download", plain, exploring},
		{"every view", talks, everyView},
		{"accessibility", talks, accessibility},
		{"slow answers", stalling(plain), overtaking},
		{"markup", start(t, stored(t, withMarkup())), showingMarkup},
		{"token", plain, unlocking},
		{"passages", talks, openingPassages},
		{"places", long, keepingThePlace},
		{"notes", long, showingNotes},
		{"these documents", talks, followingTerms},
		{"excluding", talks, excluding},
		{"paging and saving", start(t, stored(t, letters())), paging},
		{"choices and advice", talks, takingAdvice},
		{"meaning", startWithModel(t), searchingByMeaning},
		{"phone", talks, onAPhone},
		{"playground", plain, playing},
		{"playground in other scripts", plain, playingInOtherScripts},
		{"playground on a projector and a phone", plain, presenting},
	}
}

// watchConsole fails the test for anything that the page logs, until stop is called.
func watchConsole(ctx context.Context, t *testing.T) (stop func()) {
	watching, cancel := context.WithCancel(ctx)
	messages, done := chromedp.Console(watching), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			// The browser logs each refusal, and some tests ask for one.
			if err == nil && !strings.Contains(m.URL, "nosuch") {
				t.Errorf("console: %s %s (%s)", m.Type, m.Text, m.URL)
			}
		}
	}()
	return func() { cancel(); <-done }
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, time.Minute)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

// open goes to an address with the token, and waits for the view.
func (b *tab) open(path string) {
	b.t.Helper()
	address, err := url.Parse(b.base + path)
	check(b.t, err)
	address.RawQuery += "&token=" + token
	b.do(chromedp.Navigate(address.String()))
	b.loaded = address.Path == "/"
	b.settle()
}

// visit goes to a view as a link would. It is much quicker than open, which loads the page anew.
func (b *tab) visit(query string) {
	b.t.Helper()
	if !b.loaded {
		b.open("/?" + query)
		return
	}
	b.run(fmt.Sprintf(`const link = document.body.appendChild(document.createElement("a"));
		link.href = %q; link.click(); link.remove()`, "/?"+query))
	b.settle()
}

// settle waits until nothing is being fetched.
func (b *tab) settle() {
	b.t.Helper()
	b.until(`document.querySelector("[aria-busy]") && !document.querySelector("[aria-busy=true]")`)
}

func (b *tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }
func (b *tab) press(keys string)     { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }
func (b *tab) focus(selector string) { b.t.Helper(); b.do(chromedp.Focus(chromedp.CSS(selector))) }

// run runs a script once.
func (b *tab) run(script string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{"+script+"}; true"))
	check(b.t, err)
}

// follow uses, from the keyboard, the first of the chosen elements whose text holds some words.
func (b *tab) follow(selector, words string) {
	b.t.Helper()
	find := fmt.Sprintf(`[...document.querySelectorAll(%q)].find((e) => e.textContent.includes(%q))`, selector, words)
	b.until(find)
	b.run(find + ".focus()")
	b.press(kb.Enter)
	b.settle()
}

// choose picks the option of a list that has some text.
func (b *tab) choose(selector, text string) {
	b.t.Helper()
	b.run(fmt.Sprintf(`const list = document.querySelector(%q);
		list.value = [...list.options].find((option) => option.text === %q).value;
		list.dispatchEvent(new Event("change"))`, selector, text))
	b.settle()
}

// back goes back, and waits for the view.
func (b *tab) back() {
	b.t.Helper()
	b.run(`window.leaving = location.href; history.back()`)
	b.until(`location.href !== window.leaving`)
	b.settle()
}

func (b *tab) resize(width, height int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
}

// seesThePassage waits until the passage that was asked for is on the screen.
func (b *tab) seesThePassage() {
	b.t.Helper()
	b.until(`(({ top }) => top > 0 && top < innerHeight)(document.querySelector(".here").getBoundingClientRect())`)
}

// saved returns the file that the first download after a label gives.
func (b *tab) saved(label string) string {
	b.t.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll(".downloads")]
		.find((row) => row.textContent.includes(%q)).querySelector("a").href`, label)
	address, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
	check(b.t, err)
	res, err := http.Get(address + "&token=" + token)
	check(b.t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	check(b.t, err)
	return string(body)
}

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
			return "an error: " + err.Error()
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
