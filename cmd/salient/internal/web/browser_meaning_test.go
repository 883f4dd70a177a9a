package web

import (
	"net/http"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/index/meaning/meaningtest"
	"github.com/salient-search/salient/query"
)

// withModel returns the options that serve a ship's log with the toy model's vectors.
func withModel(t *testing.T) (Options, *meaningtest.Server) {
	mock := meaningtest.Start()
	t.Cleanup(mock.Close)
	server := index.ModelServer{Address: mock.URL}
	text := strings.Repeat("Tea was served at four.\n", 41) + strings.Repeat("The vessel foundered.\n", 20)
	o := stored(t, append(fruit(), corpus.Document{ID: "log", Text: text, Place: corpus.Place{Line: 1}}))
	_, err := index.Embed(t.Context(), o.Path, index.EmbedOptions{Model: meaningtest.Model, ModelServer: server})
	check(t, err)
	o.Settings = func(s query.Settings) (query.Settings, error) {
		s.ModelServer = server
		return s, nil
	}
	return o, mock
}

func startWithModel(t *testing.T) *site {
	o, _ := withModel(t)
	return start(t, o)
}

func TestMeaningInTheAPI(t *testing.T) {
	o, mock := withModel(t)
	s, other := start(t, o), meaningtest.Start()
	defer other.Close()
	want := func(path string, status int, text string) {
		t.Helper()
		if r := s.get(path); r.status != status || !strings.Contains(r.body, text) {
			t.Errorf("%s: %d %s", path, r.status, r.body)
		}
	}
	want("/api/search?q=shipwreck&rank=meaning&n=1", http.StatusOK, "foundered")
	want("/api/similar?doc=d2&rank=meaning&n=1", http.StatusOK, "d3")
	want("/api/search?q=tea&rank=meaning&model-server="+other.URL, http.StatusBadRequest, "model-server")
	if sent := other.Take(); sent != nil {
		t.Errorf("a request chose where %q was sent", sent)
	}
	mock.Close()
	want("/api/search?q=shipwreck&rank=meaning", http.StatusBadGateway, "does not answer")
	want("/api/search?q=tea", http.StatusOK, "log")
}

func searchingByMeaning(b *tab) {
	b.visit("q=shipwreck")
	b.until(`!document.querySelector(".hits")`)
	b.run(`document.querySelector("input[value=meaning]").click()`)
	b.shows(".tally", "4 documents, closest first")
	b.until(`document.querySelector(".hits details").textContent.includes("(meaning)")`)
	b.follow(".hits h2 a", "")
	b.shows("h1", "log")
	b.until(`document.querySelector(".here").textContent === "The"`)
	b.seesThePassage()

	b.visit("view=heatmap")
	b.run(`document.querySelector("input[value=meaning]").click()`)
	b.until(`document.body.textContent.includes("by the model toy")`)
}
