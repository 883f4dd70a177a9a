package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

func TestAnswers(t *testing.T) {
	s := start(t, stored(t, fruit()))
	for _, c := range []struct {
		path   string
		status int
		want   string
	}{
		{"/api/search?q=cherry+date", 200, `[1,"d3",0.66090`},
		{"/api/search?q=cherry+date&rank=cosine", 200, `[1,"d3",0.90853`},
		{"/api/search?q=cherry&count&where=year%3D1902", 200, `[2]`},
		{"/api/terms?doc=d1&like=sklearn&format=csv", 200, "doc,rank,term,score,count,df\nd1,1,apple,0.95905"},
		{"/api/terms?group-by=year&n=1&format=jsonl", 200, `{"doc":"1902","rank":1,"term":"cherry"`},
		{"/api/terms?format=svg", 200, `data-term="apple"`},
		{"/api/terms?doc=d3&doc=d*1&doc=d3&n=1&format=csv", 200, "2,1\nd3,1,date"},
		{"/api/terms?doc=d1&doc=d2&doc=nosuch", 400, "nosuch"},
		{"/api/terms?format=xlsx", 200, "PK"},
		{"/api/similar?doc=d2", 200, `"d3",0.63143`},
		{"/api/kwic?q=date", 200, `"banana cherry cherry","date","",21,25]`},
		{"/api/documents?skip=1&n=1", 200, `{"total":3,"documents":[{"id":"d2","title":""}]}`},
		{"/api/documents?group-by=year", 200, `"total":2`},
		{"/api/corpus", 200, `{"name":"year","distinct":2,"values":["1902","1901"],"counts":[2,1],"quartiles":["1901","1901","1902","1902","1902"]}`},
		{"/api/playground", 200, "no word of D1 weighs anything"},
		{"/api/playground?d1=a+b&d2=a+b+c&d3=c+d", 200, "the most similar pair is D1 and D2"},
		{"/api/playground?d1=" + strings.Repeat("x", maxPlayCharacters+1), 400, "2,000 characters"},
		{"/api/playground?d1=dog&d2=dog+dog+dog&d3=cat", 200, "D1 and D2 have the same words in the same proportions"},
		{"/api/playground?d1=a+b&d2=a+c&d3=b+d", 200, "two pairs tie as the most similar: D1 and D2, and D1 and D3 (0.50)"},
		{"/api/differences?doc=d1", 400, "needs 2 to 20"},
		{"/api/terms?format=svg&chart-width=wide", 400, "no width"},
		{"/api/playground?mode=other", 400, "counts or tfidf"},
		{"/api/search", 400, "needs a query"},
		{"/api/search?q=a&n=-1", 400, "give a whole number"},
		{"/api/search?q=%zz", 400, "percent-encode"},
		{"/api/search?q=a&format=svg", 400, "svg"},
		{"/api/vocab?stem=nosuch", 400, "--stem"},
		{"/api/documents?n=0", 400, "no page"},
		{"/api/text?doc=nosuch", 400, "nosuch"},
		{"/api/text", 400, "needs a document"},
		{"/api/index", 404, "nothing at this address"},
		{"/static/views", 404, "nothing at this address"},
	} {
		if r := s.get(c.path); r.status != c.status || !strings.Contains(r.body, c.want) {
			t.Errorf("%.60s: %d %.400s, want %d with %s", c.path, r.status, r.body, c.status, c.want)
		}
	}
	if n := s.limits.unsent.Load(); n != 0 {
		t.Errorf("%d bytes are still counted as unsent", n)
	}
}

func TestCommands(t *testing.T) {
	o, f := stored(t, fruit()), newFlags()
	ask.BindSettings(f)
	o.Given = []Argument{{nil, "my texts"}, {f.Lookup("stem"), "none"}, {f.Lookup("where"), "year>1"}}
	s := start(t, o)
	for path, want := range map[string]string{
		"search?q=it's&n=3&explain":              `salient search 'it'\''s' 'my texts' --stem none --where 'year>1' --explain -n 3`,
		"search?q=-date+cherry&stem=porter":      `salient search --where 'year>1' --stem porter -- '-date cherry' 'my texts'`,
		"vocab?like=sklearn&where=year%3C2000":   `salient vocab 'my texts' --where 'year>1' --like sklearn --where 'year<2000'`,
		`command/kwic?q="Tea"%0D%0A/&format=csv`: "salient kwic '\"Tea\"\r\n/' 'my texts' --stem none --where 'year>1' -o kwic-tea.csv",
	} {
		if got := getJSON[struct{ Command string }](s, "/api/"+path).Command; got != want {
			t.Errorf("%s:\n got %s\nwant %s", path, got, want)
		}
	}
	if got := s.get("/api/search?format=csv&q=" + url.QueryEscape("../a\"\r\nb: é")).header.Get("Content-Disposition"); got != `attachment; filename="search-a-b.csv"` {
		t.Errorf("the download is named by %q", got)
	}
}

func TestNoParameterNamesAFile(t *testing.T) {
	s, file := start(t, stored(t, fruit())), filepath.Join(t.TempDir(), "list.txt")
	check(t, os.WriteFile(file, []byte("apple pear\n"), 0o600))
	for _, path := range []string{"search?q=a&queries", "similar?to", "vocab?stop", "vocab?lemmas", "vocab?phrases", "vocab?meta", "vocab?index", "vocab?o", "terms?out-dir"} {
		if r := s.get("/api/" + path + "=" + url.QueryEscape(file)); r.status != http.StatusBadRequest || strings.Contains(r.body, "pear") {
			t.Errorf("%s: %d %s", path, r.status, r.body)
		}
	}
}

func TestAccess(t *testing.T) {
	o := stored(t, fruit())
	s := start(t, o)
	for _, c := range []struct {
		path    string
		headers []string
		status  int
	}{
		{"/", nil, 401},
		{"/api/vocab", nil, 401},
		{"/api/vocab?token=", nil, 401},
		{"/api/vocab?token=SECRE", nil, 401},
		{"/api/vocab?token=SECRET", nil, 200},
		{"/api/vocab", []string{"Authorization", "Bearer SECRET"}, 200},
		{"/api/vocab?token=SECRET", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"}, 403},
		{"/?token=SECRET", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 303},
		{"/playground", nil, 200},
		{"/api/playground?d1=tea", nil, 200},
		{"/static/base.css", nil, 200},
		{"/static/%2e%2e/api/vocab", nil, 404},
	} {
		r := s.getWith(c.path, c.headers...)
		guarded := r.header.Get("Content-Security-Policy") == contentPolicy && r.header.Get("X-Content-Type-Options") == "nosniff"
		if r.status != c.status || !guarded {
			t.Errorf("%s with %q: %d and %v, want %d", c.path, c.headers, r.status, r.header, c.status)
		}
	}
	r := s.getWith("/?token=SECRET&q=tea")
	cookie, _, _ := strings.Cut(r.header.Get("Set-Cookie"), ";")
	if r.header.Get("Location") != "/?q=tea" || s.getWith("/api/vocab", "Cookie", cookie).status != http.StatusOK {
		t.Errorf("the token was not traded for a cookie: %v", r.header)
	}
	res, err := s.http.Client().Post(s.http.URL+"/api/vocab?token=SECRET", "text/plain", nil)
	check(t, err)
	defer res.Body.Close()
	if res.StatusCode != http.StatusForbidden { // as a form would send it
		t.Errorf("POST: %s", res.Status)
	}
	o.Token = ""
	if r := start(t, o).getWith("/api/vocab?token="); r.status != http.StatusUnauthorized {
		t.Errorf("a server with no token answers: %d", r.status)
	}
}

func TestAMemberOfTheServersOwnGroupOpens(t *testing.T) {
	o, f := stored(t, fruit()), newFlags()
	ask.BindSettings(f)
	o.Given = []Argument{{f.Lookup("group-by"), "year"}}
	o.Settings = func(s query.Settings) (query.Settings, error) { s.GroupBy = "year"; return s, nil }
	got := getJSON[struct{ Command string }](start(t, o), "/api/terms?doc=d2&ungrouped").Command
	if got != "salient terms --doc d2" {
		t.Errorf("the command is %s", got)
	}
}

func TestProgress(t *testing.T) {
	s := start(t, stored(t, fruit()))
	report, finish := s.jobs.progress("a")("finding topics")
	report(3, 4)
	if got := s.get("/api/progress?job=a").body; got != `{"done":3,"label":"finding topics","total":4}` {
		t.Errorf("while it runs: %s", got)
	}
	finish()
	if got := s.get("/api/progress?job=a").body; got != `{}` {
		t.Errorf("once it is over: %s", got)
	}
}

func TestDifferences(t *testing.T) {
	const opening = "one two three four five six seven eight nine ten "
	for _, c := range [][3]string{
		{"tea and rum", "tea and rum", ""},
		{"Dear Mr Brown please stop the road", "Dear Mr Green please stop the road", "Dear Mr |Brown| please stop the road"},
		{"Ay caramba", "Oh caramba", "|Ay| caramba"},
		{opening + "yours truly", opening, "… five six seven eight nine ten |yours truly"},
		{opening, opening + "yours truly", ""},
	} {
		if got := strings.Join(changes(strings.Fields(c[0]), strings.Fields(c[1])), "|"); got != c[2] {
			t.Errorf("%q against %q: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestHeadings(t *testing.T) {
	text := "CHAPTER IV\n\nIt was Chapter 2 of her life.\nChapter 9\n\n  Глава 12. Бал\r\n\r\n## Tea\n\nThen I went.\n\n第三回 題\n"
	var got []string
	for _, h := range findHeadings(&query.Document{Text: text, Place: corpus.Place{Offset: 10}}) {
		got = append(got, string([]rune(text)[h.Offset-10:][:h.Length]))
	}
	if strings.Join(got, "|") != "CHAPTER IV|Глава 12. Бал|## Tea|第三回 題" {
		t.Errorf("got %q", got)
	}
}

func TestRequestsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits()
		stall := func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
		ctx, abandon := context.WithCancel(t.Context())
		var clients sync.WaitGroup
		for range maxRequests {
			clients.Go(func() { _ = l.run(ctx, stall) })
		}
		if synctest.Wait(); len(l.working) != maxWorking {
			t.Errorf("%d requests are at work", len(l.working))
		}
		if err := l.run(ctx, stall); err == nil || !strings.Contains(err.Error(), "too busy") {
			t.Errorf("one request too many: %v", err)
		}
		abandon()
		clients.Wait()
		if err := l.run(t.Context(), stall); err == nil || !strings.Contains(err.Error(), "60 seconds") {
			t.Errorf("endless work: %v", err)
		}
	})
}

func TestAbandonedWorkStops(t *testing.T) {
	s := start(t, stored(t, fruit()))
	ctx, abandon := context.WithCancel(t.Context())
	abandon()
	for _, q := range ask.Questions() {
		if q.Name == "terms" {
			if err := s.answer(q)(ctx, params{Values: url.Values{}}, &reply{limits: s.limits}); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		}
	}
	if r := s.get("/api/terms"); r.status != http.StatusOK {
		t.Errorf("the next request: %s", r.body)
	}
}

func TestAnswersAreBounded(t *testing.T) {
	docs := append(fruit(), corpus.Document{ID: "long", Text: strings.Repeat("tea ", maxRanked)})
	for _, id := range []string{"x", "y"} { // together they have more terms than a list may
		var text strings.Builder
		for i := range maxRanked/2 + 1 {
			fmt.Fprint(&text, id, i, " ")
		}
		docs = append(docs, corpus.Document{ID: id, Text: text.String()})
	}
	s := start(t, stored(t, docs))
	for path, status := range map[string]int{"terms?overall&n=0": 400, "terms?format=svg&n=0": 200, "terms?n=0": 200, "search?q=tea&n=0": 200} {
		if r := s.get("/api/" + path); r.status != status {
			t.Errorf("%s: %d %.200s", path, r.status, r.body)
		}
	}
	if r := s.get("/api/kwic?q=tea&width=2000"); r.status != http.StatusBadRequest || !strings.Contains(r.body, "64.0 MB") {
		t.Errorf("a huge answer: %d %.200s", r.status, r.body)
	}
}

func TestStretchesMakeUpTheText(t *testing.T) {
	for _, line := range []string{"“Café, tea and rum!”\r\n", "東京大阪", "word "} {
		text := strings.Repeat(line, 3*partBytes/len(line)) + " zebra crossing."
		s := start(t, stored(t, append(fruit(), corpus.Document{ID: "long", Text: text})))
		read := func(place string, at int) (st stretch, all, here string) {
			st = getJSON[stretch](s, fmt.Sprintf("/api/text?doc=long&%s=%d", place, at))
			var joined strings.Builder
			for _, p := range st.Pieces {
				if joined.WriteString(p.Text); p.Here {
					here += p.Text
				}
			}
			return st, joined.String(), here
		}
		var forwards, backwards string
		for len(forwards) < len(text) {
			_, part, _ := read("from", len(forwards))
			forwards += part
		}
		for len(backwards) < len(text) {
			_, part, _ := read("to", len(text)-len(backwards))
			backwards = part + backwards
		}
		var inParts string
		for part := 1; part <= countParts(text); part++ {
			_, shown, _ := read("part", part)
			inParts += shown
		}
		if forwards != text || backwards != text || inParts != text {
			t.Errorf("the stretches of %q differ from the text", line)
		}
		at := strings.Index(text, "zebra")
		for place, at := range map[string]int{"start": at, "offset": len([]rune(text[:at]))} {
			if st, _, here := read(place, at); here != "zebra" || st.Start == 0 {
				t.Errorf("%s=%d in %q opens at %d, on %q", place, at, line, st.Start, here)
			}
		}
		for _, place := range []string{"from", "to", "start", "offset", "part"} {
			if st, _, _ := read(place, 1<<62); st.End != len(text) {
				t.Errorf("a %s past the end gives bytes up to %d", place, st.End)
			}
		}
	}
}
