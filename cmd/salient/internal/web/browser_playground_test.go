package web

import (
	"net/url"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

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
	b.until(`document.documentElement.matches(".presenting")`)

	b.open("/playground?example=house&mode=tfidf")
	b.shows(".weightless", "house")
	b.open("/playground?d1=tea+rum&d2=tea+gin+rum&d3=gin+ale&stop=ale")
	b.shows(".remark", "The most similar pair is D1 and D2 (0.82). The least similar pair is D1 and D3 (0.00).")
}

// playingInOtherScripts has no token, as a pupil has none.
func playingInOtherScripts(b *tab) {
	open := func(query string) {
		b.do(chromedp.Navigate(b.base + "/playground?" + query))
		b.settle()
	}
	open("d1=Te+quiero.&d2=Quiero+té.&d3=Bebo+té.&stop=te")
	b.shows("#cosines tbody td", "1.00|0.71|0.00|0.71|1.00|0.50")
	open("d1=" + url.QueryEscape("हिन्दी भाषा İstanbul") + "&d2=" + url.QueryEscape("cafe\u0301 café") + "&d3=北京大学")
	b.shows(".bag.d1 .word", "हिन्दी|भाषा|istanbul")
	b.shows(".bag.d3 .word", "北京|京大|大学")
	b.shows("#terms .method", "7 terms")

	b.run(`const field = document.querySelector("[name=d1]");
		field.value = "tea ".repeat(1750);
		field.dispatchEvent(new Event("input"))`)
	b.shows(".error", "D1 has 7,000 characters, and the playground takes 2,000")
	b.until(`document.querySelector("[name=d1]").maxLength < 0`)
}

func presenting(b *tab) {
	b.resize(1920, 950)
	for _, example := range []string{"fox", "bites", "house"} {
		b.open("/playground?present=true&mode=tfidf&example=" + example)
		b.until(`document.documentElement.scrollHeight <= innerHeight`)
		b.until(`parseFloat(getComputedStyle(document.documentElement).fontSize) >= 24`)
	}

	b.resize(390, 800)
	b.open("/playground")
	b.until(`!document.querySelector(".sideways").hidden`)
	b.run(`document.querySelector(".scroll").scrollLeft = 60; scrollTo(0, 200)`)
	// The driver's own Space scrolls even when the page has claimed the key, as a keyboard's does not.
	b.until(`!document.body.dispatchEvent(new KeyboardEvent("keydown", { key: " ", bubbles: true, cancelable: true }))`)
	b.shows("#terms tfoot", "idf")
	b.gives(`document.querySelector(".scroll").scrollLeft + " " + scrollY`, "60 200")
}
