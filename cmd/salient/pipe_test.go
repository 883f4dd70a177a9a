package main

import (
	"regexp"
	"slices"
	"testing"

	"github.com/salient-search/salient/cmd/salient/internal/ask"
	"github.com/salient-search/salient/cmd/salient/internal/pipe"
)

// The conversation itself is tested from Python, in python/tests.

func TestMessagesSpeakOfKeywords(t *testing.T) {
	words := pythonWording()
	for message, want := range map[string]string{
		"Showing 10 of 57 hits; -n 0 shows all.":           "Showing 10 of 57 hits; `limit=0` shows all.",
		"--min-df has no effect without --all-forms":       "`min_df` has no effect without `all_forms`",
		"add `Settings.GroupBy` FIELD":                     "add `group_by=FIELD`",
		"only on --rank cosine or match":                   "only on `rank=\"cosine\"` or match",
		"give --doc '*', or --exclude mr,mrs.":             "give `doc=\"*\"`, or `exclude=\"mr,mrs\"`.",
		"run salient compare --target party=A":             "run compare() `target=\"party=A\"`",
		"salient index refreshes it, for salient 0.1.0":    "salient.index() refreshes it, for salient 0.1.0",
		`no document matches "tea --explain", or --nosuch`: `no document matches "tea --explain", or --nosuch`,
	} {
		if got := words.Reword(message); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestEveryQuestionIsDescribed(t *testing.T) {
	methods, flag := describeMethods(), regexp.MustCompile(`(^|\s)--[a-z]+`)
	for _, q := range ask.Questions() {
		i := slices.IndexFunc(methods, func(m pipe.Method) bool { return m.Name == q.Name })
		if i < 0 || methods[i].Help == "" || len(methods[i].Keywords) == 0 {
			t.Fatalf("%s is not described", q.Name)
		}
	}
	for _, m := range methods {
		for _, k := range m.Keywords {
			if k.Usage == "" || flag.MatchString(k.Usage) {
				t.Errorf("%s of %s is described as %q", k.Name, m.Name, k.Usage)
			}
		}
	}
}
