package main

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"
)

// pages are the requests behind the web page's views. A URL may hold the names of bench.placeholders,
// as in {"search", "/api/search?q=QUERY"}.
var pages = []struct{ id, url string }{
	{"home", "/"},
	{"corpus", "/api/corpus"},
	{"search", "/api/search?q=QUERY&explain=true&fields=line,offset"},
	{"text", "/api/text?doc=DOC"},
	{"matches", "/api/text?doc=DOC&q=QUERY&match=1"},
	{"terms", "/api/terms?doc=DOC&n=15"},
	{"summary", "/api/summary?doc=DOC&fields=offset"},
	{"similar", "/api/similar?doc=DOC&n=6"},
	{"cloud", "/api/terms?doc=DOC&overall=true&chart=cloud&format=svg"},
	{"kwic", "/api/kwic?q=WORD&all-forms=true&width=70&n=100"},
	{"collocates", "/api/collocates?q=WORD&all-forms=true&n=25"},
	{"trend", "/api/trend?q=WORD&all-forms=true&by=folder&format=svg"},
}

// page times a request to a server of its own. The first answer is the one held to the goal, since
// later ones may gain from what the server keeps.
func (b *bench) page(path string) []row {
	r := newRow("`"+path+"`", milliseconds, goal{under, 0.1})
	err := b.withServer(func(address string) error {
		names, err := b.placeholders("articles")
		for i := 1; i < len(names); i += 2 {
			names[i] = url.QueryEscape(names[i])
		}
		target := address + strings.NewReplacer(names...).Replace(path)
		fetch := func() (float64, error) { return get(target) }
		first, failure := fetch()
		r.figures[salient], r.figures["repeated"] = figure{value: first}, best(quickTime, fetch)
		return errors.Join(err, failure)
	})
	if err != nil {
		r.figures[salient] = figure{err: err}
	}
	return []row{r}
}

// token is what the benchmark's servers ask for.
var token = rand.Text()

func (b *bench) withServer(use func(address string) error) error {
	ix := b.index(salient, "articles", 0)
	if ix.time.err != nil {
		return ix.time.err
	}
	said, says, err := os.Pipe()
	if err != nil {
		return err
	}
	defer said.Close()
	server := command(b.salient("serve", "-i", ix.path, "--listen", "127.0.0.1:0")...)
	server.Env = append(os.Environ(), "SALIENT_TOKEN="+token)
	server.Stdout, server.Stderr = says, says
	if err := errors.Join(server.Start(), says.Close()); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }() // Wait reports the kill
	_ = said.SetReadDeadline(time.Now().Add(10 * time.Second))     // not every system has deadlines on pipes
	last, pattern := "", regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	for lines := bufio.NewScanner(said); lines.Scan(); {
		last = lines.Text()
		if pattern.MatchString(last) {
			return use(pattern.FindString(last))
		}
	}
	return fmt.Errorf("salient serve printed no address: %s", last)
}

func get(address string) (float64, error) {
	request, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	start := time.Now()
	res, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s: %s", address, res.Status)
	}
	_, err = io.Copy(io.Discard, res.Body)
	return time.Since(start).Seconds(), err
}
