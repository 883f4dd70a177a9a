package query_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient-search/salient/corpus"
	"github.com/salient-search/salient/index"
	"github.com/salient-search/salient/query"
)

// docs/go.md quotes these examples.

func ExampleCorpus_Search() {
	ctx := context.Background()
	ix, _, err := index.Build(ctx, index.Change{Put: slices.Values([]corpus.Document{
		{ID: "a", Text: "Foxes jump."},
		{ID: "b", Text: "Dogs sleep."},
		{ID: "c", Text: "A dog chased the fox."},
	})})
	if err != nil {
		log.Fatal(err)
	}
	c, err := query.New(ctx, ix, query.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	results, err := c.Search(ctx, "fox", query.SearchOptions{Limit: 10})
	if err != nil {
		log.Fatal(err)
	}
	for _, hit := range results.Hits {
		fmt.Printf("%s %.3f\n", hit.ID, hit.Score)
	}
	// Output:
	// a 0.227
	// c 0.191
}

func ExampleCorpus_Terms() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "salient")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	folder, path := "../corpus/sample/lives", filepath.Join(dir, "lives.db")

	lives := corpus.Source{Path: folder, Options: corpus.Options{NamePattern: "{born}_{who...}"}}
	report, err := index.Update(ctx, path, index.Change{Sources: []corpus.Source{lives}})
	if err != nil {
		log.Panic(err)
	}
	for _, failure := range report.Failed {
		log.Print(failure) // the other files were indexed
	}
	ix, err := index.Open(path)
	if err != nil {
		log.Panic(err)
	}
	defer ix.Close()

	settings := query.Defaults(ix)
	settings.Analysis.Exclude = []string{"marie", "pierre", "curie"}
	settings.Where = []string{"born>=1800"}
	c, err := query.New(ctx, ix, settings)
	if err != nil {
		log.Panic(err)
	}
	rows, err := c.Terms(ctx, query.TermsOptions{Docs: []string{"*curie"}, Limit: 1})
	if err != nil {
		log.Panic(err)
	}
	for doc, err := range rows.All {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(doc.ID, doc.Terms[0].Term, doc.Terms[0].Count)
	}
	// Output: lives/1867_marie_curie.txt radium 3
}
