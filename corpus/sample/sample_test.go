package sample_test

import (
	"strings"
	"testing"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/corpus/sample"
)

func TestLives(t *testing.T) {
	options := corpus.Options{Title: "first-line", NamePattern: "{born}_{who...}"}
	l, err := corpus.Source{FS: sample.FS, Path: "lives", Options: options}.List(t.Context())
	if err != nil || len(l.Files) < 20 || len(l.Notes) > 0 {
		t.Fatalf("listing %+v, error %v", l, err)
	}
	for b := range corpus.Read(t.Context(), l.Files) {
		if b.Err != nil {
			t.Fatal(b.Err)
		}
		d := b.Docs[0]
		if words := len(strings.Fields(d.Text)); words < 150 || words > 220 {
			t.Errorf("%s has %d words", d.ID, words)
		}
		if body := d.Text[d.Heading:]; !strings.Contains(body, d.Title) || !strings.Contains(body, d.Field("born")) {
			t.Errorf("%s does not mention its title %q and its year", d.ID, d.Title)
		}
	}
}
