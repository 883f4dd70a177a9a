package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/salient-search/salient/cmd/salient/internal/marks"
	"github.com/salient-search/salient/cmd/salient/internal/table"
	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// probed returns an index in which every setting has something to change.
func probed(t *testing.T) *index.Index {
	words := strings.Fields(`the of and tea Tea teas tea's rum tax taxed taxes café cafe 12 twelve well-known well known
		generous general ox free trade ship harbour king Spain letter winter bread mice mouse`)
	words = append(words, "Dover tea Dover", "free trade", "tea 12 tea", "tea well-known", "tea café")
	r := rand.New(rand.NewPCG(1, 2))
	var docs []corpus.Document
	for i := range 24 {
		var text strings.Builder
		for n := range 40 + 9*i {
			word := words[r.IntN(len(words))]
			if r.IntN(3) == 0 {
				word = fmt.Sprint("w", r.IntN(1+r.IntN(200)))
			}
			text.WriteString(word + []string{" ", ".\n\n"}[n%9/8])
		}
		if i%6 >= 4 { // a near copy, and then one that differs only in ways that settings decide
			text.Reset()
			text.WriteString([]string{docs[i-1].Text + " rum ox", strings.ToUpper(docs[i-1].Text)}[i%2])
		}
		d := corpus.Document{ID: fmt.Sprint("d", i), Title: "tea " + words[i], Text: text.String()}
		d.Fields = []corpus.Field{{Name: "year", Value: fmt.Sprint(1900 + i/2)}, {Name: "party", Value: "aabc"[i%4:][:1]}}
		d.Fields = append(d.Fields, corpus.Field{Name: "file", Value: "rows.csv"})
		d.Place = corpus.Place{Line: i + 2, Row: true}
		docs = append(docs, d)
	}
	ix, _, err := index.Build(t.Context(), index.Change{Put: slices.Values(docs)})
	if err != nil {
		t.Fatal(err)
	}
	return ix
}

// fill gives a question's flags their values. A file's text is given as its name.
func fill(t *testing.T, q Question, args []string) (*Form, *Settings) {
	t.Helper()
	flags := NewFlags(pflag.NewFlagSet(q.Name, pflag.ContinueOnError))
	flags.ReadFile = func(path string) (string, error) { return strings.TrimSuffix(path, ".txt"), nil }
	form, changes := q.Form(flags), BindSettings(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return form, changes
}

func refused(t *testing.T, q Question, args []string, r Request, flag *pflag.Flag) bool {
	form, _ := fill(t, q, args)
	return strings.Contains(fmt.Sprint(form.Check(r)), "--"+flag.Name+" has no effect")
}

// put asks a question as the page does, with no Check.
func put(t *testing.T, ix *index.Index, q Question, args []string, r Request) (*Answer, error) {
	t.Helper()
	form, changes := fill(t, q, args)
	settings, err := changes.Over(query.Defaults(ix))
	if err != nil {
		return nil, err
	}
	c, err := query.New(t.Context(), ix, settings)
	if err != nil {
		return nil, err
	}
	return form.Ask(t.Context(), Local(c, nil), r)
}

// results returns an answer's rows or its drawing, less what only repeats the question.
func results(t *testing.T, ix *index.Index, q Question, args []string, r Request) (string, error) {
	t.Helper()
	a, err := put(t, ix, q, args, r)
	if err != nil {
		return "", err
	}
	if r.Format == table.SVG {
		svg, err := a.Chart()
		_, drawing, _ := strings.Cut(string(svg), `<g class="mark"`)
		return drawing[:strings.LastIndex(drawing, "</g>")+1], err
	}
	var out strings.Builder
	w, err := table.New(&out, r.Format, a.Columns, table.Options{})
	if err != nil {
		return "", err
	}
	err = errors.Join(a.Rows(w.Row), w.Close())
	return out.String(), err
}

// probes has values that should each change an answer, for the flags whose type
// suggests none. One of a flag's values has to.
var probes = map[string][]string{
	"like": {"sklearn", "sheets"}, "lang": {"french", "none"}, "words": {"hyphens", "simple"},
	"numbers": {"drop", "spell"}, "stop": {"none", "tea.txt"}, "exclude": {"tea,rum"}, "min-length": {"4"},
	"stem": {"none"}, "lemmas": {"mice\ttea.txt", "w5\ttea.txt"}, "ngram": {"2"}, "phrases": {"free trade\ntea café.txt"},
	"min-df": {"24", "20"}, "max-df": {"3", "20"}, "max-terms": {"3"},
	"tf": {"binary"}, "idf": {"none"}, "log-base": {"2"}, "k1": {"0.1"}, "b": {"0.1"}, "title-weight": {"0.9"},
	"where": {"year<1905"}, "matching": {"w5"}, "group-by": {"party"}, "merge": {"party=a"}, "top-groups": {"1"},
	"doc": {"d3"}, "tag": {"a"}, "fields": {"year"}, "threshold": {"1"}, "queries": {"rum.txt"}, "to": {"rum and tax.txt"},
	"target": {"year<1905"}, "target-matching": {"w5"}, "against": {"party=b", "rum"},
	"window": {"1", "0,2"}, "lines": {"party"}, "smooth": {"3"},
	"by": {"party"}, "step": {"5"}, "query": {"rum"}, "across": {"party"}, "near": {"rum"},
}

func probesOf(flag *pflag.Flag) []string {
	kind := flag.Value.Type()
	switch {
	case probes[flag.Name] != nil:
		return probes[flag.Name]
	case kind == "bool":
		return []string{"true"}
	case kind == "number":
		return []string{"1", "2", "7", "40"}
	case strings.Contains(kind, "|"):
		return strings.Split(kind, "|")
	}
	return nil
}

// modes has the ways to put a question that needs flags, or that flags turn into
// another. Any other question is put with none.
var modes = map[string][]string{
	"search":     {"", "--rank cosine", "--rank match", "--count"},
	"terms":      {"", "--overall"},
	"kwic":       {"", "--all-forms", "--near rum", "--tally --all-forms"},
	"collocates": {"", "--against rum"},
	"trend":      {"--by year", "--by doc --all-forms"},
	"compare":    {"--target party=a"},
	"style":      {"", "--by party --doc d1"},
	"show":       {"", "--marked"},
	"topics":     {"-k 9", "-k 9 --by year", "-k 9 --documents", "-k 9 --topic 1"},
}

// arguments are tried in turn, since no one query is changed by every flag.
var arguments = []string{"tea", "tea OR twelve OR cafe OR well OR the", "tax rum -w5", "tax", "w9", "w5 the", "+tea +w9-w9"}

// moot has flags that a question does apply, though not visibly to this corpus.
var moot = map[string]string{
	"reuse":          "lang accents",                                    // its copies have the same accents
	"matrix":         "long",                                            // the default in JSON Lines
	"search --count": "words accents stop exclude names lemmas phrases", // every document has the words that they change
	// No name has the stem of a word that is asked for.
	"kwic --all-forms": "names", "kwic --tally --all-forms": "names", "trend --by doc --all-forms": "names",
}

func someMarks(context.Context) (all []marks.Mark, _ error) {
	for i := range 24 {
		all = append(all, marks.Mark{Doc: fmt.Sprint("d", i), Tags: []string{"abc"[i%3:][:1]}})
	}
	return all, nil
}

func eachMode(t *testing.T, test func(t *testing.T, q Question, base []string, r Request)) {
	for _, q := range Questions() {
		ways := modes[q.Name]
		if ways == nil {
			ways = []string{""}
		}
		for _, mode := range ways {
			for _, format := range []table.Format{table.JSONL, table.SVG} {
				if slices.Contains(q.Offers(), format) {
					t.Run(fmt.Sprint(q.Name, " ", mode, " ", format), func(t *testing.T) {
						t.Parallel()
						r := Request{Format: format, Corpus: "probed.db", Marks: someMarks}
						if q.Argument != "" {
							r.Argument = arguments[0]
						}
						test(t, q, strings.Fields(mode), r)
					})
				}
			}
		}
	}
}

// Every flag of every question either changes its answer or is refused. If this
// fails for a new flag, give it a value in probes, or declare when it is ignored.
func TestNoFlagIsAcceptedAndIgnored(t *testing.T) {
	ix := probed(t)
	eachMode(t, func(t *testing.T, q Question, base []string, r Request) {
		flags := NewFlags(pflag.NewFlagSet(q.Name, pflag.ContinueOnError))
		flags.ReadFile = func(string) (string, error) { return "", nil }
		q.Form(flags)
		if r.Format != table.SVG { // they shape the results, however those are shown
			BindSettings(flags)
		}
		flags.VisitAll(func(flag *pflag.Flag) {
			exempt := flag.Name == "method" || slices.Contains(strings.Fields(moot[strings.TrimSpace(q.Name+" "+strings.Join(base, " "))]), flag.Name)
			if !exempt && !slices.Contains(base, "--"+flag.Name) && !matters(t, ix, q, whole(base, flags, flag), r, flag) {
				t.Errorf("--%s is accepted, and changes nothing", flag.Name)
			}
		})
	})
}

// whole adds -n 0, so that a change far down a list is seen.
func whole(base []string, flags *Flags, tried *pflag.Flag) []string {
	if flags.rows == nil || tried.Name == "limit" || GroupOf(tried) == "" || slices.Contains(base, "--count") {
		return base
	}
	return append(slices.Clip(base), "-n", "0")
}

// matters reports whether some value of a flag changes the results, or is refused.
// One that is refused as having no effect must indeed have none.
func matters(t *testing.T, ix *index.Index, q Question, base []string, r Request, flag *pflag.Flag) bool {
	for _, argument := range arguments {
		if q.Argument != "" {
			r.Argument = argument
		}
		before, err := results(t, ix, q, base, r)
		if err != nil {
			t.Fatalf("%v; list the flags that it needs in modes", err)
		}
		for _, value := range probesOf(flag) {
			args := append(slices.Clip(base), "--"+flag.Name+"="+value)
			after, err := results(t, ix, q, args, r)
			if refused(t, q, args, r, flag) {
				if after != before && err == nil {
					t.Errorf("--%s %s is refused, yet changes the answer", flag.Name, value)
				}
				return true
			}
			if err != nil && !errors.Is(err, query.ErrUsage) {
				t.Errorf("--%s %s: %v", flag.Name, value, err)
			}
			if err != nil || after != before {
				return true
			}
		}
	}
	return false
}

func TestAnswersRecordTheirQuestion(t *testing.T) {
	ix := probed(t)
	eachMode(t, func(t *testing.T, q Question, base []string, r Request) {
		if r.Format != table.SVG {
			r.Format = table.XLSX
		}
		a, err := put(t, ix, q, append(base, "--where", "year=1900,1901,1902,1903,1904", "--matching", "tea", "--case", "keep"), r)
		if err != nil {
			t.Fatal(err)
		}
		record, err := json.Marshal(a.About)
		if r.Format == table.SVG {
			record, err = a.Chart()
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"salient " + q.Name, "10 documents from probed.db, where", "case keep"} {
			if !strings.Contains(string(record), want) {
				t.Errorf("the record lacks %q; a chart takes its caption from Request.caption", want)
			}
		}
		if a.Method == "" && q.Name != "info" {
			t.Error("the answer has no Method")
		}
	})
}

func TestEveryQuestionMakesAPage(t *testing.T) {
	ix := probed(t)
	eachMode(t, func(t *testing.T, q Question, base []string, r Request) {
		if r.Format == table.SVG {
			return
		}
		r.Format, r.Saved = table.HTML, true
		a, err := put(t, ix, q, append(base, "--where", "year<1910"), r)
		if err != nil && q.Name == "matrix" { // too wide to read
			a, err = put(t, ix, q, append(base, "--long"), r)
		}
		if err != nil {
			t.Fatal(err)
		}
		if drawn := a.Page.Chart != nil; drawn != slices.Contains(q.Formats, table.SVG) {
			t.Errorf("there is a chart: %v; notes: %q", drawn, a.Notes)
		}
		if err := a.Rows(func(...table.Cell) error { return nil }); err != nil || a.Page.Title == "" || a.About == nil {
			t.Errorf("title %q, record %q: %v", a.Page.Title, a.About, err)
		}
	})
}
