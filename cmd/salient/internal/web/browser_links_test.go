package web

import (
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func openingPassages(b *tab) {
	for _, grouping := range []string{"", "&group-by=party"} {
		b.visit(`q="league+of+nations"+peace` + grouping)
		b.follow(".hits h2 a", "")
		b.shows("h1", "s1920")
		b.gives(`document.querySelector(".here").textContent`, "League of Nations")
		b.seesThePassage()
		b.shows(".passage mark:not(.here)", "League of Nations|peace|Peace")
		b.until(`document.querySelectorAll(".passage mark:not(.here)").length === 3`)
		b.follow(".stepper a", "↑")
		b.shows(".stepper", "Match 3 of 3")
		b.seesThePassage()
		b.press(kb.Enter) // the focus has stayed
		b.shows(".stepper", "Match 2 of 3")
		b.back()
		b.shows(".tally", "1 ")
	}

	b.visit("view=document&doc=s1920")
	b.follow(".margin blockquote a", "Zebras")
	b.shows(".here", "“Zebras graze where quaggas grazed,” said the keeper.")
	b.seesThePassage()

	for _, c := range [][3]string{
		{"view=topics&topics=2&topic=1&group-by=party", ".hits h2 a", ".hits .snippet"},
		{"view=reuse", ".pair h2 a", ".pair blockquote"},
	} {
		b.visit(c[0])
		b.run(`window.quoted = document.querySelector("` + c[2] + `").textContent.replace(/[\s…]/g, "")`)
		b.follow(c[1], "")
		b.until(`document.querySelector(".here").textContent.replace(/\s/g, "") === window.quoted`)
	}

	b.visit("view=kwic&q=League+of+Nations&group-by=party")
	b.follow(".concordance a", "")
	b.shows("h1, .here", "s1920|League of Nations")
}

func keepingThePlace(b *tab) {
	b.visit("view=document&doc=novel")
	b.choose(".reading select", "Chapter 32")
	b.shows(".here", "Chapter 32")
	b.until(`document.querySelector(".passage").textContent.length < 30000`)
	b.follow("article .pager a", "Read on")
	b.shows(".passage", "Chapter 33")
	b.run(`scrollTo(0, 3000)`)
	b.until(`history.state?.scroll === 3000`)
	b.do(chromedp.Reload())
	b.shows(".passage", "Chapter 33")
	b.until(`scrollY === 3000`)
	b.follow(".margin a.term", "long")
	b.shows(".tally", "40,000 occurrences")
	b.back()
	b.shows(".passage", "Chapter 33")
	b.until(`scrollY === 3000`)

	b.visit("view=kwic&q=zebra")
	b.follow(".concordance li:nth-child(30) a", "")
	b.shows(".stepper", "Match 30 of 40")
	b.seesThePassage()
	b.back()
	b.press("\t")
	b.until(`document.activeElement.matches(".concordance li:nth-child(31) a")`)
}

// followingTerms checks that the lines behind a figure are as many as it says.
func followingTerms(b *tab) {
	for _, c := range []struct{ view, link, words, want string }{
		{"view=document&doc=s1900", ".margin a.term", "tariff", "2 occurrences of tariff in 1 document"},
		{"view=document&doc=s1900&ungrouped=true&group-by=party", ".passage a", "tariff", "2 occurrences of tariff"},
		{"view=terms&group-by=who&idf=none", ".cards section:nth-child(2) a.term", "tariff", "8 occurrences of tariff"},
		{"view=compare&target=party%3Dr&against=party%3Dd", "svg a", "freedom", "66 occurrences of freedom in 6"},
		{"view=compare&target=party%3Dd", "svg a", "freedom", "66 occurrences of freedom in 6"},
		{"view=compare&target=not+party%3Dr", "svg a", "freedom", "66 occurrences of freedom in 6"},
		{"view=compare&target-matching=ships", "svg a", "freedom", "66 occurrences of freedom in 6"},
		{"view=compare&doc=s19?5", "svg a", "freedom", "66 occurrences of freedom in 6"},
		{"view=compare&doc=d&group-by=party", "svg a", "freedom", "66 occurrences of freedom in 1 group"},
		{"view=collocates&q=tariff&window=2", "a.term", "cause", "12 occurrences of tariff in 6 documents, with cause"},
		{"view=trend&q=tariff&step=decade", "svg a", "1910", "6 occurrences of tariff in 1 document"},
		{"view=trend&q=freedom&step=decade&lines=party", `svg a:has([data-term=d])`, "1900", "2 occurrences of freedom in 1 d"},
		{"view=collocates&q=tariff&against=terrorists&window=0,1", "svg a", "fled", "12 occurrences of terrorists"},
		{"view=dispersion&q=tariff|ships", `svg a:has([data-doc=s1905])`, "", "2 occurrences of "},
		{"view=trend&q=tariff&by=who", "svg a", "Adams, John", "4 occurrences of tariff in 2 documents"},
	} {
		b.visit(c.view)
		b.follow(c.link, c.words)
		b.shows(".tally", c.want)
		b.follow(".narrowed a", "Widen")
		b.until(`!document.querySelector(".narrowed") && document.querySelector(".concordance")`)
	}

	// No address names the documents that fail one of two conditions, so only the target's counts are links.
	b.visit("view=compare&target=party%3Dd&target=year%3E1900")
	b.until(`document.querySelector("tbody td:nth-child(2) a") && !document.querySelector("tbody td:nth-child(3) a")`)

	b.visit("view=heatmap&group-by=who")
	b.follow(`svg a:has([data-doc="Adams, John"]:not([data-other]))`, "")
	b.shows("h1, .facts", "Adams, John|A group of 4")
	b.back()
	b.follow(`svg a:has([data-doc="John"][data-other="Adams, John"])`, "")
	b.shows(".tally", `"Adams, John" (1 group`)
}

func excluding(b *tab) {
	b.visit("view=vocab")
	b.shows(".excludable", "terrorist")
	b.follow(`.exclude[title*="terrorist"]`, "")
	b.until(`!document.querySelector("table").textContent.includes("terrorist")`)
	b.follow(`.exclude[title*="10,000"]`, "")
	b.until(`!document.querySelector("table").textContent.includes("10,000")`)
	b.until(`document.querySelector('.exclude[title*="“10”"]')`)
	b.follow(".chip", "terrorist")
	b.shows(".excludable", "terrorist")
}

func paging(b *tab) {
	holds := func(file string, rows int, first string) {
		b.t.Helper()
		lines := strings.Split(strings.TrimSpace(file), "\n")[1:]
		if len(lines) != rows || !strings.HasPrefix(lines[0], first) {
			b.t.Errorf("the file has %d rows from %q, want %d from %q", len(lines), lines[0], rows, first)
		}
	}
	b.visit("view=terms&n=5")
	b.follow(".pager a", "Next")
	holds(b.saved("24 documents shown"), 24*5, "l024,")
	holds(b.saved("all 140"), 140*5, "l000,")

	b.visit("view=heatmap&skip=45")
	holds(b.saved("45 documents shown"), 45, "l045,")

	b.visit("view=duplicates&skip=60")
	b.shows(".pager", "Groups 61–70 of 70")
	b.shows(".hits > li:last-child .copies mark", "Bob|Ann")
	holds(b.saved("all 70 groups"), 140, "1,")

	b.visit("view=vocab&skip=1300")
	b.follow(".pager a", "Next")
	b.shows(".pager", "Terms 1,351–1,400 of 1,402")
	b.until(`document.querySelectorAll("tbody tr").length === 50`)
}

func showingNotes(b *tab) {
	b.visit("view=cloud")
	b.shows(".notes", "Left out 3 documents")
	b.follow(".sources summary", "Method")
	b.shows(".sources blockquote", "Computed with salient")
	b.visit(`q="long+day`)
	b.shows(".notes", "has no partner")
	b.visit("q=the+of+and")
	b.shows(".notes", "only stop words")
}

func takingAdvice(b *tab) {
	b.visit("view=trend&q=tariff")
	b.choose("[name=step]", "decade")
	b.choose("[name=by]", "party")
	b.until(`document.querySelector("svg") && !document.querySelector("[name=step]")`)

	for _, filter := range []string{"party%3Dr", "year%3C1920", "party%3Dr&group-by=who"} {
		b.visit("view=compare&where=" + filter)
		b.follow(".state a", "")
		b.shows(".tally", " against ")
	}

	b.visit("q=tarriff")
	b.follow(".notes a", "tariff")
	b.shows(".tally", "6 documents match")

	b.visit("view=kwic&q=tariffs")
	b.follow(".notes a", "All its forms")
	b.shows(".tally", "24 occurrences")

	b.visit("view=terms&group-by=who")
	b.follow(".notes a", "Compare")
	b.shows(".state h2", "Choose what to compare")

	b.visit("q=party:d")
	b.follow(".notes a", "party=d")
	b.shows(".chip", "party is d")

	b.visit("view=vocab&top-groups=2&matching=nosuch")
	b.until(`!document.querySelector(".error").textContent.includes("--")`)
	b.follow(".error button", "Group by")
	b.until(`document.activeElement.name === "group-by"`)
}
