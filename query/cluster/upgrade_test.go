package cluster

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/query"
)

// restoreFormat2 makes the index that salient 0.1.0 made of testdata/format2/letters,
// which are model-written. It was loaded from /srv/letters, where there is nothing now.
func restoreFormat2(t *testing.T) (Access, *client) {
	a := newIndex(t)
	c := must(newClient(a))
	must(0, c.call(t.Context(), http.MethodPut, "", json.RawMessage(must(os.ReadFile("testdata/format2/index.json"))), nil))
	must(0, c.call(t.Context(), http.MethodPost, "_bulk?refresh=true", must(os.ReadFile("testdata/format2/bulk.jsonl")), nil))
	return a, c
}

func TestFormat2IsUpgradedFromItsText(t *testing.T) {
	a, c := restoreFormat2(t)
	asStored := func(s query.Settings) (query.Settings, error) { return s, nil }
	_, err := Open(t.Context(), a, asStored)
	wantError(t, err, "upgrades it from its stored text")

	settings, sources, err := Defaults(t.Context(), a)
	must(0, err)
	change := Change{Machine: "elsewhere", Analysis: settings.Analysis, Weights: settings.Weights, Norms: NormsNever}
	if r := load(t, a, change); r.Documents != 8 || !strings.Contains(strings.Join(r.Notes, ""), "upgraded 8 documents") {
		t.Errorf("the upgrade did %+v", r)
	}
	letters := corpus.Source{Path: "testdata/format2/letters", Options: sources[0].Options, Except: []string{"testdata/format2/letters/stop.txt"}}
	agree := func() {
		t.Helper()
		p := both(t, a, settings, letters)
		p.agree()
		p.search(0, "harbour", "dying skies", `"king of spain"`, "to-day", "us", "title:news", "東京")
		p.terms("*")
		p.similar("*")
	}
	agree()
	if s := must(open(t, a, settings).Sources(t.Context()))[0]; s.Files != 4 || strings.Join(s.Except, "") != "stop.txt" {
		t.Errorf("the source is %+v", s)
	}
	if r := load(t, a, change); r.Written {
		t.Errorf("a second upgrade did %+v", r)
	}

	// An upgrade that was cut short leaves documents of both formats.
	lines := strings.SplitAfter(string(must(os.ReadFile("testdata/format2/bulk.jsonl"))), "\n")
	must(0, c.call(t.Context(), http.MethodPost, "_bulk?refresh=true", []byte(strings.Join(lines[:4], "")), nil))
	_, err = Open(t.Context(), a, asStored)
	wantError(t, err, "upgrades it from its stored text")
	load(t, a, change)
	agree()
}
